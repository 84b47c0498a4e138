[(comment) (uninterpreted)] @comment
[
  (string) (regex) (subshell) (character) (simple_symbol) (delimited_symbol) (string_array)
  (symbol_array) (heredoc_beginning) (heredoc_body)
] @string
(interpolation) @code

[(method) (singleton_method) (lambda)] @scope.function
[(class) (module) (singleton_class)] @scope.class
[(block) (do_block)] @scope.block

(constant) @type
[(instance_variable) (class_variable)] @member
(call receiver: (_) method: (identifier) @member)
(hash_key_symbol) @key
(global_variable) @label

((call !receiver method: (identifier) @_callee) @import
  (#any-of? @_callee "require" "require_relative" "autoload"))

(method name: [(identifier) (setter)] @function)
(singleton_method name: [(identifier) (setter)] @function)
(alias name: (identifier) @function)
(class name: (constant) @class)
(module name: (constant) @class)

(method_parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(block_parameters (identifier) @parameter)
(destructured_parameter (identifier) @parameter)
(optional_parameter name: (identifier) @parameter)
(keyword_parameter name: (identifier) @parameter)
(splat_parameter name: (identifier) @parameter)
(hash_splat_parameter name: (identifier) @parameter)
(block_parameter name: (identifier) @parameter)

(assignment left: [(identifier) (constant)] @variable)
(left_assignment_list (identifier) @variable)
(destructured_left_assignment (identifier) @variable)
(rest_assignment (identifier) @variable)
(exception_variable (identifier) @variable)
(for pattern: (identifier) @variable)
(array_pattern (identifier) @variable)
(operator_assignment left: (identifier) @variable operator: "||=")
(operator_assignment left: (identifier) @assigned)
(assignment left: [(instance_variable) (class_variable)] @field)
(operator_assignment left: [(instance_variable) (class_variable)] @field)
(left_assignment_list (instance_variable) @field)

(binary operator: _ @binary)
(operator_assignment operator: _ @binary)
(unary operator: ["!" "not"] @negation)
