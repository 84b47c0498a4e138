"""The tokens of a text that is being edited. Only the edit is parsed and lexed again."""

import time
from typing import NamedTuple

import numpy as np
import tree_sitter

from codenat.arrays import Ints
from codenat.sources.languages import Language
from codenat.syntax.grammar import grammar
from codenat.syntax.limits import Refusal
from codenat.syntax.parser import parse, parser_input
from codenat.syntax.stream import Kind
from codenat.syntax.tokens import NO_SPANS, Offsets, cut, spell

START, END, WORD, KIND = range(4)
"""The columns of `Buffer.tokens`."""
QUOTES = "\"'`"
_MARGIN = 6  # So many tokens are lexed again on each side of an edit.
_AGREEING = 3  # The outer ones must come out as before, or else the margin grows.
_SPARE_WORDS = 256  # Unused spellings, before they are forgotten.
_REFUSED_SECONDS = 60  # For how long a text that is past a limit is not tried again.
_LONGEST_OPEN_STRING = 300  # Tokens.


class _LexedRange(NamedTuple):
    """The tokens and comments of a part of the text, as a `Buffer` keeps them."""

    tokens: Ints
    comments: Ints


class Buffer:
    """A text that is being edited, with its tokens and comments.

    Offsets count characters. There are no layout tokens, as those depend on the cursor.
    """

    def __init__(self, language: Language) -> None:
        self.language = language
        self._refused = "", 0, 0.0  # Why, the text's length, and until when.
        self._clear()

    def _clear(self) -> None:
        self.text = ""
        self.tokens: Ints = np.zeros((0, 4), np.int64)  # START, END, WORD and KIND.
        self.comments: Ints = NO_SPANS
        self.numbers: dict[str, int] = {}  # Of the spellings, some of which are no longer in use.
        self._source = b""
        self._tree: tree_sitter.Tree | None = None
        self._most_words = _SPARE_WORDS

    def update(self, text: str) -> None:
        """Take the new text, whose lines end in a line feed. Raise `Refusal` past a limit."""
        text = text if text.endswith("\n") else text + "\n"
        reason, length, until = self._refused
        if abs(len(text) - length) < length / 100 and time.monotonic() < until:
            raise Refusal(reason)  # Finding that out again would take seconds at each keystroke.
        try:
            if text != self.text:
                self._edit(text)
        except Refusal as refusal:
            self._refused = refusal.reason, len(text), time.monotonic() + _REFUSED_SECONDS
            self._clear()
            raise

    def _edit(self, text: str) -> None:
        """Parse the text again from the old tree, and lex what has changed."""
        old, source = self._source, parser_input(self.language, text.encode())
        head, tail = _common_ends(old, source)
        if self._tree:
            ends = [(old, head), (old, len(old) - tail), (source, len(source) - tail)]
            self._tree.edit(*(at for _, at in ends), *(_point(*end) for end in ends))  # type: ignore[arg-type]
        edited, self._tree = self._tree, parse(self.language, source, self._tree)
        # An edit may change how text far away is read.
        for changed in edited.changed_ranges(self._tree) if edited else ():
            head = min(head, changed.start_byte)
            tail = min(tail, max(len(source) - changed.end_byte, 0))
        first = len(old[:head].decode(errors="ignore"))
        stop = len(self.text) - len(old[len(old) - tail :].decode(errors="ignore"))
        shift, self.text, self._source = len(text) - len(self.text), text, source
        self._splice(self._tree, first, stop, shift)
        if len(self.numbers) > self._most_words:
            self._forget_words()

    def spelling(self, token: int) -> str:
        """Return a token's text as it is written, even that of a long string."""
        return self.text[self.tokens[token, START] : self.tokens[token, END]]

    def open_quotes(self, stop: int) -> Ints:
        """Return the quotes shortly before a token that the parser found no string for."""
        first = max(stop - _LONGEST_OPEN_STRING, 0)
        words = [number for spelling, number in self.numbers.items() if spelling[-1] in QUOTES]
        _, _, word, kind = self.tokens[first:stop].T
        is_quoted = np.zeros(len(self.numbers), bool)
        is_quoted[words] = True
        return np.extract(is_quoted[word] & (kind != Kind.STRING), np.arange(first, stop))

    def _splice(self, tree: tree_sitter.Tree, first: int, stop: int, shift: int) -> None:
        """Replace the tokens around an edit.

        The old text from `first` to `stop` was replaced by one that is `shift` characters longer.
        """
        old, moved = self.tokens, np.array([shift, shift, 0, 0])
        low, high = old[:, END].searchsorted(first), old[:, START].searchsorted(stop, "right")
        low = self.open_quotes(int(low)).min(initial=low)  # The edit may close its string.
        before = after = _MARGIN
        while True:
            left, right = low - before, high + after
            from_start, to_end = left <= 0, right >= len(old)
            start = 0 if from_start else int(old[left, START])
            end = len(self.text) if to_end else int(old[right - 1, END]) + shift
            new = self._lex(tree, start, end)
            head, tail = new.tokens[:_AGREEING], new.tokens[-_AGREEING:]
            if not (from_start or np.array_equal(head, old[left:][:_AGREEING])):
                before *= 8
            elif not (to_end or np.array_equal(tail, old[:right][-_AGREEING:] + moved)):
                after *= 8
            else:
                break
        self.tokens = np.concatenate((old[: max(left, 0)], new.tokens, old[right:] + moved))
        earlier, later = self.comments[:, 0].searchsorted([start, end - shift])
        self.comments = np.concatenate(
            (self.comments[:earlier], new.comments, self.comments[later:] + shift)
        )

    def _lex(self, tree: tree_sitter.Tree, start: int, end: int) -> _LexedRange:
        text, rules = self.text[start:end], grammar(self.language)
        first, source = len(self.text[:start].encode()), text.encode()
        parsed, offsets = rules.read(tree, (first, first + len(source))), Offsets(source)
        captures = {
            name: offsets.characters(spans[spans[:, 1] > first] - first)
            for name, spans in parsed.captures.items()
        }
        leaves = offsets.characters(parsed.leaves - first).clip(0, len(text))
        spans = cut(text, leaves, parsed.is_name, captures, rules)
        words = spell(text, *spans.tokens.T, self.numbers)  # type: ignore[call-arg]
        tokens = np.column_stack((spans.tokens[:, :2] + start, *words))
        return _LexedRange(tokens, spans.comments + start)

    def _forget_words(self) -> None:
        """Drop the spellings that are no longer in use. Every half-typed name leaves one."""
        spellings = list(self.numbers)
        used, self.tokens[:, WORD] = np.unique(self.tokens[:, WORD], return_inverse=True)
        self.numbers = {spellings[word]: number for number, word in enumerate(used.tolist())}
        self._most_words = 2 * len(used) + _SPARE_WORDS


def _common_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """Return how many bytes are the same at the start, and how many more at the end."""
    one, other = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    size = min(len(one), len(other))
    same = int(np.append(one[:size] == other[:size], False).argmin())
    size -= same
    return same, int(np.append(one[::-1][:size] == other[::-1][:size], False).argmin())


def _point(source: bytes, offset: int) -> tuple[int, int]:
    """Return a byte's row and column, as tree-sitter wants them."""
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1
