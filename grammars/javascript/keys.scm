([(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @key (#set! form "{key}: {value}"))
((export_specifier name: (_) @key !alias) (#set! form "{value} as {key}"))
