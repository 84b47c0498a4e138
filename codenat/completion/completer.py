"""Answer an editor's questions about its buffers."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from codenat.completion.context import CompletionContext
from codenat.completion.cursor import Cursor, around, cursor_at
from codenat.completion.index import BufferView, ProjectIndexes
from codenat.completion.lexical import ids_of
from codenat.completion.next_token import complete_token
from codenat.completion.ranking import predict
from codenat.completion.rest_of_line import complete_line
from codenat.completion.results import Completion, Surprise
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import surprisal
from codenat.sources.code import Code, Unreadable
from codenat.sources.drafts import Draft
from codenat.sources.languages import Language
from codenat.syntax.buffer import END, START, WORD, Buffer

_MOST_OPEN = 16
_EXPECTED = 3


@dataclass
class _Open:
    buffer: Buffer
    view: BufferView


class Completer:
    """It keeps the latest buffers, so that a keystroke costs no more than its edit."""

    def __init__(self, indexes: ProjectIndexes) -> None:
        self.indexes = indexes
        self._open: dict[str, _Open] = {}
        self._lock = threading.Lock()

    def complete(self, draft: Draft, offset: int, k: int) -> list[Completion]:
        if not (found := self._context(draft, offset)):
            return []
        return [_outward(draft, each) for each in complete_token(*found, k)]

    def complete_line(self, draft: Draft, offset: int) -> Completion | None:
        found = self._context(draft, offset)
        line = complete_line(*found) if found else None
        return line and _outward(draft, line)

    def surprise(self, draft: Draft, offset: int) -> Surprise | None:
        """Score the token at an offset, if there is one, as a scan does."""
        if not (code := _code_at(draft, offset := draft.inward(offset))):
            return None
        with self._lock:
            opened = self._opened(draft.path, code.language)
            (buffer := opened.buffer).update(code.blanked)
            token = int(buffer.tokens[:, END].searchsorted(offset, "right"))
            if token == len(buffer.tokens) or buffer.tokens[token, START] > offset:
                return None
            start, end, word = buffer.tokens[token, [START, END, WORD]].tolist()
            spelling = list(buffer.numbers)[word]
            context = _context_of(opened, around(buffer, token, token + 1, start, spelling))
        ids = np.concatenate((context.before.ids, ids_of([spelling]), context.after.ids))
        bits = surprisal(Batch(context.view.counts, [ids], counted=False))[:, context.cursor + 1]
        source = context.source._replace(after=context.source.after[:0])
        ranked = predict(replace(context, after=context.after.at(slice(0)), source=source))
        expected = [each for each in ranked if each[0]][:_EXPECTED]
        return Surprise(
            draft.outward(start), draft.outward(end), float(bits[0]), float(bits[1]), expected
        )

    def _context(self, draft: Draft, offset: int) -> tuple[CompletionContext, Cursor] | None:
        if not (code := _code_at(draft, offset := draft.inward(offset))):
            return None
        with self._lock:
            opened = self._opened(draft.path, code.language)
            cursor = cursor_at(opened.buffer, code.blanked, offset)
            return cursor and (_context_of(opened, cursor), cursor)

    def _opened(self, path: str, language: Language) -> _Open:
        index, opened = self.indexes[language.family], self._open.pop(path, None)
        if not opened or opened.buffer.language is not language:
            opened = _Open(Buffer(language), index.view(path))
        elif opened.view.index is not index:
            opened.view = index.view(path)
        # A view keeps its index alive, and an outdated one is large.
        kept = list(self._open.items())[1 - _MOST_OPEN :]
        self._open = {
            name: each
            for name, each in kept
            if each.view.index is self.indexes[each.buffer.language.family]
        } | {path: opened}
        return opened


def _code_at(draft: Draft, offset: int) -> Code | None:
    """Nothing is offered in markup, nor in a notebook's JSON: editors open each cell by itself."""
    with suppress(Unreadable):
        return draft.code if draft.code.holds(offset) else None
    return None


def _context_of(opened: _Open, cursor: Cursor) -> CompletionContext:
    language = opened.buffer.language
    return CompletionContext(
        opened.view,
        language,
        cursor.words,
        cursor.before,
        cursor.margin,
        cursor.after,
        cursor.source,
    )


def _outward(draft: Draft, completion: Completion) -> Completion:
    return replace(
        completion, start=draft.outward(completion.start), end=draft.outward(completion.end)
    )
