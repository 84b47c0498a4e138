"""The mentions of the functions, classes and modules that a change renames or removes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from codenat.references.changes.mentions import (
    Certainty,
    Mention,
    SearchedFile,
    Setting,
    Words,
    loss_of,
)
from codenat.references.changes.qualified import QualifiedMentions
from codenat.references.changes.versions import Versions
from codenat.references.occurrences import Group, GroupKind
from codenat.references.results import BrokenReference
from codenat.semantics.answers import Absent
from codenat.semantics.changes.stale_uses import Change, RemovedDefinition
from codenat.semantics.files import MOST_FILES
from codenat.semantics.module_namespaces import EXPORT_LIST
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import stem_of
from codenat.sources.exclusions import is_test
from codenat.syntax.stream import Role
from codenat.syntax.strings import string_value
from codenat.syntax.tables import Flag
from codenat.syntax.words import is_distinctive, subwords

_EXPORTS = Group(GroupKind.ITEM, EXPORT_LIST)
_OTHER_MEANINGS = (Role.KEY, Role.VARIABLE, Role.GLOBAL, Role.FIELD, Role.PARAMETER)
_IN_IMPORT = re.compile(r"\s*(?:from|import) (?:\w+\.)*")
_AFTER_OWNER = r"""(?:\.|::|[@#]|(?:::class|\.class|\.prototype)?,\s*["':])$"""
_AFTER_SELF = re.compile(r"""\b(?:self|this|cls),\s*["']$""")
_AFTER_KEY_OR_PIECE = re.compile(r"""[/-]|\.[a-z]|["']?\s?(?::[\s"{\[]|=)""")
_QUALIFIER = re.compile(r"(\w+)(?:\.|->|::)$")
_NAMING = re.compile(r"""\bname\s*[=:]\s*["'][\w.]*$""")
_LONGEST_SUFFIX = 4  # Letters, as in `cart.json`.


class RemovedDefinitions:
    """The definitions and the modules that one family of languages has lost."""

    def __init__(self, versions: Versions, family: str) -> None:
        self._versions, self._family = versions, family
        self._now = versions.files.model(family)
        self._change = Change(self._now, versions.earlier[family])
        self._qualified = QualifiedMentions(versions, family, self._change.then)

    @cached_property
    def _removed(self) -> dict[str, list[RemovedDefinition]]:
        """By name, with imports last. Only a Python module's imports can be named from outside."""
        by_name = defaultdict[str, list[RemovedDefinition]](list)
        for removed in self._change.removed_definitions():
            if removed.old.role != Role.IMPORT or self._now.rules.imports == "dotted":
                by_name[removed.old.name.lstrip("$")].append(removed)
        for namesakes in by_name.values():
            namesakes.sort(key=lambda removed: removed.old.role == Role.IMPORT)
        return by_name

    def _owner_of(self, removed: RemovedDefinition) -> str:
        """Return the name of the class or the module that had a definition."""
        return removed.owner or stem_of(removed.old.module.path, self._now.rules.index)

    @property
    def words(self) -> Words:
        """The names of the definitions and the modules. A common one must follow its owner's."""
        words: Words = {}
        for name, namesakes in self._removed.items():
            owners = {EXPORT_LIST, *map(self._owner_of, namesakes)}
            owners |= {posixpath.basename(removed.old.module.folder) for removed in namesakes}
            words[name] = () if is_distinctive(name) else owners - {""}
        if self._now.rules.imports == "dotted":
            for path in self._versions.earlier[self._family].keys() & self._versions.removed:
                stem = stem_of(path, self._now.rules.index)
                words[stem] = [f".{stem}", f"{stem}."]
        return {word: words[word] for word in words if word.isidentifier() and word[-2:] != "__"}

    def leftovers(self, word: str, mentions: list[Mention]) -> Iterator[BrokenReference]:
        """Yield the stale mentions of a name: in a dotted name, in `__all__`, or alone."""
        namesakes, alone = self._removed.get(word, []), list[BrokenReference]()
        if any(map(_keeps_name, mentions)):
            mentions = list(filter(self._is_exported, mentions))
        for mention in filter(_may_name_code, mentions):
            if self._qualified.is_resolved(mention):
                yield from self._qualified.leftovers(mention, namesakes)
            elif namesakes and self._is_exported(mention):
                yield from self._as_export(mention, namesakes)
            elif namesakes and mention.setting is not Setting.CODE:
                alone += self._as_name(mention, namesakes)
        if alone and self._is_gone(namesakes[0], mentions):
            yield from alone

    def _is_exported(self, mention: Mention) -> bool:
        """Whether a mention is an item of `__all__`."""
        if mention.setting is not Setting.STRING or EXPORT_LIST not in mention.file.text:
            return False
        uses = self._versions.files.occurrences(mention.file.path)
        return any(use.group == _EXPORTS and use.offset == mention.start for use in uses)

    def _as_export(
        self, mention: Mention, namesakes: list[RemovedDefinition]
    ) -> Iterator[BrokenReference]:
        """Judge an item of `__all__`, which its module lacks now or imports from one that does."""
        module, name = mention.file.module, mention.text
        old = self._versions.old_modules.get(mention.file.path, module)
        if not (module and old and (definition := old.member(0, name))):
            return
        target = self._change.then.follow(definition)
        homes = {old.path, target.module.path} if isinstance(target, Definition) else {old.path}
        fitting = (one for one in namesakes if one.old.module.path in homes and not one.owner)
        if not (removed := next(fitting, None)):
            return
        if not (self._now.lacks_export(module, name) or self._imports_in_vain(module, name)):
            return
        loss = loss_of(removed)
        if loss.successor and not module.member(0, loss.successor):
            loss = loss._replace(doubt=f"the module has no `{loss.successor}` yet")
        yield mention.stale(loss, Certainty.SURE)

    def _imports_in_vain(self, module: Module, name: str) -> bool:
        """Whether a file imports a name from a module that certainly lacks it."""
        tokens = (named.member_token for named in module.all_imports() if named.member == name)
        return any(isinstance(self._now.resolve(module, token), Absent) for token in tokens)

    def _is_gone(self, removed: RemovedDefinition, mentions: list[Mention]) -> bool:
        """Whether nothing in the project has the name of a removed definition any more."""
        if removed.old.role == Role.IMPORT or not self._change.is_gone(removed):
            return False
        in_code = (one.file.module for one in mentions if one.setting is Setting.CODE)
        if any(module and module.language.family != self._family for module in in_code):
            return False
        users = self._now.files.paths(IndexKey.USES, removed.old.name)
        modules = self._now.files.modules(users)
        return len(users) <= MOST_FILES and not any(
            self._has_namesake(module, removed) for module in modules
        )

    def _has_namesake(self, module: Module, removed: RemovedDefinition) -> bool:
        """Whether a file has a variable, a key, a member or an import that only shares the name."""
        stream, name = module.stream, removed.old.name
        for token in stream.spelled(name).nonzero()[0].tolist():
            role = stream.role.item(token)
            if role in _OTHER_MEANINGS:
                return True
            # A changed file that still imports it takes it from somewhere else now.
            is_imported = role == Role.IMPORT and module.path in self._versions.touched
            is_others_member = role == Role.MEMBER and not removed.owner and name.islower()
            is_others_member &= module.spelling(token - 2) != self._owner_of(removed)
            is_doubtful = is_imported or is_others_member
            if is_doubtful and not isinstance(self._now.resolve(module, token), Absent):
                return True
        return False

    def _as_name(
        self, mention: Mention, namesakes: list[RemovedDefinition]
    ) -> Iterator[BrokenReference]:
        """Judge a name that is not resolved, by its owner's name beside it or by being rare."""
        owned = [removed for removed in namesakes if self._follows_owner(mention, removed)]
        removed = (owned or namesakes)[0]
        old = removed.old
        if not owned:
            is_named = old.is_function or old.role == Role.CLASS or old.name.isupper()
            is_private = is_test(old.module.path) or old.flags & Flag.PRIVATE
            is_in_reach = not is_private or mention.file.path == old.module.path
            if not (is_named and is_in_reach and is_distinctive(mention.text)):
                return
        if not _stands_as_name(mention) or _is_defined_in(mention.file, mention.text):
            return
        loss = loss_of(removed)
        if len({loss_of(other).successor for other in owned or namesakes}) > 1:
            loss = loss._replace(doubt="several definitions had that name")
        is_reopened = self._now.rules.reopened and old.role == Role.CLASS
        if is_reopened and not removed.is_renamed:  # The class may be a dependency's.
            yield mention.stale(loss, Certainty.POSSIBLE)
        elif owned:
            is_member = bool(removed.owner) or mention.before[-1] != "."
            yield mention.stale(loss, Certainty.SURE if is_member else Certainty.LIKELY)
        elif (certainty := self._certainty_alone(mention, removed)) is not None:
            yield mention.stale(loss, certainty)

    @staticmethod
    def _certainty_alone(mention: Mention, removed: RemovedDefinition) -> Certainty | None:
        """Say how sure a name is that does not follow its owner. None means that it is another's.

        In code and data, the name of a function or a class may as well be that of a key or a table.
        """
        qualifier = _QUALIFIER.search(mention.before)
        is_instance = qualifier and set(subwords(qualifier[1])) & set(subwords(removed.owner))
        if mention.setting is Setting.DOCS:
            if qualifier and not is_instance and qualifier[1] not in removed.old.module.path:
                return None
            return Certainty.POSSIBLE if qualifier and is_instance else Certainty.SURE
        is_class = removed.old.role == Role.CLASS and "class" in mention.line_before.lower()
        is_read = is_class or (is_instance and mention.setting is Setting.TEMPLATE)
        return Certainty.LIKELY if is_read and removed.is_renamed else Certainty.POSSIBLE

    def _follows_owner(self, mention: Mention, removed: RemovedDefinition) -> bool:
        """Whether a name follows its owner's, as in `Cart#total` or in `spyOn(cart, "total")`."""
        before, owner = mention.before, re.escape(self._owner_of(removed))
        if re.search(rf"(?<![\w/-]){owner}{_AFTER_OWNER}", before):
            return before[-1] != "." or len(mention.text) > _LONGEST_SUFFIX
        is_home = bool(removed.owner) and mention.file.path == removed.old.module.path
        return is_home and bool(_AFTER_SELF.search(before))


def _may_name_code(mention: Mention) -> bool:
    """Whether a mention is worth judging. In code, only the module of an import is."""
    if mention.setting is Setting.CODE:
        is_dotted = mention.file.module and mention.file.module.rules.imports == "dotted"
        return bool(is_dotted and _IN_IMPORT.fullmatch(mention.line_before))
    return mention.setting not in (Setting.TEXT, Setting.LINK)


def _stands_as_name(mention: Mention) -> bool:
    """Whether a word is a whole name, and no key, part of a path, or word of a sentence."""
    file, before = mention.file, mention.before[-1:]
    if mention.setting in (Setting.DOCS, Setting.TEMPLATE):
        return before not in ("/", "-") and not file.text.startswith(("/", "-"), mention.end)
    if before in ("/", "-", "$") or _AFTER_KEY_OR_PIECE.match(file.text, mention.end):
        return False
    if file.module and (token := file.token_at(mention.start)) is not None:
        value = string_value(file.module.stream, token)
        return bool(value and " " not in value[0])
    return not mention.is_in_prose


def _keeps_name(mention: Mention) -> bool:
    """Whether code gives something a name on purpose, as to a task that keeps its old one."""
    if mention.setting is not Setting.STRING or is_test(mention.file.path):
        return False
    return mention.file.has_gained(mention.file.text[mention.start : mention.end + 1]) or bool(
        _NAMING.search(mention.before)
    )


def _is_defined_in(file: SearchedFile, name: str) -> bool:
    """Whether a page of docs, a script or a template defines a name for itself."""
    declared = rf"\b(?:def|class|function|func|fn|macro|as|set) {name}\b"
    assigned = rf"(?<![.\w]){name}(?: ?=[^=]|\(\) ?\{{)"
    return bool(file.resource and re.search(f"{declared}|{assigned}", file.text))
