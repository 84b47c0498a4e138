"""A file of accepted findings. It has the form of a JSON report, so any such report is one."""

import json
import os
import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

from codenat.detect.findings import CONTENT_DIGITS
from codenat.detect.results import Finding
from codenat.errors import Error
from codenat.sources.git import sparse_paths
from codenat.sources.location import Location, StrPath, escape_of
from codenat.sources.omissions import Skipped
from codenat.sources.snapshot import Snapshot
from codenat.sources.trees import GitTree, index_tree
from codenat.storage.files import write_file

_STORED_FIELDS = ("path", "kind", "found", "fingerprint")
_LONGEST_FOUND = 60


def content_of(fingerprint: str) -> str:
    """Return the part of a fingerprint that stands for the line's tokens, wherever it is."""
    return fingerprint[:CONTENT_DIGITS]


class Entry(NamedTuple):
    """One accepted finding. Only a JSON report gives its line."""

    path: str
    kind: str
    found: str
    fingerprint: str
    line: int | None = None

    @classmethod
    def of(cls, finding: Finding) -> Self:
        """Describe a finding without what changes when its line moves."""
        return cls(finding.path, finding.kind, finding.found[:_LONGEST_FOUND], finding.fingerprint)


class Baseline:
    """The accepted findings, one for each fingerprint."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = list({entry.fingerprint: entry for entry in entries}.values())

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a baseline, or a JSON report."""
        try:
            return cls._parsed(path.read_bytes(), path)
        except OSError as error:
            raise _unreadable(path, error.strerror) from None

    @classmethod
    def given(cls, file: StrPath | bool | None) -> Self | None:
        """Return the baseline that a caller names: an empty one for False, and None for None."""
        if isinstance(file, str | os.PathLike):
            return cls.read(Path(file))
        return cls() if file is False else None

    @classmethod
    def stored(cls, name: str, tree: GitTree) -> Self | None:
        """Read the baseline of that name in a revision or the index, if it has one."""
        path = tree.destination(posixpath.normpath(Path(name).as_posix()))
        if path not in tree.paths:
            return None
        if isinstance(content := tree.follow(path), Skipped):
            raise _unreadable(name, content.reason)
        return cls._parsed(content, name)

    @classmethod
    def _parsed(cls, content: bytes, name: StrPath) -> Self:
        def entry(finding: Any) -> Entry:
            path, kind, found = (str(finding.get(key, "")) for key in _STORED_FIELDS[:-1])
            line = finding["line"] if isinstance(finding.get("line"), int) else None
            return Entry(path, kind, found, str(finding["fingerprint"]), line)

        try:
            return cls(map(entry, json.loads(content)["findings"]))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Error(
                f"{name} is neither a baseline nor a JSON report: "
                "delete it or name another file, and run `codenat baseline`"
            ) from None

    def write(self, path: Path) -> None:
        """Write one entry a line, with no line number or score, so that a diff stays short."""
        entries = sorted(entry[: len(_STORED_FIELDS)] for entry in self.entries)
        rows = (dict(zip(_STORED_FIELDS, entry, strict=True)) for entry in entries)
        listed = ",".join(f"\n  {json.dumps(row)}" for row in rows)
        write_file(path, f'{{"schema": 1, "findings": [{listed}\n]}}\n'.encode())


def _unreadable(name: StrPath, why: str | None) -> Error:
    return Error(f"cannot read the baseline {name} ({why}): make it with `codenat baseline`")


def file_in_checkout(location: Location, name: str) -> Path:
    """Return the baseline that a checkout's settings name, which must be a file of its own."""
    path = location.root / name
    fault = "no path" if "\0" in name else escape_of(path, location.root, location.repository)
    if not fault and os.path.exists(path) and not path.is_file():
        fault = "not a regular file"
    if fault:
        raise Error(
            f"the baseline {name} is {fault}: let the setting `baseline` name a file in the "
            "checkout, or name this one yourself, with --baseline to read it and -o to write it"
        )
    return path


def is_sparse(location: Location, path: Path) -> bool:
    """Whether a file is tracked, but left out of a sparse checkout."""
    name = Path(os.path.relpath(os.path.realpath(path), location.root)).as_posix()
    return not os.path.exists(path) and name in sparse_paths(location.repository)


def baseline_of(location: Location, snapshot: Snapshot, is_past: bool = False) -> Baseline:
    """Return the baseline that the settings name. Those of a revision name one of its files."""
    repository = location.repository
    if not (name := snapshot.settings.baseline):
        return Baseline()
    is_in_git = is_past or (repository and repository.bare)
    tree = snapshot.tree
    if is_in_git and isinstance(tree, GitTree) and (baseline := Baseline.stored(name, tree)):
        return baseline
    if repository and repository.bare:
        raise _unreadable(name, "the commit has no such file")
    path = file_in_checkout(location, name)
    if repository and is_sparse(location, path):
        return Baseline.stored(name, index_tree(repository)) or Baseline.read(path)
    return Baseline.read(path)
