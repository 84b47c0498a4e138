"""Recognise a renamed definition: the same code in the same place, under a new name."""

from collections.abc import Collection, Iterator
from itertools import zip_longest

from codenat.semantics.modules import Definition, Module
from codenat.syntax.tables import ScopeKind

_COMPARED = 20  # Tokens of two definitions, to tell a rename from a replacement.


def _following(definition: Definition) -> list[str]:
    module = definition.module
    tokens = range(definition.token, len(module.stream))[:_COMPARED]
    return [module.spelling(token).lstrip("$") for token in tokens]


def _in_sight(module: Module, token: int) -> Iterator[Definition]:
    """Yield the local definitions of the scopes around a token."""
    for scope in module.outwards(module.stream.scope.item(token)):
        if module.stream.scopes.kind.item(scope) >= ScopeKind.FUNCTION:
            yield from (Definition(module, rows) for rows in module.names_in(scope).values())


def changed_locals(
    old: Module, old_token: int, new: Module, token: int
) -> tuple[list[Definition], list[Definition]]:
    """Return the local definitions that a use has lost sight of, and those that are new to it."""
    before, after = list(_in_sight(old, old_token)), list(_in_sight(new, token))
    kept = {definition.name for definition in before} & {definition.name for definition in after}
    lost, gained = ([n for n in side if n.name not in kept] for side in (before, after))
    return lost, gained


class Renames:
    """Knows every name that a change takes away or brings, in any file."""

    def __init__(self, lost: Collection[str], gained: Collection[str]) -> None:
        self._lost, self._gained = (
            {name.lstrip("$") for name in names} for names in (lost, gained)
        )

    def of(
        self, old: Definition, lost: Collection[Definition], gained: Collection[Definition]
    ) -> Definition | None:
        """Return what a definition was renamed to, given what its place has lost and gained.

        Other names in its code may have been renamed with it, but not its siblings: with those,
        a new order could not be told from new names.
        """
        others = self._lost - {n.name.lstrip("$") for n in lost if n.role == old.role}
        before = _following(old)

        def is_same_code(new: Definition) -> bool:
            renamed = old.name.lstrip("$"), new.name.lstrip("$")
            return all(
                was == now or (was, now) == renamed or (was in others and now in self._gained)
                for was, now in zip_longest(before, _following(new))
            )

        twins = [new for new in gained if new.role == old.role and is_same_code(new)]
        return twins[0] if len(twins) == 1 else None
