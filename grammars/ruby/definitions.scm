[(method name: [(identifier) (setter) (constant)] @function) (singleton_method name: [(identifier) (setter) (constant)] @function)] @definition.function
[(method name: (operator) @name) (singleton_method name: (operator) @name)] @definition.function
(alias name: (identifier) @variable)
[(class name: [(constant) @class (scope_resolution name: (_) @class)]) (module name: [(constant) @class (scope_resolution name: (_) @class)])]
[(class name: (_) @name) (module name: (_) @name)] @definition.class
(module name: (_) @name) @namespace
(superclass (_) @base)
((call !receiver method: (identifier) @_callee arguments: (argument_list [(constant) (scope_resolution) (call)] @base))
  (#any-of? @_callee "include" "extend" "prepend"))
((call !receiver method: (identifier) @_callee arguments: (argument_list [(simple_symbol) (string)] @name))
  (#match? @_callee "^(attr|alias_method)") (#set! role "variable") (#set! pattern "\\w+[?!]?"))
((call !receiver method: (identifier) @_callee arguments: (argument_list [(simple_symbol) (string)] @name))
  (#any-of? @_callee "attr_writer" "attr_accessor") (#set! role "field") (#set! prefix "@"))
((alias name: (simple_symbol) @name) (#set! role "variable") (#set! pattern "\\w+[?!]?"))

(method_parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(block_parameters (identifier) @parameter)
(destructured_parameter (identifier) @parameter)
(optional_parameter name: (identifier) @parameter) @optional
(keyword_parameter name: (identifier) @parameter) @optional
(splat_parameter name: (identifier) @parameter) @variadic
(hash_splat_parameter name: (identifier) @parameter) @keywords
(block_parameter name: (identifier) @parameter) @optional
([(forward_parameter) (splat_parameter !name) (hash_splat_parameter !name)] @name @variadic @keywords
  (#set! role "parameter") (#set! name "..."))

(assignment left: [(identifier) @reused (constant)] @variable right: (_) @value)
(operator_assignment left: (identifier) @variable @reused operator: ["||=" "&&="])
([
  (left_assignment_list (identifier) @variable)
  (destructured_left_assignment (identifier) @variable)
  (rest_assignment (identifier) @variable)
  (exception_variable (identifier) @variable)
  (for pattern: (identifier) @variable)
  (array_pattern (identifier) @variable)
  (parenthesized_pattern (identifier) @variable)
  (alternative_pattern (identifier) @variable)
  (find_pattern (identifier) @variable)
  (as_pattern name: (identifier) @variable)
  (keyword_pattern value: (identifier) @variable)
  (in_clause pattern: (identifier) @variable)
  (match_pattern pattern: (identifier) @variable)
  (test_pattern pattern: (identifier) @variable)
] @element @reused)
((keyword_pattern key: (_) @name !value) @element (#set! role "variable"))
((binary left: (regex) @name operator: "=~") @element (#set! role "variable") (#set! pattern "\\(\\?<(\\w+)>"))
(pair key: (hash_key_symbol) @reads !value)
(assignment left: [(instance_variable) (class_variable)] @field right: (_) @value)
(operator_assignment left: [(instance_variable) (class_variable)] @field)
(left_assignment_list (instance_variable) @field)
(destructured_left_assignment (instance_variable) @field)
(rest_assignment (instance_variable) @field)
(for pattern: (instance_variable) @field)
(exception_variable (instance_variable) @field)
