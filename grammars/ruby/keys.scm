[(pair key: (_) @key !value) (keyword_pattern key: (_) @key !value)]
