"""Parse a text with its language's parser, and compile queries for it. This needs no numpy."""

import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module

import tree_sitter

from codenat.sources.languages import FOLDER, Language
from codenat.syntax.limits import PARSER_ROUNDS, WorkLimit, require_shallow

_PIECE = 256
"""The bytes that the parser is given at a time. Each predicate of a query reads a piece again."""
_LONGEST_RUN = 100  # Comment lines. A longer run is joined into one.


@cache
def parser_language(language: Language) -> tree_sitter.Language:
    """Return a language's tree-sitter grammar."""
    module, function = language.parser.split(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


def query_of(language: Language, files: Sequence[str], *more: str) -> tree_sitter.Query:
    """Compile one query from some files of grammars/, and `more` patterns."""
    patterns = [(FOLDER / name).read_text("utf-8") for name in files]
    return tree_sitter.Query(parser_language(language), "\n".join([*patterns, *more]))


def parser_input(language: Language, source: bytes) -> bytes:
    """Return a source as the parser should see it, with every byte at its old offset.

    What the language calls `hidden` is blanked. Each long run of comment lines is joined, since
    Python's scanner looks past all the comments that follow each one, which takes quadratic time.
    Inside a string either change is harmless.
    """
    if language.hidden:
        source = re.sub(
            language.hidden.encode(), lambda m: m[0].replace(m[1], b" " * len(m[1]), 1), source
        )
    if not (mark := language.joined_comments) or source.count(mark.encode()) < _LONGEST_RUN:
        return source
    run = re.compile(rb"(?m)^[ \t]*%b.*(?:\n\s*%b.*)*" % ((re.escape(mark.encode()),) * 2))
    return run.sub(
        lambda m: m[0].replace(b"\n", b" ") if m[0].count(b"\n") >= _LONGEST_RUN else m[0], source
    )


def parse(
    language: Language, source: bytes, edited: tree_sitter.Tree | None = None
) -> tree_sitter.Tree:
    """Parse a source, reusing its last version's `edited` tree. Raise `Refusal` past a limit."""
    source = parser_input(language, source)

    def read(offset: int, _point: object) -> bytes:
        """Give the parser one piece. Only a text that is read so can be interrupted."""
        return source[offset : offset + _PIECE]

    work, parser = WorkLimit(PARSER_ROUNDS), tree_sitter.Parser(parser_language(language))
    try:
        old = [edited] if edited else []
        tree: tree_sitter.Tree = parser.parse(read, *old, progress_callback=work.is_spent)  # type: ignore[call-overload]
    except ValueError:
        work.require(0)
        raise
    require_shallow(tree.root_node)
    return tree
