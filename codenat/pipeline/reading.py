"""The read stage: take a snapshot of the project, and say which part of it is to be judged."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

from codenat.history.changes import Changeset, choose_changeset, name_of_commit, unstaged_paths
from codenat.pipeline.environment import Environment
from codenat.sources.location import Location, StrPath
from codenat.sources.snapshot import Snapshot, paths_within
from codenat.sources.stamps import recall_ids
from codenat.sources.trees import DiskTree
from codenat.wording import first_of, listed

if TYPE_CHECKING:
    from codenat.history.past import Past

_MOST_NAMED = 3
Focus = dict[str, Collection[int] | None]
"""Some lines of some files: by path, the numbers of the lines. None stands for all of them."""


class Target(Protocol):
    """What a command is asked to judge: some files, a change, or an editor's buffer."""

    def read(self, environment: Environment) -> "Sources":
        """Take the snapshot that holds it."""


@dataclass(frozen=True)
class Sources:
    """A snapshot, and what is to be judged in it. The model learns from all of the snapshot."""

    snapshot: Snapshot
    parts: Sequence[str] = ()  # The files and folders that were named. "" is the whole project.
    change: "ChangeTarget | None" = None  # If there is one, it says which lines are judged.
    lines: Focus | None = None  # If given, these are judged, and not the parts.
    new: Focus = field(default_factory=dict)  # The lines that count as new code, without a change.
    is_past: bool = False  # The snapshot is that of a commit.
    wants_history: bool = False
    past: "Past | None" = None
    required_in: str = ""  # If given, it is an error that this place has no file to judge.
    stores_results: bool = False
    judge_seconds: float | None = None  # How long the judge may keep the user waiting.
    warnings: Sequence[str] = ()
    subject: str = "the files"  # What a report says that it is about.

    def read(self, environment: Environment) -> Self:
        """Return itself, so that a caller who already has a snapshot can run the pipeline on it."""
        return self


class FilesTarget(NamedTuple):
    """Whole files and folders, in the work tree or in a revision."""

    parts: Sequence[str]
    rev: str | None = None
    wants_history: bool = False
    is_new: bool = False  # Whether every line counts as new code.

    def read(self, environment: Environment) -> Sources:
        """Take a snapshot of the work tree or the revision, and read its history."""
        location, cache = environment.location, environment.cache
        snapshot, commit = location.snapshot(self.parts, self.rev)
        snapshot = environment.with_sensitivity(snapshot)
        if isinstance(snapshot.tree, DiskTree):
            recall_ids(snapshot.tree, location.root, snapshot.inputs, cache)
        past = None
        if self.wants_history and location.repository:
            from codenat.history.past import read_past

            past = read_past(location.repository, snapshot, commit, cache, environment.progress)
        return Sources(
            snapshot,
            self.parts,
            new=dict.fromkeys(snapshot.languages | snapshot.resources) if self.is_new else {},
            is_past=commit is not None,
            wants_history=self.wants_history,
            past=past,
            required_in=", ".join(str(location.root / part) for part in self.parts),
            stores_results=True,
            subject=self._subject(location, commit),
        )

    def _subject(self, location: Location, commit: str | None) -> str:
        whole = "the work tree" if location.repository else "the folder"
        whole = name_of_commit(commit) if commit else whole
        return f"{listed(self.parts, _MOST_NAMED)} in {whole}" if any(self.parts) else whole


class Extent(Enum):
    """Which lines of a change's snapshot are judged. The uses that it leaves behind always are."""

    NO_LINES = auto()
    NEW_LINES = auto()
    UNCHANGED_PARTS = auto()  # The new lines, and all of each named part that has none.
    WHOLE_FILES = auto()


class ChangeTarget(NamedTuple):
    """A change: what is staged, uncommitted, or new in some commits."""

    changeset: Changeset
    named: Sequence[str]  # The files and folders that narrow it down.
    extent: Extent = Extent.NEW_LINES
    is_staged: bool = False  # A commit may be waiting for the answer.
    is_past: bool = False

    def read(self, environment: Environment) -> Sources:
        """Take a snapshot of the files after the change, under the settings that are on disk."""
        location, tree = environment.location, self.changeset.tree
        snapshot = environment.with_sensitivity(Snapshot(tree, location.settings(otherwise=tree)))
        return Sources(
            snapshot,
            self.named or [part for part in location.parts if part],
            change=self,
            is_past=self.is_past,
            subject=self.changeset.subject,
            stores_results=self.extent is Extent.WHOLE_FILES,
            judge_seconds=snapshot.settings.judge_seconds if self.is_staged else None,
            warnings=self._about_unstaged(location, snapshot) if self.is_staged else (),
        )

    def _about_unstaged(self, location: Location, snapshot: Snapshot) -> list[str]:
        """Warn of the named files whose edits a check of the index does not see."""
        repository = location.git("`check`")
        paths = paths_within(self.named, snapshot.languages)
        staged, on_disk = (
            self.changeset.tree,
            DiskTree(repository.root, paths, repository.algorithm),
        )
        if not (edited := sorted(unstaged_paths(repository, staged, on_disk, paths))):
            return []
        named = first_of(edited)
        return [f"the unstaged edits of {named} are not judged: add --worktree, or `git add` them"]


def change_to_check(
    location: Location,
    paths: Iterable[StrPath],
    base: str | None,
    commit: str | None,
    worktree: bool,
) -> ChangeTarget:
    """Return the change that the arguments of `Project.check` name."""
    changeset = choose_changeset(location.git("`check`"), base, commit, worktree)
    named = [location.part(path, changeset.touched) for path in paths]
    is_staged = base is None and commit is None and not worktree
    extent = Extent.UNCHANGED_PARTS if named and is_staged else Extent.NEW_LINES
    return ChangeTarget(changeset, named, extent, is_staged, is_past=commit is not None)
