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
_LONGEST_EXTENDED_TYPE = 8  # Tokens.


class Hierarchy:
    """The classes of a language family. Each gets one namespace, so they compare by identity."""

    def __init__(self, model: ImportResolver, files: Files, top_level: TopLevelNames) -> None:
        self._model, self._files, self._top_level = model, files, top_level
        self._rules = rules_of(files.family)
        self._classes: dict[Definition | ClassBody, Namespace | None] = {}
        self._subclasses: dict[ClassNamespace, list[ClassNamespace] | None] = {}

    def class_of(self, definition: Definition) -> Namespace | None:
        """Return the namespace of a class or of an alias of one, unless it is ambiguous."""
        if definition not in self._classes:
            self._classes[definition] = None  # What an alias of itself sees.
            self._classes[definition] = self._class_of(definition)
        return self._classes[definition]

    def _class_of(self, definition: Definition) -> Namespace | None:
        module, rules = definition.module, self._rules
        rows = [row for row in definition.split_rows() if not row.flags & Flag.EXTENSION]
        with_body = [row for row in rows if module.is_class(row.body)]
        if rules.reopened and with_body:
            return self._reopened_class(definition, with_body)
        if len(with_body) == 1 and (len(rows) == 1 or rules.macros):
            [row] = with_body
            return self._with_methods(row) if row == definition else self.class_of(row)
        if len(rows) != 1 or not rows[0].declared:
            return None
        if not rules.macros:
            return self._with_methods(rows[0])
        # C's `typedef struct a a`, with the struct itself in another file.
        if module.spelling(rows[0].declared.start) != definition.name:
            return self._model.type_at(module, rows[0].declared)
        other = self._top_level.find(module, 0, definition.name)
        return self.class_of(other) if isinstance(other, Definition) else None

    def _reopened_class(self, definition: Definition, rows: list[Definition]) -> Namespace | None:
        """Make a class from its bodies in all files, as in Ruby. `rows` are those of its own."""
        module = definition.module
        full_name = nesting(module, rows[0].body)
        parts = self._top_level.parts(module, full_name)
        if parts and parts[0] != definition:
            return self.class_of(parts[0])
        bodies = [ClassBody(part.module, part.body) for part in parts or rows]
        standard = standard_namespace(self._files.family, ".".join(("", *full_name)))
        is_partial = standard is not None or not parts
        return ClassNamespace(self._model, module, rows[0], bodies, (), is_partial)

    def _with_methods(self, definition: Definition) -> ClassNamespace:
        """Make a class from its body, its extensions, and the methods that stand outside it."""
        module, name = definition.module, definition.name
        bodies = [ClassBody(module, definition.body)] if module.is_class(definition.body) else []
        methods: list[Definition] = []
        paths, is_partial = [], False
        if self._rules.imports in ("folder", "crate"):
            paths = self._files.paths(IndexKey.ADDS_TO, name)
        if self._rules.imports == "folder":
            paths = [path for path in paths if path.rpartition("/")[0] == module.folder]
            listing = self._files.listing(module.folder)
            beside = (
                f"{module.folder}/{file}".lstrip("/") for file in listing if file.endswith(".go")
            )
            if module.is_installed:  # No index says which of its files have methods.
                paths = sorted(f"/{path}" for path in beside if not path.endswith("_test.go"))
                is_partial = len(list(self._files.modules(paths[:MOST_FILES]))) < len(paths)
            else:
                is_partial = not all(map(self._files.is_read, beside))
        others = self._files.modules([path for path in paths[:MOST_FILES] if path != module.path])
        for other in (module, *others):
            for addition in (Definition(other, (row,)) for row in other.methods.get(name, ())):
                if not addition.flags & Flag.EXTENSION:
                    methods.append(addition)
                elif other.is_class(addition.body) and self._extended(addition) == definition:
                    bodies.append(ClassBody(other, addition.body))
        is_partial = is_partial or len(paths) > MOST_FILES
        return ClassNamespace(self._model, module, definition, bodies, methods, is_partial)

    def _extended(self, extension: Definition) -> Definition | None:
        """Return the class that a block such as Rust's `impl` adds to."""
        module, first = extension.module, extension.token
        tokens = range(first, first + _LONGEST_EXTENDED_TYPE)
        token = next((at for at in tokens if module.spelling(at) == extension.name), first)
        binding = module.stream.binding.item(token)
        answer = self._model.follow(module.bound(binding)) if binding >= 0 else None
        return answer if isinstance(answer, Definition) and answer.role == Role.CLASS else None

    def class_at(self, module: Module, scope: int) -> ClassNamespace | None:
        """Return the class whose body a scope is or, for a method outside its class, that class."""
        opener, namespace = module.opener(scope), None
        if opener and not module.is_class(scope):
            namespace = self._model.type_at(module, opener.owner) if opener.owner else None
        elif opener and opener.flags & Flag.EXTENSION:
            extended = self._extended(opener)
            namespace = self.class_of(extended) if extended else None
        elif opener:
            namespace = self.class_of(opener)
        if not isinstance(namespace, ClassNamespace) and module.is_class(scope):
            body = ClassBody(module, scope)
            if body not in self._classes:
                self._classes[body] = ClassNamespace(
                    self._model, module, None, [body], (), bool(opener)
                )
            namespace = self._classes[body]
        return namespace if isinstance(namespace, ClassNamespace) else None

    def class_around(self, module: Module, token: int) -> ClassNamespace | None:
        """Return the class that `this` or `self` means at a token."""
        for scope in module.scopes_around(token):
            if module.stream.scopes.flags.item(scope) & ScopeFlag.OWN_RECEIVER:
                return None
            if namespace := self.class_at(module, scope):
                return namespace
        return None

    def subclasses(self, namespace: ClassNamespace) -> list[ClassNamespace] | None:
        """Return the classes that may extend one directly, or None if they are too many."""
        if namespace not in self._subclasses:
            paths = self._files.paths(IndexKey.EXTENDS, namespace.title) if namespace.title else []
            subclasses = (
                None
                if len(paths) > _MOST_DESCENDANTS
                else list(self._subclasses_in(namespace, paths))
            )
            self._subclasses[namespace] = subclasses
        return self._subclasses[namespace]

    def _subclasses_in(
        self, namespace: ClassNamespace, paths: list[str]
    ) -> Iterator[ClassNamespace]:
        """Yield the classes of some files that extend a class, or an unknown one of its name."""
        for module in self._files.modules(paths):
            for scope, spans in module.bases.items():
                other = self.class_at(module, scope)
                words = (module.spelling(token) for span in spans for token in range(*span))
                if other and (
                    namespace in other.bases or (None in other.bases and namespace.title in words)
                ):
                    yield other

    def descendants(self, namespace: ClassNamespace) -> list[ClassNamespace] | None:
        """Return a class and all that may extend it, or None if they are too many."""
        family = [namespace]
        for parent in family:  # The list grows as it is read.
            subclasses = self.subclasses(parent)
            if subclasses is None or len(family) > _MOST_DESCENDANTS:
                return None
            family += [other for other in subclasses if other not in family]
        return family

    def may_inherit(self, namespace: ClassNamespace, name: str) -> bool:
        """Whether an instance of some subclass may have a member that the class lacks."""
        if not (family := self.descendants(namespace)):
            return bool(self._files.paths(IndexKey.DEFINES, name))
        return any(
            (len(other.bases) > 1 and None in other.lineage()) or is_found(other.member(name))
            for other in family[1:]
        )
