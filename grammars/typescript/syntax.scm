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
