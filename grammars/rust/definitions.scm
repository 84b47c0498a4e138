[
  (function_item name: (identifier) @function return_type: (_)? @declared)
  (function_signature_item name: (identifier) @function return_type: (_)? @declared)
  (macro_definition name: (identifier) @class)
] @definition.function
(function_item (function_modifiers "async" @async) name: (identifier) @name)
[
  (struct_item name: (_) @class) (enum_item name: (_) @class) (union_item name: (_) @class)
  (trait_item name: (_) @class)
] @definition.class
((impl_item type: (_) @name) @definition.extension (#set! role "class") (#set! pattern "^\\W*(?:\\w+::)*(\\w+)"))
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
(type_item name: (type_identifier) @class)
(associated_type name: (type_identifier) @class)
(type_parameter name: (type_identifier) @class)
(mod_item name: (identifier) @class body: (_)) @namespace

(parameter pattern: (identifier) @parameter type: (_) @declared)
; Any other pattern holds a parameter's place.
((parameter pattern: _ @name) (#not-match? @name "^(r#)?(_?[^\\W_]|__)\\w*$") (#set! role "parameter") (#set! name "{}"))
((variadic_parameter) @name @variadic (#set! role "parameter") (#set! name "..."))
[(self_parameter (self) @parameter) (parameter pattern: (self) @parameter)]
(closure_parameters (identifier) @parameter)

(let_declaration pattern: (identifier) @variable type: (_)? @declared value: (_)? @value)
(for_expression pattern: (identifier) @variable @element)
(const_item name: (identifier) @variable)
(static_item name: (identifier) @variable)
(const_parameter name: (identifier) @variable)
(shorthand_field_identifier) @variable @element
; In a pattern, a capitalised name is a variant or a constant.
([
  (field_pattern pattern: (identifier) @variable)
  (let_condition pattern: (identifier) @variable)
  (tuple_pattern (identifier) @variable)
  (tuple_struct_pattern "(" (identifier) @variable)
  (or_pattern (identifier) @variable)
  (slice_pattern (identifier) @variable)
  (match_pattern . (identifier) @variable)
  (captured_pattern . (identifier) @variable)
  (ref_pattern (identifier) @variable)
  (mut_pattern (identifier) @variable)
  (reference_pattern (identifier) @variable)
  (token_tree "|" . (identifier) @variable . "|")
] @element (#match? @variable "^[a-z_]"))
(field_declaration name: (field_identifier) @field type: (_) @declared)
(enum_variant name: (identifier) @field)
((token_tree (string_literal) @reads) (#match? @reads "\\{") (#set! pattern "(?<=[{:.])[A-Za-z_]\\w*"))

((mod_item name: (identifier) @imported @original !body) (#set! module "self"))
(extern_crate_declaration [name: (identifier) @imported alias: (identifier) @imported] .)
(use_declaration argument: [(identifier) @imported @original (scoped_identifier path: (_) @from name: (_) @imported @original)])
(use_list [(identifier) @imported @original (scoped_identifier path: (_) @from name: (_) @imported @original)])
(use_as_clause path: [(identifier) @original (self) @original (scoped_identifier path: (_) @from name: (_) @original)] alias: (_) @imported)
(scoped_use_list path: (_) @from list: (_) @group)
(scoped_use_list path: [(identifier) @imported (scoped_identifier name: (identifier) @imported)] @from list: (use_list (self)))
(use_wildcard (_)? @from) @wildcard
