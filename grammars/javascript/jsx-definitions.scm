[(jsx_opening_element name: (identifier) @reads) (jsx_self_closing_element name: (identifier) @reads)]
