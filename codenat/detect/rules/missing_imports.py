"""Find the import that an undefined name lacks.

The sources are, the best first: the import that the change removed, the imports of other files, a
module of that name, the modules that this file imports from, the project's own definitions, and the
standard library.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause
from codenat.detect.repairs.import_statements import (
    import_of,
    import_statement,
    is_commonjs,
    is_plain_import,
    moved_import,
)
from codenat.detect.results import Cause, Diagnosis, MissingImport
from codenat.detect.rules.violations import Violation
from codenat.ngram.facts import Fact
from codenat.semantics.answers import UNKNOWN, Absent, Answer, Namespace, Standard, is_found
from codenat.semantics.files import MOST_FILES
from codenat.semantics.module_namespaces import DEFAULT, ModuleNamespace
from codenat.semantics.modules import Definition, Import
from codenat.semantics.name_index import IndexKey
from codenat.semantics.standard_library import StandardNamespace, modules_named, modules_with
from codenat.sources.exclusions import is_test
from codenat.syntax.stream import REFERRING, Role, token_id
from codenat.syntax.tables import Flag

_MOST_FOLLOWED = 200  # Modules, in the search for a circle of imports.
_OWN_PACKAGE = ("", "crate", "self", "super")  # The first parts of relative paths.


class ImportSource(NamedTuple):
    """An import that would define a name, and what speaks for it."""

    missing: MissingImport
    evidence: Clause
    doubt: str = ""  # Why it is not to be added unasked.


class _ImportSearch:
    """Where one name of one file might be imported from."""

    def __init__(self, context: DetectorContext, position: int) -> None:
        self._context, self._model, self._files = context, context.model, context.model.files
        self._module, token = context.locate(position)
        self._name, self._style = self._module.spelling(token), context.model.rules.imports
        stream = self._module.stream
        is_free = stream.spelled(self._name) & np.isin(stream.role, REFERRING)
        self._uses: list[int] = np.flatnonzero(is_free & (stream.binding < 0)).tolist()

    @cached_property
    def _members(self) -> set[str]:
        """The members that are asked of the name. "" stands for any other use."""
        module = self._module
        return {
            module.spelling(use + 2) if module.is_qualified(use + 2) else "" for use in self._uses
        }

    @cached_property
    def _may_be_variable(self) -> bool:
        """Whether it is used as a variable would be, whose assignment was lost."""
        is_called = any(self._module.spelling(use + 1) == "(" for use in self._uses)
        return not is_called and not self._name.lstrip("_")[:1].isupper()

    def _imported_module(self, missing: MissingImport) -> Answer:
        return self._model.imported_module(self._module, Import(missing.module, None, 0, 0, -1, -1))

    def _target(self, missing: MissingImport) -> Answer:
        """Return what the import would bind in this file."""
        space = self._imported_module(missing)
        if missing.member in (None, DEFAULT) or not isinstance(space, Namespace):
            return space
        return space.member(missing.member or "")

    def _is_module(self, missing: MissingImport) -> bool:
        """Whether an import would bind a module, and not a class or a value."""
        target = self._target(missing)
        if isinstance(target, ModuleNamespace):
            return not target.whole_value and missing.member != DEFAULT
        return not target.is_class if isinstance(target, StandardNamespace) else not missing.member

    def _fits(self, missing: MissingImport) -> bool:
        """Whether the import can be written here, and has the members that are asked of it."""
        target = self._target(missing)
        if isinstance(target, Absent) or not import_statement(missing, self._module):
            return False
        if not (isinstance(target, Namespace) and self._is_module(missing)):
            return True
        members = self._members - {""}
        return not any(isinstance(target.member(member), Absent) for member in members)

    def _is_listed_in(self, space: Answer) -> bool:
        """Whether the name is only asked for members, and a namespace has all of those."""
        if not isinstance(space, Namespace) or "" in self._members:
            return False
        return all(is_found(space.member(member)) for member in self._members)

    def _precedents(self) -> Iterator[ImportSource]:
        """Yield the imports of the name in other files, the commonest first."""
        places: dict[MissingImport, Clause] = {}
        counts = Counter[MissingImport]()
        paths = [
            path
            for path in self._files.paths(IndexKey.USES, self._name)
            if path != self._module.path
        ]
        paths.sort(key=lambda path: -len(posixpath.commonprefix([path, self._module.path])))
        for other in self._files.modules(paths[:MOST_FILES]):
            binding = other.member(0, self._name)
            if not (
                binding
                and is_plain_import(binding)
                and (missing := moved_import(binding, self._module))
            ):
                continue
            # The same words need not lead to the project's own code from another folder or crate.
            is_local = self._model.follow(binding) != binding or missing.module.startswith(
                "crate::"
            )
            if not is_local or is_found(self._target(missing)):
                counts[missing] += 1
                places.setdefault(missing, Clause("it is imported so").at(other.path, binding.line))
        return (ImportSource(missing, places[missing]) for missing, _ in counts.most_common())

    def _namesakes(self) -> Iterator[ImportSource]:
        """Yield the modules of that name that have all the members asked of it."""
        paths = modules_named(self._files.family, self._name)
        for path in [self._name] if self._style == "dotted" else paths:
            missing = MissingImport(self._name, path, None)
            if self._is_listed_in(self._target(missing)):
                yield ImportSource(missing, Clause("`{}` is a module", [path]))

    @cached_property
    def _imported_from(self) -> list[str]:
        """The modules from which this file imports other names."""
        imports = self._module.all_imports()
        paths = (named.module for named in imports if named.member not in (None, "*", DEFAULT))
        return list(dict.fromkeys(filter(None, paths)))

    def _siblings(self) -> Iterator[ImportSource]:
        """Yield the modules that offer the name, of those that this file imports others from."""
        for path in self._imported_from:
            missing = MissingImport(self._name, path, self._name)
            space, target = self._imported_module(missing), self._target(missing)
            # In Python, a module also offers all that it imports for its own use.
            is_borrowed = self._style == "dotted" and not _originates(space, target)
            if is_found(target) and not is_borrowed:
                yield ImportSource(missing, Clause("`{}` has it", [path]))

    def _definitions(self) -> Iterator[ImportSource]:
        """Yield the project's modules that define the name at their top level."""
        paths = self._files.paths(IndexKey.DECLARES, self._name)
        paths = [path for path in paths if is_test(self._module.path) or not is_test(path)]
        for other in self._files.modules(paths[:MOST_FILES]):
            definition = other.member(0, self._name)
            if other.path == self._module.path or not definition or definition.role == Role.IMPORT:
                continue
            missing = import_of(definition, self._module, self._files)
            space = missing and self._imported_module(missing)
            if missing and isinstance(space, ModuleNamespace) and space.module is other:
                yield ImportSource(missing, Clause("it is defined").at(other.path, definition.line))

    def _standard(self) -> list[ImportSource]:
        """Return the standard modules that have the name, as other people's code prefers them."""
        prior, name = self._context.prior, token_id(self._name)

        def popularity(path: str) -> tuple[int, int, int]:
            last = token_id(path.replace("/", ".").rpartition(".")[2])
            facts = Fact.AFTER.of(last, token_id("."), name), Fact.IMPORTED.of(last)
            return int(prior.count(facts[0])[0]), int(prior.count(facts[1])[0]), -len(path)

        doubt = "a dependency may have that name too"
        paths = modules_with(self._files.family, self._name) if self._style != "folder" else []
        return [
            ImportSource(
                MissingImport(self._name, path, self._name), Clause("`{}` has it", [path]), doubt
            )
            for path in sorted(paths, key=popularity, reverse=True)
        ]

    def _identity(self, missing: MissingImport) -> object:
        """Return something that is equal for two imports of the same thing."""
        target = self._target(missing)
        if target is UNKNOWN or isinstance(target, Standard | StandardNamespace):
            return missing.module.removeprefix("node:"), missing.member
        return target, missing.member == DEFAULT

    def _is_circular(self, missing: MissingImport) -> bool:
        """Whether loading the module loads this file, which would then not find the name yet."""
        spaces = [self._imported_module(missing), self._target(missing)]
        for space in spaces:
            if len(spaces) > _MOST_FOLLOWED:
                return True
            if not (isinstance(space, ModuleNamespace) and space.module):
                continue
            if space.module.path == self._module.path:
                return True
            if posixpath.isabs(space.module.path):
                continue
            imports = space.module.all_imports()
            for named in (named for named in imports if not named.scope):
                loaded = self._model.imported_module(space.module, named)
                if isinstance(loaded, ModuleNamespace):
                    both = loaded, loaded.submodule(named.member or "")
                    spaces += [
                        module
                        for module in both
                        if isinstance(module, ModuleNamespace) and module not in spaces
                    ]
        return False

    def _deepened(self, missing: MissingImport) -> MissingImport:
        """Name the submodule that is used, since in Python `import xml` does not load `xml.dom`."""
        if self._style != "dotted" or missing.member or missing.module in ("os", "sys"):
            return missing
        paths = [missing.module]
        for token in self._uses if missing.module == missing.name else ():
            space, path = self._target(missing), missing.module
            while isinstance(space, Namespace) and self._module.is_qualified(token := token + 2):
                if not _is_submodule(space := space.member(self._module.spelling(token))):
                    break
                paths.append(path := f"{path}.{self._module.spelling(token)}")
        return missing._replace(module=max(paths, key=len))

    def _unlisted_rival(self, missing: MissingImport) -> str | None:
        """Return a module that this file imports from, and that may have the name unseen.

        It spells the name, is an unread module of the project, or lies in the same unread package
        as the import's module.
        """
        is_unread = self._target(missing) is UNKNOWN and missing.module not in self._imported_from
        for path in self._imported_from if missing.member else ():
            rival = MissingImport(self._name, path, self._name)
            if path == missing.module or self._target(rival) is not UNKNOWN:
                continue
            space = self._imported_module(rival)
            if isinstance(space, ModuleNamespace) and space.module:
                if self._name in space.module.stream.words:
                    return path
            elif _package_of(path) in _OWN_PACKAGE or (
                is_unread and _package_of(path) == _package_of(missing.module)
            ):
                return path
        return None

    def _doubt(self, missing: MissingImport, rivals: list[MissingImport]) -> str:
        """Say why the best import might not be the one that is meant."""
        identity = self._identity(missing)
        if rival := next((rival for rival in rivals if self._identity(rival) != identity), None):
            return f"`{rival.module}` has that name too"
        if path := self._unlisted_rival(missing):
            return f"`{path}` may have that name too"
        if self._deepened(missing) != missing:
            return "a submodule may need an import of its own"
        is_qualifier = self._is_module(missing) and "" not in self._members
        if not is_qualifier and (self._may_be_variable or self._is_variable_elsewhere()):
            return "it may be a variable"
        is_eager = self._style == "dotted" or is_commonjs(self._module)
        return "the import may be circular" if is_eager and self._is_circular(missing) else ""

    def _is_variable_elsewhere(self) -> bool:
        """Whether it is a parameter anywhere, or is defined in another scope of this file."""
        stream, name = self._module.stream, token_id(self._name)
        roles = stream.definitions.role[stream.definition_ids == np.uint64(name)]
        is_parameter = self._context.stats.count(Fact.ANY_PARAMETER.of(name))[0]
        return bool(is_parameter or (roles != Role.IMPORT).any())

    def removed(self, binding: Definition) -> ImportSource | None:
        """Return the import that a change has removed, if it can be put back."""
        if not (missing := moved_import(binding, self._module)) or not self._fits(missing):
            return None
        doubt = (
            "" if is_plain_import(binding) else "the removed import was not a plain, top-level one"
        )
        return ImportSource(self._deepened(missing), Clause("the change removes its import"), doubt)

    def best(self) -> ImportSource | None:
        """Return the likeliest import, with any doubt about it."""
        precedents, siblings, standard = self._fitting(self._precedents()), [], []
        sources = precedents + self._fitting(self._namesakes())
        if not self._may_be_variable:
            siblings, standard = self._fitting(self._siblings()), self._fitting(self._standard())
            sources += siblings + self._fitting(self._definitions())
        if not sources:
            return standard[0] if standard else None
        # Standard modules share many names. The choice is settled if all other files make it, or
        # if this file already imports from the usual one.
        best, paths = sources[0], [source.missing.module for source in standard]
        settled = paths if precedents else paths[:1] if siblings else []
        rivals = (
            sources if best.missing.module.removeprefix("node:") in settled else sources + standard
        )
        doubt = self._doubt(best.missing, [source.missing for source in rivals])
        return ImportSource(self._deepened(best.missing), best.evidence, doubt)

    def _fitting(self, sources: Iterable[ImportSource]) -> list[ImportSource]:
        """Keep the sources whose import can be written here, and would do."""
        return [source for source in sources if self._fits(source.missing)]


def _package_of(path: str) -> str:
    """Return the first part of a module's path, as `tokio` of `tokio::sync`."""
    return re.split(r"::|[./]", path)[0]


def _originates(space: Answer, target: Answer) -> bool:
    """Whether a module defines something itself, or is a package that gathers it from below."""
    if not isinstance(space, ModuleNamespace):
        return True
    if isinstance(target, Definition) and target.role != Role.IMPORT:
        is_below = space.folder is not None and target.module.path.startswith(f"{space.folder}/")
        return (target.module is space.module or is_below) and not target.flags & Flag.PRIVATE
    return False


def _is_submodule(answer: Answer) -> bool:
    is_standard = isinstance(answer, StandardNamespace) and not answer.is_class
    return is_standard or isinstance(answer, ModuleNamespace)


def import_for(
    context: DetectorContext, position: int, removed: Definition | None = None
) -> ImportSource | None:
    """Return the likeliest import for an undefined bare name.

    `removed` is the import that bound it before the change, if there was one.
    """
    search = _ImportSearch(context, position)
    return search.removed(removed) if removed else search.best()


def with_import(context: DetectorContext, violation: Violation, source: ImportSource) -> Violation:
    """Turn the violation of an undefined name into one that says which import it lacks."""
    missing, module = source.missing, context.locate(violation.position)[0]
    return violation._replace(
        claim=f"`{missing.name}` is not imported",
        evidence=[Clause("add `{}`", [str(import_statement(missing, module))]), source.evidence],
        edit=None,
        kind=None,
        diagnosis=Diagnosis(Cause.IMPORT, source.doubt, missing),
    )
