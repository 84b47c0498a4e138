"""The mentions of the keys that a change takes from a data file or a literal."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codenat.detect.analyses.respelling import is_akin
from codenat.detect.evidence import Clause
from codenat.references.changes.mentions import Loss, Mention, Setting, Words
from codenat.references.changes.versions import Versions
from codenat.references.in_code import occurrences_in_code
from codenat.references.in_resources import occurrences_in_resource
from codenat.references.index import Indexes
from codenat.references.occurrences import GroupKind, Occurrence, group_id, name_id, parts_of
from codenat.references.results import BrokenReference
from codenat.references.slots import Slots
from codenat.sources.resources import Purpose
from codenat.syntax.words import is_distinctive

MOST_NAMES = 300
_CLOSED_SLOT = 2.0  # The log-odds from which a slot's names are taken to need their table.
_KEY_TABLES = (GroupKind.KEYS, GroupKind.FOLDER_KEYS)
_FOLLOWED = (*_KEY_TABLES, GroupKind.OPTIONS, GroupKind.ENVIRONMENT_READ)


class LostName(NamedTuple):
    """An occurrence that a changed file had, and that no changed file has now."""

    path: str
    occurrence: Occurrence


def lost_names(versions: Versions) -> list[LostName]:
    """Return the keys, options and environment variables that the changed files have lost."""
    files, before = versions.files, dict[str, Iterable[Occurrence]]()
    paths = sorted(filter(files.teaches, versions.touched))
    types = {path: kind for path in paths if (kind := files.snapshot.resource_type(path))}
    data = [path for path in types if types[path].purpose is Purpose.DATA]
    for path, text in versions.old_texts(data).items():
        before[path] = occurrences_in_resource(path, types[path], text)
    for path in versions.old_modules.keys() & paths:
        before[path] = occurrences_in_code(versions.old_modules[path])
    files.texts(files.paths.intersection(types))
    kept = set[tuple[GroupKind, str]]()
    for path in files.paths.intersection(paths):
        kept |= (now := {(one.group.kind, one.name) for one in files.occurrences(path)})
        if (GroupKind.UNPARSED, "") in now:  # It may still have all of its keys.
            before.pop(path, None)
    return sorted(
        {
            LostName(path, old._replace(offset=-1))
            for path, occurrences in before.items()
            for old in occurrences
            if old.group.kind in _FOLLOWED and (old.group.kind, old.name) not in kept
        }
    )


class RemovedKeys:
    """The keys that data files and literals have lost."""

    def __init__(self, versions: Versions, lost: list[LostName], indexes: Indexes) -> None:
        self._versions, self._files, self._indexes = versions, versions.files, indexes
        self._keys = defaultdict[str, dict[int, list[LostName]]](lambda: defaultdict(list))
        """By their last part, and then by the id of the whole name."""
        self._declared: dict[tuple[str, str | None], bool] = {}
        for key in lost:
            name = key.occurrence.name
            if key.occurrence.group.kind in _KEY_TABLES and (parts := parts_of(name)):
                self._keys[parts[-1]][name_id(name)].append(key)

    @property
    def words(self) -> Words:
        """The last part of each key."""
        return dict.fromkeys(list(self._keys)[:MOST_NAMES], ())

    def leftovers(self, word: str, mentions: list[Mention]) -> Iterator[BrokenReference]:
        """Yield the uses of the keys that end in a word, and the docs that name a renamed one."""
        keys, stale = self._keys[word], list[BrokenReference]()
        wholes = [mention.widened(r"\w.:/-") for mention in mentions]
        by_path = {
            whole.file.path: whole
            for whole in wholes
            if not whole.is_in_docs and self._may_be_lost(whole, word)
        }
        for path in filter(self._files.teaches, by_path):
            for use in self._files.occurrences(path):
                is_lookup = use.group.kind.is_lookup and use.offset >= 0
                if is_lookup and (lost := keys.get(name_id(use.name))):
                    span = by_path[path]._replace(start=use.offset, end=use.offset + len(use.name))
                    stale += self._as_use(span, use, lost)
        yield from stale
        if stale or not any(one.setting in (Setting.STRING, Setting.CODE) for one in mentions):
            for whole in wholes:
                if whole.setting is Setting.DOCS and (lost := keys.get(name_id(whole.text))):
                    yield from self._in_docs(whole, lost[0])

    def _may_be_lost(self, whole: Mention, word: str) -> bool:
        """Whether the text around a word is a lost key, or ends in an attribute that is."""
        language = self._files.snapshot.languages.get(whole.file.path)
        names = (whole.text, word) if whole.setting is Setting.CODE else (whole.text.strip(":./"),)
        return any(
            name_id(name) in self._keys[word]
            and not self._is_declared(name, language.family if language else None)
            for name in names
        )

    def _is_declared(self, name: str, family: str | None) -> bool:
        """Whether a table still has a name. That docs and scripts spell it does not count."""
        if (name, family) not in self._declared:
            index = self._indexes.seen_from(family)
            kinds = map(GroupKind, set(index.rows.kind[index.named([name])].tolist()))
            self._declared[name, family] = any(
                kind.is_table and kind != GroupKind.ENVIRONMENT for kind in kinds
            )
        return self._declared[name, family]

    def _in_docs(self, mention: Mention, key: LostName) -> Iterator[BrokenReference]:
        loss = self._loss(mention.text, key)
        if loss.successor and is_distinctive(mention.text):
            language = self._files.snapshot.languages.get(key.path)
            if not self._is_declared(mention.text, language.family if language else None):
                yield mention.stale(loss, is_sure=True)

    def _as_use(
        self, mention: Mention, use: Occurrence, lost: list[LostName]
    ) -> Iterator[BrokenReference]:
        """Judge a use by whether its slot's other names come from the table that lost it."""
        language = self._files.snapshot.languages.get(mention.file.path)
        if self._is_declared(use.name, family := language.family if language else None):
            return
        slots = Slots(self._indexes.seen_from(family), [slot := group_id(use.group)])
        others = [name for name in slots.names(slot).tolist() if name != name_id(use.name)]
        backing = slots.backing(slot)
        for key in lost:
            loss, table = self._loss(use.name, key), group_id(key.occurrence.group)
            held = sum(slots.holds(table, name) for name in others)
            is_rare = is_distinctive(use.name) and use.group.kind != GroupKind.ATTRIBUTE
            if use.group.kind == GroupKind.ENVIRONMENT_READ:  # It may well be set elsewhere.
                is_its_table = bool(loss.successor)
            else:
                is_its_table = 2 * held >= len(others) and (held > 1 or is_rare)
            if is_its_table:
                is_closed = bool(backing and held and backing.log_odds >= _CLOSED_SLOT)
                yield mention.stale(loss, is_sure=is_closed or bool(loss.successor))
                return

    def _loss(self, written: str, key: LostName) -> Loss:
        """Say what became of a key. Any one of its parts may have a new name."""
        if path := self._versions.new_path(key.path):
            kept = (one for one in self._files.occurrences(path) if one.group.kind in _KEY_TABLES)
            declared = {name_id(one.name) for one in kept}
            for part in reversed(parts_of(written)):
                new = self._versions.new_word(key.path, part) or part
                meant = re.sub(rf"(?<![\w-]){re.escape(part)}(?![\w-])", new, written)
                if new != part and name_id(meant) in declared:
                    cause = Clause("the change renames `{}` in {}", [written, path])
                    return Loss(written, cause, meant, _doubt_about(part, new))
        return Loss(written, Clause("the change removes it from {}", [key.path]))


def _doubt_about(old: str, new: str) -> str:
    """Say why a key may be another one. Unrelated keys often have the same value."""
    return "" if is_akin(old, new) else f"`{new}` may be another key, and not only a new name"
