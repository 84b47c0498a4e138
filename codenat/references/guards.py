"""The reasons to believe that a name exists, though its slot's table lacks it."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from codenat.references.index import OccurrenceIndex
from codenat.references.occurrences import GroupKind, Occurrence, group_id, name_id, parts_of
from codenat.references.project_files import ProjectFiles
from codenat.references.regions import find_word
from codenat.references.slots import Backing, Slots
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import as_strings

_MOST_USERS = 3  # Files that use one missing name. With more, something unseen supplies it.
_MOST_FOLDERS = 20


class MissGuards:
    """Looks for the ways in which a name may be declared that give no table."""

    def __init__(self, files: ProjectFiles, index: OccurrenceIndex) -> None:
        self._files, self._index = files, index

    def stops(self, path: str, use: Occurrence, backing: Backing, nearest: str) -> bool:
        """Whether any guard holds for a use. `nearest` is the entry that it just misses, or ""."""
        if parts_of(use.name)[-1].isdecimal():  # It is an item of a list.
            return True
        users = self._users(use.name)
        # Between two slots, the rarer spelling is to blame.
        most = len(self._users(nearest)) if backing.kind.is_slot else _MOST_USERS
        is_inherited = backing.kind == GroupKind.HANDLERS and not nearest
        if len(users) > most or self._stands_in_code(path, use, users, is_inherited):
            return True
        if backing.kind == GroupKind.PATHS:
            return self._may_be_built(path, use.name, backing)
        return self._is_in_unparsed_file(parts_of(use.name)[-1]) or any(
            self._may_be_registered(user, use, backing) for user in users
        )

    def _users(self, name: str) -> list[str]:
        """Return the files that have a name in any slot."""
        index = self._index
        return index.paths_of(index.named([name]) & (index.rows.kind < GroupKind.KEYS))

    def _stands_in_code(
        self, path: str, use: Occurrence, users: Sequence[str], may_be_inherited: bool
    ) -> bool:
        """Whether the code spells the name in a way that the index leaves out, as a test does."""
        if not (language := self._files.snapshot.languages.get(path)):
            return False
        code, name = self._files.model(language.family).files, use.name
        if use.group.kind == GroupKind.ATTRIBUTE:
            return not set(code.paths(IndexKey.USES, name)).issubset(users)
        if may_be_inherited and code.paths(IndexKey.DEFINES, parts_of(name)[-1]):
            return True
        quoting = {other for form in as_strings(name) for other in code.paths(IndexKey.USES, form)}
        return bool(quoting.difference(users) or code.paths(IndexKey.SETS, name))

    def _is_in_unparsed_file(self, word: str) -> bool:
        """Whether a word stands in data that gave no table, or in code that did not parse."""
        if self._index.paths_with(GroupKind.UNPARSED, [word]):
            return True
        texts = self._files.texts(self._index.paths_with(GroupKind.UNPARSED, [""]))
        return any(word in text and find_word(text, word) >= 0 for text in texts.values())

    def _may_be_built(self, path: str, name: str, backing: Backing) -> bool:
        """Whether a missing file has a source with another suffix, or is ignored by git."""
        index, in_table = self._index, self._index.rows.group == np.uint64(backing.table)
        stem, suffix = posixpath.splitext(name)
        sources = index.paths_of(in_table & index.named([stem])) if suffix else []
        if any(posixpath.splitext(f"/{source}")[0].endswith(f"/{stem}") for source in sources):
            return True
        samples = {posixpath.dirname(path): path}  # A file in each folder that the name may lie in.
        columns = index.rows.file[in_table].tolist(), index.rows.spelling[in_table].tolist()
        for file, entry in sorted(
            (index.paths[f], index.spellings[s]) for f, s in zip(*columns, strict=True)
        ):
            if file.endswith(entry) and len(samples) < _MOST_FOLDERS:
                samples.setdefault(file.removesuffix(entry), file)
        # Where git ignores the files that are there too, that says nothing of one that is not.
        is_ignored = self._files.is_ignored
        return any(
            is_ignored(posixpath.join(folder, name)) and not is_ignored(sample)
            for folder, sample in samples.items()
        )

    def _may_be_registered(self, path: str, use: Occurrence, backing: Backing) -> bool:
        """Whether a file has the name as a value or first argument, in another table's slot."""
        wanted, places = name_id(use.name), defaultdict[int, set[int]](set)
        for occurrence in self._files.occurrences(path):
            is_leading = occurrence.group.kind.is_slot and not occurrence.group.position
            if is_leading and name_id(occurrence.name) == wanted:
                places[occurrence.offset].add(group_id(occurrence.group))
        for groups in places.values():
            if group_id(use.group) not in groups:
                tables = Slots(self._index, groups).learned().values()
                if all(other.table != backing.table for other in tables):
                    return True
        return False
