(comment) @comment
(function_definition declarator: [
  (function_declarator declarator: (_) @name)
  (_ (function_declarator declarator: (_) @name))
  (_ (pointer_declarator (function_declarator declarator: (_) @name)))
]) @function
(preproc_function_def name: (_) @name) @function
; A header often holds the documentation, so a prototype counts if it has some.
(declaration declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator (function_declarator declarator: (identifier) @name))
]) @prototype
[
  (struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))
  (enum_specifier name: (_) @name body: (_))
] @class
(type_definition type: (_ !name body: (_)) declarator: (type_identifier) @name) @class
