"""Text to a token stream, held as arrays."""
