; What JavaScript and TypeScript have in common.

[(function_declaration name: (_) @function) (generator_function_declaration name: (_) @function)] @definition.function @hoisted
[(function_expression name: (_) @function) (generator_function name: (_) @function)]
(method_definition name: [(property_identifier) (private_property_identifier)] @method) @definition.function
(method_definition name: [(computed_property_name) (string) (number)] @name) @definition.function
(method_definition ["get" "set"] @decorated name: (_) @name)
[(function_declaration "async" @async name: (_) @name) (method_definition "async" @async name: (_) @name)]
(variable_declarator name: (identifier) @name value: [(arrow_function "async"? @async) (function_expression "async"? @async) (generator_function)] @body) @definition.function
(assignment_expression left: [(identifier) (member_expression)] @name right: [(arrow_function) (function_expression !name)] @body) @definition.function
(assignment_expression right: (function_expression name: (_) @name)) @definition.function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @definition.function
(class_body (_ (property_identifier) @name value: [(arrow_function "async"? @async) (function_expression)] @body) @definition.function)
[(class_declaration name: (_) @class body: (_) @body) (class name: (_) @class body: (_) @body)] @definition.class
(class_declaration (decorator) @decorated name: (_) @name)
(export_statement (decorator) @decorated declaration: (_ name: (_) @name))

(arrow_function parameter: (identifier) @parameter)

(variable_declarator name: (identifier) @variable value: (_)? @value)
(variable_declaration (variable_declarator name: (_) @name) @hoisted)
(for_in_statement kind: _ left: (identifier) @variable @element)
(for_in_statement kind: "var" @hoisted left: (_) @name)
(catch_clause parameter: (identifier) @variable @element)
(shorthand_property_identifier_pattern) @variable @element
(pair_pattern value: (identifier) @variable @element)
(array_pattern (identifier) @variable @element)
(assignment_pattern left: (identifier) @variable @element)
(rest_pattern (identifier) @variable @element)
(assignment_expression left: [(array_pattern) (object_pattern)] @name @reused)
(assignment_expression left: (member_expression property: (_) @field) right: (_) @value)
(augmented_assignment_expression left: (member_expression property: (_) @field) operator: ["||=" "??="])
(array_pattern (member_expression property: (_) @field))
(pair_pattern value: (member_expression property: (_) @field))
(rest_pattern (member_expression property: (_) @field))
(assignment_pattern left: (member_expression property: (_) @field))
(for_in_statement left: (member_expression property: (_) @field))
((comment) @name (#match? @name "^/\\*\\s*globals?\\s") (#set! role "global") (#set! pattern "[\\w$]+"))

(import_statement (import_clause (identifier) @imported) source: (_) @from (#set! member "default"))
(import_statement (import_clause (namespace_import (identifier) @imported)) source: (_) @from)
(import_statement (import_clause (named_imports (import_specifier name: (_) @imported @original !alias))) source: (_) @from)
(import_statement (import_clause (named_imports (import_specifier name: _ @original alias: (_) @imported))) source: (_) @from)
((variable_declarator
  name: [
    (identifier) @imported
    (object_pattern [(shorthand_property_identifier_pattern) @imported @original (pair_pattern key: (property_identifier) @original value: (identifier) @imported)])
  ]
  value: (call_expression function: (identifier) @_callee arguments: (arguments . (string) @from .)))
  (#eq? @_callee "require"))

; What a module exports under a name of its own is a field of it. "=" is the module's whole value.
(export_statement declaration: [(_ name: (_) @name) (_ (variable_declarator name: (_) @name))]) @exported
((export_statement "default" @name [value: (_) @value declaration: (_ name: (_) @value)]) @exported
  (#set! role "field") (#set! name "default"))
((export_statement (export_clause [(export_specifier name: _ @name @value !alias) (export_specifier name: _ @value alias: _ @name)]) !source) @exported
  (#set! role "field") (#set! pattern "[\\w$]+"))
((export_statement (export_clause [(export_specifier name: _ @name @original !alias) (export_specifier name: _ @original alias: _ @name)]) source: (_) @from) @exported
  (#set! role "field") (#set! pattern "[\\w$]+"))
((export_statement (namespace_export (identifier) @name) source: (_) @from) @exported (#set! role "field"))
(export_statement "*" @wildcard source: (_) @from) @exported
((assignment_expression left: (member_expression object: (_) @_object property: (_) @name) right: (_) @value) @exported
  (#any-of? @_object "exports" "module.exports") (#set! role "field") (#set! pattern "[\\w$]+"))
((assignment_expression left: (member_expression) @name right: (_) @value) @exported
  (#eq? @name "module.exports") (#set! role "field") (#set! name "="))
((assignment_expression left: (member_expression) @_left right: (object [
  (shorthand_property_identifier) @name @value (pair key: (_) @name value: (_) @value) (method_definition name: (_) @name) @body
])) @exported (#eq? @_left "module.exports") (#set! role "field") (#set! pattern "[\\w$]+"))

((string) @placeholders (#match? @placeholders "\\$\\{[A-Za-z_]") (#set! pattern "\\$\\{([A-Za-z_]\\w*)(?=[}.\\[(])"))
