"""Complete one token."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from codenat.arrays import Hashes, distinct, find
from codenat.completion.context import CompletionContext
from codenat.completion.cursor import Cursor, is_whole_string
from codenat.completion.lexical import Category, category_of, ids_of
from codenat.completion.ranking import predict
from codenat.completion.results import Completion
from codenat.semantics.standard_library import standard_globals
from codenat.syntax.stream import token_id

_TIER_ODDS = 0.05
"""Against a better kind of match, how often another case or an abbreviation is meant."""


def match_tiers(context: CompletionContext, typed: str) -> Iterator[Hashes]:
    """Yield the ids of each tier of matches, ascending. The typed token is not its own match."""
    present = distinct(np.concatenate((context.before.ids, context.after.ids)))
    keys = np.fromiter(context.words, np.uint64)
    own = map(context.words.__getitem__, keys[find(present, keys) >= 0].tolist())
    for tier in context.view.index.lexicon.matches(typed, [*own, *context.offered.values()]):
        yield np.sort(ids_of(tier))


def complete_token(context: CompletionContext, cursor: Cursor, k: int) -> list[Completion]:
    """Offer names and keywords or, once a quote is typed, strings."""
    typed, found, weight = cursor.typed, list[tuple[str, float]](), 1.0
    in_string = bool(typed) and category_of(typed, context.language) == Category.STRING

    def is_wanted(spelling: str) -> bool:
        if in_string:
            return is_whole_string(spelling)
        category = category_of(spelling, context.language)
        return category <= Category.KEYWORD or (category == Category.DIRECTIVE and bool(typed))

    for allowed in match_tiers(context, typed) if typed else [None]:
        if allowed is None or len(allowed):
            ranked = predict(context, allowed, len(typed), k)
            if wanted := [(each, p * weight) for each, p in ranked if is_wanted(each)]:
                found += wanted
                weight = min(weight * _TIER_ODDS, wanted[-1][1], 1 - sum(p for _, p in found))
        if len(found) >= k:
            break
    found, end = _defined_first(context, found), cursor.start + len(typed)
    return [
        Completion(each, cursor.start, end + _covered(each, cursor), max(p, 0))
        for each, p in found[:k]
    ]


def _defined_first(
    context: CompletionContext, found: list[tuple[str, float]]
) -> list[tuple[str, float]]:
    """A bare name that nothing defines here steps back. It stays, as it may yet be imported."""

    def is_undefined(completion: tuple[str, float]) -> bool:
        name, language = completion[0], context.language
        is_known = name in standard_globals(language.family).names()
        is_known |= token_id(name) in context.position.read
        if is_known or category_of(name, language) >= Category.KEYWORD:
            return False
        return bool(context.any_offer and context.any_offer.excludes(name))

    # In these places a name may be that of a new variable, or a keyword argument.
    may_define = context.margin >= 0 or context.begins_argument or context.offer
    count = 0 if may_define else len(list(takewhile(is_undefined, found)))
    if count in (0, len(found)):
        return found
    first = found[count]
    return [first, *((name, first[1]) for name, _ in found[:count]), *found[count + 1 :]]


def _covered(spelling: str, cursor: Cursor) -> int:
    """The rest of the token is replaced only if it is in the completion, so nothing is lost."""
    _, typed, remainder, *_ = cursor
    is_in = spelling.startswith(typed + remainder) or (bool(typed) and spelling.endswith(remainder))
    return len(remainder) * is_in
