((function_call_expression function: (_) @_callee arguments: (arguments (argument) @key))
  (#match? @_callee "^\\\\?(?i:compact)$"))
