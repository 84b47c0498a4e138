"""The parameters of the function that a call runs."""

from dataclasses import dataclass
from itertools import chain

from codenat.semantics.answers import Answer, Basis, Receiver
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.modules import Definition
from codenat.syntax.stream import Role
from codenat.syntax.tables import Flag

_ANY_NUMBER = Flag.VARIADIC | Flag.KEYWORDS


@dataclass(frozen=True)
class Signature:
    """A function, and the parameters that a call gives arguments to."""

    function: Definition
    parameters: list[Definition]  # In order, without the receiver.

    @property
    def positional(self) -> list[str]:
        """The names that arguments without a keyword go to, in order."""
        names = []
        for parameter in self.parameters:
            if parameter.flags & _ANY_NUMBER:
                break
            names.append(parameter.name)
        return names

    @property
    def keywords(self) -> list[str]:
        """The names of the parameters, without those that gather any number of arguments."""
        return [named.name for named in self.parameters if not named.flags & _ANY_NUMBER]

    def takes(self, arguments: int) -> bool:
        """Whether the function can be called with so many arguments."""
        required = sum(
            not parameter.flags & (Flag.OPTIONAL | _ANY_NUMBER) for parameter in self.parameters
        )
        is_variadic = any(parameter.flags & _ANY_NUMBER for parameter in self.parameters)
        return required <= arguments and (is_variadic or arguments <= len(self.parameters))

    def parameter_named(self, keyword: str) -> Definition | None:
        """Return the parameter that a keyword argument goes to."""
        matches = (named for named in self.parameters if named.name.lstrip("$") == keyword)
        return next(matches, None)

    @property
    def takes_any_keyword(self) -> bool:
        """Whether it has a parameter such as `**kwargs`."""
        return any(parameter.flags & Flag.KEYWORDS for parameter in self.parameters)

    def accepts(self, keyword: str) -> bool:
        """Whether a keyword argument may be valid: it has a parameter, or any is taken."""
        is_decorated = self.function.flags & Flag.DECORATED
        return bool(self.takes_any_keyword or is_decorated or self.parameter_named(keyword))


def parameters_of(function: Definition) -> list[Definition]:
    """Return all the parameters that a function declares, in order."""
    module = function.module
    rows = sorted(chain.from_iterable(module.names_in(function.body).values()))
    definitions = (Definition(module, (row,)) for row in rows)
    return [definition for definition in definitions if definition.role == Role.PARAMETER]


def _signature(function: Definition, is_unbound: bool) -> Signature:
    """Return a function's parameters. A call that `is_unbound` passes the receiver itself."""
    module, parameters = function.module, parameters_of(function)
    if module.rules.imports == "folder":  # Go names its results among them.
        parameters = [parameter for parameter in parameters if not parameter.flags & Flag.EXPORTED]
    if parameters and parameters[0].flags & Flag.RECEIVER:
        # `Class.method(instance)` passes the receiver, but a class method is given it.
        is_class_method = parameters[0].name in module.language.semantics.receivers[1:]
        if is_class_method or not is_unbound:
            parameters = parameters[1:]
    return Signature(function, parameters)


def _shape(signature: Signature) -> tuple[tuple[str, int], ...]:
    """Return what a caller sees of a signature: its parameters' names, and which are required."""
    return tuple(
        (parameter.name, parameter.flags & (Flag.OPTIONAL | _ANY_NUMBER))
        for parameter in signature.parameters
    )


def _constructors(namespace: ClassNamespace) -> list[Definition]:
    """Return the constructors that a call of a class runs, or none if that is not certain."""
    for ancestor in namespace.lineage():
        if not isinstance(ancestor, ClassNamespace) or "__new__" in ancestor.own_names:
            break
        rows = [
            row for definition in ancestor.own_names.values() for row in definition.split_rows()
        ]
        if constructors := [row for row in rows if row.flags & Flag.CONSTRUCTOR]:
            return constructors
        # A decorator or a base may make a constructor from the fields.
        is_record = any(row.role == Role.VARIABLE and row.declared for row in rows)
        if (
            ancestor.is_dynamic
            or is_record
            or ancestor.module.rules.overloads
            or len(ancestor.bases) > 1
        ):
            break
    return []


def signature_of(
    callee: Answer, value: Receiver | None, receiver: Receiver | None, arguments: int | None
) -> Signature | None:
    """Return the parameters of a callee, unless it may be functions that differ in them.

    `value` is the callee as a namespace, and `receiver` what it is a member of. The number of
    arguments, if it is given, chooses among overloads.
    """
    if value and value.basis == Basis.CLASS:
        rows = _constructors(value.namespace) if isinstance(value.namespace, ClassNamespace) else []
        is_unbound = False
    elif isinstance(callee, Definition):
        rows, rules = callee.split_rows(), callee.module.rules
        if rules.overloads or rules.folded:
            rows = [row for row in rows if row.is_function]
        is_member = callee.module.is_class(callee.scope) or callee.flags & Flag.UNBOUND
        is_unbound = not is_member or (receiver is not None and receiver.basis == Basis.CLASS)
    else:
        return None
    if not all(row.is_function and row.body > 0 for row in rows):
        return None
    # In C, a macro before a function's name is an error that leaves its parameters whole.
    if any(row.module.damage.failed[row.token] for row in rows if not row.module.rules.macros):
        return None
    overloads = [_signature(overload, is_unbound) for overload in rows]
    is_checked = len(overloads) > 1 or any(
        overload.function.module.language.compiled for overload in overloads
    )
    if arguments is not None and is_checked:
        overloads = [overload for overload in overloads if overload.takes(arguments)]
    overloads = [
        overload for overload in overloads if not overload.function.flags & Flag.PROTOTYPE
    ] or overloads
    return overloads[0] if len(set(map(_shape, overloads))) == 1 else None
