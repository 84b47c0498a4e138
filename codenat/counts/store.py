"""The counts of a snapshot: a stored base table, corrected for the files that differ from it."""

from collections import Counter
from dataclasses import dataclass

from codenat.cache import Record, code_version, digest
from codenat.counts.knowledge import Knowledge
from codenat.languages import Semantics, languages
from codenat.lexing.corpus import Corpus
from codenat.lexing.stream import Stream, token_id

# A correction is counted anew in every run. Past either bound, a new base is cheaper.
_MOST_DRIFT_SHARE, _MOST_DRIFT_TOKENS = 0.25, 250_000
SAMPLE_TOKENS = 32_000
_LONGEST_SAMPLED = SAMPLE_TOKENS // 4


@dataclass(frozen=True)
class Learned:
    """What is known of one language family in a snapshot."""

    knowledge: Knowledge
    lengths: dict[str, int]  # The tokens of each file that was counted, in order of path.


def learn(corpus: Corpus, family: str, shelf: str) -> Learned:
    """`shelf` names a series of snapshots that resemble each other, and so share a base."""
    semantics = languages()[family].semantics
    name = digest("counts", code_version("counts", "lexing"), repr(semantics), shelf, family)
    keys = {path: key for path in corpus.family(family) if isinstance(key := corpus.key(path), str)}
    stored = corpus.cache.read(name)
    if stored and (learned := _corrected(corpus, stored, keys, semantics)):
        return learned

    streams, _ = corpus.load(keys)
    corpus.progress("Counting", 0, 1)
    knowledge = Knowledge(semantics).changed(list(streams.values()))
    corpus.progress("Counting", 1, 1)
    if streams:
        facts = {
            "copies": Counter(keys[path] for path in streams),
            "lengths": {keys[path]: len(stream) for path, stream in streams.items()},
        }
        corpus.cache.write(name, Record(facts, knowledge.to_arrays()))
    return Learned(knowledge, {path: len(stream) for path, stream in streams.items()})


def sample_of(lengths: dict[str, int]) -> list[str]:
    """Choose the files that say what is usual for each type of line: all, in a small project.

    A fixed sample makes a line's z the same whichever paths are scanned, at a bounded cost.
    """
    chosen, tokens = [], 0
    for path in sorted(
        lengths, key=lambda path: (lengths[path] > _LONGEST_SAMPLED, token_id(path))
    ):
        if tokens < SAMPLE_TOKENS:
            chosen.append(path)
            tokens += lengths[path]
    return sorted(chosen)


def _corrected(
    corpus: Corpus, base: Record, keys: dict[str, str], semantics: Semantics
) -> Learned | None:
    lengths: dict[str, int] = base.facts["lengths"]
    budget = min(_MOST_DRIFT_SHARE * sum(lengths.values()), _MOST_DRIFT_TOKENS)
    new, _ = corpus.load(path for path, key in keys.items() if key not in lengths)
    lengths |= {keys[path]: len(stream) for path, stream in new.items()}
    now = Counter(key for key in keys.values() if key in lengths)
    then = Counter(base.facts["copies"])
    changes = [list(difference.elements()) for difference in (now - then, then - now)]
    if sum(lengths[key] for change in changes for key in change) > budget:
        return None
    added, removed = (
        [stream for key in change if isinstance(stream := corpus.cached(key), Stream)]
        for change in changes
    )
    if [len(added), len(removed)] != [len(change) for change in changes]:
        return None  # The cache has let go of a version that must be forgotten.
    knowledge = Knowledge.from_arrays(semantics, dict(base.arrays)).changed(added, removed)
    return Learned(knowledge, {path: lengths[key] for path, key in keys.items() if key in lengths})
