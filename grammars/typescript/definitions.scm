(function_signature name: (_) @function) @definition.prototype
[(method_signature name: (property_identifier) @method) (abstract_method_signature name: (property_identifier) @method)] @definition.prototype
[
  (function_declaration name: (_) @name return_type: (type_annotation (_) @declared))
  (function_signature name: (_) @name return_type: (type_annotation (_) @declared))
  (method_definition name: (_) @name return_type: (type_annotation (_) @declared))
  (method_signature name: (_) @name return_type: (type_annotation (_) @declared))
  (abstract_method_signature name: (_) @name return_type: (type_annotation (_) @declared))
]
[
  (abstract_class_declaration name: (_) @class body: (_) @body)
  (interface_declaration name: (_) @class body: (_) @body)
  (enum_declaration name: (_) @class body: (_) @body)
  (type_alias_declaration name: (_) @class value: (_) @body)
] @definition.class
[(internal_module name: [(identifier) @class (nested_identifier . (identifier) @class)]) (module name: (identifier) @class)] @namespace
(type_parameter name: (_) @class)
(mapped_type_clause name: (_) @class)
(infer_type . (type_identifier) @class)
(_ (class_heritage (extends_clause value: (_) @base)) body: (class_body) @body)
(_ (class_heritage (implements_clause (_) @base)) body: (class_body) @body)
(interface_declaration (extends_type_clause (_) @base) body: (_) @body)

(required_parameter [pattern: (identifier) name: (identifier)] @parameter type: (type_annotation (_) @declared)? value: (_)? @optional)
(required_parameter [pattern: (rest_pattern) name: (rest_pattern)] @parameter @variadic)
(optional_parameter [pattern: (identifier) name: (identifier)] @parameter type: (type_annotation (_) @declared)?) @optional
([(required_parameter pattern: [(object_pattern) (array_pattern)] @name) (optional_parameter pattern: [(object_pattern) (array_pattern)] @name)]
  (#set! role "parameter") (#set! name "{}"))
((required_parameter [(accessibility_modifier) (override_modifier) "readonly"] pattern: (identifier) @name type: (type_annotation (_) @declared)?)
  (#set! role "field") (#set! pattern ".+"))
((optional_parameter [(accessibility_modifier) (override_modifier) "readonly"] pattern: (identifier) @name) (#set! role "field") (#set! pattern ".+"))
(index_signature name: (identifier) @parameter)

(variable_declarator name: (identifier) @name type: (type_annotation (_) @declared))
(assignment_expression "using" left: (identifier) @variable)
((sequence_expression (assignment_expression left: (identifier) @variable)) @_list (#match? @_list "^(await )?using "))
(public_field_definition name: [(property_identifier) (private_property_identifier)] @field type: (type_annotation (_) @declared)? value: (_)? @value)
(property_signature name: (property_identifier) @field type: (type_annotation (_) @declared)?)
(enum_body (property_identifier) @variable)
(enum_assignment name: (property_identifier) @variable)

(import_require_clause (identifier) @imported source: (_) @from)
(import_alias . (identifier) @imported)
(export_statement declaration: (ambient_declaration [(_ name: (_) @name) (_ (variable_declarator name: (_) @name))])) @exported
((export_statement "=" @name . (_) @value) @exported (#set! role "field") (#set! name "="))
(ambient_declaration "global" (statement_block [(_ name: (_) @global) (_ (variable_declarator name: (_) @global))]))
