"""Learn which table a slot's names come from. This needs only the hashes in the index."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np

from codenat.arrays import Bools, Hashes, distinct, ranges, run_starts
from codenat.references.index import OccurrenceIndex, Rows, among
from codenat.references.occurrences import GroupKind

_FEWEST_HELD = 3  # The names of a slot that a table must hold, and at least half of them.
_TABLE_BONUS = 1.1  # A table is chosen over a slot that holds up to a tenth more.

_TABLES = [kind for kind in GroupKind if kind.is_table]
_SOURCES = {
    GroupKind.ARGUMENT: [*_TABLES, GroupKind.ARGUMENT],
    GroupKind.ANY_RECEIVER: [*_TABLES, GroupKind.ANY_RECEIVER, GroupKind.VALUE],
    GroupKind.COMPARED: [*_TABLES, GroupKind.VALUE],
    GroupKind.SCRIPT_PATH: [GroupKind.PATHS],
    GroupKind.ENVIRONMENT_READ: [GroupKind.ENVIRONMENT],
    GroupKind.ATTRIBUTE: [
        GroupKind.KEYS,
        GroupKind.FOLDER_KEYS,
        GroupKind.VARIABLES,
        GroupKind.OPTIONS,
    ],
}
"""Where the names of a slot may come from, if not from just any table. The events that are emitted
come from another slot: that in which they are listened for."""


class Backing(NamedTuple):
    """The table that holds most of a slot's names."""

    table: int  # The id of its group.
    kind: GroupKind
    held: int  # The slot's distinct names that are in it,
    declared: int  # those that are in any table,
    size: int  # and all of them.

    @property
    def log_odds(self) -> float:
        """The log-odds that a right name of the slot is in the table, if one name is left out.

        A name from some other table counts half against that.
        """
        elsewhere = max(self.declared - self.held, 0)
        nowhere = max(self.size - 1 - self.held - elsewhere, 0)
        return log((self.held + 1) / (nowhere + elsewhere / 2 + 1))


class Slots:
    """Some slots of an index, with the groups in which their names stand."""

    def __init__(self, index: OccurrenceIndex, slots: Iterable[int]) -> None:
        rows = index.rows
        self._uses = _distinct(rows.where(among(rows.group, slots)), by_name=False)
        is_related = among(rows.name, self._uses.name) & (rows.kind < GroupKind.LOOSE)
        self._related = _distinct(rows.where(is_related), by_name=True)
        self._backings: dict[int, Backing | None] = {}

    def names(self, slot: int) -> Hashes:
        """Return the ids of a slot's distinct names."""
        return self._uses.name[self._rows_of(slot)]

    def _rows_of(self, slot: int) -> slice:
        groups, key = self._uses.group, np.uint64(slot)
        return slice(int(groups.searchsorted(key)), int(groups.searchsorted(key, "right")))

    def _rows_with(self, name: int) -> Rows:
        names, key = self._related.name, np.uint64(name)
        return self._related.where(
            np.arange(names.searchsorted(key), names.searchsorted(key, "right"))
        )

    def holds(self, group: int, name: int) -> bool:
        """Whether a group has a name, which must be one of these slots'."""
        return np.uint64(group) in self._rows_with(name).group

    def tables_with(self, name: int) -> list[int]:
        """Return the tables that have such a name. That docs or scripts spell it makes none."""
        rows = self._rows_with(name)
        is_table = (rows.kind >= GroupKind.KEYS) & (rows.kind != GroupKind.ENVIRONMENT)
        return list(rows.group[is_table].tolist())

    def learned(self) -> dict[int, Backing]:
        """Return each of the slots that has a table, with that table."""
        slots, sizes = np.unique(self._uses.group, return_counts=True)
        large = slots[sizes > _FEWEST_HELD].tolist()
        return {slot: backing for slot in large if (backing := self.backing(slot))}

    def backing(self, slot: int) -> Backing | None:
        """Return a slot's table, if it has one."""
        if slot not in self._backings:
            self._backings[slot] = self._learn(slot)
        return self._backings[slot]

    def _learn(self, slot: int) -> Backing | None:
        if len(names := self.names(slot)) <= _FEWEST_HELD:
            return None
        first, stop = (self._related.name.searchsorted(names, side) for side in ("left", "right"))
        rows = self._related.where(ranges(first, stop)[1])
        declared = len(distinct(rows.name[rows.kind >= GroupKind.KEYS]))
        is_source: Bools = np.zeros(len(GroupKind), bool)
        is_source[_SOURCES.get(self._uses.kind[self._rows_of(slot)][0], _TABLES)] = True
        rows = rows.where(is_source[rows.kind] & (rows.group != np.uint64(slot)))
        groups, firsts, counts = np.unique(rows.group, return_index=True, return_counts=True)
        kinds = rows.kind[firsts]
        is_enough = counts >= max(_FEWEST_HELD, (len(names) - 1) / 2)
        # A slot with every name may be the same strings, seen in another way.
        is_enough &= (counts < len(names)) | (kinds >= GroupKind.KEYS)
        if not is_enough.any():
            return None
        merit = counts * np.where(kinds >= GroupKind.KEYS, _TABLE_BONUS, 1) * is_enough
        best = np.lexsort((kinds, -merit))[0]
        table, kind = int(groups[best]), GroupKind(kinds[best])
        return Backing(table, kind, int(counts[best]), declared, len(names))


def _distinct(rows: Rows, by_name: bool) -> Rows:
    """Return one row for each name of each group, in order of group or else of name."""
    keys = (rows.group, rows.name) if by_name else (rows.name, rows.group)
    rows = rows.where(np.lexsort(keys))
    return rows.where(run_starts(rows.name) | run_starts(rows.group))
