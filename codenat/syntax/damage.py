"""Find how far the harm of a syntax error reaches.

The grammars lag behind their languages, so valid code may not parse. The tree is of no use around
an error, so its reach is read from the tokens and their indentation alone.
"""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Ints, run_starts
from codenat.sources.languages import Language, keywords_of
from codenat.syntax.brackets import CLOSERS, OPENERS
from codenat.syntax.stream import Kind, Stream

_ENDS_STATEMENT = (";", "{", "}")
_MOST_STATEMENTS = 30  # With more that fail, the file is in a dialect that the grammar lacks.


class Damage(NamedTuple):
    """What a file's syntax errors put in doubt. The marks have an element a token."""

    failed: Bools  # The statements that did not parse, up to the blocks that they open.
    doubtful: Bools  # Those statements, and all that is nested under them.
    names: frozenset[str]  # The names that they spell, any of which they may define.
    is_contained: bool  # Whether the rest of the file has kept its structure and its imports.


def _statement_numbers(stream: Stream) -> Ints:
    """Number each token's statement. One that opens a block ends with the brace or the line."""
    ends = (stream.among(_ENDS_STATEMENT) & (stream.kind != Kind.STRING)) | (
        stream.kind == Kind.LAYOUT
    )
    numbers: Ints = np.cumsum(ends) - ends
    return numbers


def damage_of(stream: Stream, language: Language) -> Damage:
    """Return what a file's syntax errors put in doubt. A macro's unparsed body is no error."""
    errors = stream.unparsed
    if errors.any() and language.layout and language.layout.directive:
        errors = errors & ~_in_directive(stream, language.layout.directive)
    if not errors.any():
        return Damage(errors, errors, frozenset(), True)
    statement = _statement_numbers(stream)
    failed = np.isin(statement, statement[errors])
    named = np.unique(stream.word[failed & (stream.kind == Kind.NAME)])
    is_contained = (
        len(np.unique(statement[errors])) <= _MOST_STATEMENTS
        and _is_balanced(stream, errors, keywords_of(language.family).block_end)
        and not _may_import_all(stream, statement, failed, language)
    )
    names = frozenset(stream.words[word] for word in named.tolist())
    return Damage(failed, _with_nested(stream, failed), names, is_contained)


def _in_directive(stream: Stream, mark: str) -> Bools:
    """Mark the tokens from the start of each directive up to the layout token that ends it."""
    index = np.arange(len(stream))
    opens = stream.among([word for word in stream.words if word.startswith(mark)])
    opened = np.maximum.accumulate(np.where(opens & run_starts(stream.line), index, -1))
    closed = np.maximum.accumulate(np.where(stream.kind == Kind.LAYOUT, index - 1, -1))
    marks: Bools = (opened > closed) | (stream.kind == Kind.LAYOUT)
    return marks


def _is_balanced(stream: Stream, errors: Bools, block_end: str) -> bool:
    """Whether each error closes what it opens. If not, later code lands in the wrong block."""
    is_code = stream.kind != Kind.STRING
    step = (stream.among([*OPENERS]) * 1 - stream.among([*CLOSERS, block_end])) * is_code
    by_error = np.add.reduceat(step * errors, np.flatnonzero(run_starts(errors)))
    return not by_error.any() and (bool(block_end) or not step.sum())


def _may_import_all(stream: Stream, statement: Ints, failed: Bools, language: Language) -> bool:
    """Whether a statement that failed may be an import of names that it does not spell."""
    imports = statement[failed & stream.among([*keywords_of(language.family).imports, "using"])]
    return bool(np.isin(statement[failed & stream.among(["*", "static"])], imports).any())


def _with_nested(stream: Stream, failed: Bools) -> Bools:
    """Add the rest of each statement's last line, and the deeper lines that follow it."""
    firsts = np.flatnonzero(run_starts(stream.line))
    indent = stream.start[firsts] - stream.line_start[stream.line[firsts] - 1]
    row = np.cumsum(run_starts(stream.line)) - 1  # By token: its line, among those with code.
    edges = np.flatnonzero(np.diff(failed, prepend=False, append=False)).reshape(-1, 2)
    marks, done = failed.copy(), 0
    for first, stop in edges.tolist():
        if stop > done:
            last = row[stop - 1] + 1
            is_outside = np.append(indent[last:] <= indent[row[first] : last].min(), True)
            done = np.append(firsts, len(stream))[last + is_outside.argmax()]
            marks[first:done] = True
    return marks
