(function_declarator declarator: (identifier) @function)
(function_definition type: (_)? @declared declarator: [
  (function_declarator declarator: (_) @name)
  (_ (function_declarator declarator: (_) @name))
  (_ (pointer_declarator (function_declarator declarator: (_) @name)))
]) @definition.function
(preproc_function_def name: (identifier) @function) @definition.function @decorated
(declaration type: (_) @declared declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator (function_declarator declarator: (identifier) @name))
]) @definition.prototype
[
  (struct_specifier name: (type_identifier) @class body: (_) @body)
  (union_specifier name: (type_identifier) @class body: (_) @body)
  (enum_specifier name: (type_identifier) @class body: (_))
] @definition.class
(type_definition type: (_ !name body: (_) @body) declarator: (type_identifier) @name) @definition.class
(type_definition type: [(struct_specifier name: (_) @declared) (union_specifier name: (_) @declared) (type_identifier) @declared] declarator: (type_identifier) @name)
(type_definition declarator: (type_identifier) @class)
(pointer_declarator declarator: (type_identifier) @class)
(array_declarator declarator: (type_identifier) @class)
(function_declarator declarator: (type_identifier) @class)
(parenthesized_declarator (type_identifier) @class)
((function_definition (storage_class_specifier) @private declarator: [(function_declarator declarator: (_) @name) (_ (function_declarator declarator: (_) @name))])
  (#eq? @private "static"))

(parameter_declaration type: (_) @declared declarator: [
  (identifier) @parameter
  (pointer_declarator declarator: (identifier) @parameter)
  (pointer_declarator declarator: (pointer_declarator declarator: (identifier) @parameter))
  (array_declarator declarator: (identifier) @parameter)
  (pointer_declarator declarator: (array_declarator declarator: (identifier) @parameter))
])
(parameter_declaration declarator: (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (identifier) @parameter))))
; A parameter without a name still has a place.
([(parameter_declaration !declarator) (parameter_declaration declarator: (abstract_pointer_declarator))] @name
  (#not-eq? @name "void") (#set! role "parameter") (#set! name "{}"))
(preproc_params (identifier) @parameter)
((preproc_params "..." @name @variadic) (#set! role "parameter") (#set! name "..."))

(declaration type: (_) @declared declarator: [
  (identifier) @variable
  (pointer_declarator declarator: (identifier) @name)
  (init_declarator declarator: [(identifier) @variable (pointer_declarator declarator: (identifier) @name)] value: (_) @value)
])
(pointer_declarator declarator: (identifier) @variable)
(array_declarator declarator: (identifier) @variable)
(parenthesized_declarator (identifier) @variable)
; In `MACRO type name`, the parser takes the macro for the type.
(init_declarator (ERROR . (identifier) @variable .))
(declaration declarator: (identifier) . (ERROR . (identifier) @variable .))
(parameter_declaration (ERROR . (identifier) @parameter .) .)
(preproc_def name: (identifier) @global)
(enumerator name: (identifier) @variable)

(field_declaration type: (_) @declared declarator: [(field_identifier) @field (pointer_declarator declarator: (field_identifier) @name)])
(pointer_declarator declarator: (field_identifier) @field)
(array_declarator declarator: (field_identifier) @field)
(parenthesized_declarator (field_identifier) @field)

(preproc_include path: (_) @from @wildcard)
