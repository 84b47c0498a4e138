(function_definition name: (name) @function return_type: (_)? @declared) @definition.function
(method_declaration name: (name) @method return_type: (_)? @declared) @definition.function
[
  (class_declaration name: (_) @class) (interface_declaration name: (_) @class)
  (trait_declaration name: (_) @class) (enum_declaration name: (_) @class)
] @definition.class
(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)])
(trait_declaration name: (_) @name) @namespace
(interface_declaration (base_clause (_) @base))
(anonymous_class [(base_clause (_) @base) (class_interface_clause (_) @base)] body: (_) @body)
(use_declaration [(name) (qualified_name)] @base)

(simple_parameter type: (_)? @declared reference_modifier: (_)? @exported name: (_) @parameter default_value: (_)? @optional)
(variadic_parameter name: (_) @parameter) @variadic @keywords
(property_promotion_parameter type: (_)? @declared name: (_) @parameter default_value: (_)? @optional) @exported
((property_promotion_parameter type: (_)? @declared name: (_) @name) (#set! role "field") (#set! prefix "$"))
((property_hook (name) @name) @exported (#match? @name "^[sS][eE][tT]$") (#set! role "variable") (#set! name "$value"))

(assignment_expression left: (variable_name) @variable right: (_) @value)
(assignment_expression left: [
  (subscript_expression . (variable_name) @variable)
  (subscript_expression . (subscript_expression . (variable_name) @variable))
  (subscript_expression . (subscript_expression . (subscript_expression . (variable_name) @variable)))
  (subscript_expression . (subscript_expression . (subscript_expression . (subscript_expression . (variable_name) @variable))))
] @element)
(augmented_assignment_expression left: (variable_name) @variable operator: "??=")
(reference_assignment_expression left: (variable_name) @variable @exported)
; To take a reference to a variable makes it.
((reference_assignment_expression right: (variable_name) @name) @exported @element (#set! role "variable") (#set! prefix "$"))
(list_literal [(variable_name) (by_ref)] @variable @element)
(foreach_statement "as" . [(variable_name) (pair) (by_ref)] @variable @element)
(catch_clause name: (variable_name) @variable @element)
(static_variable_declaration name: (variable_name) @variable @exported)
(global_declaration) @global
(anonymous_function_use_clause (by_ref) @global @outer)
((anonymous_function_use_clause [(variable_name) (by_ref)] @reads) (#set! prefix "$"))
; The standard functions that set an argument.
((function_call_expression function: (name) @_callee arguments: (arguments . (_) . (_) . (argument (variable_name) @variable @element)))
  (#any-of? @_callee "preg_match" "preg_match_all" "exec" "similar_text"))
((function_call_expression function: (name) @_callee arguments: (arguments . (_) . (argument (variable_name) @variable @element)))
  (#any-of? @_callee "parse_str" "exec" "system" "passthru"))
((function_call_expression function: (name) @_callee arguments: (arguments . (argument (variable_name) @variable @element)))
  (#any-of? @_callee "headers_sent" "pcntl_wait"))
((function_call_expression function: (name) @_callee arguments: (arguments (argument [(string) (encapsed_string) (array_creation_expression)] @reads)))
  (#eq? @_callee "compact") (#set! prefix "$"))
((dynamic_variable_name (name) @reads) (#set! prefix "$"))
(([(member_access_expression name: (variable_name) @reads) (member_call_expression name: (variable_name) @reads)]) (#set! prefix "$"))
((function_call_expression function: (name) @_callee arguments: (arguments . (argument (_) @name)))
  (#eq? @_callee "define") (#set! role "global"))

(property_declaration type: (_)? @declared (property_element name: (variable_name) @field))
(declaration_list (const_declaration (const_element . (name) @field)))
(enum_declaration_list (const_declaration (const_element . (name) @field)))
(program (const_declaration (const_element . (name) @global)))
(enum_case name: (name) @field)
(assignment_expression left: [(member_access_expression name: (name) @field) (subscript_expression . (member_access_expression name: (name) @field @element))])
(reference_assignment_expression left: (member_access_expression name: (name) @field))
(augmented_assignment_expression left: (member_access_expression name: (name) @field) operator: "??=")
(list_literal (member_access_expression name: (name) @field))
(foreach_statement "as" . [(member_access_expression name: (name) @field) (pair (member_access_expression name: (name) @field))])

(namespace_definition name: (_) @package)
(namespace_use_clause [(name) @imported @original (qualified_name prefix: (namespace_name) @from (name) @imported @original)] !alias)
(namespace_use_clause . [(name) @original (qualified_name prefix: (namespace_name) @from (name) @original)] alias: (_) @imported)
(namespace_use_declaration (namespace_name) @from body: (_) @group)
