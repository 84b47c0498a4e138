[(comment) (documentation_comment) (shebang_directive) (preproc_region) (preproc_endregion)] @comment
[
  (string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)
  (interpolated_string_expression) (interpolation_format_clause) (preproc_arg)
] @string
(interpolation) @code

[
  (method_declaration) (constructor_declaration) (local_function_statement) (lambda_expression)
  (anonymous_method_expression) (operator_declaration) (indexer_declaration) (delegate_declaration)
  (conversion_operator_declaration)
] @scope.function
[
  (class_declaration) (struct_declaration) (interface_declaration) (record_declaration) (enum_declaration)
  (union_declaration) (extension_declaration)
] @scope.class
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement)] @scope.block

(variable_declaration type: (identifier) @type)
[(parameter type: (identifier) @type) (receiver_parameter type: (identifier) @type)]
(object_creation_expression type: (identifier) @type)
(method_declaration returns: (identifier) @type)
(property_declaration type: (identifier) @type)
(cast_expression type: (identifier) @type)
(catch_declaration type: (identifier) @type)
(array_type type: (identifier) @type)
(typeof_expression (identifier) @type)
(type_argument_list (identifier) @type)
(base_list (identifier) @type)
(anonymous_object_creation_expression (identifier) @key . "=")
(subpattern . (identifier) @key)
(tuple_element name: (identifier) @key)
(with_initializer . (identifier) @key)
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
[(preproc_pragma) (extern_alias_directive) (calling_convention)] @label

(assignment_expression left: (identifier) @assigned)
(using_directive) @import
(namespace_declaration name: (_) @import)
(file_scoped_namespace_declaration name: (_) @import)

(binary_expression left: (_) @left operator: _ @binary right: (_) @right)
(assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(prefix_unary_expression "!" @negation)
(assignment_expression left: (_) @target operator: "=" right: (_) @assigns)

(argument_list) @arguments
(argument_list (argument) @argument)
(invocation_expression function: [(generic_name (identifier) @callee) (member_access_expression name: (generic_name (identifier) @callee))])
(object_creation_expression type: (generic_name (identifier) @callee) arguments: (_))
(expression_statement [(invocation_expression) (object_creation_expression)] @discarded)

(if_statement condition: (_) @condition consequence: (_) @consequence) @if
(if_statement alternative: (_) @alternative)
(if_statement alternative: (if_statement) @if.else)
(conditional_expression condition: (_) @condition consequence: (_) @consequence alternative: (_) @alternative) @if
(initializer_expression) @collection
(initializer_expression [(identifier) (member_access_expression) (string_literal)] @item)

; The parser may skip the other branch of a conditional.
(preproc_else) @dynamic.names @dynamic.members
; Another file, perhaps a generated one, holds the rest.
((modifier) @dynamic.members (#eq? @dynamic.members "partial"))
(enum_declaration "enum" @dynamic.members)
[(record_declaration "record" @dynamic.members) (union_declaration "union" @dynamic.members)]
