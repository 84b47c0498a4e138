"""The keywords that a call may give, where its callee has no single `Signature` to say so."""

from typing import NamedTuple

from codenat.semantics.answers import Basis, Standard
from codenat.semantics.class_namespaces import ClassNamespace, SuperNamespace
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.spans import decorators_of
from codenat.semantics.standard_library import StandardNamespace
from codenat.semantics.standard_signatures import standard_keywords
from codenat.syntax.stream import Role
from codenat.syntax.tables import Flag

_PLAIN_BASES = (".object", "typing.Generic", "abc.ABC")
_KEEPING = ("overload", "staticmethod", "classmethod", "abstractmethod", "final", "override")


class Keywords(NamedTuple):
    """All the keywords that a function or a class takes."""

    names: list[str]
    definition: Definition | None = None  # The standard library has none to show.


def keywords_at(model: SemanticModel, module: Module, callee: int, given: str) -> Keywords | None:
    """Return the keywords of the Python function that a token calls, unless it may take any.

    It is one of the standard library, a record such as a dataclass, or a function with overloads.
    For one that a dependency decorates, the answer holds only for the keyword `given`.
    """
    if module.rules.imports != "dotted":
        return None
    answer = model.lookup(module, callee)
    if isinstance(answer, Standard | StandardNamespace):
        if isinstance(answer, Standard) and _may_be_overridden(model, module, callee, answer):
            return None
        names = standard_keywords(model.files.family, answer)
        return None if names is None else Keywords(sorted(names))
    if not isinstance(answer, Definition):
        return None
    if answer.role == Role.CLASS:
        if not isinstance(namespace := model.class_of(answer), ClassNamespace):
            return None
        constructor = namespace.own_names.get("__init__")
        if not constructor or any("__new__" in c.own_names for c in namespace.defined_lineage()):
            return _fields(namespace)
        if namespace.is_dynamic:
            return None
        answer = constructor
    return _parameters(model, module, answer, given)


def _may_be_overridden(model: SemanticModel, module: Module, callee: int, member: Standard) -> bool:
    """Whether a class that was not read may come before the standard one, as it may by `super`."""
    receiver = model.receiver(module, callee)
    namespace = receiver.namespace if receiver else None
    if isinstance(namespace, ClassNamespace):
        is_defined = any(member.name in base.own_names for base in namespace.defined_lineage())
        return is_defined or None in namespace.lineage() or member.owner == _PLAIN_BASES[0]
    if namespace and receiver and receiver.basis == Basis.DECLARED:
        subclassing = model.files.paths(IndexKey.EXTENDS, namespace.title.rpartition(".")[2])
        return not set(subclassing).isdisjoint(model.files.paths(IndexKey.DEFINES, member.name))
    return isinstance(namespace, SuperNamespace)


def _parameters(
    model: SemanticModel, module: Module, function: Definition, given: str
) -> Keywords | None:
    """Join the parameters of a function's overloads."""
    names, home, rows = set[str](), function.module, function.split_rows()
    for row in rows:
        if not (row.role in (Role.FUNCTION, Role.METHOD) and row.body > 0):
            return None
        variables = (Definition(home, rows) for rows in home.names_in(row.body).values())
        parameters = [variable for variable in variables if variable.role == Role.PARAMETER]
        if home.is_broken or any(parameter.flags & Flag.KEYWORDS for parameter in parameters):
            return None
        names.update(one.name for one in parameters if not one.flags & Flag.RECEIVER)
    decorators = {name for row in rows for name in decorators_of(row)}.difference(_KEEPING)
    if decorators and given not in names:
        # A package's own decorator can take only a keyword that the package spells.
        dependencies = model.files.dependencies if home.is_installed else None
        if not dependencies or not all(_is_own(home, name) for name in decorators):
            return None
        if dependencies.spells(module, home.path, given):
            return None
    return Keywords(sorted(names), function)


def _is_own(home: Module, decorator: str) -> bool:
    """Whether a module defines a decorator, or imports it from its own package."""
    if "property" in decorator or not (definition := home.member(0, decorator)):
        return False
    roots = [named.module.partition(".")[0] for named in home.imports.get(definition.rows[0], ())]
    return all(not root or f"/{root}/" in home.path for root in roots)


def _fields(namespace: ClassNamespace) -> Keywords | None:
    """Return the fields of a dataclass or a named tuple, if nothing else shapes its constructor."""
    definition, names = namespace.definition, set[str]()
    for ancestor in namespace.lineage():
        if isinstance(ancestor, StandardNamespace):
            if ancestor.key not in (*_PLAIN_BASES, "typing.NamedTuple"):
                return None
        elif not isinstance(ancestor, ClassNamespace) or _shapes_constructor(ancestor):
            return None
        else:
            members = ancestor.own_names.items()
            names.update(n for n, one in members if any(row.declared for row in one.split_rows()))
    is_tuple = any(base and base.title == "typing.NamedTuple" for base in namespace.bases)
    if not definition or not (is_tuple or _is_dataclass(definition)):
        return None
    return Keywords(sorted(names), definition)


def _shapes_constructor(namespace: ClassNamespace) -> bool:
    makers = {"__init__", "__new__", "__init_subclass__"}
    return namespace.is_dynamic or not makers.isdisjoint(namespace.own_names)


def _is_dataclass(definition: Definition) -> bool:
    """Whether a class has the standard library's decorator. Others of that name allow aliases."""
    sources = {named.module for named in definition.module.all_imports()}
    is_standard = "dataclasses" in sources and not any("pydantic" in name for name in sources)
    return is_standard and decorators_of(definition) == ["dataclass"]
