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

[(import_declaration) (package_clause)] @import
(import_spec (dot) @wildcard)

(function_declaration name: (identifier) @function)
(method_declaration name: (field_identifier) @method)
(method_elem name: (field_identifier) @method)
(type_spec name: (type_identifier) @class)
(type_alias name: (type_identifier) @class)
(type_parameter_declaration name: (identifier) @class)

(parameter_declaration name: (identifier) @parameter)
(variadic_parameter_declaration name: (identifier) @parameter)

(short_var_declaration left: (expression_list (identifier) @variable))
(var_spec name: (identifier) @variable)
(const_spec name: (identifier) @variable)
(range_clause left: (expression_list (identifier) @variable))
(receive_statement left: (expression_list (identifier) @variable))
(type_switch_statement alias: (expression_list (identifier) @variable))
(assignment_statement left: (expression_list (identifier) @assigned))
(field_declaration name: (field_identifier) @field)

(binary_expression operator: _ @binary)
(assignment_statement operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(unary_expression operator: "!" @negation)
