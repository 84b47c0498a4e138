"""Run every check of references on some lines of a project, and on a change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from codenat.detect.policy import Policies
from codenat.detect.results import Finding
from codenat.detect.thresholds import SENSITIVITY, THRESHOLDS, Proof
from codenat.references.changes.leftovers import leftovers
from codenat.references.changes.versions import Versions
from codenat.references.dotted_names import DottedNameCheck
from codenat.references.findings import FileFindings
from codenat.references.index import Indexes
from codenat.references.missing_keys import KeyCheck
from codenat.references.occurrences import GroupKind, Occurrence
from codenat.references.patches import missing_patched_members
from codenat.references.project_files import ProjectFiles
from codenat.references.results import BrokenReference
from codenat.sources.places import Places

Lines = Mapping[str, Collection[int] | None]
"""The numbers of some lines, by path. None stands for all lines of a file."""

_FEW_FILES = 20  # Of more, the index first says which are worth reading.


class ReferenceCheck:
    """Finds the broken references of one snapshot."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files, self._indexes, self._places = (
            files,
            Indexes(files),
            Places(files.snapshot.tree),
        )
        self._policies = Policies(files.snapshot.settings)
        self._writers: dict[str, FileFindings] = {}

    def findings(self, focus: Lines, new: Lines, change: Versions | None) -> list[Finding]:
        """Return the findings on the lines of a focus, and the leftovers of a change."""
        wanted = [path for path in focus if {"key", "undefined"} & self._policies.of(path).kinds]
        broken = [*self._missing_keys(wanted, focus, bool(new)), *self._dotted_names(wanted)]
        broken += missing_patched_members(self._files, set(wanted))
        self._files.texts({found.path for found in broken})
        broken = [found for found in broken if self._is_among(focus, found.path, found.start)]
        if change:
            broken += leftovers(change, self._indexes)
        by_path = defaultdict[str, list[BrokenReference]](list)
        for found in broken:
            by_path[found.path].append(found)
        self._files.texts(by_path)
        return [
            finding
            for path, references in by_path.items()
            for finding in self._writer(path).of(
                references, self._policies.of(path), new.get(path, ())
            )
        ]

    def _writer(self, path: str) -> FileFindings:
        if path not in self._writers:
            self._writers[path] = FileFindings(self._files, path, self._places)
        return self._writers[path]

    def _is_among(self, focus: Lines, path: str, offset: int) -> bool:
        return (lines := focus[path]) is None or self._writer(path).line_at(offset) in lines

    def _by_family(self, paths: Collection[str]) -> dict[str | None, list[str]]:
        """Group files by the index that they are compared with."""
        groups = defaultdict[str | None, list[str]](list)
        for path in paths:
            groups[self._files.family_of(path)].append(path)
        return groups

    def _missing_keys(
        self, paths: Collection[str], focus: Lines, has_new: bool
    ) -> Iterator[BrokenReference]:
        least = THRESHOLDS[Proof.LEARNED]
        shift = min(
            (self._policies.of(path).shift for path in paths), default=SENSITIVITY["normal"]
        )
        lowest = (least.possible if has_new else least.old_code) + shift
        for family, files in self._by_family(list(filter(self._files.teaches, paths))).items():
            if len(files) <= _FEW_FILES and not any(self._uses(files, focus).values()):
                continue
            check = KeyCheck(self._files, self._indexes.seen_from(family), lowest)
            suspects = check.suspect_files(files) if len(files) > _FEW_FILES else files
            yield from check.broken(self._uses(suspects, focus))

    def _uses(self, paths: Collection[str], focus: Lines) -> dict[str, list[Occurrence]]:
        """Return the uses in slots that stand on the lines of a focus, by file."""
        files = self._files
        files.texts([path for path in paths if path in files.snapshot.resources or focus[path]])

        def is_wanted(path: str, use: Occurrence) -> bool:
            if use.offset < 0:  # The parser did not say where it is.
                return True
            return self._is_among(focus, path, use.offset)

        return {
            path: [
                use
                for use in files.occurrences(path)
                if use.group.kind.is_slot and is_wanted(path, use)
            ]
            for path in paths
        }

    def _dotted_names(self, paths: Collection[str]) -> Iterator[BrokenReference]:
        check, files = DottedNameCheck(self._files, self._indexes), self._files
        if not (paths and check.roots):
            return
        for family, of_family in self._by_family(paths).items():
            if len(of_family) > _FEW_FILES:
                index = self._indexes.seen_from(family)
                suspects = set(index.paths_with(GroupKind.DOTTED, check.roots))
                of_family = [path for path in of_family if path in suspects]
            files.texts([path for path in of_family if path in files.snapshot.resources])
            for path in of_family:
                if path not in files.snapshot.resources or files.teaches(path):
                    yield from check.broken(path)
