"""Hide known findings, wherever their lines have moved.

A baseline has the form of a JSON report, so any such report serves as one.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from codenat.detect.findings import CONTENT_DIGITS
from codenat.detect.results import Finding
from codenat.detect.selection import of_lines
from codenat.errors import Error
from codenat.files import write_file
from codenat.judge.opinions import judged
from codenat.risk.analysis import Analysis
from codenat.scan.report import findings_of
from codenat.scan.scanner import Scanner
from codenat.settings import Settings
from codenat.sources.location import Location, StrPath
from codenat.sources.omissions import left_out
from codenat.sources.snapshot import covered
from codenat.sources.trees import Skipped, Tree

DEFAULT_NAME = "codenat-baseline.json"
_FIELDS = ("path", "kind", "found", "fingerprint")
_LONGEST_FOUND = 60
_Entry = tuple[str, ...]


class Baseline:
    def __init__(self, entries: Iterable[_Entry] = ()) -> None:
        self.entries = set(entries)

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> Self:
        return cls((n.path, n.kind, n.found[:_LONGEST_FOUND], n.fingerprint) for n in findings)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls._parsed(path.read_bytes(), path)
        except OSError as error:
            raise _unreadable(path, error.strerror) from None

    @classmethod
    def given(cls, file: StrPath | bool | None) -> Self | None:
        """False stands for an empty one. None leaves the choice to the settings."""
        if isinstance(file, str | os.PathLike):
            return cls.read(Path(file))
        return cls() if file is False else None

    @classmethod
    def named(cls, settings: Settings, root: Path, tree: Tree | None) -> Self:
        """Settings that come from a revision's `tree` name a file in it."""
        if not (name := settings.baseline):
            return cls()
        if not tree:
            return cls.read(root / name)
        if isinstance(content := tree.follow(Path(name).as_posix()), Skipped):
            raise _unreadable(name, content.reason)
        return cls._parsed(content, name)

    @classmethod
    def _parsed(cls, content: bytes, name: StrPath) -> Self:
        def entry(finding: Any) -> _Entry:
            described = (str(finding.get(key, "")) for key in _FIELDS[:-1])
            return *described, str(finding["fingerprint"])

        try:
            return cls(map(entry, json.loads(content)["findings"]))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Error(
                f"{name} is neither a baseline nor a JSON report: "
                "delete it or name another file, and run `codenat baseline`"
            ) from None

    @property
    def fingerprints(self) -> set[str]:
        return {entry[-1] for entry in self.entries}

    def new(self, findings: list[Finding]) -> list[Finding]:
        """Each known finding hides one: itself, or else the same line in another place."""
        known = self.fingerprints
        absent = known - {finding.fingerprint for finding in findings}
        spare = Counter(fingerprint[:CONTENT_DIGITS] for fingerprint in absent)
        kept = []
        for finding in findings:
            if finding.fingerprint not in known:
                spare[content := finding.fingerprint[:CONTENT_DIGITS]] -= 1
                if spare[content] < 0:
                    kept.append(finding)
        return kept

    def outside(self, parts: Sequence[str], paths: Iterable[str]) -> set[_Entry]:
        """Return the entries of those of the paths that the parts do not cover."""
        others = (every := set(paths)).difference(covered(parts, every))
        return {entry for entry in self.entries if entry[0] in others}

    def write(self, path: Path) -> None:
        """One entry a line, with no line number or score, so that a diff stays short."""
        entries = {entry[-1]: entry for entry in sorted(self.entries)}.values()
        rows = (json.dumps(dict(zip(_FIELDS, each, strict=True))) for each in sorted(entries))
        listed = ",".join(f"\n  {row}" for row in rows)
        write_file(path, f'{{"schema": 1, "findings": [{listed}\n]}}\n'.encode())


def _unreadable(name: StrPath, why: str | None) -> Error:
    return Error(f"cannot read the baseline {name} ({why}): make it with `codenat baseline`")


class Renewal(NamedTuple):
    file: Path
    entries: int
    added: int
    dropped: int
    setting: str | None  # What the settings must say to find the file, unless they do.
    warnings: list[str]


def renew(scanner: Scanner, parts: Sequence[str], file: Path | None) -> Renewal:
    """Write all that could be said of any line in the parts, be it new or old, judged or not.

    A change may hold any few of a file's lines, so no finding gives way to that of another line.
    """
    location, root = scanner.location, scanner.location.root
    settings = location.snapshot([], None)[0].settings
    file = file or _default_file(location, settings)
    old = Baseline.read(file) if file.is_file() and file.stat().st_size else Baseline()
    counts, terms, _ = scanner.files(parts, None, history=False)
    every = dict.fromkeys(counts.files)
    both = judged(counts, terms, every, {}).analysis
    made = Baseline.of(
        finding
        for analysis in [counts, both][: 1 + bool(terms)]
        for new in (every, {})
        for finding in findings_of(analysis, new, choose=of_lines)
    )
    made.entries |= old.outside(parts, counts.corpus.snapshot.languages)
    made.write(file)
    name = os.path.relpath(file.absolute(), root).replace(os.sep, "/")
    is_found = bool(settings.baseline) and (root / settings.baseline).resolve() == file.resolve()
    return Renewal(
        file,
        len(made.fingerprints),
        len(made.fingerprints - old.fingerprints),
        len(old.fingerprints - made.fingerprints),
        None if is_found else json.dumps(name),
        [*both.warnings, *left_out(both.skipped)],
    )


def _default_file(location: Location, settings: Settings) -> Path:
    """A repository's settings must not have a file written outside it."""
    path = location.root / (settings.baseline or DEFAULT_NAME)
    if not path.resolve().is_relative_to(location.root):
        raise Error(f"the baseline {path} is outside {location.root}: name it with -o to write it")
    return path


def baseline_of(location: Location, analysis: Analysis, is_past: bool = False) -> Baseline:
    """Return the one that the settings name."""
    snapshot, repository = analysis.corpus.snapshot, location.repository
    is_stored = is_past or bool(repository and repository.bare)
    return Baseline.named(snapshot.settings, location.root, snapshot.tree if is_stored else None)
