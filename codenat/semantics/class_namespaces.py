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
    module: Module
    scope: int

    @property
    def is_dynamic(self) -> bool:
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
    """The members of a class and those of its instances are not told apart."""

    def __init__(
        self,
        model: ImportResolver,
        module: Module,
        definition: Definition | None,
        bodies: Sequence[ClassBody],
        methods: Sequence[Definition] = (),
        is_partial: bool = False,
    ) -> None:
        """An anonymous class has no definition. `is_partial`: it may have further bodies."""
        self._model, self.module, self.definition = model, module, definition
        self.bodies, self._methods, self._is_partial = bodies, methods, is_partial
        if definition:
            self.title, self.place = definition.name, (module.path, definition.line)
        self._answers: dict[str, Answer] = {}
        self._bases: list[Namespace | None] | None = None

    @cached_property
    def own_names(self) -> dict[str, Definition]:
        found = {self.module.rules.key(each.name): each for each in self._methods}
        for module, scope in reversed(self.bodies):
            found |= {n: Definition(module, rows) for n, rows in module.names_in(scope).items()}
        return found

    @property
    def bases(self) -> list[Namespace | None]:
        """None stands for one that is unknown."""
        if self._bases is None:
            self._bases = [None]  # What a class sees that is among its own bases.
            spans = [(m, range(*at)) for m, scope in self.bodies for at in m.bases.get(scope, ())]
            if self.definition and not self.bodies:
                spans.append((self.module, self.definition.declared))
            self._bases = [self._model.type_at(module, tokens) for module, tokens in spans]
        return self._bases

    def lineage(self) -> list[Namespace | None]:
        """Return the class and its ancestors, depth first, with the language's roots last."""
        found: list[Namespace | None] = []
        waiting: list[Namespace | None] = [self]
        while waiting and len(found) < _MOST_ANCESTORS:
            if (namespace := waiting.pop()) not in found:
                found.append(namespace)
                if isinstance(namespace, ClassNamespace):
                    waiting += reversed(namespace.bases)
        roots = (
            standard_namespace(self.module.language.family, key) for key in self.module.rules.roots
        )
        return [*found, *[None] * bool(waiting), *filter(None, roots)]

    @cached_property
    def is_dynamic(self) -> bool:
        is_decorated = self.definition and self.definition.flags & Flag.DECORATED
        return bool(self._is_partial or is_decorated or any(b.is_dynamic for b in self.bodies))

    def may_hide(self, name: str) -> bool:
        """Whether a statement that did not parse, in one of the class's files, spells a name."""
        return any(module.is_broken and name in module.damage.names for module, _ in self.bodies)

    def member(self, name: str) -> Answer:
        if name not in self._answers:
            own = self.own_names.get(self.module.rules.key(name))
            self._answers[name] = self._model.follow(own) if own else self.inherited(name, 0)
        return self._answers[name]

    def inherited(self, name: str, skipped: int = 1) -> Answer:
        """Look in the lineage, but for its first so many classes."""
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
        found: set[str] = set()
        for namespace in filter(None, self.lineage()[skipped:]):
            if isinstance(namespace, ClassNamespace):
                is_folded = self.module.rules.folded
                found.update(
                    (d.name for d in namespace.own_names.values())
                    if is_folded
                    else namespace.own_names
                )
            else:
                found.update(namespace.names())
        return found


class SuperNamespace(Namespace):
    """What `super` stands for."""

    def __init__(self, subclass: ClassNamespace) -> None:
        self.subclass = subclass
        self.title, self.place = f"the bases of {subclass.title}", subclass.place

    def member(self, name: str) -> Answer:
        # A class without bases may come before any other in a subclass's order.
        answer = self.subclass.inherited(name) if self.subclass.bases else UNKNOWN
        return Absent(self) if isinstance(answer, Absent) else answer

    def names(self) -> Collection[str]:
        return self.subclass.names(skipped=1)
