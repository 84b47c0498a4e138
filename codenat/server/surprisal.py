"""The answer to `codenat/surprisal`: the bits of each token in a buffer."""

from lsprotocol import types

from codenat.executors.progress import silent
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import by_document, surprisal
from codenat.ngram.lines import Scored
from codenat.server.documents import OpenDocument
from codenat.server.positions import Positions
from codenat.sources.drafts import Draft
from codenat.syntax.lexer import lex_file


def token_bits(document: OpenDocument, text: str, positions: Positions) -> list[dict[str, object]]:
    """Score the text as a scan would. This waits until the project is learned."""
    draft, indexes = Draft(document.path, text), document.project._completer.indexes
    if (family := draft.language.family) not in indexes:
        indexes.learn([family], silent)
    stream = lex_file(draft.code, draft.language)
    batch = Batch(indexes[family].view(draft.path).counts, [stream.ids], counted=False)
    scored = Scored(stream, *by_document(batch, surprisal(batch)))
    columns = (each[scored.code].tolist() for each in (stream.start, stream.end, scored.bits))
    return [
        {
            "range": _plain(positions.range(draft.outward(start), draft.outward(end))),
            "bits": round(bits, 2) + 0.0,  # The sum turns -0.0 into 0.0.
        }
        for start, end, bits in zip(*columns, strict=True)
    ]


def _plain(place: types.Range) -> dict[str, dict[str, int]]:
    """Python's encoder is much quicker on these than on lsprotocol's records."""
    return {
        "start": {"line": place.start.line, "character": place.start.character},
        "end": {"line": place.end.line, "character": place.end.character},
    }
