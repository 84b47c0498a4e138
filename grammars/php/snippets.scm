(comment) @comment
[(function_definition name: (_) @name) (method_declaration name: (_) @name)] @function
[
  (class_declaration name: (_) @name) (interface_declaration name: (_) @name)
  (trait_declaration name: (_) @name) (enum_declaration name: (_) @name)
] @class
