(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string

[(function_declaration) (method_declaration) (func_literal) (function_type) (method_elem)] @scope.function
[(struct_type) (interface_type)] @scope.class
[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case)
] @scope.block

[(type_identifier) (package_identifier)] @type
(field_identifier) @member
(keyed_element key: (literal_element (identifier) @key))
(label_name) @label
(assignment_statement left: (expression_list (identifier) @assigned))
[(import_declaration) (package_clause)] @import
(import_spec (dot) @wildcard)

(binary_expression left: (_) @left operator: _ @binary right: (_) @right)
(assignment_statement operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(unary_expression operator: "!" @negation)
(assignment_statement left: (_) @target operator: "=" right: (_) @assigns)
(short_var_declaration left: (_) @target right: (_) @assigns)

(argument_list) @arguments
(argument_list (_) @argument)
(variadic_argument) @spread
(expression_statement (call_expression) @discarded)

(if_statement condition: (_) @condition consequence: (_) @consequence) @if
(if_statement alternative: (_) @alternative)
(if_statement alternative: (if_statement !initializer) @if.else)
[(literal_value) (expression_switch_statement)] @collection
(literal_value (literal_element [(identifier) (selector_expression) (interpreted_string_literal)] @item))
(expression_case value: (expression_list (_) @item.key))
