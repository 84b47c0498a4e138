"""Find a table's name and the place of an entry, neither of which the index holds."""

from typing import NamedTuple

import numpy as np

from codenat.references.index import OccurrenceIndex
from codenat.references.occurrences import Group, GroupKind, group_id, parts_of
from codenat.references.project_files import ProjectFiles
from codenat.references.regions import find_word
from codenat.sources.places import Place


class TableEntry(NamedTuple):
    """A name in a table."""

    table: Group
    name: str
    path: str
    offset: int  # -1 if the parser did not say.


def read_entry(files: ProjectFiles, index: OccurrenceIndex, table: int, name: str) -> TableEntry:
    """Return one of a group's names, from the first file that has it there."""
    marks = (index.rows.group == np.uint64(table)) & index.named([name])
    path, kind = index.paths_of(marks)[0], GroupKind(index.rows.kind[marks][0])
    in_table = [one for one in files.occurrences_of(path, kind) if group_id(one.group) == table]
    group, _, offset, *_ = min(in_table, key=lambda one: one.name != name)
    return TableEntry(group, name, path, offset)


def place_of(entry: TableEntry, text: str) -> Place:
    """Return the line of an entry in its file's text."""
    if (offset := entry.offset) < 0:  # Each part of a nested key stands after the one before it.
        for part in parts_of(entry.name):
            offset = max(find_word(text, part, max(offset, 0)), offset)
    return Place(entry.path, text.count("\n", 0, max(offset, 0)) + 1)
