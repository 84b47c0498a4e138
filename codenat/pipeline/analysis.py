"""One pass of the whole pipeline over some files of a snapshot."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from codenat.arrays import Bools
from codenat.detect.policy import Policies
from codenat.detect.suspects import Suspects
from codenat.errors import Error
from codenat.history.past import Past
from codenat.pipeline.ranking import Ranker
from codenat.pipeline.scorer import Focus, Options
from codenat.pipeline.scoring import Earlier, Family, score_families
from codenat.risk.ranking import Ranked
from codenat.risk.reasons import best_repair, reasons
from codenat.sources.languages import languages
from codenat.sources.omissions import NO_CODE, Skipped, encoding_warnings
from codenat.sources.places import Place, Places
from codenat.sources.snapshot import paths_within, read_texts
from codenat.storage.cache import digest
from codenat.storage.recent import OnDemand
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream
from codenat.wording import counted, first_of, listed

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A line as the reports for people show it."""

    text: str
    tokens: list[tuple[int, int, float]]  # Start and end in the text, and bits.
    reasons: list[str]
    columns: Sequence[int] = ()  # In a notebook: that of each character in the file.
    named: tuple[int, int] | None = None  # The start and end of what a reason speaks of.

    def index(self, column: int) -> int:
        """Return where in the text a column of the file is."""
        return bisect_left(self.columns, column) if self.columns else column - 1


@dataclass(frozen=True)
class Analysis:
    corpus: Streams
    past: Past | None
    rankers: dict[str, Ranker]  # By family.
    files: Mapping[str, Ranked]  # In order of path.
    focus: Focus
    policies: Policies
    skipped: list[Skipped]
    warnings: list[str]
    unread: Counter[str] = field(default_factory=Counter)  # The parts' files in other languages.
    earlier: Earlier = field(default_factory=dict)
    is_revised: bool = False

    @classmethod
    def of(
        cls,
        corpus: Streams,
        parts: Sequence[str],
        options: Options,
        past: Past | None,
        focus: Focus | None = None,
        unjudged: Sequence[Skipped] = (),
        earlier: Earlier | None = None,
        is_stored: bool = False,
    ) -> "Analysis":
        """Judge the focus: by default, every line in the parts.

        If that `is_stored`, the same work on the same files is not done again.
        """
        unread = corpus.snapshot.unread(parts if focus is None else [])
        if focus is None:
            focus = dict.fromkeys(paths_within(parts, corpus.snapshot.languages))
        policies = Policies(corpus.snapshot.settings)
        # One file is soon scored, and would only fill the cache.
        slot = repr((sorted(parts), options.lowest)) if is_stored and len(focus) > 1 else ""
        with corpus.executor.running():
            focus = _with_code(corpus, focus)
            families = list(score_families(corpus, focus, options, earlier or {}, slot))
        rankers = {each.name: Ranker(each, past) for each in families}
        totals = dict(sorted(item for each in families for item in each.totals.items()))
        spoken = corpus.snapshot.languages
        files = OnDemand(totals, lambda path: rankers[spoken[path].family].ranked(path))
        left_out = {each.path: each for each in corpus.snapshot.skipped}
        skipped = [*unjudged, *(left_out[path] for path in paths_within(parts, left_out))]
        # A link to a folder hides all that is in it, so one that was named is listed.
        links = (part for part in parts if part not in left_out and part not in focus)
        skipped += [each for each in corpus.snapshot.links(links) if each not in skipped]
        skipped += corpus.lengths(path for path in focus if path not in files)[1]
        skipped += [each for family in families for each in family.failed]
        corpus.cache.trim()
        skipped.sort(key=lambda each: each.path)
        warnings = corpus.snapshot.settings_warnings()
        warnings += encoding_warnings([path for path, own in totals.items() if own.is_misread])
        if past and past.log.gaps:
            commits = counted(past.log.gaps, "commit")
            warnings.append(f"history lacks {commits}, whose files are not in this clone")
        if options.saved:
            warnings += _about(options.saved, families)
        rest = skipped, warnings, unread, earlier or {}
        return cls(corpus, past, rankers, files, focus, policies, *rest)

    def with_files(self, files: Mapping[str, Ranked]) -> "Analysis":
        """Return one in which the files have other suspects or signals."""
        return replace(self, files=files, is_revised=True)

    @cached_property
    def families(self) -> dict[str, Family]:
        return {name: each.family for name, each in self.rankers.items()}

    @cached_property
    def key(self) -> str:
        """Names all that the scores depend on. It is empty unless the stored ones hold."""
        keys = [each.key for each in self.families.values()]
        return digest(*keys) if keys and all(keys) and not self.is_revised else ""

    def name_of(self, part: str) -> str:
        """Name the place in the cache for something that is stored by `key`."""
        return digest(part, *(each.scorer.slot for each in self.families.values()))

    def suspects(self, path: str) -> Suspects:
        """Unlike `files`, this needs no stream."""
        return self.files[path].suspects if self.is_revised else self.family(path).suspects[path]

    def stream(self, path: str) -> Stream:
        return self.family(path).stream(path)

    @cached_property
    def places(self) -> Places:
        """The lines of `files` and of `focus` are those of the streams."""
        return Places(self.corpus.snapshot.tree)

    def family(self, path: str) -> Family:
        return self.families[self.corpus.snapshot.languages[path].family]

    @property
    def dependencies(self) -> tuple[str, ...]:
        """The name and version of each dependency that was read."""
        return tuple(
            sorted({name for each in self.families.values() for name in each.dependencies})
        )

    def judged(self, path: str) -> Bools:
        """Mark the lines of a file that are in the focus."""
        numbers, lines = self.files[path].scored.numbers, self.focus[path]
        return np.ones(len(numbers), bool) if lines is None else np.isin(numbers, list(lines))

    def require_source(self, place: str) -> None:
        if self.files:
            return
        if not self.skipped:
            names = ", ".join(sorted({each.name for each in languages().values()}))
            others = f", except in {listed(sorted(self.unread))}" if self.unread else ""
            raise Error(f"no source files in {place}{others}: give a path with code in {names}")
        causes = Counter(each.reason for each in self.skipped)
        message = ", ".join(f"{count} {reason}" for reason, count in causes.most_common())
        remedy = "give another path"
        if causes.keys() & {"vendored", "generated", "minified"}:
            remedy += ", or list the files under `include` in codenat.toml"
        raise Error(f"every source file in {place} is left out ({message}): {remedy}")

    def excerpts(self, places: Sequence[Place], with_reasons: bool = True) -> list[Excerpt]:
        sources = read_texts(self.corpus.snapshot.tree, {place.path for place in places})
        found = {}
        for place in sorted(set(places), key=lambda each: each.path):
            file, line = self.files[place.path], self.places.line_of(place)
            stream, bits = file.scored.stream, file.scored.bits
            first = int(stream.line_start[line - 1])
            source = sources.get(place.path, "")
            end = source.find("\n", first)
            text = source[first : end if end >= 0 else None]
            tokens = [
                (
                    int(stream.start[n]) - first,
                    min(int(stream.end[n]) - first, len(text)),
                    float(bits[n]),
                )
                for n in stream.on_line(line)
            ]
            row = int(np.searchsorted(file.scored.numbers, line))
            cells, offsets = self.places.cells(place.path), range(first, first + len(text))
            columns = [cells.position(each)[1] for each in offsets] if cells else ()
            told = reasons(file, row, self.past) if tokens and with_reasons else []
            named = None
            if (repair := best_repair(file, line)) and repair[0] in told:
                start, stop = stream.start[repair[1].span[0]], stream.end[repair[1].span[-1]]
                named = max(int(start) - first, 0), min(int(stop) - first, len(text))
            found[place] = Excerpt(text, tokens, told, columns, named)
        return [found[place] for place in places]


def _with_code(corpus: Streams, focus: Focus) -> Focus:
    """Drop the pages that have no script, so that their family need not be learned for them."""
    _, skipped = corpus.lengths(path for path in focus if corpus.snapshot.languages[path].container)
    empty = {each.path for each in skipped if each.reason == NO_CODE}
    return {path: lines for path, lines in focus.items() if path not in empty}


def _about(saved: "Saved", families: Sequence[Family]) -> list[str]:
    """Say what a user should know about how a saved model was used."""
    files = {
        path: each.stream(path).ids
        for each in families
        if each.scorer.is_mixed
        for path in each.totals
    }
    if families and not files:
        return [
            f"the model is not used: it was trained on {', '.join(saved.origin.families)} alone"
        ]
    is_seen = saved.origin.has_seen(list(files.values()))
    if not (seen := [path for path, mark in zip(files, is_seen, strict=True) if mark]):
        return []
    named = first_of(seen)
    return [
        f"the model was trained on {named}, or on near copies, so slips there look natural to it: "
        "train it on other code, or with --folds"
    ]
