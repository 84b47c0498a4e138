"""Complete one token."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from codenat.arrays import Hashes, distinct, find
from codenat.completion.context import CompletionContext
from codenat.completion.cursor import Cursor, is_whole_string
from codenat.completion.lexical import Category, category_of, ids_of
from codenat.completion.ranking import RankedTokens, predict
from codenat.completion.results import Completion
from codenat.semantics.class_namespaces import SuperNamespace
from codenat.semantics.standard_library import root_classes, standard_globals
from codenat.syntax.stream import token_id

_TIER_ODDS = 0.05
"""Against a better kind of match, how often another case or an abbreviation is meant."""
_EXPECTED = 0.15  # A probability.


def complete_token(context: CompletionContext, cursor: Cursor, k: int) -> list[Completion]:
    """Return the `k` likeliest names and keywords or, once a quote is typed, strings."""
    typed = cursor.typed
    in_string = bool(typed) and category_of(typed, context.language) == Category.STRING

    members = context.resolution.only_members if context.resolution else None

    def is_wanted(spelling: str) -> bool:
        if in_string:
            return is_whole_string(spelling)
        category = category_of(spelling, context.language)
        if members is not None:
            return category <= Category.KEYWORD and spelling in members
        return category <= Category.KEYWORD or (category == Category.DIRECTIVE and bool(typed))

    offers: RankedTokens = []
    weight = 1.0
    for allowed in match_tiers(context, typed) if typed else [None]:
        if allowed is None or len(allowed):
            ranked = predict(context, allowed, len(typed), k)
            if tier := [(word, chance * weight) for word, chance in ranked if is_wanted(word)]:
                offers += tier
                # The next tier stays behind this one, and the sum of all stays under 1.
                least, unspent = tier[-1][1], 1 - sum(chance for _, chance in offers)
                weight = min(weight * _TIER_ODDS, least, unspent)
        if len(offers) >= k:
            break
    return [
        Completion(word, cursor.start, _replaced_until(word, cursor), max(chance, 0))
        for word, chance in _special_last(context, _defined_first(context, offers))[:k]
    ]


def match_tiers(context: CompletionContext, typed: str) -> Iterator[Hashes]:
    """Yield the ids that a half-typed token may become, ascending, the best kind of match first.

    The buffer's other tokens count too, but the typed one is not its own match.
    """
    present = distinct(np.concatenate((context.before.ids, context.after.ids)))
    spelled = np.fromiter(context.words, np.uint64)
    in_buffer = (context.words[token] for token in spelled[find(present, spelled) >= 0].tolist())
    more = [*in_buffer, *context.resolved_names.values()]
    for tier in context.view.index.lexicon.matches(typed, more):
        yield np.sort(ids_of(tier))


def _special_last(context: CompletionContext, offers: RankedTokens) -> RankedTokens:
    """Move members such as `__len__` to the end, and those of every object that nobody here uses.

    But code may call for one: after `super()`, or where the model expects `self.__class__`.
    """
    receiver = context.resolution.receiver if context.resolution else None
    if not receiver or isinstance(receiver.namespace, SuperNamespace):
        return offers
    roots = root_classes(context.language.family)

    def is_special(name: str, chance: float) -> bool:
        if name.startswith("__"):
            return chance < _EXPECTED
        token = token_id(name)
        is_used = token in context.words or token in context.view.index.lexicon.words
        return not is_used and any(name in root.names() for root in roots)

    special = {name: chance for name, chance in offers if is_special(name, chance)}
    usual = [offer for offer in offers if offer[0] not in special]
    least = usual[-1][1] if usual else 1.0
    for name in sorted(special, key=lambda name: name.startswith("__")):
        least = min(least, special[name])
        usual.append((name, least))
    return usual


def _defined_first(context: CompletionContext, offers: RankedTokens) -> RankedTokens:
    """Move the leading bare names that nothing defines behind the first offer that may exist.

    They stay in the list, as they may yet be imported.
    """

    def is_undefined(name: str) -> bool:
        is_known = name in standard_globals(context.language.family).names()
        is_known |= token_id(name) in context.position.read
        if is_known or category_of(name, context.language) >= Category.KEYWORD:
            return False
        return bool(context.bare_resolution and context.bare_resolution.excludes(name))

    # In these places a name may be that of a new variable, or a keyword argument.
    if context.margin >= 0 or context.begins_argument or context.resolution:
        return offers
    if _may_be_bound_later(context):
        return offers
    undefined = list(takewhile(is_undefined, (name for name, _ in offers)))
    if len(undefined) in (0, len(offers)):
        return offers
    (leader, chance), *others = offers[len(undefined) :]
    return [(leader, chance), *((name, chance) for name in undefined), *others]


def _may_be_bound_later(context: CompletionContext) -> bool:
    """Whether the cursor may be among the targets of `a, b = pair`, or open a comprehension."""
    code, bracket = context.statement, context.outline.bracket[-1]
    if bracket >= 0 and not context.callee[0] and context.language.family == "python":
        code = context.before.at(slice(bracket + 1, None))
    are_names, are_commas = code.category[::2] < Category.KEYWORD, code.among([","])[1::2]
    return len(code.ids) % 2 == 0 and bool(are_names.all() and are_commas.all())


def _replaced_until(spelling: str, cursor: Cursor) -> int:
    """Return the offset up to which a completion replaces the text.

    The token's remainder is replaced only if the completion holds it, so that nothing is lost.
    """
    typed, remainder = cursor.typed, cursor.remainder
    holds_remainder = spelling.startswith(typed + remainder) or (
        bool(typed) and spelling.endswith(remainder)
    )
    return cursor.start + len(typed) + (len(remainder) if holds_remainder else 0)
