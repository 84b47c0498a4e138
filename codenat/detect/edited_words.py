"""The words on which an edit may change what the detectors say of the files that it left alone.

Most counts move a suspicion by a little, which matters only near a threshold. But a detector also
asks whether a word is rare, whether anything defines it, and whether a usual word is spelled like
it. One edit can turn those answers round.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools
from codenat.detect.analyses.respelling import spelled_alike
from codenat.detect.detectors import convention
from codenat.detect.replacements.alternatives import RARE
from codenat.detect.replacements.word_features import NAME_FACTS
from codenat.ngram.differences import FactChanges, GramChanges
from codenat.ngram.facts import Fact
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.runtime_names import as_strings
from codenat.syntax.stream import Kind, Stream, token_id
from codenat.syntax.words import bare

_CONTEXT = 3  # Tokens. A word is usual in a place if it follows the same two elsewhere.
_MOST_ALIKE = 100
_SHORTEST = 3  # Letters. No shorter word is taken for a misspelling.


class EditedWords(NamedTuple):
    """The words whose standing in a project has changed."""

    spellings: set[str]  # These are rare, or were. Or they are rare and near an edited word.
    weakened: set[str]  # Bare names for which less speaks than before.
    strengthened: set[str]  # Those for which more does. That can lift a guard of an absent name.
    receivers: set[str]  # Those of which other members are asked.


def edited_words(
    stats: RepositoryStats,
    grams: GramChanges,
    added: Sequence[Stream],
    removed: Sequence[Stream],
    kinds: Collection[str],
) -> EditedWords:
    """Compare the two versions of some files, for the detectors of some kinds."""
    words = {
        token_id(word): word
        for stream in (*added, *removed)
        for word in map(
            stream.words.__getitem__, set(stream.word[stream.kind <= Kind.STRING].tolist())
        )
    }

    def spelled(marks: Bools, index: int) -> set[str]:
        return {words[id_] for id_ in grams.tokens[index, marks].tolist() if id_ in words}

    before, now = grams.before.frequency, grams.now.frequency
    is_rare = (np.minimum(before, now) <= RARE) & (now != before)
    is_new = is_rare & (now > before)
    rivals = spelled(is_new & (grams.length == 1), 0)
    rivals |= spelled(is_new & (grams.length == _CONTEXT), _CONTEXT - 1)
    accessors = np.array(list(map(token_id, stats.language.semantics.accessors)), np.uint64)
    is_access = (grams.length == _CONTEXT) & (now != before) & np.isin(grams.tokens[1], accessors)
    names = sorted(set(map(bare, words.values())))
    weakened, strengthened = _by_facts(FactChanges(stats, added, removed), names, kinds)
    return EditedWords(
        spelled(is_rare & (grams.length == 1), 0) | _rare_near(stats, rivals | strengthened),
        weakened,
        strengthened,
        spelled(is_access, 0),
    )


def _by_facts(
    facts: FactChanges, names: list[str], kinds: Collection[str]
) -> tuple[set[str], set[str]]:
    """Return the names of which a fact is now stated once at most, and those of a new fact."""
    ids = np.array(list(map(token_id, names)), np.uint64)
    habits = Fact.CALLED, Fact.DISCARDED, Fact.AWAITED
    before, now = facts.counts(
        np.array([fact.of(ids)[: len(ids)] for fact in (*NAME_FACTS, *habits)])
    )
    has_fallen = ((now < before) & (now <= 1)).any(axis=0)
    if convention.KIND in kinds:  # One more call can make a habit, which older calls break.
        has_fallen |= (now != before)[-len(habits) :].any(axis=0) & now[-2:].any(axis=0)
    has_risen = ((now > 0) & (before == 0)).any(axis=0)
    spellings = np.array(names, object)
    return set(spellings[has_fallen]), set(spellings[has_risen])


def _rare_near(stats: RepositoryStats, words: set[str]) -> set[str]:
    """Return the rare spellings that just miss some words, as names or as strings."""
    forms = sorted({form for word in words for form in (word, bare(word), *as_strings(bare(word)))})
    near = sorted({word for _, word in spelled_alike(forms, stats, _MOST_ALIKE)} - words)
    near = [word for word in near if len(bare(word)) >= _SHORTEST]
    counts = stats.frequency(np.array(list(map(token_id, near)), np.uint64)).tolist()
    return {word for word, count in zip(near, counts, strict=True) if count <= RARE}
