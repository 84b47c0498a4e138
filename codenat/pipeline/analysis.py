"""What a run of the pipeline returns, and the lines of source that reports quote from it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from codenat.detect.results import Finding
from codenat.ngram.lines import Scored
from codenat.pipeline.notices import Notices
from codenat.pipeline.ranking import Ranking
from codenat.pipeline.reading import Sources
from codenat.pipeline.scores import ProjectScores
from codenat.risk.ranking import Ranked
from codenat.sources.places import Place, Places
from codenat.sources.snapshot import Snapshot, read_texts


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A line as the reports for people show it."""

    text: str
    tokens: list[tuple[int, int, float]]  # The start and end of each in the text, and its bits.
    reasons: list[str]  # Why the line is ranked as it is.
    columns: Sequence[int] = ()  # In a notebook: that of each character in the file.
    named: tuple[int, int] | None = None  # The start and end of what a reason speaks of.

    def index(self, column: int) -> int:
        """Return where in the text a column of the file is."""
        return bisect_left(self.columns, column) if self.columns else column - 1


@dataclass(frozen=True, eq=False)
class Analysis:
    """The results of the stages of one run."""

    sources: Sources
    scores: ProjectScores
    ranking: Ranking
    findings: list[Finding]  # No baseline has hidden any yet.
    notices: Notices

    @property
    def snapshot(self) -> Snapshot:
        """The state of the project that was judged."""
        return self.sources.snapshot

    @property
    def places(self) -> Places:
        """The way from the lines of streams, which the scores go by, to those of files."""
        return self.scores.places

    def excerpts(self, places: Sequence[Place], with_reasons: bool = True) -> list[Excerpt]:
        """Return the line at each place. Without reasons, no file has to be ranked."""
        texts = read_texts(self.snapshot.tree, {place.path for place in places})
        excerpts: dict[Place, Excerpt] = {}
        by_path = sorted(set(places), key=lambda place: place.path)
        for path, places_in_file in groupby(by_path, lambda place: place.path):
            if path not in self.scores.paths:  # A resource, or code with only a leftover in it.
                lines = texts.get(path, "").split("\n")
                excerpts |= {place: self._plain_excerpt(place, lines) for place in places_in_file}
                continue
            ranked = self.ranking.files[path] if with_reasons else None
            scored = ranked.scored if ranked else self.scores.scored(path)
            for place in places_in_file:
                line = self.places.line_of(place)
                excerpt = self._excerpt(path, scored, texts.get(path, ""), line)
                if ranked and excerpt.tokens:
                    excerpt = self._with_reasons(excerpt, ranked, line)
                excerpts[place] = excerpt
        return [excerpts[place] for place in places]

    def _excerpt(self, path: str, file: Scored, source: str, line: int) -> Excerpt:
        stream = file.stream
        start = int(stream.line_start[line - 1])
        end = source.find("\n", start)
        text = source[start : end if end >= 0 else None]
        tokens = [
            (
                int(stream.start[token]) - start,
                min(int(stream.end[token]) - start, len(text)),
                float(file.bits[token]),
            )
            for token in stream.on_line(line)
        ]
        return Excerpt(text, tokens, [], self._columns(path, start, text))

    def _plain_excerpt(self, place: Place, lines: Sequence[str]) -> Excerpt:
        """Return a line of a file that was not scored, and so has no tokens to show."""
        before = lines[: self.places.line_of(place) - 1]
        text, start = lines[len(before)], sum(map(len, before)) + len(before)
        return Excerpt(text, [], [], self._columns(place.path, start, text))

    def _columns(self, path: str, start: int, text: str) -> Sequence[int]:
        cells, offsets = self.places.cells(path), range(start, start + len(text))
        return [cells.position(offset)[1] for offset in offsets] if cells else ()

    def _with_reasons(self, excerpt: Excerpt, file: Ranked, line: int) -> Excerpt:
        from codenat.risk.reasons import best_repair, reasons

        row = int(np.searchsorted(file.scored.numbers, line))
        excerpt = replace(excerpt, reasons=reasons(file, row, self.sources.past))
        repair = best_repair(file, line)
        if not repair or repair[0] not in excerpt.reasons:
            return excerpt
        stream, span = file.scored.stream, repair[1].span
        line_start = int(stream.line_start[line - 1])
        start = max(int(stream.start[span[0]]) - line_start, 0)
        end = min(int(stream.end[span[-1]]) - line_start, len(excerpt.text))
        return replace(excerpt, named=(start, end))
