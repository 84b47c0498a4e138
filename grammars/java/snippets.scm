[(line_comment) (block_comment)] @comment
[
  (method_declaration name: (_) @name) (constructor_declaration name: (_) @name)
  (compact_constructor_declaration name: (_) @name)
] @function
[
  (class_declaration name: (_) @name) (interface_declaration name: (_) @name)
  (enum_declaration name: (_) @name) (record_declaration name: (_) @name)
  (annotation_type_declaration name: (_) @name)
] @class
