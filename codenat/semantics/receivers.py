"""Read a type or an expression as the namespace in which its members are looked up."""

from typing import Protocol

from codenat.semantics.answers import Answer, Basis, Namespace, Receiver, is_found
from codenat.semantics.class_namespaces import ClassNamespace, SuperNamespace
from codenat.semantics.modules import Definition, Module
from codenat.semantics.standard_library import StandardNamespace
from codenat.sources.languages import keywords_of
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag

_LONGEST_CHAIN = 12
_TAGS = ("struct", "union")
_BEFORE_TYPE = (*_TAGS, "*", "&", "?", "\\", "const", "mut", "dyn", "readonly")
_AFTER_TYPE = ("*", "&", "?", "const")
_BEFORE_VALUE = ("new", "&")


class NameResolver(Protocol):
    """What `Receivers` asks of the `SemanticModel`, which describes each method."""

    def lookup(self, module: Module, token: int) -> Answer: ...

    def lookup_bare(self, module: Module, scope: int, name: str) -> Answer: ...

    def class_of(self, definition: Definition) -> Namespace | None: ...

    def class_around(self, module: Module, token: int) -> ClassNamespace | None: ...


def chain_start(module: Module, last: int) -> int:
    """Return the first token of `a.b(c).d`, given its last, or -1 if it is no such chain."""
    for _ in range(_LONGEST_CHAIN):
        last = module.callee_before.get(last, last) if module.spelling(last) == ")" else last
        if not module.is_word(last):
            return -1
        if not module.is_qualified(last):
            return last
        last -= 2
    return -1


def _type_name(module: Module, tokens: range) -> int | None:
    """Return the token that names a type's class: `B` in `const a::B<C> *`. An array has none."""
    spelling, null = module.spelling, keywords_of(module.language.family).null
    first, stop = tokens.start, tokens.stop
    if spelling(stop - 2) == "|" and spelling(stop - 1) in null:
        stop -= 2
    if spelling(first) in module.rules.wrappers and spelling(first + 1) == "[":
        first, stop = first + 2, stop - 1
    while first < stop and spelling(first) in _BEFORE_TYPE:
        first += 1
    while first < stop and spelling(stop - 1) in _AFTER_TYPE:
        stop -= 1
    if first >= stop:
        return None
    last = first
    while last + 2 < stop and (module.is_qualified(last + 2) or spelling(last + 1) == "\\"):
        last += 2
    rest = spelling(last + 1), spelling(stop - 1)
    is_generic = rest in (("<", ">"), ("<", ">>"), ("[", "]")) and stop - last > 3
    is_generic &= spelling(last + 2) not in ("]", ",")  # An array of arrays.
    return last if last + 1 >= stop or is_generic else None


class Receivers:
    """Infers what an expression is, as far as a declared type or a constructor shows it.

    Each method returns None where that is not certain.
    """

    def __init__(self, names: NameResolver) -> None:
        self._names = names
        self._of_definition: dict[Definition, Receiver | None] = {}
        self._of_self: dict[tuple[Module, int, int], Receiver | None] = {}
        self._last: tuple[Module | None, int, Receiver | None] = None, 0, None

    def before(self, module: Module, member: int) -> Receiver | None:
        """Return what a member is asked of. Callers often ask twice in a row."""
        if self._last[:2] != (module, member):
            self._last = module, member, self._before(module, member)
        return self._last[2]

    def _before(self, module: Module, member: int) -> Receiver | None:
        if module.is_qualified(member):
            return self._of_chain(module, member - 2) if chain_start(module, member) >= 0 else None
        is_instance_variable = module.spelling(member).startswith("@")
        namespace = self._names.class_around(module, member) if is_instance_variable else None
        return Receiver(namespace, Basis.SELF) if namespace else None

    def _of_chain(self, module: Module, last: int) -> Receiver | None:
        """Return what the chain that ends with a token is, as `a.b(c)` ends with `)`."""
        is_call = module.spelling(last) == ")"
        token = module.callee_before.get(last, -1) if is_call else last
        spelling, is_bare = module.spelling(token), not module.is_qualified(token)
        is_named = module.stream.binding.item(token) >= 0
        if is_bare and spelling in module.rules.supers and not is_named:
            namespace = self._names.class_around(module, token)
            return Receiver(SuperNamespace(namespace), Basis.SELF) if namespace else None
        if is_bare and spelling in module.language.semantics.receivers and not is_call:
            place = module, module.stream.binding.item(token), module.stream.scope.item(token)
            if place not in self._of_self:
                self._of_self[place] = self._self_receiver(module, token)
            return self._of_self[place]
        if not is_bare and spelling == module.rules.maker:
            owner = self._of_chain(module, token - 2)
            is_class = owner and owner.basis == Basis.CLASS
            return owner._replace(basis=Basis.CONSTRUCTED) if owner and is_class else None
        answer = self._names.lookup(module, token)
        return self._result(answer) if is_call else self.of(answer)

    def _self_receiver(self, module: Module, token: int) -> Receiver | None:
        """Return the class that a word such as `self` or `this` stands for.

        Where the word is a parameter, it must be the first of a method.
        """
        if (binding := module.stream.binding.item(token)) >= 0:
            parameter = module.bound(binding)
            outer = module.stream.scopes.parent.item(parameter.scope)
            is_first = (
                parameter.role == Role.PARAMETER and module.spelling(parameter.token - 1) != ","
            )
            if len(parameter.rows) > 1 or not is_first or not module.is_class(outer):
                return None
            token = parameter.token
        elif module.stream.kind.item(token) == Kind.NAME and module.rules.imports == "dotted":
            return None
        namespace = self._names.class_around(module, token)
        return Receiver(namespace, Basis.SELF) if namespace else None

    def of(self, answer: Answer) -> Receiver | None:
        """Return a module, a class or a variable as something to look members up in."""
        if isinstance(answer, Namespace):
            is_class = isinstance(answer, StandardNamespace) and answer.is_class
            return Receiver(answer, Basis.CLASS if is_class else Basis.MODULE)
        if not isinstance(answer, Definition):
            return None
        if answer not in self._of_definition:
            self._of_definition[answer] = None  # What `node = node.next` sees.
            self._of_definition[answer] = self._infer(answer)
        return self._of_definition[answer]

    def _infer(self, definition: Definition) -> Receiver | None:
        """Infer what a definition is. All its rows must agree, but for those that make it null."""
        module, rows = definition.module, definition.split_rows()
        if all(row.role == Role.CLASS for row in rows):
            namespace = self._names.class_of(definition)
            return Receiver(namespace, Basis.CLASS) if namespace else None
        if module.rules.overloads:
            rows = [row for row in rows if not row.is_function]
        null = keywords_of(module.language.family).null
        table, first = module.stream.definitions, definition.rows[0]
        is_reassigned = table.writes.item(first) > len(definition.rows)
        receivers = set()
        for row in rows:
            if row.is_function or row.role in (Role.CLASS, Role.IMPORT, Role.GLOBAL):
                return None
            if namespace := self.type_at(module, row.declared):
                receivers.add(Receiver(namespace, Basis.DECLARED))
            elif len(row.value) != 1 or module.spelling(row.value.start) not in null:
                is_inferred = all(
                    module.spelling(token) in ("var", "auto") for token in row.declared
                )
                if not is_inferred or is_reassigned or not (value := self._of_value(row)):
                    return None
                # A subclass, or anyone else, may give a field another value.
                is_field = row.role == Role.FIELD or module.is_class(row.scope)
                is_loose = is_field and value.basis != Basis.MODULE
                receivers.add(value._replace(basis=Basis.DECLARED) if is_loose else value)
        return receivers.pop() if len(receivers) == 1 else None

    def _of_value(self, definition: Definition) -> Receiver | None:
        """Infer what a variable is from the value that it is given."""
        module, tokens = definition.module, definition.value
        first = tokens.start + (module.spelling(tokens.start) in _BEFORE_VALUE)
        if not tokens or definition.flags & Flag.ELEMENT:
            return None
        if module.spelling(tokens[-1]) == "}":  # A literal such as `Point{x: 1}`.
            brace = next((token for token in tokens if module.spelling(token) == "{"), first)
            is_literal = module.language.compiled and chain_start(module, brace - 1) == first
            namespace = self.type_at(module, range(first, brace)) if is_literal else None
            return Receiver(namespace, Basis.CONSTRUCTED) if namespace else None
        if chain_start(module, tokens[-1]) != first:
            return None
        receiver = self._of_chain(module, tokens[-1])
        is_new = receiver and receiver.basis == Basis.CLASS and first > tokens.start
        return receiver._replace(basis=Basis.CONSTRUCTED) if receiver and is_new else receiver

    def _result(self, callee: Answer) -> Receiver | None:
        """Infer what a call returns: the declared result, or an instance of the called class."""
        if isinstance(callee, Definition) and callee.is_function:
            rows = callee.split_rows()
            if any(row.flags & (Flag.ASYNC | Flag.DECORATED) for row in rows):
                return None
            results = {self.type_at(callee.module, row.declared) for row in rows}
            result = results.pop() if len(results) == 1 else None
            return Receiver(result, Basis.DECLARED) if result else None
        if not (called := self.of(callee)) or called.basis != Basis.CLASS:
            return None
        namespace = called.namespace
        lineage = namespace.defined_lineage() if isinstance(namespace, ClassNamespace) else []
        # Such a class may make an object of any other.
        is_factory = any("__new__" in ancestor.own_names for ancestor in lineage)
        is_factory |= is_found(namespace.member("__get__"))  # A descriptor stands for its value.
        return None if is_factory else Receiver(namespace, Basis.CONSTRUCTED)

    def type_at(self, module: Module, tokens: range) -> Namespace | None:
        """Return the class of a type such as `const a::B<C> *`, `B | None` or `Optional["B"]`."""
        if (token := _type_name(module, tokens)) is None:
            return None
        name = module.spelling(token)
        if module.stream.kind.item(token) == Kind.STRING:
            scope = module.stream.scope.item(token)
            receiver = self.of(self._names.lookup_bare(module, scope, name.strip("\"'")))
        elif module.spelling(token - 1) in _TAGS and module.rules.macros:
            # A tag is not hidden by a variable of its name, as in `struct job *job`.
            receiver = self.of(self._names.lookup(module, token))
            if not receiver or receiver.basis != Basis.CLASS:
                receiver = self.of(self._names.lookup_bare(module, 0, name))
        else:
            receiver = self._of_chain(module, token) if module.is_word(token) else None
        is_class = receiver and receiver.basis in (Basis.CLASS, Basis.SELF)
        return receiver.namespace if receiver and is_class else None
