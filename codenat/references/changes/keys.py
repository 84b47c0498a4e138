"""The mentions of the keys that a change takes from a data file, a literal or another table."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from codenat.detect.evidence import Clause
from codenat.references.changes.mentions import Certainty, Loss, Mention, Setting, Words
from codenat.references.changes.versions import Versions
from codenat.references.in_code import occurrences_in_code
from codenat.references.in_resources import occurrences_in_resource, occurrences_of_path
from codenat.references.index import Indexes
from codenat.references.occurrences import GroupKind, Occurrence, group_id, name_id, parts_of
from codenat.references.results import BrokenReference
from codenat.references.slots import Slots
from codenat.references.spelling import likeness_of
from codenat.sources.resources import Purpose
from codenat.syntax.words import is_distinctive

MOST_NAMES = 300
_CLOSED_SLOT = 2.0  # The log-odds from which a slot's names are taken to need their table.
_KEYS = (GroupKind.KEYS, GroupKind.FOLDER_KEYS, GroupKind.VARIABLES)
_TABLES = (*_KEYS, GroupKind.HANDLERS, GroupKind.PATHS)
_FOLLOWED = (*_TABLES, GroupKind.OPTIONS, GroupKind.ENVIRONMENT_READ)
_BEFORE_IN = re.compile(r"""["'] +(?:not +)?in\b""")
_TESTING_CALL = re.compile(r"(?i)\b(?:has\w*|contains_?key|isset|\w*key_exists|key\?)\([^()]*$")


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
    for path in filter(types.get, versions.removed):  # A template may go by its path's stem.
        stems = (
            one for one in occurrences_of_path(path) if "/" in one.name and "." not in one.name
        )
        before[path] = chain(before.get(path, ()), stems)
    return sorted(
        {
            LostName(path, old._replace(offset=-1))
            for path, occurrences in before.items()
            for old in occurrences
            if old.group.kind in _FOLLOWED and (old.group.kind, old.name) not in kept
        }
    )


class RemovedKeys:
    """The names that tables have lost."""

    def __init__(self, versions: Versions, lost: list[LostName], indexes: Indexes) -> None:
        self._versions, self._files, self._indexes = versions, versions.files, indexes
        self._keys = defaultdict[str, dict[int, list[LostName]]](lambda: defaultdict(list))
        """By their last part, and then by the id of the whole name."""
        self._kinds = lru_cache(None)(self._kinds_with)
        for key in lost:
            name = key.occurrence.name
            if key.occurrence.group.kind in _TABLES and (parts := parts_of(name)):
                self._keys[parts[-1]][name_id(name)].append(key)

    @property
    def words(self) -> Words:
        """The last part of each key."""
        return dict.fromkeys(list(self._keys)[:MOST_NAMES], ())

    def leftovers(self, word: str, mentions: list[Mention]) -> Iterator[BrokenReference]:
        """Yield the uses of the keys that end in a word, and what else names a renamed one."""
        keys, stale = self._keys[word], list[BrokenReference]()
        homes = {key.path for lost in keys.values() for key in lost}
        if any(one.file.path in homes and one.file.has_gained(word) for one in mentions):
            return  # The table's own file serves it in another way, as with a warning.
        wholes = [mention.widened(r"\w.:/@#-") for mention in mentions]
        by_path = {whole.file.path: whole for whole in wholes if not whole.is_in_docs}
        users = {whole.file.path for whole in wholes if self._may_be_use(whole, word)}
        for path in sorted(filter(self._files.teaches, users.intersection(by_path))):
            stale += self._in_file(by_path[path], keys)
        yield from stale
        if stale or not any(one.setting in (Setting.STRING, Setting.CODE) for one in mentions):
            for whole in wholes:
                if whole.setting is Setting.DOCS and (lost := keys.get(name_id(whole.text))):
                    yield from self._in_docs(whole, lost[0])
        if stale and stale[0].suggestion:
            yield from self._in_translations(mentions, stale[0])

    def _in_file(
        self, mention: Mention, keys: dict[int, list[LostName]]
    ) -> Iterator[BrokenReference]:
        """Yield the uses of some lost keys in the file of a mention.

        A file that allows for a key's absence still works without it, unless it was renamed.
        """
        uses = {
            use: mention._replace(start=use.offset, end=use.offset + len(use.name))
            for use in self._files.occurrences(mention.file.path)
            if use.offset >= 0 and name_id(use.name) in keys
        }
        optional = {use.name for use, span in uses.items() if use.has_default or _is_tested(span)}
        for use, span in uses.items():
            for found in self._as_use(span, use, keys[name_id(use.name)]):
                if found.suggestion or use.name not in optional:
                    yield found

    def _may_be_use(self, whole: Mention, word: str) -> bool:
        """Whether the text around a word is a lost name, or ends in an attribute that is."""
        names = (whole.text.strip(":./"), word)[: 1 + (whole.setting is Setting.CODE)]
        lost = (key for name in names for key in self._keys[word].get(name_id(name), ()))
        return any(not self._is_declared(key, whole.file.path) for key in lost)

    def _kinds_with(self, name: str, family: str | None) -> set[int]:
        index = self._indexes.seen_from(family)
        return set(index.rows.kind[index.named([name])].tolist())

    def _is_declared(self, key: LostName, user: str) -> bool:
        """Whether a table of the same sort has a lost name, as some file sees the project."""
        group, name, *_ = key.occurrence
        kinds = (*_KEYS, GroupKind.WRITTEN) if group.kind in _KEYS else (group.kind,)
        return not self._kinds(name, self._files.family_of(user)).isdisjoint(kinds)

    def _in_docs(self, mention: Mention, key: LostName) -> Iterator[BrokenReference]:
        loss = self._loss(mention.text, key)
        if loss.successor and is_distinctive(mention.text) and not self._is_declared(key, key.path):
            yield mention.stale(loss, Certainty.SURE)

    def _in_translations(
        self, mentions: list[Mention], use: BrokenReference
    ) -> Iterator[BrokenReference]:
        """Yield the old name of a renamed key, once in each translation that still has it."""
        new = parts_of(use.suggestion or "")[-1]
        for path, mention in {one.file.path: one for one in reversed(mentions)}.items():
            if new != mention.text and self._files.is_translation(path):
                names = (name_id(one.name) for one in self._files.occurrences(path))
                if name_id(use.subject) in names:
                    yield mention.stale(Loss(use.subject, use.evidence[0], new), Certainty.POSSIBLE)

    def _as_use(
        self, mention: Mention, use: Occurrence, lost: list[LostName]
    ) -> Iterator[BrokenReference]:
        """Judge a use by whether its slot's other names come from the table that lost it."""
        if not use.group.kind.is_slot:
            return
        index = self._indexes.seen_from(self._files.family_of(mention.file.path))
        slots = Slots(index, [slot := group_id(use.group)])
        others = [name for name in slots.names(slot).tolist() if name != name_id(use.name)]
        backing = slots.backing(slot)

        def held_by(table: int) -> int:
            return sum(slots.holds(table, name) for name in others)

        # A table that still has the name may explain the slot as well as the one that lost it.
        rivals = [held_by(table) for table in slots.tables_with(name_id(use.name))]
        is_shared = any(key.occurrence.group.kind != GroupKind.KEYS for key in lost)
        for key in lost:
            table, loss = key.occurrence.group, self._loss(use.name, key)
            is_key = table.kind in _KEYS
            if self._is_declared(key, mention.file.path) or (
                is_key and not use.group.kind.is_lookup
            ):
                continue
            # The keys of a literal in a function are of one value, among many of that name.
            if not is_shared and (use.group.kind == GroupKind.ATTRIBUTE or not loss.successor):
                continue
            if (held := held_by(group_id(table))) <= max(rivals, default=-1):
                continue
            is_closed = bool(backing and held and backing.log_odds >= _CLOSED_SLOT)
            if (certainty := _certainty(use, key, held, len(others), is_closed, loss)) is not None:
                yield mention.stale(loss, certainty)
                return

    def _loss(self, written: str, key: LostName) -> Loss:
        """Say what became of a key. Any one of its parts may have a new name."""
        kind = key.occurrence.group.kind
        if path := self._versions.new_path(key.path):
            declared = {name_id(one.name) for one in self._files.occurrences_of(path, kind)}
            for part in reversed(parts_of(written)):
                new = self._new_part(key.path, path, part, kind) or part
                meant = re.sub(rf"(?<![\w-]){re.escape(part)}(?![\w-])", new, written)
                if new != part and name_id(meant) in declared:
                    cause = Clause("the change renames `{}` in {}", [written, path])
                    # Unrelated keys often have the same value.
                    doubt = f"`{new}` may be another key, and not only a new name"
                    return Loss(written, cause, meant, "" if likeness_of(part, new) else doubt)
        if kind == GroupKind.PATHS:
            return Loss(written, Clause("the change removes {}", [key.path]))
        return Loss(written, Clause("the change removes it from {}", [key.path]))

    def _new_part(self, old_path: str, path: str, part: str, kind: GroupKind) -> str | None:
        if kind == GroupKind.PATHS:
            return posixpath.basename(path).partition(".")[0]
        return self._versions.new_word(old_path, part)


def _is_tested(key: Mention) -> bool:
    """Whether a key stands in a test of its presence, such as `"a" in b` or `b.has("a")`."""
    is_operand = _BEFORE_IN.match(key.file.text, key.end)
    return bool(is_operand or _TESTING_CALL.search(key.line_before))


def _certainty(
    use: Occurrence, key: LostName, held: int, others: int, is_closed: bool, loss: Loss
) -> Certainty | None:
    """Say how sure it is that a use meant a lost name, or None if it seems another table's.

    Its slot has some `others`, of which the name's table has `held`.
    """
    if use.group.kind == GroupKind.ENVIRONMENT_READ:  # It may well be set elsewhere.
        return Certainty.LIKELY if loss.successor else None
    is_dotted = len(parts_of(use.name)) > 1
    receiver = use.group.name.partition(".")[0].lower()
    is_named = receiver == posixpath.basename(key.path).partition(".")[0].lower()
    if not is_named and (2 * held < others or not (held or is_dotted)):
        return None
    if is_dotted and not held:
        return Certainty.LIKELY if loss.successor else Certainty.POSSIBLE
    if is_dotted or (is_closed and is_distinctive(use.name)):
        return Certainty.SURE if loss.successor or is_closed else Certainty.POSSIBLE
    is_read = is_named or is_closed or (loss.successor and held == others > 1)
    return Certainty.LIKELY if is_read else Certainty.POSSIBLE
