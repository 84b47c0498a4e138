[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(string_interpolation) @code

[(method_declaration) (constructor_declaration) (compact_constructor_declaration) (lambda_expression)] @scope.function
[
  (class_declaration) (interface_declaration) (enum_declaration) (record_declaration)
  (annotation_type_declaration)
] @scope.class
[(object_creation_expression (class_body) @scope.class) (enum_constant (class_body) @scope.class)]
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
(assignment_expression left: (identifier) @assigned)
[(import_declaration) (package_declaration) (module_declaration)] @import
(import_declaration (asterisk) @wildcard)

(binary_expression left: (_) @left operator: _ @binary right: (_) @right)
(assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(unary_expression operator: "!" @negation)
(assignment_expression left: (_) @target operator: "=" right: (_) @assigns)

(argument_list) @arguments
(argument_list (_) @argument)
(object_creation_expression type: (generic_type . (type_identifier) @callee))
(expression_statement [(method_invocation) (object_creation_expression)] @discarded)

(if_statement condition: (_) @condition consequence: (_) @consequence) @if
(if_statement alternative: (_) @alternative)
(if_statement alternative: (if_statement) @if.else)
(ternary_expression condition: (_) @condition consequence: (_) @consequence alternative: (_) @alternative) @if
(array_initializer) @collection
(array_initializer [(identifier) (field_access) (string_literal)] @item)

((method_invocation name: (identifier) @_callee arguments: (argument_list (lambda_expression) @may_fail))
  (#match? @_callee "Throw"))
(enum_declaration "enum" @dynamic.members)
; Lombok writes members.
([(marker_annotation name: (_) @dynamic.members) (annotation name: (_) @dynamic.members)]
  (#match? @dynamic.members "^(lombok\\..*|Getter|Setter|With|Delegate)$"))
