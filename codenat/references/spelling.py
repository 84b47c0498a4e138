"""Find the entry of a table that a name just misses."""

import re
from collections.abc import Mapping
from enum import IntEnum

from rapidfuzz.distance import OSA, Indel
from rapidfuzz.process import extract

from codenat.references.occurrences import SEPARATOR, parts_of, plain
from codenat.syntax.words import subwords

_LETTERS_FOR_EDITS = (5, 14)  # A name this long may be one edit away, or two.
_SHORTEST_WORD, _LONG_WORD = 3, 7
_MOST_COMPARED = 12
_PREFIXES = {"un", "in", "de", "en", "non", "dis", "no", "not", "re", "pre", "sub"}


class Likeness(IntEnum):
    """How a name differs from an entry. The nearer, the less likely that both are meant."""

    NONE = 0
    WORD = 1  # It has a word more, or one less.
    FORM = 2  # A word has another ending, or the words are joined in another way.
    MISSPELT = 3


def likeness_of(name: str, entry: str) -> Likeness:
    """Return how near a name is to an entry. Names that differ in a number are not near."""
    if re.findall(r"\d+", name) != re.findall(r"\d+", entry):
        return Likeness.NONE
    fewer, more = sorted((subwords(name), subwords(entry)), key=len)
    if "".join(fewer) == "".join(more):  # Two systems may each have their own style of capitals.
        return Likeness.FORM if name.islower() == entry.islower() else Likeness.WORD
    if len(fewer) == len(more):
        pairs = [pair for pair in zip(fewer, more, strict=True) if pair[0] != pair[1]]
        if len(pairs) == 1:
            return _likeness_of_words(*pairs[0], name)
    elif any(more[:at] + more[at + 1 :] == fewer for at in range(len(more))):
        return Likeness.WORD if len(fewer) > 1 else Likeness.NONE
    is_near = len(name) >= _LETTERS_FOR_EDITS[0] and OSA.distance(plain(name), plain(entry)) == 1
    return Likeness.MISSPELT if is_near else Likeness.NONE


def _likeness_of_words(word: str, other: str, name: str) -> Likeness:
    """Compare the one word in which a name differs from an entry."""
    short, long = sorted((word, other), key=len)
    is_alone = len(name) == len(word)
    if long in (f"{short}s", f"{short}es", f"{short[:-1]}ies"):
        return Likeness.FORM
    if len(long) < _SHORTEST_WORD or long.removesuffix(short) in _PREFIXES:
        return Likeness.NONE
    if long.startswith(short) and len(short) >= _SHORTEST_WORD:
        return Likeness.NONE if is_alone and len(long) > len(short) + 2 else Likeness.FORM
    allowed = sum(len(name) >= length for length in _LETTERS_FOR_EDITS)
    if OSA.distance(word, other) > min(allowed, 1 + (len(short) >= _LONG_WORD)):
        return Likeness.NONE
    # Short words are often one edit apart on purpose, as `get` and `set` are.
    return Likeness.MISSPELT if len(long) > _SHORTEST_WORD else Likeness.WORD


def nearest_entry(name: str, entries: Mapping[str, str]) -> tuple[str, Likeness]:
    """Return the entry that is most like a name, and how alike they are, or else "".

    `entries` maps each entry to its `plain` form.
    """
    close = extract(
        plain(name),
        entries,
        scorer=Indel.normalized_similarity,
        limit=_MOST_COMPARED,
        score_cutoff=0.6,
    )
    ranked = [(-likeness_of(name, entry), -score, entry) for _, score, entry in close]
    rank, _, entry = min(ranked, default=(0, 0, ""))
    return entry if rank else "", Likeness(-rank)


def in_style_of(name: str, entry: str) -> str:
    """Return an entry with the separators of a written name, and the case of its equal parts."""
    parts, separators = parts_of(entry), SEPARATOR.findall(name)
    if len(parts) != len(separators) + 1:
        is_path = "/" in name and "/" in entry
        return entry if is_path or not separators else separators[0].join(parts)
    pairs = zip(parts_of(name), parts, [*separators, ""], strict=True)
    return "".join((old if old.lower() == new.lower() else new) + end for old, new, end in pairs)
