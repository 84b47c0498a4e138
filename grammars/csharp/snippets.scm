[(comment) (documentation_comment)] @comment
[
  (method_declaration name: (_) @name) (constructor_declaration name: (_) @name)
  (local_function_statement name: (_) @name) (property_declaration name: (_) @name)
] @function
[
  (class_declaration name: (_) @name) (struct_declaration name: (_) @name)
  (interface_declaration name: (_) @name) (record_declaration name: (_) @name)
  (enum_declaration name: (_) @name)
] @class
