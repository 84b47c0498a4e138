(template_literal_type) @string
(template_type) @code

[
  (function_signature) (method_signature) (abstract_method_signature) (call_signature)
  (construct_signature) (function_type) (constructor_type) (index_signature)
] @scope.function
[(interface_body) (enum_body) (object_type)] @scope.class

(type_identifier) @type
(import_alias) @import
(call_expression function: [(identifier) @callee (member_expression property: (_) @callee)] type_arguments: (_))
(new_expression constructor: [(identifier) @callee (member_expression property: (_) @callee)] type_arguments: (_))
(index_signature) @dynamic.members
; The member of an enumeration may give it any name. A well-known symbol gives it none.
([(property_signature name: (computed_property_name) @dynamic.members) (public_field_definition name: (computed_property_name) @dynamic.members)]
  (#not-match? @dynamic.members "^.Symbol\\."))
