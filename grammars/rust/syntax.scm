[(line_comment) (block_comment) (shebang)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(lifetime) (label)] @word

[(function_item) (function_signature_item) (closure_expression) (macro_rule)] @scope.function
[(impl_item) (trait_item) (struct_item) (enum_item) (union_item)] @scope.class
[(block) (match_arm) (for_expression) (if_expression) (while_expression) (macro_invocation)] @scope.block
(mod_item body: (_) @scope.block)

(type_identifier) @type
(scoped_identifier path: (identifier) @type)
(scoped_type_identifier path: (identifier) @type)
(field_identifier) @member
(scoped_identifier name: (identifier) @member)
(field_initializer field: (field_identifier) @key)
(type_binding name: (_) @key)
[(attribute) (lifetime) (label) (metavariable)] @label
(macro_invocation macro: (identifier) @label)
(assignment_expression left: (identifier) @assigned)
(compound_assignment_expr left: (identifier) @assigned)
[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import
(use_wildcard "*" @wildcard)

(binary_expression left: (_) @left operator: _ @binary right: (_) @right)
(compound_assignment_expr operator: _ @binary)
(unary_expression "!" @negation)
(assignment_expression left: (_) @target right: (_) @assigns)

(arguments) @arguments
(arguments (_) @argument)
(generic_function function: [(identifier) @callee (scoped_identifier name: (_) @callee) (field_expression field: (_) @callee)])
(expression_statement (call_expression) @discarded)

(if_expression condition: (_) @condition consequence: (_) @consequence) @if
(else_clause (_) @alternative)
(else_clause (if_expression) @if.else)
(array_expression !length) @collection
(array_expression [(identifier) (scoped_identifier) (string_literal)] @item !length)

; A macro may read, define or export anything.
[(macro_invocation) (macro_rule)] @dynamic.names
(declaration_list [(macro_invocation) (expression_statement)] @dynamic.members @dynamic.exports)
(source_file [(macro_invocation) (expression_statement)] @dynamic.exports)
