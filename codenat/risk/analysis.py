"""One pass of the whole pipeline over some files of a snapshot."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from codenat.arrays import Bools
from codenat.detect.places import Places
from codenat.detect.policy import Policies
from codenat.detect.results import Place
from codenat.detect.scoring import Earlier, Family, Focus, Options, score_families
from codenat.errors import Error
from codenat.history.past import Past
from codenat.languages import languages
from codenat.risk.model import OF_SNAPSHOT, shipped_model
from codenat.risk.ranking import Ranked, rank_family
from codenat.risk.reasons import reasons
from codenat.sources.omissions import NO_CODE, not_utf8
from codenat.sources.snapshot import covered, texts
from codenat.sources.trees import Skipped
from codenat.syntax.corpus import Corpus
from codenat.wording import counted, first_of, listed

if TYPE_CHECKING:
    from codenat.models.files import Saved


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A line as the reports for people show it."""

    text: str
    tokens: list[tuple[int, int, float]]  # Start and end in the text, and bits.
    reasons: list[str]
    columns: Sequence[int] = ()  # In a notebook: that of each character in the file.

    def index(self, column: int) -> int:
        """Return where in the text a column of the file is."""
        return bisect_left(self.columns, column) if self.columns else column - 1


@dataclass(frozen=True)
class Analysis:
    corpus: Corpus
    past: Past | None
    families: dict[str, Family]
    files: dict[str, Ranked]  # In order of path.
    focus: Focus
    policies: Policies
    skipped: list[Skipped]
    warnings: list[str]
    unread: Counter[str] = field(default_factory=Counter)  # The parts' files in other languages.
    earlier: Earlier = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        parts: Sequence[str],
        options: Options,
        past: Past | None,
        focus: Focus | None = None,
        unjudged: Sequence[Skipped] = (),
        earlier: Earlier | None = None,
    ) -> "Analysis":
        """Judge the focus: by default, every line in the parts."""
        unread = corpus.snapshot.unread(parts if focus is None else [])
        if focus is None:
            focus = dict.fromkeys(covered(parts, corpus.snapshot.languages))
        families, policies, focus = (
            {},
            Policies(corpus.snapshot.settings),
            _with_code(corpus, focus),
        )
        files: dict[str, Ranked] = {}
        for family in score_families(corpus, focus, options, earlier or {}):
            families[family.name] = family
            files |= {
                file.path: file
                for file in rank_family(family, corpus, past, shipped_model(OF_SNAPSHOT))
            }
        left_out = {each.path: each for each in corpus.snapshot.skipped}
        skipped = [*unjudged, *(left_out[path] for path in covered(parts, left_out))]
        # A link to a folder hides all that is in it, so one that was named is listed.
        links = (part for part in parts if part not in left_out and part not in focus)
        skipped += [each for each in corpus.snapshot.links(links) if each not in skipped]
        skipped += corpus.load(path for path in focus if path not in files)[1]
        skipped += [each for family in families.values() for each in family.failed]
        corpus.cache.trim()
        skipped.sort(key=lambda each: each.path)
        warnings = not_utf8(sorted(path for path in files if files[path].scored.stream.misread))
        if past and past.log.gaps:
            commits = counted(past.log.gaps, "commit")
            warnings.append(f"history lacks {commits}, whose files are not in this clone")
        if options.saved:
            warnings += _about(options.saved, list(families.values()))
        files = dict(sorted(files.items()))
        rest = skipped, warnings, unread, earlier or {}
        return cls(corpus, past, families, files, focus, policies, *rest)

    @cached_property
    def places(self) -> Places:
        """The lines of `files` and of `focus` are those of the streams."""
        return Places(self.corpus.snapshot.tree)

    def family(self, path: str) -> Family:
        return self.families[self.corpus.snapshot.languages[path].family]

    @property
    def dependencies(self) -> tuple[str, ...]:
        """The name and version of each dependency that was read."""
        found = (each.model.files.dependencies for each in self.families.values())
        return tuple(sorted({name for each in found if each for name in each.read}))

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

    def excerpts(self, places: Sequence[Place]) -> list[Excerpt]:
        sources = texts(self.corpus.snapshot.tree, {place.path for place in places})
        found = []
        for place in places:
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
            told = reasons(file, row, self.past) if tokens else []
            found.append(Excerpt(text, tokens, told, columns))
        return found


def _with_code(corpus: Corpus, focus: Focus) -> Focus:
    """Drop the pages that have no script, so that their family need not be learned for them."""
    _, skipped = corpus.load(path for path in focus if corpus.snapshot.languages[path].container)
    empty = {each.path for each in skipped if each.reason == NO_CODE}
    return {path: lines for path, lines in focus.items() if path not in empty}


def _about(saved: "Saved", families: Sequence[Family]) -> list[str]:
    """Say what a user should know about how a saved model was used."""
    files = {
        path: file for each in families if each.interpolation for path, file in each.files.items()
    }
    if families and not files:
        return [
            f"the model is not used: it was trained on {', '.join(saved.origin.families)} alone"
        ]
    is_seen = saved.origin.has_seen([file.stream.ids for file in files.values()])
    if not (seen := [path for path, mark in zip(files, is_seen, strict=True) if mark]):
        return []
    named = first_of(seen)
    return [
        f"the model was trained on {named}, or on near copies, so slips there look natural to it: "
        "train it on other code, or with --folds"
    ]
