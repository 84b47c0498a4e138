(comment) @comment
(decorator) @prefix
[
  (function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)
  (method_definition name: (_) @name)
] @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)]) @function
(assignment_expression left: [(identifier) (member_expression)] @name right: [(arrow_function) (function_expression !name)]) @function
(assignment_expression right: (function_expression name: (_) @name)) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function
(class_body (_ (property_identifier) @name value: [(arrow_function) (function_expression)]) @function)
[(class_declaration name: (_) @name) (class name: (_) @name)] @class
