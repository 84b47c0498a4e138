"""Answer searches in both directions, for one project."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.search import ranking, rules
from codenat.search.files import IndexedProject, warnings_about
from codenat.search.index import SnippetIndex
from codenat.search.query import Query
from codenat.search.results import Descriptions, Hit, Hits
from codenat.sources.languages import language_named
from codenat.sources.location import Location, StrPath
from codenat.sources.places import Places
from codenat.sources.snapshot import paths_within
from codenat.sources.text import MAX_BYTES, TOO_LARGE

if TYPE_CHECKING:
    from codenat.lm.models.bimodal import Bimodal
    from codenat.search.encoder import Encoder

_LONGEST_QUERY = 2000
_MARKED = 10  # Of the terms of the code that others are like.


def score_candidates(
    index: SnippetIndex,
    query: Query,
    allowed: set[int],
    k: int,
    nearness: Callable[[Collection[int]], dict[int, float]] | None = None,
) -> dict[int, ranking.ScoredSnippet]:
    """Score at least the `k` best. `nearness` gives an encoder's points, from the matches."""
    bm25 = {n: score for n, score in ranking.keyword_scores(index, query).items() if n in allowed}
    count, points = max(k, ranking.CANDIDATES), nearness(bm25.keys()) if nearness else {}
    numbers = rules.candidates(index, query, bm25, allowed, count) | ranking.best(points, count)
    strictness = 2 if nearness else 1  # An encoder spreads the scores.
    return {
        number: fit.plus(strictness * rules.points(fit.entry, query) + points.get(number, 0))
        for number, fit in ranking.rank_code(index, query, bm25, numbers).items()
    }


class Finder:
    def __init__(self, location: Location, model: "Bimodal | None", progress: Progress) -> None:
        self.indexed, self._model = IndexedProject(location, progress), model
        self._encoders: dict[str, Encoder] = {}
        self._lock = threading.Lock()

    def search(
        self, text: str, k: int, encoder: StrPath | None, parts: Sequence[str], language: str | None
    ) -> Hits:
        _require(k, text, 'the query has no words: give some, such as "parse a date"')
        if len(text) > _LONGEST_QUERY:
            raise Error(f"the query is over {_LONGEST_QUERY:,} characters: give a sentence or two")
        with self._lock:
            dense = None if encoder is None else self._encoder(os.fspath(encoder))
            self.indexed.refresh()
            index, allowed = self.indexed.index, self._allowed(parts, language)
            query = Query(text.encode(errors="replace").decode(), index)
            nearness = partial(dense.points, self.indexed, query.text, allowed) if dense else None
            ranked = ranking.in_order(score_candidates(index, query, allowed, k, nearness).values())
            if self._model and ranked:
                from codenat.search.bimodal import rerank_code

                ranked = rerank_code(self._model, self.indexed, query.text, ranked)
            warnings = self._warnings(parts, language)
            warnings += rules.advice(index, query, bool(ranked))
            places = Places(self.indexed.snapshot.tree)
            return Hits(
                [self._hit(each, places) for each in ranked[:k]], warnings, query.highlights
            )

    def like(
        self, place: tuple[str, int], k: int, parts: Sequence[str], language: str | None
    ) -> Hits:
        """Find the code that is most like the definition around a line."""
        from codenat.search import similarity, subjects

        _require(k, str(place), "")
        with self._lock:
            self.indexed.refresh()
            allowed, own = (
                self._allowed(parts, language),
                subjects.subject_at(self.indexed, *place).entry,
            )
            ranked = similarity.similar(self.indexed.index, own, allowed, k)
            warnings = self._warnings(parts, language)
            warnings += [] if ranked else [f"no other code here is much like `{own.name}`"]
            places = Places(self.indexed.snapshot.tree)
            hits = [self._hit(each, places) for each in ranked[:k]]
            return Hits(hits, warnings, set(ranking.key_terms(self.indexed.index, own)[:_MARKED]))

    def describe(self, code: str | tuple[str, int], k: int) -> Descriptions:
        """The code is a text, or a path and a line."""
        from codenat.search import describing, subjects

        _require(k, str(code), "the code has no words: give a function, or a few of its lines")
        if len(code) > MAX_BYTES:
            raise Error(f"the code is {TOO_LARGE}: give one function")
        with self._lock:
            self.indexed.refresh()
            self._allowed([""], None)
            if isinstance(code, str):
                subject = subjects.subject_of_text(self.indexed, code)
            else:
                subject = subjects.subject_at(self.indexed, *code)
            found = describing.describe(self.indexed, subject, k, self._model)
            return replace(found, warnings=self._warnings([""], None) + found.warnings)

    def _allowed(self, parts: Sequence[str], language: str | None) -> set[int]:
        """Return the snippets that may be hits."""
        indexed, root = self.indexed, self.indexed.location.root
        for part in filter(None, parts):
            if not (
                os.path.lexists(root / part) or paths_within([part], indexed.snapshot.tree.paths)
            ):
                raise Error(f"{root / part} does not exist: check the path")
        if not (numbers := indexed.index.numbers(self._among(indexed.index.keys, parts, language))):
            kind = "" if language is None else f" of {language_named(language).name}"
            where = ", ".join(str(root / part) for part in parts)
            remedy = "; ".join(self._warnings(parts, language)) or "name other source code"
            raise Error(f"there is no function or class{kind} in {where}: {remedy}")
        return numbers

    def _among(self, paths: Iterable[str], parts: Sequence[str], language: str | None) -> list[str]:
        found, spoken = paths_within(parts, paths), self.indexed.snapshot.languages
        if language is None:
            return found
        name = language_named(language).name
        return [path for path in found if spoken[path].goes_by(name, path)]

    def _warnings(self, parts: Sequence[str], language: str | None) -> list[str]:
        troubles = self.indexed.index.troubles
        paths = self._among(troubles, parts, language)
        about_files = warnings_about((path, troubles[path]) for path in paths)
        return self.indexed.snapshot.settings_warnings() + about_files

    def _encoder(self, name: str) -> "Encoder":
        if name not in self._encoders:
            from codenat.search.encoder import Encoder

            self._encoders[name] = Encoder(name)
        return self._encoders[name]

    def _hit(self, fit: ranking.ScoredSnippet, places: Places) -> Hit:
        path, name, owner, kind, line, _, last, summary = fit.entry[:8]
        language = self.indexed.snapshot.languages[path].name_for(path)
        place, end = places.of(path, line), places.of(path, last).line
        about = name, owner or None, kind, language, summary or None, round(fit.score, 4)
        return Hit(
            path, place.line, end, *about, place.cell, place.cell_line, range(line, last + 1)
        )


def _require(k: int, text: str, if_wordless: str) -> None:
    if k < 0:
        raise Error(f"k is {k}: give 0 or more")
    if not any(map(str.isalnum, text)):
        raise Error(if_wordless)
