"""What a run of the pipeline works with, whichever files it is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from codenat.errors import Error
from codenat.executors.executor import Executor
from codenat.executors.processes import Processes
from codenat.executors.progress import Progress, silent
from codenat.judge.choice import Judges, Terms
from codenat.sources.location import Location
from codenat.sources.settings import SENSITIVITIES
from codenat.sources.snapshot import Snapshot
from codenat.storage.cache import Cache

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved


@dataclass(frozen=True)
class Environment:
    """A project as the caller opened it, with the cache and the workers."""

    location: Location
    progress: Progress = silent
    saved: "Saved | None" = None  # A trained model, to be mixed with the repository's own.
    dependencies: bool = False  # Whether installed dependencies are read.
    judges: Judges | None = None
    sensitivity: str | None = None  # In place of the setting.
    executor: Executor = field(default_factory=Processes)
    cache: Cache = field(default_factory=Cache)

    def __post_init__(self) -> None:
        if self.sensitivity not in (None, *SENSITIVITIES):
            choices = ", ".join(SENSITIVITIES)
            raise Error(f"the sensitivity cannot be {self.sensitivity!r}: choose from {choices}")

    @contextmanager
    def working(self) -> Iterator[None]:
        """Keep the workers, and all that is written to the cache, until the block ends."""
        with self.cache.held(), self.executor.running():
            yield

    def with_sensitivity(self, snapshot: Snapshot) -> Snapshot:
        """Return the snapshot with the caller's sensitivity in its settings."""
        if not self.sensitivity:
            return snapshot
        adjusted = copy(snapshot)
        adjusted.settings = replace(snapshot.settings, sensitivity=self.sensitivity)
        return adjusted

    def judge_terms(self, snapshot: Snapshot, seconds: float | None = None) -> Terms | None:
        """Return the judge, if there is one. With only some `seconds`, it is never required."""
        terms = self.judges.terms(snapshot.settings) if self.judges else None
        return Terms(terms.judge, False, seconds) if terms and seconds is not None else terms
