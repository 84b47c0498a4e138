"""Pick the few dozen tokens that are worth ranking at a cursor."""

from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Floats, Hashes, Ints, KeyIndex, distinct, find, first_distinct
from codenat.completion.context import CompletionContext
from codenat.completion.lexical import Category, categories_of
from codenat.completion.outline import Zone
from codenat.ngram.experts import UNSEEN, has_occurred
from codenat.ngram.facts import Fact

# How many tokens each source gives.
_LIKELY_TOKENS = 12  # The cache model's best of any category.
_LIKELY_WORDS = 32  # Its best words,
_SPARE = 40  # which are sought among so many more tokens.
_FOLLOWERS = 32  # For the pool: of each context and of each relation.
_RELATED = 6  # Of those of a relation, in the end.
_RESOLVED = 32
_RECENT = 16
_LOCAL = 32
_UNUSED = 20
_LATER = 16
_SIMILAR = 10  # Of each source of similar places.
_ANALOGOUS = 4
_UNDEFINED = 8


class CandidateTokens(NamedTuple):
    """The tokens to rank at a cursor, with what the cache model says of each."""

    ids: Hashes  # Ascending.
    spellings: list[str]
    category: Ints
    hits: Floats  # (EXPERTS, candidates)
    probability: Floats
    others: float  # The probability of all tokens that might have been chosen, and were not.
    column: Ints  # For each token before the cursor: which candidate it is, or -1.


def candidates(
    context: CompletionContext, allowed: Hashes | None = None, most: int = 0
) -> CandidateTokens:
    """Choose candidates among all tokens, or among the `allowed` ids, which ascend.

    A wide pool is scored by the cache model, and then narrowed. At least `most` words are kept.
    """
    position, most = context.position, max(most, _LIKELY_WORDS)
    nearby = np.append(_nearby_names(context), _at_similar_places(context))
    resolved = np.fromiter(context.resolved_names, np.uint64)
    pool = _pool(context, np.append(nearby, resolved), most) if allowed is None else allowed
    column = KeyIndex(pool).find(position.ids)
    hits = position.hits(pool, column)
    probability = position.per_hit @ hits
    is_known = has_occurred(hits) | (find(context.view.index.keywords, pool) >= 0)
    is_known |= find(distinct(np.append(context.after.ids, resolved)), pool) >= 0

    likely = _best(probability * is_known, most + _SPARE)
    spellings = map(context.spelling, pool[likely].tolist())
    is_word = categories_of(spellings, context.language) <= Category.KEYWORD
    is_chosen = _marked(
        len(pool),
        likely[: _LIKELY_TOKENS if allowed is None else most],
        likely[is_word][:most],
        find(pool, nearby),
        *_best_related(context, pool, probability),
        _best_resolved(context, pool, probability, resolved, max(most, _RESOLVED)),
    )
    rows = np.flatnonzero(is_chosen & is_known)

    mass = 1.0 if allowed is None else probability.sum() + position.per_hit[-1] * UNSEEN / 16
    renumbered = np.full(len(pool) + 1, -1)
    renumbered[rows] = np.arange(len(rows))
    chosen_spellings = list(map(context.spelling, pool[rows].tolist()))
    return CandidateTokens(
        ids=pool[rows],
        spellings=chosen_spellings,
        category=categories_of(chosen_spellings, context.language),
        hits=hits[:, rows],
        probability=probability[rows],
        others=max(float(mass - probability[rows].sum()), 1e-7),
        column=renumbered[column[1:]],
    )


def _best(scores: Floats | Ints, most: int) -> Ints:
    """Return the indices of the highest scores. Equal ones keep their order."""
    return np.argsort(-scores, kind="stable")[:most]


def _marked(size: int, *choices: Ints) -> Bools:
    """Mark the rows that are in any of the choices. A row of -1 marks nothing."""
    marks = np.zeros(size + 1, bool)
    marks[np.concatenate(choices)] = True
    return marks[:-1]


def _pool(context: CompletionContext, at_hand: Hashes, most: int) -> Hashes:
    """Return the ids that are worth scoring where nothing is typed yet, ascending."""
    related = [names[_best(files, _FOLLOWERS)] for names, files in context.related.values()]
    likeliest = context.position.likeliest(max(most, _FOLLOWERS))
    common = context.view.index.commonest[: most + _SPARE]
    return distinct(np.concatenate([context.position.read, at_hand, common, *related, *likeliest]))


def _best_related(context: CompletionContext, pool: Hashes, probability: Floats) -> list[Ints]:
    """Return the rows of the pool that hold the best names of each relation."""
    choices: list[Ints] = []
    for names, files in context.related.values():
        if len(names):
            at = find(names, pool)
            rows = np.flatnonzero(at >= 0)
            choices.append(rows[_best(files[at[rows]] * probability[rows] ** 0.25, _RELATED)])
    return choices


def _best_resolved(
    context: CompletionContext, pool: Hashes, probability: Floats, resolved: Hashes, most: int
) -> Ints:
    """Return the rows of the pool that hold the best of the semantic model's names."""
    rows = np.sort(find(pool, resolved))
    rows = rows[rows >= 0]
    # Other people's code orders the members that the repository never uses.
    elsewhere = context.view.index.prior.count(Fact.MEMBER.of(pool[rows]))
    # A class's own members are wanted more than the many that it inherits.
    own = context.resolution.own_members if context.resolution else ()
    is_own = np.array([context.resolved_names[token] in own for token in pool[rows].tolist()], bool)
    return rows[_best(probability[rows] * (1 + elsewhere / 16) * (1 + 15 * is_own), most)]


def _nearby_names(context: CompletionContext) -> Hashes:
    """Return the ids of the names around the cursor, which the counts may think little of."""
    ids, after, is_member = context.before.ids, context.after, context.outline.is_member
    in_function = context.names[context.names.searchsorted(context.function_start) :][::-1]
    local = in_function[is_member[in_function] == is_member[-1]]
    later = after.at(slice(4 * _LATER))
    return np.concatenate(
        [
            first_distinct(ids[context.names[: -8 * _RECENT : -1]], _RECENT),
            first_distinct(ids[local], _LOCAL),
            ids[context.heading_names[-_RECENT:]],
            ids[context.receiver_members[-_RECENT:]],
            later.ids[later.category < Category.KEYWORD][:_LATER],
            _unused(context),
            _undefined_members(context),
            *(after.ids[tokens[:_RELATED]] for tokens in context.later_continuations[2:4]),
        ]
    )


def _at_similar_places(context: CompletionContext) -> Hashes:
    """Return the ids that stand at the most similar places, or that those vote for."""
    votes = np.sum([source.shares for source in context.votes.values()], axis=(0, 1))
    analogous = context.before.ids[context.analogies.tokens[_best(votes, _ANALOGOUS)]]
    sources = context.similar.sources.values()
    return np.concatenate([analogous, *(similar.ids[:_SIMILAR] for similar in sources)])


def _unused(context: CompletionContext) -> Hashes:
    """Return the names at the file's top level that are not used yet, as imports are at first."""
    outline, names = context.outline, context.names
    names = names[outline.is_member[names] == outline.is_member[-1]]
    ids, first, count = np.unique(context.before.ids[names], return_index=True, return_counts=True)
    is_unused = (count == 1) & (outline.zones[names[first]] == Zone.IN_REACH)
    unused: Hashes = ids[is_unused][np.argsort(first[is_unused])][-_UNUSED:]
    return unused


def _undefined_members(context: CompletionContext) -> Hashes:
    """Where a function is named, return the members that were asked of `self` and never set."""
    if not context.names_function:
        return context.before.ids[:0]
    code, names = context.outline.code, context.names
    is_use = context.outline.is_member[names] & (code.category[names + 1] != Category.ASSIGN)
    uses = names[is_use & code.among(context.language.semantics.receivers)[names - 2]]
    is_undefined = find(distinct(code.ids[names[~is_use]]), code.ids[uses]) < 0
    return first_distinct(code.ids[uses[is_undefined]][::-1], _UNDEFINED)
