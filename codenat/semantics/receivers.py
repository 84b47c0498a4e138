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


class Receivers:
    def __init__(self, names: NameResolver) -> None:
        self._names = names
        self._of_definition: dict[Definition, Receiver | None] = {}
        self._of_own: dict[tuple[Module, int, int], Receiver | None] = {}
        self._last: tuple[Module | None, int, Receiver | None] = None, 0, None

    def before(self, module: Module, member: int) -> Receiver | None:
        """Return what a member is asked of. Callers often ask twice in a row."""
        if self._last[:2] != (module, member):
            self._last = module, member, self._before(module, member)
        return self._last[2]

    def _before(self, module: Module, member: int) -> Receiver | None:
        if module.is_qualified(member):
            return self._ending(module, member - 2) if chain_start(module, member) >= 0 else None
        is_own = module.spelling(member).startswith("@")
        namespace = self._names.class_around(module, member) if is_own else None
        return Receiver(namespace, Basis.SELF) if namespace else None

    def _ending(self, module: Module, last: int) -> Receiver | None:
        """Read the chain that ends with a token."""
        is_call = module.spelling(last) == ")"
        token = module.callee_before.get(last, -1) if is_call else last
        spelling, is_bare = module.spelling(token), not module.is_qualified(token)
        is_named = module.stream.binding.item(token) >= 0
        if is_bare and spelling in module.rules.supers and not is_named:
            namespace = self._names.class_around(module, token)
            return Receiver(SuperNamespace(namespace), Basis.SELF) if namespace else None
        if is_bare and spelling in module.language.semantics.receivers and not is_call:
            place = module, module.stream.binding.item(token), module.stream.scope.item(token)
            if place not in self._of_own:
                self._of_own[place] = self._own(module, token)
            return self._of_own[place]
        if not is_bare and spelling == module.rules.maker:
            made = self._ending(module, token - 2)
            is_class = made and made.basis == Basis.CLASS
            return made._replace(basis=Basis.CONSTRUCTED) if made and is_class else None
        answer = self._names.lookup(module, token)
        return self._result(answer) if is_call else self.of(answer)

    def _own(self, module: Module, token: int) -> Receiver | None:
        """Where the receiver is a parameter, it must be that of a method."""
        if (binding := module.stream.binding.item(token)) >= 0:
            found = module.bound(binding)
            outer = module.stream.scopes.parent.item(found.scope)
            is_first = found.role == Role.PARAMETER and module.spelling(found.token - 1) != ","
            if len(found.rows) > 1 or not is_first or not module.is_class(outer):
                return None
            token = found.token
        elif module.stream.kind.item(token) == Kind.NAME and module.rules.imports == "dotted":
            return None
        namespace = self._names.class_around(module, token)
        return Receiver(namespace, Basis.SELF) if namespace else None

    def of(self, answer: Answer) -> Receiver | None:
        if isinstance(answer, Namespace):
            is_class = isinstance(answer, StandardNamespace) and answer.is_class
            return Receiver(answer, Basis.CLASS if is_class else Basis.MODULE)
        if not isinstance(answer, Definition):
            return None
        if answer not in self._of_definition:
            self._of_definition[answer] = None  # What `node = node.next` sees.
            self._of_definition[answer] = self._of(answer)
        return self._of_definition[answer]

    def _of(self, definition: Definition) -> Receiver | None:
        """Every definition of a variable must agree, but for those that make it null."""
        module, rows = definition.module, definition.split_rows()
        if all(each.role == Role.CLASS for each in rows):
            namespace = self._names.class_of(definition)
            return Receiver(namespace, Basis.CLASS) if namespace else None
        if module.rules.overloads:
            rows = [each for each in rows if not each.is_function]
        null = keywords_of(module.language.family).null
        table, first = module.stream.definitions, definition.rows[0]
        is_reassigned = table.writes.item(first) > len(definition.rows)
        found = set()
        for each in rows:
            if each.is_function or each.role in (Role.CLASS, Role.IMPORT, Role.GLOBAL):
                return None
            if namespace := self.type_at(module, each.declared):
                found.add(Receiver(namespace, Basis.DECLARED))
            elif len(each.value) != 1 or module.spelling(each.value.start) not in null:
                is_inferred = all(module.spelling(n) in ("var", "auto") for n in each.declared)
                if not is_inferred or is_reassigned or not (value := self.value(each)):
                    return None
                # A subclass, or anyone else, may give a field another value.
                is_field = each.role == Role.FIELD or module.is_class(each.scope)
                is_loose = is_field and value.basis != Basis.MODULE
                found.add(value._replace(basis=Basis.DECLARED) if is_loose else value)
        return found.pop() if len(found) == 1 else None

    def value(self, definition: Definition) -> Receiver | None:
        module, tokens = definition.module, definition.value
        first = tokens.start + (module.spelling(tokens.start) in _BEFORE_VALUE)
        if not tokens or definition.flags & Flag.ELEMENT:
            return None
        if module.spelling(tokens[-1]) == "}":  # A literal such as `Point{x: 1}`.
            brace = next((n for n in tokens if module.spelling(n) == "{"), first)
            is_literal = module.language.compiled and chain_start(module, brace - 1) == first
            namespace = self.type_at(module, range(first, brace)) if is_literal else None
            return Receiver(namespace, Basis.CONSTRUCTED) if namespace else None
        if chain_start(module, tokens[-1]) != first:
            return None
        found = self._ending(module, tokens[-1])
        is_made = found and found.basis == Basis.CLASS and first > tokens.start
        return found._replace(basis=Basis.CONSTRUCTED) if found and is_made else found

    def _result(self, callee: Answer) -> Receiver | None:
        if isinstance(callee, Definition) and callee.is_function:
            rows = callee.split_rows()
            if any(each.flags & (Flag.ASYNC | Flag.DECORATED) for each in rows):
                return None
            namespaces = {self.type_at(callee.module, each.declared) for each in rows}
            namespace = namespaces.pop() if len(namespaces) == 1 else None
            return Receiver(namespace, Basis.DECLARED) if namespace else None
        if not (made := self.of(callee)) or made.basis != Basis.CLASS:
            return None
        # Such a class may make an object of any other.
        is_factory = isinstance(made.namespace, ClassNamespace) and any(
            isinstance(each, ClassNamespace) and "__new__" in each.own_names
            for each in made.namespace.lineage()
        )
        is_factory |= is_found(
            made.namespace.member("__get__")
        )  # A descriptor stands for its value.
        return None if is_factory else made._replace(basis=Basis.CONSTRUCTED)

    def type_at(self, module: Module, tokens: range) -> Namespace | None:
        """Read a type such as `const a::B<C> *`, `B | None` or `Optional["B"]`."""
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
        if last + 1 < stop and not is_generic:
            return None
        if module.stream.kind.item(last) == Kind.STRING:
            scope = module.stream.scope.item(last)
            found = self.of(self._names.lookup_bare(module, scope, spelling(last).strip("\"'")))
        elif spelling(last - 1) in _TAGS and module.rules.macros:
            # A tag is not hidden by a variable of its name, as in `struct job *job`.
            found = self.of(self._names.lookup(module, last))
            found = (
                found
                if found and found.basis == Basis.CLASS
                else self.of(self._names.lookup_bare(module, 0, spelling(last)))
            )
        else:
            found = self._ending(module, last) if module.is_word(last) else None
        return found.namespace if found and found.basis in (Basis.CLASS, Basis.SELF) else None
