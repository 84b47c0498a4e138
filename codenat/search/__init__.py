"""Search from words to code, and from code to words."""
