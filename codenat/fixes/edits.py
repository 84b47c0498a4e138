"""A change to a text."""

from codenat.sources.edits import TextEdit

__all__ = ["TextEdit"]
