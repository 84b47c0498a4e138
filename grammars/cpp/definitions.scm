(function_declarator declarator: (field_identifier) @method)
(function_declarator declarator: [
  (qualified_identifier scope: (_) @owner name: (identifier) @method)
  (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @method))
])
(field_declaration type: (_) @declared declarator: [
  (function_declarator declarator: (field_identifier) @name)
  (_ (function_declarator declarator: (field_identifier) @name))
]) @definition.prototype
(class_specifier name: (type_identifier) @class body: (_) @body) @definition.class
[
  (class_specifier name: [(qualified_identifier) (template_type)] @name body: (_))
  (struct_specifier name: [(qualified_identifier) (template_type)] @name body: (_))
] @definition.class
(_ (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base) body: (field_declaration_list) @body)
(alias_declaration name: (type_identifier) @class)
[(namespace_definition name: (_) @class) (namespace_alias_definition name: (_) @class)] @namespace
(concept_definition name: (identifier) @class)
(type_parameter_declaration (type_identifier) @class)
(variadic_type_parameter_declaration (type_identifier) @class)
(optional_type_parameter_declaration name: (type_identifier) @class)

(parameter_declaration type: (_) @declared declarator: (reference_declarator (identifier) @parameter))
(optional_parameter_declaration type: (_) @declared declarator: [
  (identifier) @parameter
  (reference_declarator (identifier) @parameter)
  (pointer_declarator declarator: (identifier) @parameter)
]) @optional
((parameter_declaration declarator: (abstract_reference_declarator)) @name (#set! role "parameter") (#set! name "{}"))
(variadic_declarator (identifier) @parameter @variadic)
((parameter_list "..." @name @variadic) (#set! role "parameter") (#set! name "..."))

(reference_declarator (identifier) @variable)
(declaration type: (_) @declared declarator: (init_declarator declarator: (reference_declarator (identifier) @name)))
(condition_clause (declaration declarator: (identifier) @variable))
(structured_binding_declarator (identifier) @variable @element)
(for_range_loop declarator: (identifier) @variable @element)
(lambda_capture_initializer left: (identifier) @variable)
(reference_declarator (field_identifier) @field)
(using_declaration (qualified_identifier name: [(identifier) @imported (qualified_identifier name: (identifier) @imported)]))
