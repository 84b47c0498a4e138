"""A candidate: a possible slip that has been scored and described."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from codenat.detect.evidence import Clause, Evidence
from codenat.detect.results import Diagnosis


@dataclass(frozen=True)
class Candidate:
    """A possible slip in one file. It is stored, so it holds plain values, records and partials."""

    kind: str
    token: int  # The one that `allow` is compared with.
    span: range  # The tokens that the finding covers.
    edit: tuple[str | slice, ...] | None  # What replaces them: text, and slices of the source.
    claim: str  # What is wrong, in a few words.
    explain: Callable[[Evidence], Iterable[Clause]]
    is_certain: bool = False  # The code cannot be right, whatever was meant.
    rivals: object = None  # Of the candidates of a file that share this, only the best stands.
    suspicion: float = 0.0
    is_misspelling: bool = False  # Of a word that is usual in its place.
    is_clear_cut: bool = False  # A plain typo, or a copy that differs in nothing else.
    pattern: str = ""  # Of a guess. Equal for the same edit in the same place, whatever the name.
    opinions: tuple[float, float] | None = None  # The suspicion before a judge, and its ratio.
    diagnosis: Diagnosis | None = None  # Only such a candidate is ever repaired unasked.

    def replacement(self, source: str) -> str | None:
        """Return the text that the edit puts in the span's place."""
        if self.edit is None:
            return None
        return "".join(each if isinstance(each, str) else source[each] for each in self.edit)
