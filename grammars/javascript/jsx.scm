[(jsx_text) (html_character_reference)] @string
(jsx_attribute (property_identifier) @key)
(jsx_namespace_name) @label
(jsx_closing_element name: (identifier) @label)
([(jsx_opening_element name: (identifier) @label) (jsx_self_closing_element name: (identifier) @label)]
  (#match? @label "^[a-z]"))
