(function_declaration name: (identifier) @function result: (_)? @declared) @definition.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @method result: (_)? @declared) @definition.function
(method_elem name: (_) @method result: (_)? @declared) @definition.function
(type_spec name: (_) @class type: [(struct_type) @body (interface_type) @body (_)]) @definition.class
(type_spec name: (_) @name type: [(type_identifier) (qualified_type)] @declared)
(type_alias name: (type_identifier) @class)
(type_parameter_declaration name: (identifier) @class)
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type type_arguments: (_) @class) (pointer_type (generic_type type_arguments: (_) @class))
])))
(field_declaration !name type: (_) @base)
((field_declaration !name type: (_) @name @declared) (#set! role "field") (#set! pattern "(\\w+)(?:\\[.*)?$"))
(interface_type (type_elem) @base)

(parameter_declaration name: (identifier) @parameter type: (_) @declared)
(variadic_parameter_declaration name: (identifier) @parameter) @variadic
; A parameter without a name still has a place.
([
  (function_declaration parameters: (parameter_list (parameter_declaration !name) @name))
  (method_declaration parameters: (parameter_list (parameter_declaration !name) @name))
  (method_elem parameters: (parameter_list (parameter_declaration !name) @name))
] (#set! role "parameter") (#set! name "{}"))
((variadic_parameter_declaration !name) @name @variadic (#set! role "parameter") (#set! name "{}"))
(method_declaration receiver: (_) @name @receiver)
; The caller reads a named result.
(_ result: (parameter_list (parameter_declaration name: (identifier) @name) @exported))

(short_var_declaration left: (expression_list . (identifier) @variable .) right: (_) @value)
(short_var_declaration left: (expression_list (identifier) @variable @element (identifier)))
(short_var_declaration left: (expression_list (identifier) . (identifier) @variable @element .))
(var_spec name: (identifier) @variable type: (_)? @declared)
(const_spec (identifier) @variable)
(range_clause left: (expression_list (identifier) @variable @element) ":=")
(receive_statement left: (expression_list (identifier) @variable @element) ":=")
(type_switch_statement alias: (expression_list (identifier) @variable @element))
(field_declaration name: (field_identifier) @field type: (_) @declared)
(keyed_element key: (literal_element (identifier) @reads))

(package_clause (package_identifier) @package)
(import_spec name: (package_identifier) @imported path: (_) @from)
((import_spec !name path: (_) @name @from) (#set! role "import") (#set! pattern "(\\w+)(?:[./]v\\d+)?.$"))
(import_spec (dot) @wildcard path: (_) @from)
