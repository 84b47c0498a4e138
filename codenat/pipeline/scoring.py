"""Score files against the rest of their repository, or find their scores in the cache."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from codenat.detect.suspects import Suspects
from codenat.errors import Error
from codenat.executors.cores import release_memory
from codenat.ngram.batch import batches
from codenat.ngram.lines import Scored
from codenat.ngram.shared_indexes import stored_hashes
from codenat.ngram.stats import RepositoryStats
from codenat.pipeline.scorer import Focus, Options, Outcome, Scorer, Totals
from codenat.pipeline.scores import bits_in, suspects_in
from codenat.semantics.language_rules import rules_of
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Module
from codenat.sources.omissions import Skipped
from codenat.storage.cache import Record, digest
from codenat.storage.recent import OnDemand
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream

if TYPE_CHECKING:
    from codenat.lm.models.interpolation import Interpolation

Earlier = Mapping[str, Mapping[str, Module | None]]
"""By family: each file that a change touches, as it was before. None for a new one."""

_BATCHES_KEPT = 4
_NEVER_IMPORTED = (".html", ".json", ".sarif", ".md", ".txt", ".svg", ".log")
"""Such a file, as a report is, only makes its folder exist."""


@dataclass(eq=False)
class Family:
    """The scored files of one language family. Their scores are read when they are asked for."""

    scorer: Scorer
    batches: list[list[str]]
    totals: dict[str, Totals]  # In order of path.
    failed: list[Skipped]  # The files of the focus that could not be scored.
    dependencies: list[str]  # The name and version of each that was read.
    unstored: dict[int, Record]  # By batch.

    def __getstate__(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def name(self) -> str:
        return self.scorer.family

    @property
    def key(self) -> str:
        """Names all that the scores depend on. It is empty unless they are stored."""
        return "" if self.unstored else self.scorer.key

    @property
    def stats(self) -> RepositoryStats:
        return self.scorer.stats

    @property
    def interpolation(self) -> "Interpolation | None":
        return self.scorer.interpolation

    @cached_property
    def model(self) -> SemanticModel:
        return SemanticModel(self.scorer.files)

    @cached_property
    def _records(self) -> "_Records":
        return _Records(self.scorer, self.batches, self.unstored)

    def stream(self, path: str) -> Stream:
        return self._records.stream(path)

    @cached_property
    def files(self) -> Mapping[str, Scored]:
        return OnDemand(self.totals, self._records.scored)

    @cached_property
    def suspects(self) -> Mapping[str, Suspects]:
        return OnDemand(self.totals, self._records.suspects)


class _Records:
    def __init__(self, scorer: Scorer, tasks: list[list[str]], unstored: dict[int, Record]) -> None:
        self._corpus = scorer.corpus
        self._number = {path: number for number, paths in enumerate(tasks) for path in paths}
        self._read = lru_cache(_BATCHES_KEPT)(partial(_record, scorer, tasks, unstored))

    def stream(self, path: str) -> Stream:
        streams, skipped = self._corpus.load([path])
        if skipped:
            raise Error(f"{path} is {skipped[0].reason}: run the command again")
        return streams[path]

    def scored(self, path: str) -> Scored:
        return Scored(self.stream(path), bits_in(self._read(self._number[path]), path))

    def suspects(self, path: str) -> Suspects:
        return suspects_in(self._read(self._number[path]), path)


def _record(
    scorer: Scorer, tasks: list[list[str]], unstored: dict[int, Record], number: int
) -> Record:
    """Another run may have taken a batch's place in the cache."""
    stored = partial(scorer.corpus.cache.read_if, scorer.name_of(number), scorer.key)
    found = (
        unstored.get(number) or stored() or scorer.outcome((number, tasks[number]), False).unstored
    )
    assert found
    return found


def score_families(
    corpus: Streams, focus: Focus, options: Options, earlier: Earlier, slot: str = ""
) -> Iterator[Family]:
    """Score the files that have a stream. The focus gains the lines that a change breaks.

    The scores of whole files are stored under `slot`, if that is given, in place of the last.
    """
    languages = corpus.snapshot.languages
    for name in sorted({languages[path].family for path in focus} | earlier.keys()):
        scorer = Scorer(corpus, name, focus, options)
        if name in earlier:
            _widen(scorer, earlier[name])
        elif slot and not scorer.is_mixed:
            scorer.slot, scorer.key = digest("scores", options.series, name, slot), _key(scorer)
        if family := _stored(scorer) or _scored(scorer):
            yield family


def _widen(scorer: Scorer, earlier: Mapping[str, Module | None]) -> None:
    from codenat.semantics.changes.moved_lines import MovingChange

    focus, files = scorer.focus, scorer.files
    scorer.stale = MovingChange(SemanticModel(files), earlier).stale_uses()
    for use in scorer.stale:
        if (lines := focus.get(use.path, ())) is not None and (file := files.module(use.path)):
            focus[use.path] = {*lines, int(file.stream.line[use.token])}


def _key(scorer: Scorer) -> str:
    """What a run reads besides, such as manifests and dependencies, is stored with its scores."""
    corpus, options = scorer.corpus, scorer.options
    streams = (f"{corpus.key(n)} {n in scorer.focus} {n}" for n in corpus.family(scorer.family))
    chosen = corpus.snapshot.settings, options.lowest, bool(options.project)
    paths = corpus.snapshot.tree.paths
    if rules_of(scorer.family).imports != "path":  # Or else any file may be imported.
        paths = sorted(
            {n[: n.rfind("/") + 1] if n.endswith(_NEVER_IMPORTED) else n for n in paths} - {""}
        )
    return digest(repr(chosen), *paths, "", *streams)


def _stored(scorer: Scorer) -> Family | None:
    cache, tree = scorer.corpus.cache, scorer.corpus.snapshot.tree
    if not (record := scorer.slot and cache.read_if(scorer.name_of("all"), scorer.key)):
        return None
    facts = record.facts
    is_current = (
        all(str(tree.blob(path)) == blob for path, blob in facts["texts"].items())
        and all(cache.has(scorer.name_of(number)) for number in range(len(facts["batches"])))
        and (not scorer.dependencies or scorer.dependencies.is_unchanged(facts["observed"]))
    )
    if not is_current:
        return None
    scorer.key = facts["key"]
    totals = {path: Totals(*each) for path, each in facts["totals"].items()}
    return Family(scorer, facts["batches"], totals, [], facts["dependencies"], {})


def _scored(scorer: Scorer) -> Family | None:
    corpus, lengths, state = scorer.corpus, scorer.stats.lengths, scorer.key
    if not (wanted := [path for path in lengths if path in scorer.focus]):
        return None
    tasks = [wanted[part] for part in batches([lengths[path] for path in wanted])]
    # Two runs on one snapshot may see different dependencies, and must not mix their batches.
    scorer.key = state and digest(state, os.urandom(16).hex())
    family = Family(scorer, tasks, {}, [], [], {})
    texts, observed, read = set[str](), set[tuple[str, ...]](), set[str]()
    for number, outcome in enumerate(_outcomes(scorer, tasks)):
        family.totals |= outcome.totals
        family.failed += [
            Skipped(n, f"scoring failed on it ({why})") for n, why in outcome.failures
        ]
        if outcome.unstored:
            family.unstored[number] = outcome.unstored
        texts.update(outcome.texts)
        observed.update(outcome.observed)
        read.update(outcome.dependencies)
        corpus.progress("Scoring", len(family.totals), len(wanted))
    family.dependencies = sorted(read)
    # A failure may not happen next time.
    if family.key and len(family.totals) == len(wanted) and not corpus.has_failures:
        facts = {
            "key": scorer.key,
            "batches": tasks,
            "totals": family.totals,
            "dependencies": family.dependencies,
            "texts": {path: str(corpus.snapshot.tree.blob(path)) for path in texts},
            "observed": sorted(observed),
        }
        corpus.cache.write_for(scorer.name_of("all"), state, Record(facts, {}))
    return family


def _outcomes(scorer: Scorer, tasks: list[list[str]]) -> Iterator[Outcome]:
    corpus, wanted = scorer.corpus, scorer.corpus.workers_for(len(tasks))
    corpus.progress("Scoring", 0, sum(map(len, tasks)))
    if corpus.executor.workers(wanted):
        scorer.files.prepare()  # Or else each worker would build the index of names.
        release_memory()
    with stored_hashes(scorer, wanted) as scorer.hashes:
        yield from corpus.executor.map(Scorer.outcome, scorer, enumerate(tasks), wanted)
    scorer.hashes = ""
