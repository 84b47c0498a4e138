(jsx_element open_tag: (jsx_opening_element name: (_) @tag) close_tag: (jsx_closing_element name: (_) @tag))
