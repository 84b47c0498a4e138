"""Predict the next token, or the rest of the line, in an editor's buffer."""
