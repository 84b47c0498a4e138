"""Put each class together from its parts, and find its subclasses."""

from collections.abc import Iterator

from codenat.semantics.answers import ImportResolver, Namespace, is_found
from codenat.semantics.class_namespaces import ClassBody, ClassNamespace
from codenat.semantics.files import MOST_FILES, Files
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.standard_library import standard_namespace
from codenat.semantics.top_level_names import TopLevelNames, nesting
from codenat.syntax.stream import Role
from codenat.syntax.tables import Flag, ScopeFlag

_MOST_DESCENDANTS = 150


class Hierarchy:
    def __init__(self, model: ImportResolver, files: Files, shared: TopLevelNames) -> None:
        self._model, self._files, self._shared = model, files, shared
        self._rules = rules_of(files.family)
        self._classes: dict[Definition | ClassBody, Namespace | None] = {}
        self._subclasses: dict[ClassNamespace, list[ClassNamespace] | None] = {}

    def class_of(self, definition: Definition) -> Namespace | None:
        if definition not in self._classes:
            self._classes[definition] = None  # What an alias of itself sees.
            self._classes[definition] = self._class_of(definition)
        return self._classes[definition]

    def _class_of(self, definition: Definition) -> Namespace | None:
        module, rules = definition.module, self._rules
        rows = [each for each in definition.split_rows() if not each.flags & Flag.EXTENSION]
        whole = [each for each in rows if module.is_class(each.body)]
        if rules.reopened and whole:
            parts = self._shared.parts(full_name := nesting(module, whole[0].body))
            if parts and parts[0] != definition:
                return self.class_of(parts[0])
            bodies = [ClassBody(each.module, each.body) for each in parts or whole]
            is_standard = (
                standard_namespace(self._files.family, ".".join(("", *full_name))) is not None
            )
            return ClassNamespace(
                self._model, module, whole[0], bodies, (), is_standard or not parts
            )
        if len(whole) == 1 and (len(rows) == 1 or rules.macros):
            return (
                self._with_methods(whole[0]) if whole[0] == definition else self.class_of(whole[0])
            )
        if len(rows) != 1 or not rows[0].declared:
            return None
        if not rules.macros:
            return self._with_methods(rows[0])
        # C's `typedef struct a a`, with the struct itself in another file.
        if module.spelling(rows[0].declared.start) != definition.name:
            return self._model.type_at(module, rows[0].declared)
        other = self._shared.find(module, 0, definition.name)
        return self.class_of(other) if isinstance(other, Definition) else None

    def _with_methods(self, definition: Definition) -> ClassNamespace:
        module, name = definition.module, definition.name
        bodies = [ClassBody(module, definition.body)] if module.is_class(definition.body) else []
        methods: list[Definition] = []
        paths, is_partial = [], False
        if self._rules.imports in ("folder", "crate"):
            paths = self._files.paths(IndexKey.ADDS_TO, name)
            is_partial = module.path.startswith("/") or self._rules.imports == "crate"
        if self._rules.imports == "folder":
            paths = [each for each in paths if each.rpartition("/")[0] == module.folder]
            listing = self._files.listing(module.folder)
            beside = (f"{module.folder}/{n}".lstrip("/") for n in listing if n.endswith(".go"))
            is_partial = is_partial or not all(map(self._files.is_read, beside))
        others = self._files.modules([each for each in paths[:MOST_FILES] if each != module.path])
        for other in (module, *others):
            for each in (Definition(other, (row,)) for row in other.methods.get(name, ())):
                if not each.flags & Flag.EXTENSION:
                    methods.append(each)
                elif other.is_class(each.body) and self._extended(each) == definition:
                    bodies.append(ClassBody(other, each.body))
        is_partial = (is_partial and self._rules.imports == "folder") or len(paths) > MOST_FILES
        return ClassNamespace(self._model, module, definition, bodies, methods, is_partial)

    def _extended(self, extension: Definition) -> Definition | None:
        module = extension.module
        token = next(
            (
                n
                for n in range(extension.token, extension.token + 8)
                if module.spelling(n) == extension.name
            ),
            extension.token,
        )
        binding = module.stream.binding.item(token)
        found = self._model.follow(module.bound(binding)) if binding >= 0 else None
        return found if isinstance(found, Definition) and found.role == Role.CLASS else None

    def class_at(self, module: Module, scope: int) -> ClassNamespace | None:
        """Return the class whose body a scope is or, for a method outside its class, that class."""
        opener, found = module.opener(scope), None
        if opener and not module.is_class(scope):
            table, row = module.stream.definitions, opener.rows[0]
            owner = range(table.owner_first.item(row), table.owner_stop.item(row))
            found = self._model.type_at(module, owner) if owner else None
        elif opener and opener.flags & Flag.EXTENSION:
            extended = self._extended(opener)
            found = self.class_of(extended) if extended else None
        elif opener:
            found = self.class_of(opener)
        if not isinstance(found, ClassNamespace) and module.is_class(scope):
            body = ClassBody(module, scope)
            if body not in self._classes:
                self._classes[body] = ClassNamespace(
                    self._model, module, None, [body], (), bool(opener)
                )
            found = self._classes[body]
        return found if isinstance(found, ClassNamespace) else None

    def class_around(self, module: Module, token: int) -> ClassNamespace | None:
        for scope in module.outwards(module.stream.scope.item(token)):
            if module.stream.scopes.flags.item(scope) & ScopeFlag.OWN_RECEIVER:
                return None
            if namespace := self.class_at(module, scope):
                return namespace
        return None

    def subclasses(self, namespace: ClassNamespace) -> list[ClassNamespace] | None:
        """Return the classes that may extend one directly, or None if they are too many."""
        if namespace not in self._subclasses:
            paths = self._files.paths(IndexKey.EXTENDS, namespace.title) if namespace.title else []
            found = None if len(paths) > _MOST_DESCENDANTS else list(self._among(namespace, paths))
            self._subclasses[namespace] = found
        return self._subclasses[namespace]

    def _among(self, namespace: ClassNamespace, paths: list[str]) -> Iterator[ClassNamespace]:
        for module in self._files.modules(paths):
            for scope, spans in module.bases.items():
                other = self.class_at(module, scope)
                words = (module.spelling(n) for span in spans for n in range(*span))
                if other and (
                    namespace in other.bases or (None in other.bases and namespace.title in words)
                ):
                    yield other

    def may_inherit(self, namespace: ClassNamespace, name: str) -> bool:
        """Whether an instance of some subclass may have a member that the class lacks."""
        found = [namespace]
        for each in found:
            if (subclasses := self.subclasses(each)) is None or len(found) > _MOST_DESCENDANTS:
                return bool(self._files.paths(IndexKey.DEFINES, name))
            for other in subclasses:
                if other not in found:
                    is_mixed = len(other.bases) > 1 and None in other.lineage()
                    if is_mixed or is_found(other.member(name)):
                        return True
                    found.append(other)
        return False
