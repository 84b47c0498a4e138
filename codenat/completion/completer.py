"""Answer an editor's questions about its buffers."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from codenat.completion.context import CompletionContext
from codenat.completion.cursor import Cursor, cursor_at, cursor_in_place_of
from codenat.completion.details import Describer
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

_MOST_OPEN = 16  # Buffers.
_MOST_EXPECTED = 3


@dataclass
class _OpenFile:
    """An editor's buffer, and the repository without the stored version of that file."""

    buffer: Buffer
    view: BufferView
    latest: CompletionContext | None = None

    def context_at(self, cursor: Cursor) -> CompletionContext:
        context = CompletionContext(
            self.view,
            self.buffer.language,
            cursor.words,
            cursor.before,
            cursor.margin,
            cursor.after,
            cursor.source,
        )
        if self.latest:
            context.adopt(self.latest)
        self.latest = context
        return context


class Completer:
    """Completes the buffers of one project. Several threads may ask at once.

    It keeps the latest buffers, so that a keystroke costs no more than its edit.
    """

    def __init__(self, indexes: ProjectIndexes) -> None:
        self.indexes = indexes
        self._open_files: dict[str, _OpenFile] = {}  # By path, the latest last.
        self._lock = threading.Lock()

    def complete(self, draft: Draft, offset: int, k: int) -> list[Completion]:
        """Return the `k` likeliest tokens at an offset, the best first."""
        if not (place := self._context(draft, offset)):
            return []
        return [_outward(draft, completion) for completion in complete_token(*place, k)]

    def described(
        self, draft: Draft, offset: int, k: int
    ) -> tuple[list[Completion], Describer] | None:
        """Return the `k` likeliest tokens at an offset, with the `Describer` of their details."""
        if not (place := self._context(draft, offset)):
            return None
        return [_outward(draft, one) for one in complete_token(*place, k)], Describer(*place)

    def complete_line(self, draft: Draft, offset: int) -> Completion | None:
        """Return the rest of the line from an offset, or None when unsure."""
        place = self._context(draft, offset)
        line = complete_line(*place) if place else None
        return line and _outward(draft, line)

    def surprise(self, draft: Draft, offset: int) -> Surprise | None:
        """Score the token at an offset, if there is one, as a scan does."""
        offset = draft.inward(offset)
        if not (code := _code_at(draft, offset)):
            return None
        with self._lock:
            file = self._open(draft.path, code.language)
            buffer = file.buffer
            buffer.update(code.blanked)
            token = int(buffer.tokens[:, END].searchsorted(offset, "right"))
            if token == len(buffer.tokens) or buffer.tokens[token, START] > offset:
                return None
            start, end, word = buffer.tokens[token, [START, END, WORD]].tolist()
            spelling = list(buffer.numbers)[word]
            context = file.context_at(cursor_in_place_of(buffer, token, token + 1, start, spelling))
        ids = np.concatenate((context.before.ids, ids_of([spelling]), context.after.ids))
        bits = surprisal(Batch(context.view.counts, [ids], counted=False))
        forward, backward = bits[:, context.cursor + 1].tolist()
        return Surprise(
            draft.outward(start), draft.outward(end), forward, backward, _expected(context)
        )

    def _context(self, draft: Draft, offset: int) -> tuple[CompletionContext, Cursor] | None:
        """Return what is known and what is typed at an offset, if anything is completed there."""
        offset = draft.inward(offset)
        if not (code := _code_at(draft, offset)):
            return None
        with self._lock:
            file = self._open(draft.path, code.language)
            cursor = cursor_at(file.buffer, code.blanked, offset)
            return cursor and (file.context_at(cursor), cursor)

    def _open(self, path: str, language: Language) -> _OpenFile:
        """Return a file's buffer with a view of the current index, and forget the oldest files."""
        index, file = self.indexes[language.family], self._open_files.pop(path, None)
        if not file or file.buffer.language is not language:
            file = _OpenFile(Buffer(language), index.view(path))
        elif file.view.index is not index:
            file.view = index.view(path)
        # A view keeps its index alive, and an outdated one is large.
        latest = list(self._open_files.items())[1 - _MOST_OPEN :]
        self._open_files = {
            other_path: other
            for other_path, other in latest
            if other.view.index is self.indexes[other.buffer.language.family]
        } | {path: file}
        return file


def _code_at(draft: Draft, offset: int) -> Code | None:
    """Return the draft's code, if the offset lies in that.

    Nothing is offered in markup, nor in a notebook's JSON: editors open each cell by itself.
    """
    with suppress(Unreadable):
        return draft.code if draft.code.holds(offset) else None
    return None


def _expected(context: CompletionContext) -> list[tuple[str, float]]:
    """Return the likeliest tokens at the cursor, judged by the text before it alone."""
    source = context.source._replace(after=context.source.after[:0])
    ranked = predict(replace(context, after=context.after.at(slice(0)), source=source))
    return [(spelling, chance) for spelling, chance in ranked if spelling][:_MOST_EXPECTED]


def _outward(draft: Draft, completion: Completion) -> Completion:
    """Return a completion with the offsets of the editor's own text."""
    return replace(
        completion, start=draft.outward(completion.start), end=draft.outward(completion.end)
    )
