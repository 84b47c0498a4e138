; f"{x=}" prints the expression's text.
(interpolation expression: (_) @key "=")
