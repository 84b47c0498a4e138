; What JavaScript and TypeScript have in common.

[(comment) (html_comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(template_substitution) @code

[(arrow_function) (method_definition)] @scope.function
[
  (function_declaration) (function_expression) (generator_function) (generator_function_declaration)
] @scope.function @receiver.own
(object (method_definition) @receiver.own)
(class_body) @scope.class
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @scope.block

[(property_identifier) (private_property_identifier)] @member
(pair key: (property_identifier) @key)
(statement_identifier) @label
(export_specifier alias: (identifier) @label)
(assignment_expression left: (identifier) @assigned)
(augmented_assignment_expression left: (identifier) @assigned)
(for_in_statement !kind left: (identifier) @assigned)

(import_statement) @import
(export_statement source: (string)) @import
((variable_declarator value: (call_expression function: (identifier) @_callee arguments: (arguments . (string) .))) @import
  (#eq? @_callee "require"))

(binary_expression left: (_) @left operator: _ @binary right: (_) @right)
(augmented_assignment_expression operator: _ @binary)
(unary_expression operator: "!" @negation)
(assignment_expression left: (_) @target right: (_) @assigns)
(variable_declarator name: (_) @target value: (_) @assigns)

(arguments) @arguments
(arguments (_) @argument)
(arguments (spread_element) @spread)
(expression_statement [(call_expression) (new_expression)] @discarded)

(if_statement condition: (_) @condition consequence: (_) @consequence) @if
(else_clause (_) @alternative)
(else_clause (if_statement) @if.else)
(ternary_expression condition: (_) @condition consequence: (_) @consequence alternative: (_) @alternative) @if
[(array) (object) (switch_body)] @collection
(array [(identifier) (member_expression) (string)] @item)
(pair key: (_) @item.key)
(shorthand_property_identifier) @item.key
(switch_case value: (_) @item.key)

(unary_expression operator: "typeof") @may_fail
((if_statement condition: (_) @_test) @may_fail (#match? @_test "typeof \\w+ *[!=]==? *.(undefined|function|object)"))
((call_expression function: (_) @_callee arguments: (arguments . [(arrow_function) (function_expression)] @may_fail))
  (#match? @_callee "^(expect|[\\w.]*[tT]hrows|[\\w.]*rejects)$"))
(with_statement body: (_) @dynamic.names)
(arguments . (this) @dynamic.members)
(assignment_expression left: (subscript_expression object: (this) @dynamic.members))
(class_body (method_definition name: (computed_property_name [(identifier) (template_string)]) @dynamic.members))
((arguments . [(identifier) (member_expression)] @dynamic.exports)
  (#any-of? @dynamic.exports "exports" "module.exports"))
((subscript_expression object: (_) @dynamic.exports) (#any-of? @dynamic.exports "exports" "module.exports"))
((assignment_expression left: (_) @_left right: (object [(spread_element) (pair key: (computed_property_name))] @dynamic.exports))
  (#eq? @_left "module.exports"))
