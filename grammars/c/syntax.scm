(comment) @comment
[(string_literal) (char_literal) (system_lib_string)] @string
(preproc_arg) @unparsed
(preproc_directive) @keyword

[(function_definition) (preproc_function_def)] @scope.function
(declaration declarator: [(function_declarator) (pointer_declarator declarator: (function_declarator))] @scope.function)
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope.function)
(type_definition declarator: (function_declarator declarator: (type_identifier) parameters: (_) @scope.function))
(field_declaration_list) @scope.class
[(compound_statement) (for_statement)] @scope.block

(type_identifier) @type
(field_identifier) @member
(field_designator (field_identifier) @key)
(statement_identifier) @label
(preproc_ifdef name: (identifier) @label)
(preproc_defined (identifier) @label)
(assignment_expression left: (identifier) @assigned)
(preproc_include) @import

(binary_expression left: (_) @left operator: _ @binary right: (_) @right)
(assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="] @binary)
(unary_expression operator: "!" @negation)
(assignment_expression left: (_) @target operator: "=" right: (_) @assigns)

(argument_list) @arguments
(argument_list (_) @argument)
(expression_statement (call_expression) @discarded)

(if_statement condition: (_) @condition consequence: (_) @consequence) @if
(else_clause (_) @alternative)
(else_clause (if_statement) @if.else)
(conditional_expression condition: (_) @condition consequence: (_) @consequence alternative: (_) @alternative) @if
(initializer_list) @collection
(initializer_list [(identifier) (string_literal)] @item)
(initializer_pair . designator: (_) @item.key . value: (_))

; The members of an anonymous union, or those that a macro declares.
(field_declaration !declarator) @dynamic.members
((field_declaration) @dynamic.members (#match? @dynamic.members "^[A-Z_][A-Z_0-9]+ ?\\("))
(field_declaration_list (preproc_call) @dynamic.members)
