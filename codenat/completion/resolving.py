"""Ask the semantic model about the text that is being written."""

from functools import lru_cache

from codenat.semantics.cursor import NamesAtCursor
from codenat.semantics.files import Files
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.sources.languages import Language
from codenat.syntax.lexer import lex

LONGEST_SKELETON = 60_000
"""Characters. A longer one would hold up the keystroke, so its names are not resolved."""

_lex = lru_cache(4)(lex)  # A skeleton stays the same while a name is being typed.


def offer_at(
    files: Files, path: str, language: Language, text: str, offset: int
) -> NamesAtCursor | None:
    """The model is made anew, since what it has worked out may rest on an earlier text."""
    if len(text) > LONGEST_SKELETON:
        return None
    module = Module(path, stream := _lex(text, language), language)
    tokens = ((stream.start == offset) & (stream.end > offset)).nonzero()[0]
    model = SemanticModel(files.edited({path: module}))
    return NamesAtCursor(model, module, int(tokens[0])) if len(tokens) else None
