[(line_comment) (block_comment)] @comment
(attribute_item) @prefix
[
  (function_item name: (_) @name) (function_signature_item name: (_) @name)
  (macro_definition name: (_) @name)
] @function
[
  (struct_item name: (_) @name) (enum_item name: (_) @name) (union_item name: (_) @name)
  (trait_item name: (_) @name)
] @class
(impl_item type: (_) @name) @extension
