"""Choose what `check` judges: the new lines of a change, and named files without one."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from codenat.errors import Error
from codenat.history.changes import Changeset, choose_changeset, unstaged_paths
from codenat.history.new_lines import new_lines
from codenat.pipeline.scorer import Focus
from codenat.pipeline.scoring import Earlier
from codenat.semantics.modules import Module
from codenat.sources.git import Repository
from codenat.sources.languages import language_of, unread_language_of
from codenat.sources.location import Location, StrPath
from codenat.sources.omissions import Skipped
from codenat.sources.snapshot import paths_within
from codenat.sources.trees import DiskTree
from codenat.syntax.loader import Streams
from codenat.wording import first_of


class Extent(Enum):
    """Which lines are judged. The uses that a change leaves behind always are."""

    NO_LINES = auto()
    NEW_LINES = auto()
    UNCHANGED_PARTS = auto()  # A part in which nothing changes is judged whole.
    WHOLE_FILES = auto()


class Request(NamedTuple):
    """What `check` is asked to judge."""

    step: Changeset
    named: Sequence[str]
    extent: Extent
    is_staged: bool  # A commit may be waiting for the answer.
    is_past: bool


def request_for(
    location: Location,
    paths: Iterable[StrPath],
    base: str | None,
    commit: str | None,
    worktree: bool,
) -> Request:
    """Read the arguments of `Project.check`."""
    step = choose_changeset(location.git("`check`"), base, commit, worktree)
    named = [location.part(path, step.touched) for path in paths]
    is_staged = base is None and commit is None and not worktree
    extent = Extent.UNCHANGED_PARTS if named and is_staged else Extent.NEW_LINES
    return Request(step, named, extent, is_staged, is_past=commit is not None)


class Selection(NamedTuple):
    focus: Focus
    new: Focus
    skipped: list[Skipped]


def select(step: Changeset, corpus: Streams, parts: Sequence[str], extent: Extent) -> Selection:
    """Return the lines to judge, those of them that are new, and the files that cannot be."""
    if extent is Extent.NO_LINES:
        return Selection({}, {}, [])
    snapshot = corpus.snapshot
    changed, unknown = new_lines(step, snapshot, lambda paths: corpus.load(paths)[0])
    focus: Focus = {path: changed[path] for path in paths_within(parts or [""], changed)}
    wanted = set(paths_within(parts or [""], (each.path for each in unknown)))
    skipped = [each for each in unknown if each.path in wanted]
    old: set[str] = set()
    known = step.tree.entries.keys() | step.touched if parts else set()
    for part in parts:
        inside = [part] if part in known else paths_within([part], known)
        if part and not inside:
            raise Error(
                f"git does not track {part} there: "
                "check the path, `git add` it, add --worktree, or use `codenat scan`"
            )
        name = part in step.tree.entries and unread_language_of(part)
        if name and not snapshot.exclusions.reason(part):
            skipped.append(Skipped(part, f"codenat does not read {name} files"))
        if (
            extent is Extent.UNCHANGED_PARTS
            and len(step.parents) == 1
            and step.touched.isdisjoint(inside)
        ):
            old.update(path for path in inside if path in snapshot.languages)
    if extent is Extent.WHOLE_FILES:
        return Selection(
            dict.fromkeys(paths_within(parts or [""], snapshot.languages)), focus, skipped
        )
    return Selection(dict.fromkeys(old) | focus, focus, skipped)


def about_unstaged(repository: Repository, step: Changeset, paths: Sequence[str]) -> list[str]:
    """Warn of those files whose edits a check of the index does not see."""
    disk = DiskTree(repository.root, paths, repository.algorithm)
    if not (found := sorted(unstaged_paths(repository, step.tree, disk, paths))):
        return []
    named = first_of(found)
    return [f"the unstaged edits of {named} are not judged: add --worktree, or `git add` them"]


def earlier_modules(step: Changeset, corpus: Streams) -> Earlier:
    """Return the source files that a change touches, as they were. For a merge, none."""
    if len(step.parents) != 1:
        return {}
    [parent], snapshot = step.parents, corpus.snapshot
    touched = {path: snapshot.languages.get(path) or language_of(path) for path in step.touched}
    languages = {
        n: each for n, each in sorted(touched.items()) if each and not snapshot.exclusions.reason(n)
    }
    old = {path: each for path, each in languages.items() if path in parent.entries}
    streams, _ = Streams(snapshot.of_tree(parent, old), corpus.cache).load(old)
    found: dict[str, dict[str, Module | None]] = {old[path].family: {} for path in streams}
    for path, language in languages.items():
        if language.family in found and (path in streams or path not in old):
            found[language.family][path] = (
                Module(path, streams[path], language) if path in streams else None
            )
    return found
