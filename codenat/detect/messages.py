"""Put a candidate into words. `message_of` makes the message of a finding.

A message has an opening, and then up to two clauses of evidence:

    Did you mean `total`? `total` appears 4 times, e.g. shop.py:12; `totl` is defined nowhere.

The opening is the suggested repair or, without one, the candidate's `claim`. Each detector words
its own claim and its own clauses. Those that need a search of the repository are worded here.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from codenat.detect.analyses.usages import Usages
from codenat.detect.candidates import Candidate
from codenat.detect.evidence import Clause, EditUsage, Evidence, WordUsage
from codenat.sources.places import Place, Places
from codenat.syntax.layout import is_layout
from codenat.syntax.stream import Kind, Stream
from codenat.wording import counted

_MOST_CLAUSES = 2
_MOST_QUOTED = 12  # Tokens.
# Tokens to the left and to the right of an edit, the most telling context first.
_WINDOWS_OF_REPLACEMENT = (
    (3, 2), (2, 2), (3, 1), (2, 1), (1, 2), (3, 0), (0, 3), (2, 0), (0, 2), (1, 1), (1, 0), (0, 1)
)  # fmt: skip
_WINDOWS_OF_INSERTION = ((1, 4), (1, 3), (1, 2), (1, 1))
_CONVINCING = 3  # Uses of an edited run. With fewer, a commoner but shorter run is preferred.


class Message(NamedTuple):
    """The text of a finding, and the places that it names."""

    text: str
    places: list[Place]


def message_of(
    candidate: Candidate, suggestion: str | None, obstacle: str, usages: Usages, places: Places
) -> Message:
    """Return the message of a finding. `obstacle` says why its edit cannot be made, if so."""
    clauses = islice(clauses_of(candidate.evidence, usages), _MOST_CLAUSES)
    return composed(candidate.claim, suggestion, clauses, places, obstacle)


def composed(
    claim: str,
    suggestion: str | None,
    evidence: Iterable[Clause],
    places: Places,
    obstacle: str = "",
) -> Message:
    """Return a message that opens with a suggestion or else a claim, and goes on with clauses."""
    if suggestion is None:
        opening = _sentence(claim)
    else:
        opening = f"Did you mean `{' '.join(suggestion.split())}`?"
    clauses = [_placed_in_file(clause, places) for clause in evidence]
    reasons = [clause.text() for clause in clauses]
    if obstacle:
        reasons = [obstacle, *(reason for reason in reasons if reason != claim)]
    named = dict.fromkeys(clause.place for clause in clauses if clause.place)
    return Message(f"{opening} {_sentence('; '.join(reasons))}".rstrip(), list(named))


def clauses_of(evidence: Iterable[Evidence], usages: Usages) -> Iterator[Clause]:
    """Yield a clause for each piece of evidence. A search is done only when its turn comes."""
    for piece in evidence:
        match piece:
            case Clause():
                yield piece
            case WordUsage(word, token):
                yield _usage([word], token, usages)
            case EditUsage():
                if clause := _edit_usage(piece, usages):
                    yield clause
                elif piece.otherwise:
                    yield from clauses_of([piece.otherwise], usages)


def _usage(spellings: Sequence[str], token: int, usages: Usages) -> Clause:
    """Say how often a run of tokens stands in the repository, with an example near a token."""
    code = _as_code([spelling for spelling in spellings if not is_layout(spelling)])
    values = [code, counted(usages.count(spellings), "time")]
    if place := usages.place(spellings, token):
        return Clause("`{}` appears {}, e.g. {place}", values, place)
    return Clause("`{}` appears {}", values)


def _edit_usage(edit: EditUsage, usages: Usages) -> Clause | None:
    """Find tokens around an edit that stand elsewhere with it, and seldom without."""
    stream, span = usages.stream, edit.span
    best, best_count, best_unedited_count = None, 0, 0
    for left, right in _WINDOWS_OF_REPLACEMENT if edit.is_replacement else _WINDOWS_OF_INSERTION:
        if left > span.start or span.stop + right > len(stream):
            continue
        unedited = list(map(stream.spelling, range(span.start - left, span.stop + right)))
        edited = [*unedited[:left], *edit.meant, *unedited[left + len(span) :]]
        count, unedited_count = usages.count(edited), usages.count(unedited) - 1
        is_better = best is None or (best_count < _CONVINCING and count > best_count)
        if count > 2 * unedited_count and is_better:
            best, best_count, best_unedited_count = edited, count, unedited_count
    if best is None:
        return None
    usage = _usage(best, span.start, usages)
    times = counted(best_unedited_count, "other time") if best_unedited_count else "never"
    as_written = f"with {quote(stream, span)}" if edit.is_replacement else "as it is here"
    return Clause(usage.template + ", and {} {}", [*usage.values, times, as_written], usage.place)


def _placed_in_file(clause: Clause, places: Places) -> Clause:
    """Trade the line of a stream for that of the file, and in a notebook add the cell."""
    if not clause.place:
        return clause
    return replace(clause, place=places.of(clause.place.path, clause.place.line))


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""


def quote(stream: Stream, tokens: range) -> str:
    """Return some tokens in backticks, cut short if they are many."""
    shown = [token for token in tokens[:_MOST_QUOTED] if stream.kind[token] != Kind.LAYOUT]
    ellipsis = " …" if len(tokens) > _MOST_QUOTED else ""
    return f"`{_as_code(list(map(stream.spelling, shown)))}{ellipsis}`"


def _as_code(spellings: Sequence[str]) -> str:
    """Join tokens, spaced roughly as code is."""
    text = ""
    for spelling in filter(None, spellings):
        is_call = spelling in ("(", "[") and (text[-1:].isalnum() or text[-1:] in "_)]")
        is_tight = (
            is_call
            or spelling in (".", ",", ")", "]", ";", ":", "->", "::")
            or text.endswith((".", "(", "[", "!", "->", "::"))
        )
        text += spelling if is_tight or not text else f" {spelling}"
    return text
