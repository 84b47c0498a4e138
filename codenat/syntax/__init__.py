"""One parse of a file, kept as arrays: its tokens, and tables of what they form."""
