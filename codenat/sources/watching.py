"""Keep an index in step with a project's files: when to look again, and what has changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from codenat.sources.location import Location
from codenat.sources.settings import SETTINGS_FILES
from codenat.sources.snapshot import Snapshot
from codenat.sources.stamps import FOLDER_RULE_FILES, RULE_FILES, Stamp, stamp_of


class Watcher:
    """Takes snapshots of a project, and tells whether its files have changed since the last."""

    def __init__(self, location: Location) -> None:
        self._location, self._stamps = location, Stamps(location.root, [], [])
        self.is_watching = False
        """False before the first refresh, and in a bare repository, which has no files to watch."""

    def have_changed(self, but_for: str = "") -> bool:
        """Whether a watched file other than `but_for` has changed since the last refresh."""
        return self._stamps.have_changed(but_for)

    @contextmanager
    def refresh(self, watched: Callable[[Snapshot], Iterable[str]]) -> Iterator[Snapshot]:
        """Yield the files as they are now, and from then on watch the content of some.

        They are stamped before they are read, so that an edit meanwhile is noticed. The stamps
        count only once the block has ended well, so that a failed update is tried again.
        """
        snapshot, commit = self._location.snapshot([], None)
        files = [] if commit else watched(snapshot)
        stamps = Stamps(self._location.root, files, snapshot.tree.paths)
        yield snapshot
        self._stamps, self.is_watching = stamps, not commit


def changed_paths(
    old: Mapping[str, object], new: Mapping[str, object]
) -> tuple[list[str], list[str]]:
    """Compare keys by path. Return the paths to drop and those to read: an edited one is both."""
    return (
        [path for path, key in old.items() if new.get(path) != key],
        [path for path, key in new.items() if old.get(path) != key],
    )


def settings_stamps(root: Path, path: str) -> list[Stamp]:
    """Stamp the files that say whether and how one file is judged, present or not."""
    above = (
        str(folder / name) for folder in PurePosixPath(path).parents for name in FOLDER_RULE_FILES
    )
    return [stamp_of(root, file) for file in (*SETTINGS_FILES, ".git/info/exclude", *above)]


class Stamps:
    """The stamps that some files and folders had at one moment."""

    def __init__(self, root: Path, files: Iterable[str], listed: Iterable[str]) -> None:
        """Watch the content of `files`, and the folders of all `listed` ones for new entries."""
        watched = {"", *SETTINGS_FILES, *files}
        for path in listed:
            if path.endswith(RULE_FILES):
                watched.add(path)
            while (path := path.rpartition("/")[0]) not in watched:
                watched.add(path)
        self._root = root
        self._stamps = {path: stamp_of(root, path) for path in watched}

    def have_changed(self, but_for: str = "") -> bool:
        """Whether any of them other than the file `but_for` has another stamp now."""
        return any(
            stamp_of(self._root, path) != stamp and not (path and path == but_for)
            for path, stamp in self._stamps.items()
        )
