(raw_string_literal) @string

(lambda_expression) @scope.function
(field_declaration declarator: (function_declarator) @scope.function)
[(for_range_loop) (catch_clause)] @scope.block

(namespace_identifier) @type
(qualified_identifier name: (identifier) @member)
(using_declaration) @import

(function_declarator declarator: (field_identifier) @method)
(function_declarator declarator: (qualified_identifier name: (identifier) @method))
(class_specifier name: (type_identifier) @class body: (_))
(alias_declaration name: (type_identifier) @class)
(namespace_definition name: (namespace_identifier) @class)
(type_parameter_declaration (type_identifier) @class)
(optional_type_parameter_declaration name: (type_identifier) @class)

(parameter_declaration declarator: (reference_declarator (identifier) @parameter))
(optional_parameter_declaration declarator: [
  (identifier) @parameter
  (reference_declarator (identifier) @parameter)
  (pointer_declarator declarator: (identifier) @parameter)
])
(variadic_declarator (identifier) @parameter)

(reference_declarator (identifier) @variable)
(structured_binding_declarator (identifier) @variable)
(for_range_loop declarator: (identifier) @variable)
(lambda_capture_initializer left: (identifier) @variable)
(reference_declarator (field_identifier) @field)
