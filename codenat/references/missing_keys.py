"""Find the names that stand in a learned slot, and in no table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from codenat.arrays import Hashes, distinct
from codenat.detect.evidence import Clause
from codenat.detect.thresholds import Proof
from codenat.references.guards import MissGuards
from codenat.references.index import OccurrenceIndex, among
from codenat.references.occurrences import (
    Group,
    GroupKind,
    Occurrence,
    group_id,
    name_id,
    parts_of,
    plain,
)
from codenat.references.project_files import ProjectFiles
from codenat.references.results import BrokenReference
from codenat.references.slots import Backing, Slots
from codenat.references.spelling import Likeness, in_style_of, nearest_entry
from codenat.references.tables import place_of, read_entry

OFFSETS = {Likeness.MISSPELT: -0.7, Likeness.FORM: -1.7, Likeness.WORD: -2.3, Likeness.NONE: -2.9}
"""What is added to a slot's log-odds, by how near the name is to an entry of its table."""
_UNUSED_ENTRY = 0.5  # This is added too if no other name of the slot means that entry.
# And these, unless the name is plainly misspelt:
_OPEN_SLOT = -1.0  # Many other names of the slot are not in the table either.
_CHANCE_TABLE = -1.5  # The table is only what a file happens to define, or the stems of some files.
_OPTIONAL = -2.0  # The use has a default, and the table may leave it out on purpose.
_CLOSED_SHARE, _OBJECT_SHARE = 0.85, 0.7

_NOUNS = {GroupKind.PATHS: "file", GroupKind.HANDLERS: "function"}
"""The tables whose misses are `undefined`, and no `key`."""


class _Miss(NamedTuple):
    """A name that its slot's table lacks."""

    name: str
    slot: GroupKind
    backing: Backing
    nearest: str  # The entry that it just misses, or "".
    likeness: Likeness
    is_nearest_used: bool  # By another name of the slot.
    has_default: bool = False

    @property
    def suspicion(self) -> float:
        """The log-odds that the name is wrong."""
        backing, is_unused = self.backing, bool(self.nearest) and not self.is_nearest_used
        if backing.kind.is_slot and not is_unused:  # A slot need not have all that another does.
            return -inf
        if self.slot == GroupKind.ATTRIBUTE and backing.held < _OBJECT_SHARE * (backing.size - 1):
            return -inf  # Objects of several sorts go by that name.
        is_near = is_unused or self.likeness >= Likeness.FORM
        if not (self.slot.is_lookup or backing.kind in _NOUNS or is_near):
            return -inf
        suspicion = backing.log_odds + OFFSETS[self.likeness] + _UNUSED_ENTRY * is_unused
        if self.likeness == Likeness.MISSPELT:
            return suspicion
        is_open = backing.held < _CLOSED_SHARE * (backing.size - 1)
        is_stem = backing.kind == GroupKind.PATHS and len(parts_of(self.name)) == 1
        is_chance = (
            is_stem or backing.kind == GroupKind.DEFINITIONS
        ) and self.likeness < Likeness.FORM
        is_optional = self.has_default and not (is_unused and self.likeness == Likeness.FORM)
        return (
            suspicion + _OPEN_SLOT * is_open + _CHANCE_TABLE * is_chance + _OPTIONAL * is_optional
        )


def _are_two_sides(slot: Group, other: Group) -> bool:
    """Whether two slots may be the two ends of something, as `emit` and `on` are."""
    is_same_name = slot.name.rpartition(".")[2] == other.name.rpartition(".")[2]
    return is_same_name == (slot.kind == GroupKind.COMPARED)


class KeyCheck:
    """Checks uses against the slots and tables of one index, from a suspicion of `lowest` up."""

    def __init__(self, files: ProjectFiles, index: OccurrenceIndex, lowest: float) -> None:
        self._files, self._index, self._lowest = files, index, lowest
        self._guards, self._entries = MissGuards(files, index), lru_cache(None)(self._entries_of)

    @cached_property
    def _declared(self) -> Hashes:
        """The ids of the names that some table has, or that stand as a string outside any slot."""
        rows = self._index.rows
        return distinct(rows.name[(rows.kind >= GroupKind.KEYS) & (rows.kind <= GroupKind.LOOSE)])

    def _entries_of(self, table: int) -> dict[str, str]:
        return {name: plain(name) for name in self._index.names_in(table) if " " not in name}

    def _miss(self, name: str, slot: int, kind: GroupKind, slots: Slots) -> _Miss | None:
        """Judge a name that is in no table. Return None unless it is suspect enough."""
        backing, most = slots.backing(slot), max(OFFSETS.values()) + _UNUSED_ENTRY
        if not backing or backing.log_odds + most < self._lowest or " " in name:
            return None
        if slots.holds(backing.table, name_id(name)):
            return None
        nearest, likeness = nearest_entry(name, self._entries(backing.table))
        is_used = np.uint64(name_id(nearest)) in slots.names(slot)
        miss = _Miss(name, kind, backing, nearest, likeness, is_used)
        return miss if miss.suspicion >= self._lowest else None

    def suspect_files(self, paths: Iterable[str]) -> list[str]:
        """Return those of some files that are worth reading: the index shows a miss in them."""
        index, wanted = self._index, set(paths)
        is_wanted = np.array([path in wanted for path in index.paths], bool)
        uses = index.rows.where(is_wanted[index.rows.file] & (index.rows.kind < GroupKind.KEYS))
        uses = uses.where(~among(uses.name, self._declared))
        slots = Slots(index, uses.group)
        uses = uses.where(among(uses.group, slots.learned()))
        rows = zip(*(column.tolist() for column in uses[1:]), strict=True)
        return sorted(
            {
                index.paths[file]
                for slot, kind, file, spelling in rows
                if self._miss(index.spellings[spelling], slot, GroupKind(kind), slots)
            }
        )

    def broken(self, uses: Mapping[str, Sequence[Occurrence]]) -> Iterator[BrokenReference]:
        """Yield those of some uses, by file, that are missing from their slot's table."""
        listed = [(path, use) for path in uses for use in uses[path] if use.is_name]
        ids = np.array([name_id(use.name) for _, use in listed], np.uint64)
        unknown = [listed[row] for row in np.flatnonzero(~among(ids, self._declared))]
        slots = Slots(self._index, {group_id(use.group) for _, use in unknown})
        by_place = defaultdict[tuple[str, str, int], dict[Occurrence, _Miss]](dict)
        for path, use in unknown:
            if miss := self._miss(use.name, group_id(use.group), use.group.kind, slots):
                by_place[path, use.name, use.offset][use] = miss._replace(
                    has_default=use.has_default
                )
        # A call stands in two slots: with its receiver, and without.
        for (path, _, _), misses in by_place.items():
            use, miss = max(misses.items(), key=lambda pair: pair[1].suspicion)
            if miss.suspicion >= self._lowest and not self._guards.stops(
                path, use, miss.backing, miss.nearest
            ):
                yield from self._written_up(path, use, miss)

    def _written_up(self, path: str, use: Occurrence, miss: _Miss) -> Iterator[BrokenReference]:
        """Yield a miss with its slot's share as the evidence, unless its table does not suit it."""
        backing, nearest, slot = miss.backing, miss.nearest, use.group
        sample = nearest or self._index.names_in(backing.table)[0]
        entry = read_entry(self._files, self._index, backing.table, sample)
        if backing.kind.is_slot and not _are_two_sides(slot, entry.table):
            return
        # After a first argument, which may say what table is meant, only a near miss counts.
        if slot.position and not nearest and backing.kind not in _NOUNS:
            return
        if (start := self._files.offset_of(path, use)) < 0:
            return
        source = f"among the {entry.table}" if backing.kind.is_slot else str(entry.table)
        values = [f"{backing.held:,}", f"{backing.size:,}", str(slot), source]
        evidence = [Clause("{} of the {} {} are {}", values)]
        if nearest:
            evidence = [Clause("{} of the {} {} are {}, and `{}` is not", [*values, use.name])]
        if nearest and backing.kind != GroupKind.PATHS:
            place = place_of(entry, self._files.text(entry.path))
            evidence.append(Clause("see {place}", place=place))
        yield BrokenReference(
            path,
            start,
            start + len(use.name),
            "undefined" if backing.kind in _NOUNS else "key",
            use.name,
            f"no {_NOUNS.get(backing.kind, 'key')} is called `{use.name}`",
            evidence,
            Proof.LEARNED,
            miss.suspicion,
            in_style_of(use.name, nearest) if nearest else None,
        )
