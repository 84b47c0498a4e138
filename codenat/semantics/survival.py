"""The ways in which a name still works after a change has removed its definition."""

from collections.abc import Mapping

import numpy as np

from codenat.semantics.classes import Body, ClassSpace
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.semantics.runtime import as_strings, is_piece_of
from codenat.syntax.stream import Kind, Role


def may_survive(
    removed: Definition,
    then: SemanticModel,
    now: SemanticModel,
    earlier: Mapping[str, Module | None],
) -> bool:
    """Whether something that the resolver cannot follow may stand in for a removed definition.

    `earlier` holds each changed file as it was, or None if it is new.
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
    is_local = removed.scope > 0 and not removed.module.is_class(removed.scope)
    is_narrow = is_local and home.damage.is_contained
    is_hidden = removed.name in home.damage.names if is_narrow else home.is_broken
    if is_hidden or _count(home, [removed.name]) >= _count(removed.module, [removed.name]):
        return True
    if now.rules.macros and _may_be_pasted(removed, home):
        return True
    # A method may stand outside its class, as in Go.
    scope = removed.scope or (removed.body if removed.role == Role.METHOD else 0)
    if scope > 0 and (before := then.hierarchy.class_at(removed.module, scope)):
        return _class_may_serve(before, now)
    return not removed.scope and _file_may_serve(removed.module, home)


def _count(module: Module | None, spellings: list[str]) -> int:
    return sum(int(module.stream.spelled(each).sum()) for each in spellings) if module else 0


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
        or {n.module for n in home.wildcards} - {n.module for n in old.wildcards}
    )


def _class_may_serve(before: ClassSpace, now: SemanticModel) -> bool:
    """Whether a class answers to any name, or has gained a base or a source of members."""
    if not (home := now.files.module(before.module.path)):
        return False
    for scope in filter(home.is_class, range(len(home.stream.scopes.kind))):
        is_namesake = (opener := home.opener(scope)) and opener.name == before.title
        if is_namesake and (after := now.hierarchy.class_at(home, scope)):
            classes = (each for each in after.lineage() if isinstance(each, ClassSpace))
            return (
                any(_has_fallback(body) for each in classes for body in each.bodies)
                or (after.is_dynamic and not before.is_dynamic)
                or not _base_words(after) <= _base_words(before)
            )
    return False


def _has_fallback(body: Body) -> bool:
    stream = body.module.stream
    tokens = slice(stream.scopes.first.item(body.scope), stream.scopes.stop.item(body.scope))
    return bool(stream.among(body.module.rules.fallbacks)[tokens].any())


def _base_words(space: ClassSpace) -> set[str]:
    spans = (
        (module, span) for module, scope in space.bodies for span in module.bases.get(scope, ())
    )
    return {module.spelling(token) for module, span in spans for token in range(*span)}
