"""What the model says about a buffer: completions, hovers, and the bits of each token."""

from typing import NamedTuple

from lsprotocol import types

from codenat.completion.completer import Completer
from codenat.executors.progress import silent
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import by_document, surprisal
from codenat.ngram.lines import Scored
from codenat.server.completion_items import CompletionItems, ItemWriter
from codenat.server.open_documents import OpenDocument
from codenat.server.positions import Positions
from codenat.sources.drafts import Draft
from codenat.sources.languages import accessors
from codenat.syntax.lexer import lex_file

_MOST_COMPLETIONS = 20


class CursorRequest(NamedTuple):
    """A place in an open document that a request asks about."""

    completer: Completer
    draft: Draft
    text: str  # As the editor has it.
    positions: Positions
    offset: int  # In `text`.


def completions(
    items: CompletionItems, cursor: CursorRequest, params: types.CompletionParams
) -> types.CompletionList | None:
    """Return the likeliest tokens at the cursor, best first.

    A trigger is only the last character of an accessor, so a `>` that ends no `->` gets nothing.
    """
    completer, draft, text, positions, offset = cursor
    trigger = params.context.trigger_character if params.context else None
    is_accessor = trigger in [accessor[-1] for accessor in accessors()]
    if is_accessor and not text.endswith(tuple(accessors()), 0, offset):
        return None
    if not (described := completer.described(draft, offset, _MOST_COMPLETIONS)):
        return types.CompletionList(True, [])
    typed = text[described[0][0].start : offset] if described[0] else ""
    files = completer.indexes[draft.language.family].files
    return types.CompletionList(
        True, items.listed(ItemWriter(draft, positions, files, typed, *described))
    )


def inline_completions(cursor: CursorRequest, _: object) -> types.InlineCompletionList:
    """Return the rest of the line at the cursor, if one is likely enough."""
    items = []
    if line := cursor.completer.complete_line(cursor.draft, cursor.offset):
        place = cursor.positions.range(line.start, line.end)
        items = [types.InlineCompletionItem(line.text, range=place)]
    return types.InlineCompletionList(items)


def hover(cursor: CursorRequest, _: object) -> types.Hover | None:
    """Return the bits of the token at the cursor, and the tokens that were expected there."""
    if not (surprise := cursor.completer.surprise(cursor.draft, cursor.offset)):
        return None
    forward, backward = surprise.forward_bits, surprise.backward_bits
    expected = ", ".join(f"{token} ({probability:.0%})" for token, probability in surprise.expected)
    text = (
        f"{(forward + backward) / 2:.1f} bits "
        f"({forward:.1f} forwards, {backward:.1f} backwards)\n"
        f"Expected: {expected}"
    )
    content = types.MarkupContent(types.MarkupKind.PlainText, text)
    return types.Hover(content, cursor.positions.range(surprise.start, surprise.end))


def token_bits(document: OpenDocument, text: str, positions: Positions) -> list[dict[str, object]]:
    """Return each token's range and bits, as a scan would score the text.

    This answers `codenat/surprisal`, and waits until the project is learned.
    """
    draft, indexes = Draft(document.path, text), document.project._completer.indexes
    if (family := draft.language.family) not in indexes:
        indexes.learn([family], silent)
    stream = lex_file(draft.code, draft.language)
    batch = Batch(indexes[family].view(draft.path).counts, [stream.ids], counted=False)
    scored = Scored(stream, *by_document(batch, surprisal(batch)))
    columns = (column[scored.code].tolist() for column in (stream.start, stream.end, scored.bits))
    return [
        {
            "range": _plain(positions.range(draft.outward(start), draft.outward(end))),
            "bits": round(bits, 2) + 0.0,  # The sum turns -0.0 into 0.0.
        }
        for start, end, bits in zip(*columns, strict=True)
    ]


def _plain(place: types.Range) -> dict[str, dict[str, int]]:
    """Return a range as dictionaries, which are encoded much faster than lsprotocol's records."""
    return {
        "start": {"line": place.start.line, "character": place.start.character},
        "end": {"line": place.end.line, "character": place.end.character},
    }
