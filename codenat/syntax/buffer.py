"""The tokens of a text that is being edited. Only the edit is parsed and lexed again."""

import time
from typing import NamedTuple

import numpy as np
import tree_sitter

from codenat.arrays import Ints
from codenat.sources.languages import Language
from codenat.syntax.grammar import grammar, parse, parser_input
from codenat.syntax.limits import Refusal
from codenat.syntax.stream import Kind
from codenat.syntax.tokens import NO_SPANS, Offsets, cut, spell

START, END, WORD, KIND = range(4)
QUOTES = "\"'`"
_MARGIN = 6
_AGREEING = 3
"""So many tokens are lexed on each side of an edit, and the outer ones must come out as before."""
_SPARE_WORDS, _REFUSED_SECONDS = 256, 60
_LONGEST_OPEN_STRING = 300  # Tokens.


class _Stretch(NamedTuple):
    tokens: Ints
    comments: Ints


class Buffer:
    """Offsets count characters. There are no layout tokens, as those depend on the cursor."""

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
        """Take text whose lines end in a line feed."""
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
        old, source = self._source, parser_input(self.language, text.encode())
        same, tail = _alike(old, source)
        if self._tree:
            ends = [(old, same), (old, len(old) - tail), (source, len(source) - tail)]
            self._tree.edit(*(at for _, at in ends), *(_point(*each) for each in ends))  # type: ignore[arg-type]
        edited, self._tree = self._tree, parse(self.language, source, self._tree)
        # An edit may change how text far away is read.
        for each in edited.changed_ranges(self._tree) if edited else ():
            same, tail = min(same, each.start_byte), min(tail, max(len(source) - each.end_byte, 0))
        first = len(old[:same].decode(errors="ignore"))
        stop = len(self.text) - len(old[len(old) - tail :].decode(errors="ignore"))
        shift, self.text, self._source = len(text) - len(self.text), text, source
        self._splice(self._tree, first, stop, shift)
        if len(self.numbers) > self._most_words:
            self._forget_words()

    def spelling(self, token: int) -> str:
        """As it is written: a long string is not abstracted."""
        return self.text[self.tokens[token, START] : self.tokens[token, END]]

    def open_quotes(self, stop: int) -> Ints:
        """Return the quotes shortly before a token that the parser found no string for."""
        first = max(stop - _LONGEST_OPEN_STRING, 0)
        words = [number for each, number in self.numbers.items() if each[-1] in QUOTES]
        _, _, word, kind = self.tokens[first:stop].T
        is_quoted = np.zeros(len(self.numbers), bool)
        is_quoted[words] = True
        return np.extract(is_quoted[word] & (kind != Kind.STRING), np.arange(first, stop))

    def _splice(self, tree: tree_sitter.Tree, first: int, stop: int, shift: int) -> None:
        """The old text from `first` to `stop` was replaced, by one `shift` characters longer."""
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
            if not (from_start or np.array_equal(new.tokens[:_AGREEING], old[left:][:_AGREEING])):
                before *= 8
            elif to_end or np.array_equal(
                new.tokens[-_AGREEING:], old[:right][-_AGREEING:] + moved
            ):
                break
            else:
                after *= 8
        self.tokens = np.concatenate((old[: max(left, 0)], new.tokens, old[right:] + moved))
        earlier, later = self.comments[:, 0].searchsorted([start, end - shift])
        self.comments = np.concatenate(
            (self.comments[:earlier], new.comments, self.comments[later:] + shift)
        )

    def _lex(self, tree: tree_sitter.Tree, start: int, end: int) -> _Stretch:
        text, own = self.text[start:end], grammar(self.language)
        first, source = len(self.text[:start].encode()), text.encode()
        read, offsets = own.read(tree, (first, first + len(source))), Offsets(source)
        captures = {
            name: offsets.characters(spans[spans[:, 1] > first] - first)
            for name, spans in read.captures.items()
        }
        leaves = offsets.characters(read.leaves - first).clip(0, len(text))
        spans = cut(text, leaves, read.is_name, captures, own)
        words = spell(text, *spans.tokens.T, self.numbers)  # type: ignore[call-arg]
        tokens = np.column_stack((spans.tokens[:, :2] + start, *words))
        return _Stretch(tokens, spans.comments + start)

    def _forget_words(self) -> None:
        """Every half-typed name leaves a spelling behind."""
        spellings = list(self.numbers)
        used, self.tokens[:, WORD] = np.unique(self.tokens[:, WORD], return_inverse=True)
        self.numbers = {spellings[word]: number for number, word in enumerate(used.tolist())}
        self._most_words = 2 * len(used) + _SPARE_WORDS


def _alike(old: bytes, new: bytes) -> tuple[int, int]:
    """Return how many bytes are the same at the start, and how many more at the end."""
    one, other = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    size = min(len(one), len(other))
    same = int(np.append(one[:size] == other[:size], False).argmin())
    size -= same
    return same, int(np.append(one[::-1][:size] == other[::-1][:size], False).argmin())


def _point(source: bytes, offset: int) -> tuple[int, int]:
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1
