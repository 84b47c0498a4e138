([(shorthand_field_initializer (identifier) @key) (shorthand_field_identifier) @key] (#set! form "{key}: {value}"))
; A macro's arguments are not parsed, so any name that stands alone in braces may be a field.
(token_tree "{" . (identifier) @key . ["," "}"])
(token_tree "{" "," . (identifier) @key . ["," "}"])
