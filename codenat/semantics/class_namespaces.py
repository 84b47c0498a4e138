"""The members of a class: its own, those that are added elsewhere, and inherited ones."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from codenat.semantics.answers import UNKNOWN, Absent, Answer, ImportResolver, Namespace, is_found
from codenat.semantics.modules import Definition, Module
from codenat.semantics.standard_library import StandardNamespace, standard_namespace
from codenat.syntax.tables import Flag, ScopeFlag, ScopeKind

_MOST_ANCESTORS = 100


class ClassBody(NamedTuple):
    """A scope that holds members of a class. A class that is reopened or extended has several."""

    module: Module
    scope: int

    @property
    def is_dynamic(self) -> bool:
        """Whether it may have members that it does not show, by a trick or a syntax error."""
        stream, scopes = self.module.stream, self.module.stream.scopes
        if scopes.flags.item(self.scope) & ScopeFlag.DYNAMIC_MEMBERS:
            return True
        if not self.module.is_broken:
            return False
        first, damage = scopes.first.item(self.scope), self.module.damage
        tokens = slice(first, scopes.stop.item(self.scope))
        errors = stream.unparsed[tokens]
        if damage.is_contained:  # One inside a method hides only the names that it spells.
            errors = errors & (stream.scopes.kind[stream.scope[tokens]] != ScopeKind.BLOCK)
        return bool(errors.any() or damage.failed[first])


class ClassNamespace(Namespace):
    """The members of a class. Those of its instances are not told apart from them."""

    def __init__(
        self,
        model: ImportResolver,
        module: Module,
        definition: Definition | None,
        bodies: Sequence[ClassBody],
        methods: Sequence[Definition] = (),
        is_partial: bool = False,
    ) -> None:
        """Join the bodies of a class, and the `methods` that stand outside them.

        An anonymous class has no definition. One that `is_partial` may have further bodies.
        """
        self._model, self.module, self.definition = model, module, definition
        self.bodies, self._methods, self._is_partial = bodies, methods, is_partial
        if definition:
            self.title, self.place = definition.name, (module.path, definition.line)
        self._answers: dict[str, Answer] = {}
        self._bases: list[Namespace | None] | None = None

    @cached_property
    def own_names(self) -> dict[str, Definition]:
        """The members that the class itself defines, by `LanguageRules.key`."""
        members = {self.module.rules.key(method.name): method for method in self._methods}
        for module, scope in reversed(self.bodies):
            for name, rows in module.names_in(scope).items():
                members[name] = Definition(module, rows)
        return members

    @property
    def bases(self) -> list[Namespace | None]:
        """The classes that it extends directly. None stands for one that is unknown."""
        if self._bases is None:
            self._bases = [None]  # What a class sees that is among its own bases.
            spans = self.base_spans()
            if self.definition and not self.bodies:
                spans.append((self.module, self.definition.declared))
            self._bases = [self._model.type_at(module, tokens) for module, tokens in spans]
        return self._bases

    def base_spans(self) -> list[tuple[Module, range]]:
        """Return the file and the tokens of each base that the class's bodies name."""
        return [
            (module, range(*span))
            for module, scope in self.bodies
            for span in module.bases.get(scope, ())
        ]

    def lineage(self) -> list[Namespace | None]:
        """Return the class and its ancestors, depth first, with the language's roots last.

        None stands for ancestors that are unknown.
        """
        lineage: list[Namespace | None] = []
        waiting: list[Namespace | None] = [self]
        while waiting and len(lineage) < _MOST_ANCESTORS:
            if (namespace := waiting.pop()) not in lineage:
                lineage.append(namespace)
                if isinstance(namespace, ClassNamespace):
                    waiting += reversed(namespace.bases)
        if waiting:
            lineage.append(None)
        family, roots = self.module.language.family, self.module.rules.roots
        return [*lineage, *filter(None, (standard_namespace(family, key) for key in roots))]

    def defined_lineage(self) -> list["ClassNamespace"]:
        """Return the classes of the lineage whose source was read."""
        return [ancestor for ancestor in self.lineage() if isinstance(ancestor, ClassNamespace)]

    @cached_property
    def is_dynamic(self) -> bool:
        """Whether the class itself may have members that `own_names` lacks."""
        is_decorated = self.definition and self.definition.flags & Flag.DECORATED
        return bool(
            self._is_partial or is_decorated or any(body.is_dynamic for body in self.bodies)
        )

    def may_hide(self, name: str) -> bool:
        """Whether a statement that did not parse, in one of the class's files, spells a name."""
        return any(module.is_broken and name in module.damage.names for module, _ in self.bodies)

    def member(self, name: str) -> Answer:
        if name not in self._answers:
            definition = self.own_names.get(self.module.rules.key(name))
            self._answers[name] = (
                self._model.follow(definition) if definition else self.inherited(name, 0)
            )
        return self._answers[name]

    def inherited(self, name: str, skipped: int = 1) -> Answer:
        """Look a member up in the lineage, without its first `skipped` classes."""
        key, is_open = self.module.rules.key(name), False
        for namespace in self.lineage()[skipped:]:
            if isinstance(namespace, ClassNamespace):
                if key in namespace.own_names:
                    return self._model.follow(namespace.own_names[key])
                is_open |= namespace.is_dynamic or namespace.may_hide(name)
            elif isinstance(namespace, StandardNamespace):
                if is_found(answer := namespace.member(name)):
                    return answer
                is_open |= namespace.is_open
            else:
                is_open = True
        return UNKNOWN if is_open else Absent(self)

    def names(self, skipped: int = 0) -> Collection[str]:
        """Return the members of the lineage, without its first `skipped` classes."""
        names: set[str] = set()
        for namespace in filter(None, self.lineage()[skipped:]):
            if isinstance(namespace, ClassNamespace):
                is_folded = self.module.rules.folded
                names.update(
                    (member.name for member in namespace.own_names.values())
                    if is_folded
                    else namespace.own_names
                )
            else:
                names.update(namespace.names())
        return names


class SuperNamespace(Namespace):
    """What `super` stands for: the members that a class inherits."""

    def __init__(self, subclass: ClassNamespace) -> None:
        self.subclass = subclass
        self.title, self.place = f"the bases of {subclass.title}", subclass.place

    def member(self, name: str) -> Answer:
        # A class without bases may come before any other in a subclass's order.
        answer = self.subclass.inherited(name) if self.subclass.bases else UNKNOWN
        return Absent(self) if isinstance(answer, Absent) else answer

    def names(self) -> Collection[str]:
        return self.subclass.names(skipped=1)


def without_super(namespace: Namespace | None) -> Namespace | None:
    """Return the class in which a `super` stands. Any other namespace is returned as it is."""
    return namespace.subclass if isinstance(namespace, SuperNamespace) else namespace
