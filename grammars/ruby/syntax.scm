[(comment) (uninterpreted)] @comment
[
  (string) (regex) (subshell) (character) (simple_symbol) (delimited_symbol) (string_array)
  (symbol_array) (heredoc_beginning) (heredoc_body)
] @string
(interpolation) @code

[(method) (singleton_method)] @scope.function
[(class) (module)] @scope.class
[(block) (do_block) (lambda)] @scope.block

(constant) @type
[(instance_variable) (class_variable)] @member
(call receiver: (_) method: (identifier) @member)
(hash_key_symbol) @key
(global_variable) @label
(operator_assignment left: (identifier) @assigned)
((call !receiver method: (identifier) @_callee arguments: (argument_list [(string . (string_content) .) (simple_symbol)] .)) @import
  (#any-of? @_callee "require" "require_relative" "autoload"))

(binary left: (_) @left operator: _ @binary right: (_) @right)
(operator_assignment operator: _ @binary)
(unary operator: ["!" "not"] @negation)
(assignment left: (_) @target right: (_) @assigns)

(call arguments: (_) @arguments)
(call arguments: (argument_list (_) @argument))
(argument_list [(splat_argument) (hash_splat_argument) (block_argument) (forward_argument)] @spread)

[
  (if condition: (_) @condition consequence: (_) @consequence)
  (conditional condition: (_) @condition consequence: (_) @consequence alternative: (_) @alternative)
] @if
(elsif condition: (_) @condition consequence: (_) @consequence)
[(array) (hash) (case)] @collection
(array [(identifier) (constant) (scope_resolution) (string) (simple_symbol)] @item)
(hash (pair key: (_) @item.key))
(when pattern: (_) @item.key)

(unary operator: "defined?") @may_fail
((if condition: (_) @_test) @may_fail (#match? @_test "defined\\?|respond_to\\?"))
((if_modifier condition: (_) @_test) @may_fail (#match? @_test "defined\\?|respond_to\\?"))
((call method: (identifier) @_callee block: (_) @may_fail) (#match? @_callee "^(expect|assert_raises?)$"))
; A block may run with another `self`, and a call in a class's body may define anything.
[(block) (do_block)] @dynamic.names
([(class body: (body_statement (call method: (_) @dynamic.members))) (module body: (body_statement (call method: (_) @dynamic.members)))
  (singleton_class body: (body_statement (call method: (_) @dynamic.members)))]
  (#not-match? @dynamic.members "^(attr_\\w+|alias_method|include|extend|prepend|private\\w*|protected|public|module_function|require\\w*|autoload|sig|freeze)$"))
; A bare `super` passes the parameters on.
(super) @dynamic.names
