[
  (function_signature name: (_) @name) (method_signature name: (_) @name)
  (abstract_method_signature name: (_) @name)
] @prototype
[
  (abstract_class_declaration name: (_) @name) (interface_declaration name: (_) @name)
  (enum_declaration name: (_) @name) (type_alias_declaration name: (_) @name)
] @class
