[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(string_interpolation) @code

[(method_declaration) (constructor_declaration) (compact_constructor_declaration) (lambda_expression)] @scope.function
[(class_body) (interface_body) (enum_body) (annotation_type_body)] @scope.class
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (switch_block) (try_with_resources_statement)] @scope.block

(type_identifier) @type
(marker_annotation name: (_) @type)
(annotation name: (_) @type)
(field_access field: (identifier) @member)
(method_invocation object: (_) name: (identifier) @member)
(method_reference "::" (identifier) @member)
(element_value_pair key: (identifier) @key)
(labeled_statement (identifier) @label)
(break_statement (identifier) @label)
(continue_statement (identifier) @label)
(switch_label (identifier) @label)

[(import_declaration) (package_declaration) (module_declaration)] @import
(import_declaration (asterisk) @wildcard)

(method_declaration name: (identifier) @function)
(constructor_declaration name: (identifier) @function)
(annotation_type_element_declaration name: (identifier) @function)
(class_declaration name: (identifier) @class)
(interface_declaration name: (identifier) @class)
(enum_declaration name: (identifier) @class)
(record_declaration name: (identifier) @class)
(annotation_type_declaration name: (identifier) @class)
(type_parameter (type_identifier) @class)

(formal_parameter name: (identifier) @parameter)
(spread_parameter (variable_declarator name: (identifier) @parameter))
(inferred_parameters (identifier) @parameter)
(lambda_expression parameters: (identifier) @parameter)

(variable_declarator name: (identifier) @variable)
(enum_constant name: (identifier) @variable)
(enhanced_for_statement name: (identifier) @variable)
(catch_formal_parameter name: (identifier) @variable)
(resource name: (identifier) @variable)
(instanceof_expression name: (identifier) @variable)
(type_pattern (identifier) @variable)
(record_pattern_component (identifier) @variable)
(assignment_expression left: (identifier) @assigned)

(binary_expression operator: _ @binary)
(assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(unary_expression operator: "!" @negation)
