"""Guess the class of an untyped object from the members that are used on it.

Unlike the resolver's other answers, this is no promise. It is the project's one class that has
the other members which the function uses on the object or, failing that, nearly all those which
the repository uses on any object of that name, if the class is named alike.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from codenat.semantics.answers import is_found
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.spans import chain_start, value_of
from codenat.semantics.standard_library import standard_words
from codenat.sources.exclusions import is_test
from codenat.syntax.stream import Kind, Role
from codenat.syntax.words import subwords

WordsAfter = Callable[[tuple[str, str]], Mapping[str, int]]
"""Counts the tokens that follow two others in the repository."""

_VARIABLES = (Role.VARIABLE, Role.PARAMETER, Role.FIELD)
_FEWEST_IN_FUNCTION, _FEWEST_IN_REPOSITORY = 2, 3  # Distinct members.
_LEAST_SHARE = 0.9  # Of the repository's uses.
_MOST_DEFINERS = 12  # Files that define the rarest member.
_COMMONEST = 4  # Members, of which the rarest leads to the classes.


class UsageType(NamedTuple):
    """The class that an object's members fit."""

    namespace: ClassNamespace
    members: list[str]  # Those that show it, the rarest first.
    is_of_function: bool  # If not, they are used elsewhere in the repository.


def usage_type(
    model: SemanticModel, module: Module, member: int, words_after: WordsAfter
) -> UsageType | None:
    """Return the class of the receiver of the token `member`, which has no say in it.

    The search is given up as soon as a likely class has that member too.
    """
    if module.language.compiled or not 0 <= chain_start(module, member) < member:
        return None
    name, local = module.spelling(member), _members_in_function(module, member)
    # One name may stand for several classes, of which the project mostly uses one.
    asks_repository = not model.files.paths(IndexKey.DEFINES, name)
    if len(local) < _FEWEST_IN_FUNCTION and not asks_repository:
        return None
    if not _is_untyped(model, module, member):
        return None
    if len(local) >= _FEWEST_IN_FUNCTION:
        owners = _owners_of_rarest(model, module, local)
        if any(_has_all(owner, [name]) for owner in owners):
            return None
        if namespace := _the_one(model, owners, lambda owner: _has_all(owner, local)):
            return UsageType(namespace, _by_rarity(model, local), is_of_function=True)
    if not asks_repository:
        return None
    counted = words_after((module.spelling(member - 2), module.spelling(member - 1)))
    usual = {word: n for word, n in counted.items() if word != name and word[0].isidentifier()}
    if len(usual) < _FEWEST_IN_REPOSITORY:
        return None
    receiver = set(subwords(module.spelling(member - 2)))
    commonest = sorted(usual, key=lambda word: (-usual[word], word))[:_COMMONEST]
    owners = _owners_of_rarest(model, module, commonest)
    owners = [owner for owner in owners if not receiver.isdisjoint(subwords(owner.title))]
    if any(_has_all(owner, [name]) for owner in owners):
        return None
    namespace = _the_one(
        model, owners, lambda owner: _has_all(owner, local) and _share(owner, usual) >= _LEAST_SHARE
    )
    members = [word for word in commonest if namespace and _has_all(namespace, [word])]
    return UsageType(namespace, _by_rarity(model, members), False) if namespace else None


def _is_untyped(model: SemanticModel, module: Module, member: int) -> bool:
    """Whether a member's receiver is a variable or a field, of which nothing names a class."""
    first = chain_start(module, member)
    if not 0 <= first < member or ")" in map(module.spelling, range(first, member)):
        return False
    if module.spelling(first) in module.language.semantics.receivers and first == member - 2:
        return False
    variable = model.lookup(module, member - 2)
    if not isinstance(variable, Definition):  # It is itself a member of an untyped object.
        return first < member - 2 and _is_untyped(model, module, first + 2)
    rows = variable.split_rows()
    if variable.is_local and len(rows) > 1:
        return False
    return all(row.role in _VARIABLES and not _names_class(row) for row in rows)


def _names_class(row: Definition) -> bool:
    """Whether a definition has a type or calls a constructor, though of a class that is unknown."""
    module, value = row.module, value_of(row)
    callee = module.callee_before.get(value.stop - 1, -1) if value else -1
    is_caught = (
        module.spelling(row.token - 1) == "as" or module.spelling(row.token - 1)[:1].isupper()
    )
    is_typed = row.declared and module.spelling(row.declared.start) != "Any"
    return bool(is_typed or is_caught or module.spelling(callee)[:1].isupper())


def _members_in_function(module: Module, member: int) -> set[str]:
    """Return the other members that the function around a member asks of the same receiver."""
    stream, function = module.stream, module.function_around(member)
    first, stop = stream.scopes.first.item(function), stream.scopes.stop.item(function)
    start, members = chain_start(module, member), set()
    chain = stream.word[start:member].tolist()
    is_head = stream.word[first:stop] == chain[0]
    is_head &= stream.binding[first:stop] == stream.binding[start]
    for head in (first + is_head.nonzero()[0]).tolist():
        at = head + len(chain)
        is_member = at < len(stream) and stream.role[at] == Role.MEMBER
        if is_member and stream.kind[at] == Kind.NAME and stream.word[head:at].tolist() == chain:
            members.add(module.spelling(at))
    return members - {module.spelling(member)}


def _by_rarity(model: SemanticModel, members: Collection[str]) -> list[str]:
    """Sort members by the number of files that define them, with those that none does last."""

    def rarity(name: str) -> tuple[bool, int, str]:
        definers = len(model.files.paths(IndexKey.DEFINES, name))
        return not definers or name in standard_words(model.files.family), definers, name

    return sorted(members, key=rarity)


def _owners_of_rarest(
    model: SemanticModel, module: Module, members: Collection[str]
) -> list[ClassNamespace]:
    """Return the classes that have the rarest of some members, if no standard class may as well."""
    rarest = _by_rarity(model, members)[0]
    paths = model.files.paths(IndexKey.DEFINES, rarest)
    if len(paths) > _MOST_DEFINERS or rarest in standard_words(model.files.family):
        return []
    classes = []
    for home in model.files.modules([p for p in paths if p == module.path or not is_test(p)]):
        for scope in filter(home.is_class, home.scopes_defining(rarest)):
            if namespace := model.hierarchy.class_at(home, scope):
                classes.append(namespace)
    return list(dict.fromkeys(classes))


def _has_all(namespace: ClassNamespace, members: Collection[str]) -> bool:
    return all(is_found(namespace.member(name)) for name in members)


def _share(namespace: ClassNamespace, uses: Mapping[str, int]) -> float:
    known = set(map(namespace.module.rules.key, namespace.names()))
    fitting = (count for name, count in uses.items() if namespace.module.rules.key(name) in known)
    return sum(fitting) / sum(uses.values())


def _the_one(
    model: SemanticModel, owners: list[ClassNamespace], fits: Callable[[ClassNamespace], bool]
) -> ClassNamespace | None:
    """Return the class from which all descend that fit, among some classes and their subclasses."""
    classes: list[ClassNamespace] = []
    for owner in owners:
        family = [owner] if fits(owner) else filter(fits, model.hierarchy.descendants(owner) or ())
        classes += [namespace for namespace in family if namespace not in classes]
    tops = [one for one in classes if set(classes).isdisjoint(one.defined_lineage()[1:])]
    return tops[0] if len(tops) == 1 else None
