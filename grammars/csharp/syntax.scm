[(comment) (documentation_comment) (shebang_directive) (preproc_region) (preproc_endregion)] @comment
[
  (string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)
  (interpolated_string_expression) (interpolation_format_clause) (preproc_arg)
] @string
(interpolation) @code

[
  (method_declaration) (constructor_declaration) (local_function_statement) (lambda_expression)
  (anonymous_method_expression) (operator_declaration) (indexer_declaration) (delegate_declaration)
] @scope.function
[(class_declaration) (struct_declaration) (interface_declaration) (record_declaration) (enum_declaration)] @scope.class
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement)] @scope.block

(variable_declaration type: (identifier) @type)
(parameter type: (identifier) @type)
(object_creation_expression type: (identifier) @type)
(method_declaration returns: (identifier) @type)
(property_declaration type: (identifier) @type)
(cast_expression type: (identifier) @type)
(catch_declaration type: (identifier) @type)
(array_type type: (identifier) @type)
(typeof_expression (identifier) @type)
(type_argument_list (identifier) @type)
(base_list (identifier) @type)
(attribute name: (identifier) @type)
[(generic_name (identifier) @type) (qualified_name (identifier) @type)]
(member_access_expression name: [(identifier) @member (generic_name (identifier) @member)])
(member_binding_expression name: (identifier) @member)
(argument name: (identifier) @key)
(attribute_argument name: (identifier) @key)
(initializer_expression (assignment_expression left: (identifier) @key))
(goto_statement (identifier) @label)
(labeled_statement (identifier) @label)
(preproc_if condition: (_) @label)

(using_directive) @import
(namespace_declaration name: (_) @import)
(file_scoped_namespace_declaration name: (_) @import)

(method_declaration name: (identifier) @function)
(constructor_declaration name: (identifier) @function)
(local_function_statement name: (identifier) @function)
(delegate_declaration name: (identifier) @function)
(class_declaration name: (identifier) @class)
(struct_declaration name: (identifier) @class)
(interface_declaration name: (identifier) @class)
(record_declaration name: (identifier) @class)
(enum_declaration name: (identifier) @class)
(type_parameter name: (identifier) @class)

(parameter name: (identifier) @parameter)
(parameter_list name: (identifier) @parameter)
(implicit_parameter) @parameter

(variable_declarator name: (identifier) @variable)
(property_declaration name: (identifier) @variable)
(enum_member_declaration name: (identifier) @variable)
(foreach_statement left: (identifier) @variable)
(catch_declaration name: (identifier) @variable)
(declaration_expression name: (identifier) @variable)
(declaration_pattern name: (identifier) @variable)
(parenthesized_variable_designation name: (identifier) @variable)
(from_clause name: (identifier) @variable)
(let_clause . (identifier) @variable)
(assignment_expression left: (identifier) @assigned)

(binary_expression operator: _ @binary)
(assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(prefix_unary_expression "!" @negation)
