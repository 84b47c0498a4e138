"""The dotted names that led to code before a change, and lead nowhere after it."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from codenat.detect.evidence import Clause
from codenat.references.changes.mentions import Certainty, Loss, Mention, Setting, loss_of
from codenat.references.changes.versions import Move, Versions
from codenat.references.dotted_names import Lookup, has_qualified_names, look_up
from codenat.references.results import BrokenReference
from codenat.semantics.answers import Answer, is_found
from codenat.semantics.changes.removed_definitions import has_same_code
from codenat.semantics.changes.stale_uses import RemovedDefinition
from codenat.semantics.model import SemanticModel
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Definition
from codenat.semantics.name_index import IndexKey
from codenat.semantics.qualified_names import QualifiedNames
from codenat.semantics.top_level_names import dotted
from codenat.syntax.stream import Role

_NAME_CHARACTERS = r"\w.:\\@#"
_PART = re.compile(r"\w+")
_IMPORTING = re.compile(
    r"(?:\b(?:from|import|automodule::|currentmodule::) | -m "
    r"""|(?:patch|import_module|include)\(\s*["'])$"""
)
_AFTER_KEY = re.compile(r"""["']\s*(?::|=>)""")
_LOGGER = re.compile(r"(?i)logger\(")
_CALL = 40  # Characters before a string, in which its callee is sought.


def _file_of(answer: Answer) -> str | None:
    """Return the file that holds a definition or a module."""
    module = answer.module if isinstance(answer, Definition | ModuleNamespace) else None
    return module.path if module else None


def _certainty(name: Mention, then: Lookup) -> Certainty:
    """Say how sure it is that a dotted name means code. `shop.db` may as well be a file's."""
    if name.setting is Setting.CODE and "import" in name.line_before:
        return Certainty.LIKELY  # The uses of the module would have to change with it.
    if name.setting is Setting.STRING and _AFTER_KEY.match(name.file.text, name.end):
        return Certainty.POSSIBLE  # A table may map old names to new ones.
    if any(isinstance(answer, Definition) for answer in then.answers):
        return Certainty.SURE
    if _IMPORTING.search(name.line_before):
        return Certainty.SURE
    return Certainty.LIKELY if len(then.parts) > 2 and then.is_found else Certainty.POSSIBLE


class QualifiedMentions:
    """Follows the dotted name around a mention, in one family's code before a change and after."""

    def __init__(self, versions: Versions, family: str, then: SemanticModel) -> None:
        self._versions, self._family, self._model = versions, family, versions.files.model(family)
        self._now, self._then = QualifiedNames(self._model), QualifiedNames(then)

    def _look_up(self, names: QualifiedNames, name: str, mention: Mention) -> Lookup | None:
        return look_up(names, self._family, name, mention.file.path)

    def _then_of(self, mention: Mention) -> tuple[Lookup, int] | None:
        """Look up the dotted name around a mention as it was, if its parts up to there were found.

        Also return how many those are.
        """
        whole = mention.widened(_NAME_CHARACTERS)
        size = len(_PART.findall(whole._replace(end=mention.end).text))
        is_path = whole.before.endswith(("/", "-")) or whole.text.endswith((".py", ".pyi"))
        if is_path or not has_qualified_names(self._family):
            return None
        lookup = self._look_up(self._then, whole.text, mention)
        # A package's name alone is only a word.
        found = sum(map(is_found, lookup.answers)) if lookup else 0
        return (lookup, size) if lookup and found >= max(size, 2) else None

    def is_resolved(self, mention: Mention) -> bool:
        """Whether a mention is part of a dotted name that the resolver could follow to it."""
        return self._then_of(mention) is not None

    def leftovers(
        self, mention: Mention, namesakes: Sequence[RemovedDefinition]
    ) -> Iterator[BrokenReference]:
        """Yield a resolved mention if it is the first part of its name that is now absent."""
        resolved, whole = self._then_of(mention), mention.widened(_NAME_CHARACTERS)
        assert resolved
        then, size = resolved
        name = whole._replace(start=whole.start + then.parts[0].start(), end=mention.end)
        old, certainty = then.answers[size - 1], _certainty(whole, then)
        moved, now = self._moved(name, old), self._look_up(self._now, name.text, mention)
        if now and not (now.lacking and len(now.answers) == size):
            return
        # If its start is gone too, a dependency may have taken the place of a Python package.
        is_class = self._model.rules.imports == "package" and isinstance(old, Definition)
        if not (now or is_class or (moved and size == 1)) or _LOGGER.search(whole.line_before):
            return
        homes = set(map(_file_of, then.answers[:size][-2:]))
        removed = next((one for one in namesakes if one.old.module.path in homes), None)
        if moved:
            if isinstance(old, Definition) and "patch" in whole.before[-_CALL:]:
                moved = moved._replace(doubt="a patch must name the module that uses it")
            yield name.stale(moved, certainty)
        elif removed:
            loss = loss_of(removed)
            renamed = f"{name.text.removesuffix(mention.text)}{loss.successor}"
            if loss.successor and not self._leads_to_code(renamed, mention):
                loss = loss._replace(doubt=f"`{renamed}` does not exist yet")
            yield mention.stale(loss, certainty)
        else:
            yield name.stale(Loss(name.text, Clause("the change removes it")), certainty)

    def _leads_to_code(self, name: str, mention: Mention) -> bool:
        lookup = self._look_up(self._now, name, mention)
        return bool(lookup and lookup.is_found)

    def _moved(self, name: Mention, old: Answer) -> Loss | None:
        """Return the new name of a module or a definition that has moved to another file."""
        if isinstance(old, ModuleNamespace):
            move, ending = self._versions.move_of(old.folder or _file_of(old) or ""), ""
        elif isinstance(old, Definition) and not old.scope and old.role != Role.IMPORT:
            move = self._new_home(old)
            ending = name.text[len(name.text.removesuffix(old.name).rstrip(".:\\")) :]
        else:
            return None
        if not move:
            return None
        root, new_names = _PART.findall(name.text)[0], list(self._names_of(move.path, ending))
        for new in sorted(new_names, key=lambda new: not new.startswith(f"{root}.")):
            if self._leads_to_code(new, name):
                doubt = "" if move.is_sure else f"`{new}` may be another, and not the same"
                return Loss(name.text, Clause("the change moves it to {}", [move.path]), new, doubt)
        return None

    def _new_home(self, old: Definition) -> Move | None:
        """Return the one changed file that has gained the same definition."""

        def is_new(path: str) -> bool:
            earlier = self._versions.old_modules.get(path)
            before = earlier and earlier.member(0, old.name)
            return not before or before.role == Role.IMPORT

        defining = self._model.files.paths(IndexKey.DECLARES, old.name)
        paths = list(filter(is_new, self._versions.touched.intersection(defining)))
        modules = self._model.files.modules(paths)
        twins = [new for module in modules if (new := module.member(0, old.name))]
        twins = [new for new in twins if has_same_code(old, new)]
        return Move(twins[0].module.path, is_sure=True) if len(twins) == 1 else None

    def _names_of(self, path: str, ending: str) -> Iterator[str]:
        """Yield the dotted names that a file may go by, each with an ending such as `:main`."""
        if (module := self._model.files.module(path)) and module.stream.package:
            separator = _PART.sub("", ending)
            yield dotted(module.stream.package).replace(".", separator) + ending
            return
        parts = posixpath.splitext(path)[0].removesuffix(f"/{self._model.rules.index}").split("/")
        yield from (".".join(parts[first:]) + ending for first in reversed(range(len(parts))))
