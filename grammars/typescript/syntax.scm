(template_literal_type) @string
(template_type) @code

[
  (function_signature) (method_signature) (abstract_method_signature) (call_signature)
  (construct_signature) (function_type) (constructor_type) (index_signature)
] @scope.function
[(interface_body) (enum_body)] @scope.class

(type_identifier) @type
(import_alias) @import

(function_signature name: (_) @function)
(method_signature name: (property_identifier) @method)
(abstract_method_signature name: (property_identifier) @method)
(abstract_class_declaration name: (_) @class)
(interface_declaration name: (_) @class)
(type_alias_declaration name: (_) @class)
(enum_declaration name: (_) @class)
(internal_module name: (identifier) @class)
(type_parameter name: (_) @class)
(mapped_type_clause name: (_) @class)
(infer_type . (type_identifier) @class)

(required_parameter [pattern: (identifier) name: (identifier) pattern: (rest_pattern)] @parameter)
(optional_parameter [pattern: (identifier) name: (identifier)] @parameter)
(index_signature name: (identifier) @parameter)

(public_field_definition name: [(property_identifier) (private_property_identifier)] @field)
(property_signature name: (property_identifier) @field)
(enum_body (property_identifier) @field)
(enum_assignment name: (property_identifier) @field)
