"""The few dozen tokens that are worth ranking at a cursor."""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Floats, Hashes, Ints, KeyIndex, distinct, find
from codenat.completion.context import CompletionContext
from codenat.completion.lexical import Category, categories_of
from codenat.completion.outline import Zone
from codenat.ngram.experts import UNSEEN, has_occurred
from codenat.ngram.facts import Fact

LIKELY_WORDS = 32
_LIKELY_TOKENS, _SPELLED = 12, 40
_FOLLOWERS, _RECENT, _LOCAL, _UNUSED, _RELATED, _LATER, _OFFERED = 32, 16, 32, 20, 6, 16, 32


class CandidateTokens(NamedTuple):
    ids: Hashes  # Ascending.
    spellings: list[str]
    category: Ints
    hits: Floats  # (EXPERTS, candidates)
    probability: Floats  # By the cache model,
    others: float  # which gives this to the tokens that might have been chosen, and were not.
    column: Ints  # For each token before the cursor: which candidate it is, or -1.


def _commonest(names: Hashes, count: Ints, most: int) -> Hashes:
    return names[np.argsort(-count, kind="stable")[:most]]


def _unused(context: CompletionContext) -> Hashes:
    """The names at the file's top level that have not been used yet, as imports are at first."""
    outline, names = context.outline, context.names
    names = names[outline.is_member[names] == outline.is_member[-1]]
    ids, first, count = np.unique(context.before.ids[names], return_index=True, return_counts=True)
    is_unused = (count == 1) & (outline.zones[names[first]] == Zone.IN_REACH)
    unused: Hashes = ids[is_unused][np.argsort(first[is_unused])][-_UNUSED:]
    return unused


def _nearby_names(context: CompletionContext) -> Hashes:
    """Names that the counts may think little of: those at hand, and those of the receiver."""
    ids, after = context.before.ids, context.after
    recent = dict.fromkeys(ids[context.names[: -8 * _RECENT : -1]].tolist())
    names = context.names[context.names.searchsorted(context.function_start) :][::-1]
    is_member = context.outline.is_member
    local = dict.fromkeys(ids[names[is_member[names] == is_member[-1]]].tolist())
    later = after.ids[: 4 * _LATER][after.category[: 4 * _LATER] < Category.KEYWORD][:_LATER]
    return np.concatenate(
        [
            np.array(list(recent)[:_RECENT], np.uint64),
            np.array(list(local)[:_LOCAL], np.uint64),
            ids[context.heading_names[-_RECENT:]],
            ids[context.receiver_members[1][-_RECENT:]],
            later,
            _unused(context),
            *(after.ids[at[:_RELATED]] for at in context.later_continuations[2:4]),
        ]
    )


def candidates(
    context: CompletionContext, allowed: Hashes | None = None, most: int = 0
) -> CandidateTokens:
    """Choose among all tokens, or the `allowed` ones, which ascend. Keep at least `most` words."""
    position, view, most = context.position, context.view, max(most, LIKELY_WORDS)
    nearby, pool = _nearby_names(context), allowed
    offered = np.fromiter(context.offered, np.uint64)
    if pool is None:
        related = [_commonest(*each, _FOLLOWERS) for each in context.related.values()]
        likeliest = position.likeliest(max(most, _FOLLOWERS))
        common = view.index.commonest[: most + _SPELLED]
        pool = distinct(
            np.concatenate([position.read, nearby, offered, common, *related, *likeliest])
        )
    column = KeyIndex(pool).find(position.ids)
    hits = position.hits(pool, column)
    probability = position.per_hit @ hits
    is_known = has_occurred(hits) | (find(view.index.keywords, pool) >= 0)
    is_known |= find(distinct(np.append(context.after.ids, offered)), pool) >= 0

    order = np.argsort(-probability * is_known, kind="stable")
    likely = order[: most + _SPELLED]
    is_word = (
        categories_of(map(context.spelling, pool[likely].tolist()), context.language)
        <= Category.KEYWORD
    )
    chosen = np.zeros(len(pool) + 1, bool)
    chosen[likely[: _LIKELY_TOKENS if allowed is None else most]] = True
    chosen[likely[is_word][:most]] = chosen[find(pool, nearby)] = True
    for names, count in context.related.values():
        at = find(pool, names)
        at, count = at[at >= 0], count[at >= 0]
        chosen[at[np.argsort(-count * probability[at] ** 0.25, kind="stable")[:_RELATED]]] = True
    at = np.sort(find(pool, offered))
    at = at[at >= 0]
    elsewhere = view.index.prior.count(Fact.MEMBER.of(pool[at]))
    odds = probability[at] * (1 + elsewhere / 16)  # That orders those that the repository lacks.
    chosen[at[np.argsort(-odds, kind="stable")[: max(most, _OFFERED)]]] = True
    rows = np.flatnonzero(chosen[:-1] & is_known)

    mass = 1.0 if allowed is None else probability.sum() + position.per_hit[-1] * UNSEEN / 16
    renumbered = np.full(len(pool) + 1, -1)
    renumbered[rows] = np.arange(len(rows))
    spellings = list(map(context.spelling, pool[rows].tolist()))
    return CandidateTokens(
        pool[rows],
        spellings,
        categories_of(spellings, context.language),
        hits[:, rows],
        probability[rows],
        max(float(mass - probability[rows].sum()), 1e-7),
        renumbered[column[1:]],
    )
