"""The parameters of the function that a call runs."""

from dataclasses import dataclass

from codenat.semantics.answers import Answer, Basis, Receiver
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.modules import Definition
from codenat.syntax.stream import Role
from codenat.syntax.tables import Flag

_ANY_NUMBER = Flag.VARIADIC | Flag.KEYWORDS


@dataclass(frozen=True)
class Signature:
    function: Definition
    parameters: list[Definition]  # In order, without the receiver.

    @property
    def positional(self) -> list[str]:
        """The names that arguments without a keyword go to, in order."""
        names = []
        for each in self.parameters:
            if each.flags & _ANY_NUMBER:
                break
            names.append(each.name)
        return names

    def takes(self, arguments: int) -> bool:
        required = sum(not n.flags & (Flag.OPTIONAL | _ANY_NUMBER) for n in self.parameters)
        is_variadic = any(each.flags & _ANY_NUMBER for each in self.parameters)
        return required <= arguments and (is_variadic or arguments <= len(self.parameters))

    def names(self, keyword: str) -> bool:
        return any(each.name.lstrip("$") == keyword for each in self.parameters)

    def accepts(self, keyword: str) -> bool:
        takes_any = any(each.flags & Flag.KEYWORDS for each in self.parameters)
        return bool(takes_any or self.function.flags & Flag.DECORATED or self.names(keyword))


def _signature(function: Definition, is_unbound: bool) -> Signature:
    module, body = function.module, function.body
    rows = (
        sorted(row for rows in module.names_in(body).values() for row in rows) if body > 0 else []
    )
    found = [n for n in (Definition(module, (row,)) for row in rows) if n.role == Role.PARAMETER]
    if module.rules.imports == "folder":  # Go names its results among them.
        found = [each for each in found if not each.flags & Flag.EXPORTED]
    if found and found[0].flags & Flag.RECEIVER:
        # `Class.method(instance)` passes the receiver, but a class method is given it.
        is_passed = is_unbound and found[0].name not in module.language.semantics.receivers[1:]
        found = found[not is_passed :]
    return Signature(function, found)


def _shape(signature: Signature) -> tuple[tuple[str, int], ...]:
    """Return what a caller sees of a signature: its parameters' names, and which are required."""
    return tuple(
        (parameter.name, parameter.flags & (Flag.OPTIONAL | _ANY_NUMBER))
        for parameter in signature.parameters
    )


def _constructors(namespace: ClassNamespace) -> list[Definition]:
    for each in namespace.lineage():
        if not isinstance(each, ClassNamespace) or "__new__" in each.own_names:
            break
        rows = [row for definition in each.own_names.values() for row in definition.split_rows()]
        if found := [row for row in rows if row.flags & Flag.CONSTRUCTOR]:
            return found
        # A decorator or a base may make a constructor from the fields.
        is_record = any(row.role == Role.VARIABLE and row.declared for row in rows)
        if each.is_dynamic or is_record or each.module.rules.overloads or len(each.bases) > 1:
            break
    return []


def signature_of(
    callee: Answer, value: Receiver | None, receiver: Receiver | None, arguments: int | None
) -> Signature | None:
    """`value` is the callee as a namespace, and `receiver` what it is a member of.

    The number of arguments, if it is given, chooses among overloads.
    """
    if value and value.basis == Basis.CLASS:
        rows = _constructors(value.namespace) if isinstance(value.namespace, ClassNamespace) else []
        is_unbound = False
    elif isinstance(callee, Definition):
        rows, rules = callee.split_rows(), callee.module.rules
        if rules.overloads or rules.folded:
            rows = [each for each in rows if each.is_function]
        is_member = callee.module.is_class(callee.scope) or callee.flags & Flag.UNBOUND
        is_unbound = not is_member or (receiver is not None and receiver.basis == Basis.CLASS)
    else:
        return None
    if not all(each.is_function and each.body > 0 for each in rows):
        return None
    # In C, a macro before a function's name is an error that leaves its parameters whole.
    if any(n.module.damage.failed[n.token] for n in rows if not n.module.rules.macros):
        return None
    found = [_signature(each, is_unbound) for each in rows]
    is_checked = len(found) > 1 or any(n.function.module.language.compiled for n in found)
    if arguments is not None and is_checked:
        found = [each for each in found if each.takes(arguments)]
    found = [each for each in found if not each.function.flags & Flag.PROTOTYPE] or found
    return found[0] if len(set(map(_shape, found))) == 1 else None
