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
from codenat.search.mentions import MentionIndex
from codenat.search.paraphrases import points_in_docs, with_points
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
_MOST_HIGHLIGHTS = 10  # Of the terms of the code that others are like.


def score_candidates(
    index: SnippetIndex,
    query: Query,
    allowed: set[int],
    k: int,
    encoder_points: Callable[[Collection[int]], dict[int, float]] | None = None,
    mentions: MentionIndex | None = None,
) -> dict[int, ranking.ScoredSnippet]:
    """Pick and score the allowed snippets that may be among the `k` best for a query, by number.

    `encoder_points` is given the snippets that have a word of the query.
    """
    matches = ranking.keyword_scores(index, query)
    bm25 = {number: score for number, score in matches.items() if number in allowed}
    points = encoder_points(bm25.keys()) if encoder_points else {}
    in_docs = points_in_docs(index, mentions, query) if mentions else {}
    in_docs = {number: in_docs[number] for number in in_docs.keys() & allowed}
    count = max(k, ranking.CANDIDATES)
    numbers = rules.candidates(index, query, bm25, allowed, count) | ranking.best(points, count)
    numbers |= ranking.best(in_docs, count // 3)
    rule_weight = 2 if encoder_points else 1  # An encoder spreads the scores.
    scores = {
        number: scored.plus(rule_weight * rules.points(scored.entry, query) + points.get(number, 0))
        for number, scored in ranking.rank_code(index, query, bm25, numbers).items()
    }
    return with_points(scores, in_docs, query)


class Finder:
    """Searches one project, whose index it brings up to date first. Threads take turns.

    In each search, `parts` are the paths in the project that hits must lie in, with "" for all.
    """

    def __init__(self, location: Location, model: "Bimodal | None", progress: Progress) -> None:
        self.indexed, self._model = IndexedProject(location, progress), model
        self._encoders: dict[str, Encoder] = {}
        self._lock = threading.Lock()

    def search(
        self, text: str, k: int, encoder: StrPath | None, parts: Sequence[str], language: str | None
    ) -> Hits:
        """Find the `k` functions and classes that best fit some words."""
        _require_count(k)
        _require_words(text, 'the query has no words: give some, such as "parse a date"')
        if len(text) > _LONGEST_QUERY:
            raise Error(f"the query is over {_LONGEST_QUERY:,} characters: give a sentence or two")
        with self._lock:
            loaded = None if encoder is None else self._encoder(os.fspath(encoder))
            self.indexed.refresh()
            index, allowed = self.indexed.index, self._allowed(parts, language)
            query = Query(text.encode(errors="replace").decode(), index)
            points = partial(loaded.points, self.indexed, query.text, allowed) if loaded else None
            scored = score_candidates(index, query, allowed, k, points, self.indexed.mentions)
            ranked = ranking.in_order(scored.values())
            if self._model and ranked:
                from codenat.search.bimodal import rerank_code

                ranked = rerank_code(self._model, self.indexed, query.text, ranked)
            warnings = self._warnings(parts, language) + rules.advice(index, query, bool(ranked))
            return Hits(self._hits(ranked[:k]), warnings, query.highlights)

    def like(
        self, place: tuple[str, int], k: int, parts: Sequence[str], language: str | None
    ) -> Hits:
        """Find the code that is most like the definition around a line."""
        from codenat.search import similarity, subjects

        _require_count(k)
        with self._lock:
            self.indexed.refresh()
            index, allowed = self.indexed.index, self._allowed(parts, language)
            code = subjects.subject_at(self.indexed, *place).entry
            ranked = similarity.similar(index, code, allowed, k)
            warnings = self._warnings(parts, language)
            if not ranked:
                warnings.append(f"no other code here is much like `{code.name}`")
            highlights = set(ranking.key_terms(index, code)[:_MOST_HIGHLIGHTS])
            return Hits(self._hits(ranked[:k]), warnings, highlights)

    def describe(self, code: str | tuple[str, int], k: int) -> Descriptions:
        """Find up to `k` descriptions for some code, given as text or by a path and a line."""
        from codenat.search import describing, subjects

        _require_count(k)
        if isinstance(code, str):
            _require_words(code, "the code has no words: give a function, or a few of its lines")
            if len(code) > MAX_BYTES:
                raise Error(f"the code is {TOO_LARGE}: give one function")
        with self._lock:
            self.indexed.refresh()
            self._allowed([""], None)  # A project without snippets is an error.
            if isinstance(code, str):
                subject = subjects.subject_of_text(self.indexed, code)
            else:
                subject = subjects.subject_at(self.indexed, *code)
            answer = describing.describe(self.indexed, subject, k, self._model)
            return replace(answer, warnings=self._warnings([""], None) + answer.warnings)

    def _allowed(self, parts: Sequence[str], language: str | None) -> set[int]:
        """Return the snippets that may be hits. It is an error if there are none."""
        index, root = self.indexed.index, self.indexed.location.root
        for part in filter(None, parts):
            on_disk = os.path.lexists(root / part)
            if not on_disk and not paths_within([part], self.indexed.snapshot.tree.paths):
                raise Error(f"{root / part} does not exist: check the path")
        if not (numbers := index.numbers(self._selected(index.keys, parts, language))):
            kind = "" if language is None else f" of {language_named(language).name}"
            where = ", ".join(str(root / part) for part in parts)
            remedy = "; ".join(self._warnings(parts, language)) or "name other source code"
            raise Error(f"there is no function or class{kind} in {where}: {remedy}")
        return numbers

    def _selected(
        self, paths: Iterable[str], parts: Sequence[str], language: str | None
    ) -> list[str]:
        """Return those of the paths that lie in the parts and, if one is named, in the language."""
        within = paths_within(parts, paths)
        if language is None:
            return within
        name, languages = language_named(language).name, self.indexed.snapshot.languages
        return [path for path in within if languages[path].goes_by(name, path)]

    def _warnings(self, parts: Sequence[str], language: str | None) -> list[str]:
        troubles = self.indexed.index.troubles
        paths = self._selected(troubles, parts, language)
        about_files = warnings_about((path, troubles[path]) for path in paths)
        return self.indexed.snapshot.settings_warnings() + about_files

    def _encoder(self, name: str) -> "Encoder":
        if name not in self._encoders:
            from codenat.search.encoder import Encoder

            self._encoders[name] = Encoder(name)
        return self._encoders[name]

    def _hits(self, ranked: Iterable[ranking.ScoredSnippet]) -> list[Hit]:
        snapshot, hits = self.indexed.snapshot, []
        places = Places(snapshot.tree)
        for entry, score in ranked:
            place = places.of(entry.path, entry.line)
            hit = Hit(
                path=entry.path,
                line=place.line,
                end_line=places.of(entry.path, entry.last_line).line,
                name=entry.name,
                owner=entry.owner or None,
                kind=entry.kind,
                language=snapshot.languages[entry.path].name_for(entry.path),
                summary=entry.summary or None,
                score=round(score, 4),
                cell=place.cell,
                cell_line=place.cell_line,
                _lines=range(entry.line, entry.last_line + 1),
            )
            hits.append(hit)
        return hits


def _require_count(k: int) -> None:
    if k < 0:
        raise Error(f"k is {k}: give 0 or more")


def _require_words(text: str, complaint: str) -> None:
    if not any(map(str.isalnum, text)):
        raise Error(complaint)
