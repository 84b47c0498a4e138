"""The rank stage: give each line its z and its risk."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from codenat.errors import isolated
from codenat.ngram.batch import Batch, batches
from codenat.ngram.cache_model import by_document
from codenat.ngram.lines import EntropyNorms, Scored
from codenat.ngram.stored_counts import sample_of
from codenat.pipeline.families import Family
from codenat.pipeline.line_table import LineTable
from codenat.pipeline.reading import Sources
from codenat.pipeline.scores import FamilyScores, ProjectScores
from codenat.pipeline.store import store_for_norms
from codenat.risk.ranking import Ranked, UsualEntropy, rank_file
from codenat.sources.snapshot import read_texts
from codenat.storage.cache import Record, digest
from codenat.storage.recent import OnDemand

if TYPE_CHECKING:
    from codenat.history.past import Past

_BATCHES_A_WORKER = 4


class Ranking(NamedTuple):
    """The figures of the judged lines."""

    files: Mapping[str, Ranked]  # In order of path. A file may be ranked anew when it is asked for.
    lines: LineTable | None  # Those of all files, if they were wanted.


def rank(scores: ProjectScores, sources: Sources, all_lines: bool) -> Ranking:
    """Rank every judged line or, without `all_lines`, put off each file until it is asked for.

    When all the lines of a change are ranked, they get the signals and weights of a change.
    """
    rankers = {name: _Ranker(family, sources.past) for name, family in scores.families.items()}

    def ranked(path: str) -> Ranked:
        file = rankers[scores.family(path).name].ranked(path)
        # A judge moves a line's suspicion, but not its risk.
        return replace(file, suspects=scores.suspects(path)) if scores.opinions else file

    files: Mapping[str, Ranked] = OnDemand(scores.paths, ranked)
    if not all_lines:
        return Ranking(files, None)
    if sources.change:
        files = {file.path: file for file in _as_change(scores, files)}
        files = {path: files[path] for path in scores.paths}
    elif scores.store.key:
        return Ranking(files, _stored_lines(list(rankers.values())))
    tables = []
    for done, (path, file) in enumerate(files.items(), 1):
        tables.append(LineTable.of(file, scores.in_focus(path, file.scored)))
        scores.streams.progress("Ranking", done, len(files))
    return Ranking(files, LineTable.joined(tables))


@dataclass(eq=False)
class _Ranker:
    """Ranks the files of one family. Each worker has a copy."""

    scores: FamilyScores
    past: "Past | None"

    def __getstate__(self) -> dict[str, object]:
        """Work out what is usual before a copy is made, and not in each worker."""
        return {"scores": self.scores, "past": self.past, "usual": self.usual}

    @cached_property
    def usual(self) -> UsualEntropy:
        """What is usual. Where figures may lag, it is measured once for each recount."""
        scores = self.scores

        def recall() -> Record:
            return store_for_norms(scores.family).read_or_make("usual", self._measure_usual)

        facts = (
            scores.store.depending_on(scores.catalogue.origin).read_or_make("usual", recall).facts
        )
        by_type, overall = facts["norms"]
        norms = EntropyNorms({name: tuple(pair) for name, pair in by_type.items()}, tuple(overall))
        return UsualEntropy(norms, facts["means"])

    def _measure_usual(self) -> Record:
        scores = self.scores
        sample = _scored_sample(scores.family) or list(map(scores.scored, scores.totals))
        norms, means = UsualEntropy.of(sample)
        return Record({"norms": [norms.by_type, norms.overall], "means": means}, {})

    def ranked(self, path: str) -> Ranked:
        scored, suspects = self.scores.scored(path), self.scores.suspects(path)
        return rank_file(path, self.scores.family.name, scored, suspects, self.usual, self.past)

    def table_of(self, paths: list[str]) -> LineTable:
        return LineTable.joined(LineTable.of(self.ranked(path), slice(None)) for path in paths)


def _scored_sample(family: Family) -> list[Scored]:
    """Score the files that say what is usual, whether or not they are in the focus."""
    sample: list[Scored] = []

    def score(paths: list[str]) -> None:
        streams = list(family.streams.load(paths)[0].values())
        batch = Batch(family.stats.counts, [stream.ids for stream in streams])
        sample.extend(map(Scored, streams, by_document(batch, family.bits(batch, streams))))

    isolated(score, sample_of(family.stats.lengths))
    return sample


def _as_change(scores: ProjectScores, files: Mapping[str, Ranked]) -> Iterator[Ranked]:
    """Rank the files again, against the counts as they were before the change."""
    from codenat.risk.change import as_change, novelty_signals

    texts = read_texts(scores.streams.snapshot.tree, files)
    for name, of_family in scores.families.items():
        stats, earlier = of_family.family.stats, scores.earlier.get(name, {})
        # A file that the change does not touch is judged whole, and so must be left out as well.
        now, _ = scores.streams.load(sorted({*of_family.totals, *earlier} & stats.lengths.keys()))
        before = stats.counts.changed(
            [module.stream.ids for module in earlier.values() if module],
            [stream.ids for stream in now.values()],
        )
        ranked = [files[path] for path in of_family.totals]
        novelties = novelty_signals([file.scored for file in ranked], before)
        for file, novelty in zip(ranked, novelties, strict=True):
            is_new = scores.in_focus(file.path, file.scored)
            yield as_change(file, novelty, texts.get(file.path, ""), is_new)


def _stored_lines(rankers: list[_Ranker]) -> LineTable:
    """Return the lines of whole files, whose tables are stored beside each family's scores."""
    tables = list(map(_stored_table, rankers))
    if len(tables) == 1:
        return tables[0]
    paths = [path for ranker in rankers for path in ranker.scores.totals]
    order = sorted(range(len(paths)), key=paths.__getitem__)
    return LineTable.joined(tables).reordered(np.array(order, int))


def _stored_table(ranker: _Ranker) -> LineTable:
    """Return a family's table. Only the files with other scores or another past are ranked."""
    scores, past = ranker.scores, ranker.past
    store = scores.store.depending_on(repr(ranker.usual), past.log_key if past else "")
    label = "ranking with history" if past else "ranking"
    versions = [
        digest(path, entry.version, past.uncommitted_in(path) if past else "")
        for path, entry in scores.catalogue.files.items()
    ]
    tables, stored = [], []
    if record := store.read(label):
        tables, stored = [LineTable(**record.arrays)], record.facts["versions"]
        if stored == versions:
            return tables[0]
    rows = {version: row for row, version in enumerate(stored)}
    new = {
        version: path
        for version, path in zip(versions, scores.totals, strict=True)
        if version not in rows
    }
    table = LineTable.joined([*tables, _rank_in_batches(ranker, list(new.values()))])
    if stored:
        rows |= {version: row for row, version in enumerate(new, len(stored))}
        table = table.reordered(np.array([rows[version] for version in versions], int))
    store.write(label, Record({"versions": versions}, table._asdict()))
    return table


def _rank_in_batches(ranker: _Ranker, paths: list[str]) -> LineTable:
    totals, streams = ranker.scores.totals, ranker.scores.family.streams
    tasks = [paths[part] for part in batches([totals[path].length for path in paths])]
    workers = streams.workers_for(len(tasks) // _BATCHES_A_WORKER)
    tables, done = [], 0
    for table in streams.executor.map(_Ranker.table_of, ranker, tasks, workers):
        tables.append(table)
        done += len(table.lines)
        streams.progress("Ranking", done, len(paths))
    return LineTable.joined(tables)
