"""One pass of the whole pipeline over some files of a snapshot."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from codenat.arrays import Bools
from codenat.bugs.findings import silence
from codenat.bugs.ranking import Ranked, rank_family
from codenat.bugs.reasons import reasons
from codenat.bugs.results import Excerpt, Place
from codenat.bugs.risk import default_model
from codenat.bugs.scoring import Focus, score_families
from codenat.counts.store import Learned
from codenat.errors import Error
from codenat.history.past import Past
from codenat.languages import languages
from codenat.lexing.corpus import Corpus
from codenat.sources.snapshot import covered, texts
from codenat.sources.trees import Skipped


@dataclass(frozen=True)
class Survey:
    corpus: Corpus
    past: Past | None
    families: dict[str, Learned]
    files: dict[str, Ranked]  # In order of path.
    focus: Focus
    skipped: list[Skipped]

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        parts: Sequence[str],
        shelf: str,
        past: Past | None,
        focus: Focus | None = None,
    ) -> "Survey":
        """Judge the focus: by default, every line in the parts."""
        if focus is None:
            focus = dict.fromkeys(covered(parts, corpus.snapshot.languages))
        families = {}
        files: dict[str, Ranked] = {}
        for family in score_families(corpus, focus, shelf):
            silence(family, corpus)
            families[family.name] = family.learned
            files |= {
                file.path: file for file in rank_family(family, corpus, past, default_model())
            }
        left_out = {each.path: each for each in corpus.snapshot.skipped}
        skipped = [left_out[path] for path in covered(parts, left_out)]
        skipped += corpus.load(path for path in focus if path not in files)[1]
        corpus.cache.trim()
        skipped.sort(key=lambda each: each.path)
        return cls(corpus, past, families, dict(sorted(files.items())), focus, skipped)

    def learned(self, path: str) -> Learned:
        return self.families[self.corpus.snapshot.languages[path].family]

    def judged(self, path: str) -> Bools:
        """Mark the lines of a file that are in the focus."""
        numbers, lines = self.files[path].scored.numbers, self.focus[path]
        return np.ones(len(numbers), bool) if lines is None else np.isin(numbers, list(lines))

    def require_source(self, place: str) -> None:
        if self.files:
            return
        if not self.skipped:
            names = ", ".join(sorted({each.name for each in languages().values()}))
            raise Error(f"no source files in {place}: give a path with code in {names}")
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
            file = self.files[place.path]
            stream, bits = file.scored.stream, file.scored.bits
            first = int(stream.line_start[place.line - 1])
            source = sources.get(place.path, "")
            end = source.find("\n", first)
            text = source[first : end if end >= 0 else None]
            tokens = [
                (
                    int(stream.start[n]) - first,
                    min(int(stream.end[n]) - first, len(text)),
                    float(bits[n]),
                )
                for n in stream.on_line(place.line)
            ]
            row = int(np.searchsorted(file.scored.numbers, place.line))
            found.append(Excerpt(text, tokens, reasons(file, row, self.past) if tokens else []))
        return found
