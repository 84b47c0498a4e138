(raw_string_literal) @string

(lambda_expression) @scope.function
(field_declaration declarator: [(function_declarator) (_ (function_declarator))] @scope.function)
[(for_range_loop) (catch_clause)] @scope.block
(if_statement condition: (condition_clause [(init_statement) (declaration)])) @scope.block

(namespace_identifier) @type
(qualified_identifier name: (identifier) @member)
(using_declaration) @import
(call_expression function: [
  (template_function name: (_) @callee)
  (qualified_identifier name: (template_function name: (_) @callee))
  (field_expression field: (template_method name: (_) @callee))
])
(argument_list (parameter_pack_expansion) @spread)
((operator_name) @dynamic.members (#match? @dynamic.members "->"))
((field_declaration_list (declaration !type) @dynamic.members) (#match? @dynamic.members "^[A-Z_][A-Z_0-9]+ ?\\("))
