; What JavaScript and TypeScript have in common.

[(comment) (html_comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(template_substitution) @code

[
  (function_declaration) (function_expression) (arrow_function) (method_definition)
  (generator_function) (generator_function_declaration)
] @scope.function
(class_body) @scope.class
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @scope.block

[(property_identifier) (private_property_identifier)] @member
(pair key: (property_identifier) @key)
(statement_identifier) @label

(import_statement) @import
(export_statement source: (string)) @import
(export_specifier alias: (identifier) @field)
((variable_declarator value: (call_expression function: (identifier) @_callee)) @import
  (#eq? @_callee "require"))

(function_declaration name: (_) @function)
(function_expression name: (_) @function)
(generator_function name: (_) @function)
(generator_function_declaration name: (_) @function)
(method_definition name: [(property_identifier) (private_property_identifier)] @method)
(class_declaration name: (_) @class)
(class name: (_) @class)

(arrow_function parameter: (identifier) @parameter)

(variable_declarator name: (identifier) @variable)
(for_in_statement left: (identifier) @variable)
(catch_clause parameter: (identifier) @variable)
(shorthand_property_identifier_pattern) @variable
(pair_pattern value: (identifier) @variable)
(array_pattern (identifier) @variable)
(assignment_pattern left: (identifier) @variable)
(rest_pattern (identifier) @variable)
(assignment_expression left: (identifier) @assigned)
(augmented_assignment_expression left: (identifier) @assigned)
(assignment_expression left: (member_expression property: (_) @field))

(binary_expression operator: _ @binary)
(augmented_assignment_expression operator: _ @binary)
(unary_expression operator: "!" @negation)
