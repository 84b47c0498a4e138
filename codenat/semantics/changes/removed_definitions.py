"""Say what became of a definition that a change has removed.

`Renames` recognises the same code in the same place under a new name. `may_survive` looks for the
ways in which the old name may still work.
"""

from collections.abc import Collection, Iterator, Mapping
from itertools import zip_longest

import numpy as np

from codenat.semantics.answers import is_found
from codenat.semantics.class_namespaces import ClassBody, ClassNamespace
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.semantics.runtime_names import as_strings, is_piece_of
from codenat.sources.exclusions import is_test
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import ScopeKind

_COMPARED = 20  # Tokens of two definitions, to tell a rename from a replacement.


def _first_spellings(definition: Definition) -> list[str]:
    """Return the spellings of a definition's first tokens, from its name on."""
    module = definition.module
    tokens = range(definition.token, len(module.stream))[:_COMPARED]
    return [module.spelling(token).lstrip("$") for token in tokens]


def has_same_code(old: Definition, new: Definition) -> bool:
    """Whether two definitions begin with the same tokens, as far as the old one's body goes."""
    stop = old.module.stream.scopes.stop.item(old.body) if old.body > 0 else old.value.stop
    size = max(stop - old.token - 1, 1)  # Its last token may be one of layout.
    return _first_spellings(old)[:size] == _first_spellings(new)[:size]


def _in_sight(module: Module, token: int) -> Iterator[Definition]:
    """Yield the local definitions of the scopes around a token."""
    for scope in module.scopes_around(token):
        if module.stream.scopes.kind.item(scope) >= ScopeKind.FUNCTION:
            yield from (Definition(module, rows) for rows in module.names_in(scope).values())


def changed_locals(
    old: Module, old_token: int, new: Module, token: int
) -> tuple[list[Definition], list[Definition]]:
    """Return the local definitions that a use has lost sight of, and those that are new to it."""
    before, after = list(_in_sight(old, old_token)), list(_in_sight(new, token))
    kept = {definition.name for definition in before} & {definition.name for definition in after}
    lost, gained = ([local for local in side if local.name not in kept] for side in (before, after))
    return lost, gained


class Renames:
    """Recognises renamed definitions, given all the names that a change takes away or brings."""

    def __init__(self, lost: Collection[str], gained: Collection[str]) -> None:
        self._lost = {name.lstrip("$") for name in lost}
        self._gained = {name.lstrip("$") for name in gained}

    def of(
        self, old: Definition, lost: Collection[Definition], gained: Collection[Definition]
    ) -> Definition | None:
        """Return what a definition was renamed to, given what its place has lost and gained.

        Other names in its code may have been renamed with it, but not its siblings: with those,
        a new order could not be told from new names.
        """
        others = self._lost - {
            sibling.name.lstrip("$") for sibling in lost if sibling.role == old.role
        }
        before = _first_spellings(old)

        def is_same_code(new: Definition) -> bool:
            renamed = old.name.lstrip("$"), new.name.lstrip("$")
            return all(
                was == now or (was, now) == renamed or (was in others and now in self._gained)
                for was, now in zip_longest(before, _first_spellings(new))
            )

        twins = [new for new in gained if new.role == old.role and is_same_code(new)]
        return twins[0] if len(twins) == 1 else None


def may_survive(
    removed: Definition,
    is_renamed: bool,
    then: SemanticModel,
    now: SemanticModel,
    earlier: Mapping[str, Module | None],
) -> bool:
    """Whether something that the resolver cannot follow may stand in for a removed definition.

    `is_renamed` says that its code now stands under another name. `earlier` holds each changed
    file as it was, or None if it is new.
    """
    strings = as_strings(removed.name.lstrip("$"))
    # A table of old names, an alias or a delegation gives the name as a string.
    if any(
        _count(now.files.module(path), strings) > _count(earlier[path], strings) for path in earlier
    ):
        return True
    if not (home := now.files.module(removed.module.path)):
        return False
    # It no longer parses, or it has taken a form that the queries do not know.
    is_narrow = is_renamed or (removed.is_local and home.damage.is_contained)
    is_hidden = removed.name in home.damage.names if is_narrow else home.is_broken
    if is_hidden or _count(home, [removed.name]) >= _count(removed.module, [removed.name]):
        return True
    if now.rules.macros and (_may_be_pasted(removed, home) or _is_conditional(removed)):
        return True
    # A method may stand outside its class, as in Go.
    scope = removed.scope or (removed.body if removed.role == Role.METHOD else 0)
    if scope > 0 and (before := then.hierarchy.class_at(removed.module, scope)):
        return _class_may_serve(before, now)
    return not removed.scope and _file_may_serve(removed.module, home)


def may_be_foreign(method: Definition, then: SemanticModel) -> bool:
    """Whether other people's classes may have a method of the same name as a removed one.

    It may override a method of theirs, wrap one, or stand in for one in a test.
    """
    module, scopes = method.module, method.module.stream.scopes
    owner = then.hierarchy.class_at(module, method.scope)
    if not owner or is_test(module.path) or is_found(owner.inherited(method.name)):
        return True
    body = slice(scopes.first.item(method.body), scopes.stop.item(method.body))
    is_member = module.stream.spelled(method.name) & (module.stream.role == Role.MEMBER)
    return bool(is_member[body].any())


def is_asked_for(module: Module, token: int) -> bool:
    """Whether a file tests if a member exists before it uses it, or sets that member itself."""
    name = module.spelling(token)
    is_optional = module.spelling(token + 1) in ("?.", "&&", "=")
    return is_optional or bool(_count(module, as_strings(name)))


def _count(module: Module | None, spellings: list[str]) -> int:
    """Return how many tokens of a file have one of some spellings."""
    if not module:
        return 0
    return sum(int(module.stream.spelled(spelling).sum()) for spelling in spellings)


def _is_conditional(removed: Definition) -> bool:
    """Whether a definition stood under an `#if`, as a stub for a library's function does.

    The guard around a whole header does not count.
    """
    module, before = removed.module, slice(removed.token)
    opened = module.stream.among(["#if", "#ifdef", "#ifndef"])[before].sum()
    closed = module.stream.spelled("#endif")[before].sum()
    has_guard = (module.spelling(0), module.spelling(3)) == ("#ifndef", "#define")
    return bool(opened - closed > has_guard)


def _may_be_pasted(removed: Definition, home: Module) -> bool:
    """Whether a macro has a new argument that is part of the name, as in `FLAG(verbose)`."""
    stream = home.stream
    words = set(stream.words).difference(removed.module.stream.words)
    pieces = stream.among([word for word in words if is_piece_of(word, removed.name)])
    tokens = np.flatnonzero(pieces & (stream.kind == Kind.NAME)).tolist()
    return any(home.spelling(token - 1) in ("(", ",") for token in tokens)


def _file_may_serve(old: Module, home: Module) -> bool:
    """Whether a file answers to any name, or has gained a source of names that it does not show."""
    fallbacks, stream = home.rules.fallbacks, home.stream
    return bool(
        any(fallback in home.names_in(0) for fallback in fallbacks)
        or (stream.among(fallbacks) & (stream.scope == 0)).any()
        or stream.scopes.flags[0] & ~old.stream.scopes.flags[0]
        or {named.module for named in home.wildcards} - {named.module for named in old.wildcards}
    )


def _class_may_serve(before: ClassNamespace, now: SemanticModel) -> bool:
    """Whether a class answers to any name, or has gained a base or a source of members."""
    if not (home := now.files.module(before.module.path)):
        return False
    for scope in home.class_scopes():
        is_namesake = (opener := home.opener(scope)) and opener.name == before.title
        if is_namesake and (after := now.hierarchy.class_at(home, scope)):
            bodies = (body for ancestor in after.defined_lineage() for body in ancestor.bodies)
            return (
                any(map(_has_fallback, bodies))
                or (after.is_dynamic and not before.is_dynamic)
                or not _base_words(after) <= _base_words(before)
            )
    return False


def _has_fallback(body: ClassBody) -> bool:
    stream = body.module.stream
    tokens = slice(stream.scopes.first.item(body.scope), stream.scopes.stop.item(body.scope))
    return bool(stream.among(body.module.rules.fallbacks)[tokens].any())


def _base_words(namespace: ClassNamespace) -> set[str]:
    return {module.spelling(token) for module, span in namespace.base_spans() for token in span}
