; `[weak x]` and `if let x` read a variable, and declare another of its name.
(capture_list_item name: (_) @key !value)
(_ (value_binding_pattern) . bound_identifier: (_) @key . ["," "{" (else)])
