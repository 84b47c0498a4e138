(method_declaration returns: (_) @declared name: (identifier) @function) @definition.function
((method_declaration (modifier) @async name: (identifier) @name) (#eq? @async "async"))
[(constructor_declaration name: (identifier) @function) (local_function_statement name: (identifier) @function)] @definition.function
(delegate_declaration name: (identifier) @function)
[
  (class_declaration name: (_) @class) (struct_declaration name: (_) @class)
  (interface_declaration name: (_) @class) (record_declaration name: (_) @class)
  (enum_declaration name: (_) @class) (union_declaration name: (_) @class)
] @definition.class
(type_parameter name: (identifier) @class)
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @base)

(parameter type: (_)? @declared name: (identifier) @parameter)
(parameter name: (identifier) @name "=" @optional)
((parameter (modifier) @receiver name: (identifier) @name) (#eq? @receiver "this"))
(parameter_list name: (identifier) @parameter @variadic)
(implicit_parameter) @parameter
((parameter (attribute_list) @optional name: (identifier) @name) (#match? @optional "Optional"))
; The receiver of an extension block, and the properties that the block adds to its type.
(receiver_parameter type: (_) @declared name: (identifier) @variable) @exported
((extension_body (property_declaration name: (identifier) @name)) @foreign (#set! role "field"))

(variable_declaration type: (_) @declared (variable_declarator name: (identifier) @variable ("=" . (_) @value)?))
(property_declaration type: (_) @declared name: (identifier) @variable) @definition.function
(event_declaration name: (identifier) @variable)
(enum_member_declaration name: (identifier) @variable)
(foreach_statement type: (_) @declared left: (identifier) @variable @element)
(catch_declaration name: (identifier) @variable @element)
(declaration_expression name: (identifier) @variable @element)
(declaration_pattern name: (identifier) @variable @element)
(recursive_pattern name: (identifier) @variable @element)
(list_pattern name: (identifier) @variable @element)
(var_pattern name: (identifier) @variable @element)
(parenthesized_variable_designation name: (identifier) @variable @element)
(from_clause name: (identifier) @variable @element)
(join_clause name: (identifier) @variable @element)
(join_into_clause name: (identifier) @variable @element)
(query_expression "into" . (identifier) @variable @element)
(let_clause . (identifier) @variable @element)

[(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)]
(using_directive "using" . [(identifier) (qualified_name)] @from @wildcard @namespace . ";")
(using_directive "static" (_) @from @wildcard)
(using_directive name: (identifier) @imported)
