"""Read a type or an expression as the namespace in which its members are looked up."""

from typing import Protocol

from codenat.semantics.answers import Answer, Basis, Namespace, Receiver, Standard, is_found
from codenat.semantics.class_namespaces import ClassNamespace, SuperNamespace
from codenat.semantics.modules import Definition, Module
from codenat.semantics.spans import (
    TAGS,
    chain_start,
    decorators_of,
    literal_sort,
    result_type,
    type_name,
    value_of,
)
from codenat.semantics.standard_library import StandardNamespace, standard_namespace
from codenat.semantics.standard_signatures import SELF, standard_type
from codenat.semantics.trace import Nesting
from codenat.sources.languages import keywords_of
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag

_BEFORE_VALUE = ("new", "&", "await")
_PROPERTIES = (["property"], ["cached_property"])
_LONGEST_PRIMITIVE = 8  # Tokens.
_ENTER = "__enter__"


class NameResolver(Protocol):
    """What `Receivers` asks of the `SemanticModel`, which describes each method."""

    def lookup(self, module: Module, token: int) -> Answer: ...

    def lookup_bare(self, module: Module, scope: int, name: str) -> Answer: ...

    def class_of(self, definition: Definition) -> Namespace | None: ...

    def class_around(self, module: Module, token: int) -> ClassNamespace | None: ...

    def is_set_elsewhere(self, variable: Definition) -> bool: ...


def _is_getter(function: Definition) -> bool:
    """Whether a method is read like a field."""
    if function.module.rules.imports == "dotted":
        return bool(function.flags & Flag.DECORATED) and decorators_of(function) in _PROPERTIES
    return function.module.spelling(function.token - 1) == "get"


def _returns_receiver(method: Definition) -> bool:
    """Whether a Python method returns `self`, and nothing else."""
    module, scopes = method.module, method.module.stream.scopes
    body = range(scopes.first.item(method.body), scopes.stop.item(method.body))
    returns = [token for token in body if module.spelling(token) == "return"]
    return bool(returns) and all(
        module.spelling(token + 1) == "self" and not module.is_qualified(token + 3)
        for token in returns
    )


def _primitive_sort(module: Module, tokens: range) -> str:
    """Return the sort of literal that has one of TypeScript's types `string` and `T[]`, or ""."""
    words = [word for word in map(module.spelling, tokens[:_LONGEST_PRIMITIVE]) if word != "|"]
    words = [word for word in words if word not in keywords_of(module.language.family).null]
    return "string" if words == ["string"] else "list" if words[1:] == ["[", "]"] else ""


def _gives_no_value(row: Definition) -> bool:
    """Whether a row makes a variable null, or only declares a field."""
    module = row.module
    if len(row.value) == 1:
        return module.spelling(row.value.start) in keywords_of(module.language.family).null
    following = module.spelling(row.token + 1), module.spelling(row.token + 2)
    return row.role == Role.FIELD and (following[0] == ";" or following == ("=", "null"))


class Receivers:
    """Infers what an expression is, as far as a declared type, a constructor or a literal shows it.

    Each method returns None where that is not certain.
    """

    def __init__(self, names: NameResolver, indirectly: Nesting) -> None:
        self._names, self._indirectly = names, indirectly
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

    def _of_chain(self, module: Module, last: int, is_unwrapped: bool = False) -> Receiver | None:
        """Return what the chain that ends with a token is, as `a.b(c)` ends with `)`.

        A call `is_unwrapped` by `await`, or by Rust's `?`.
        """
        is_call = module.spelling(last) == ")"
        token = module.callee_before.get(last, -1) if is_call else last
        spelling, is_bare = module.spelling(token), not module.is_qualified(token)
        is_named = module.stream.binding.item(token) >= 0
        if is_bare and spelling in module.rules.supers and not is_named:
            namespace = self._names.class_around(module, token)
            # Python's `super(Other, self)` goes on after that other class.
            after = module.spelling(token + 2) if is_call and last > token + 2 else ""
            is_next = namespace and after in ("", namespace.title)
            return (
                Receiver(SuperNamespace(namespace), Basis.SELF) if namespace and is_next else None
            )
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
        if isinstance(answer, Definition) and answer.is_function:
            if is_call:
                return self._result(answer, is_unwrapped)
            # On its class, as in `@size.setter`, a property is itself and not its value.
            if _is_getter(answer) and (owner := self.before(module, token)):
                is_value = owner.basis != Basis.CLASS and not is_unwrapped
                return self._declared(answer.module, answer.declared) if is_value else None
        if is_unwrapped:
            return None
        if isinstance(answer, Standard):
            owner = self.before(module, token) if answer.owner else None
            return self._of_standard(module, answer, owner, is_call)
        return self._instance(answer) if is_call else self.of(answer)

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

    @staticmethod
    def _of_standard(
        module: Module, member: Standard, owner: Receiver | None, is_call: bool
    ) -> Receiver | None:
        """Return what a variable of the standard library is, or what one of its functions gives."""
        family, namespace = module.language.family, owner.namespace if owner else None
        if isinstance(namespace, SuperNamespace) or not member.owner or member.name == "__new__":
            return None
        if isinstance(namespace, ClassNamespace) and None in namespace.lineage():
            return None  # A base that was not read may override it.
        if (key := standard_type(family, member, is_call)) != SELF:
            namespace = standard_namespace(family, key) if key else None
        return Receiver(namespace, Basis.DECLARED) if namespace else None

    def of(self, answer: Answer) -> Receiver | None:
        """Return a module, a class or a variable as something to look members up in."""
        if isinstance(answer, Namespace):
            is_class = isinstance(answer, StandardNamespace) and answer.is_class
            return Receiver(answer, Basis.CLASS if is_class else Basis.MODULE)
        if not isinstance(answer, Definition):
            return None
        if answer not in self._of_definition:
            self._of_definition[answer] = None  # What `node = node.next` sees.
            with self._indirectly:
                self._of_definition[answer] = self._infer(answer)
        return self._of_definition[answer]

    def _infer(self, definition: Definition) -> Receiver | None:
        """Infer what a definition is. All its rows must agree, but for those that make it null."""
        module, rows = definition.module, definition.split_rows()
        if all(row.role == Role.CLASS for row in rows):
            namespace = self._names.class_of(definition)
            return Receiver(namespace, Basis.CLASS) if namespace else None
        if module.rules.overloads or module.rules.folded:  # A method may share a field's name.
            rows = [row for row in rows if not row.is_function]
        if module.rules.imports != "dotted" and definition.role == Role.FIELD:
            rows = [row for row in rows if row.declared] or rows  # The language enforces it.
        writes = module.stream.definitions.writes.item(definition.rows[0])
        receivers = set()
        for row in rows:
            if row.is_function or row.role in (Role.CLASS, Role.IMPORT, Role.GLOBAL):
                return None
            if declared := self._declared(module, row.declared):
                receivers.add(declared)
            elif any(module.spelling(token) not in ("var", "auto") for token in row.declared):
                return None
            elif not _gives_no_value(row):
                if writes > len(definition.rows) or not (value := self._of_variable(row)):
                    return None
                receivers.add(value)
        return receivers.pop() if len(receivers) == 1 else None

    def _declared(self, module: Module, tokens: range) -> Receiver | None:
        namespace = self.type_at(module, tokens)
        return Receiver(namespace, Basis.DECLARED) if namespace else None

    def _of_variable(self, row: Definition) -> Receiver | None:
        """Infer a variable from its one value. If others may assign it too, that is a mere type."""
        module = row.module
        if module.spelling(row.token - 1) == "as" and module.rules.imports == "dotted":
            return self._entered(module, row.token - 2)
        if not (tokens := value_of(row)):
            return None
        is_default = row.role != Role.FIELD and module.is_class(row.scope)
        if key := module.rules.literals.get(literal_sort(module, tokens)):
            namespace = standard_namespace(module.language.family, key)
            is_fixed = row.is_local or not (is_default or self._names.is_set_elsewhere(row))
            return Receiver(namespace, Basis.CONSTRUCTED) if namespace and is_fixed else None
        value = self._of_value(module, tokens)
        if not value or row.is_local or value.basis in (Basis.MODULE, Basis.DECLARED):
            return value
        if value.basis == Basis.CONSTRUCTED:
            is_loose = is_default or self._names.is_set_elsewhere(row)
        else:
            is_loose = is_default or row.role == Role.FIELD
        return value._replace(basis=Basis.DECLARED) if is_loose else value

    def _of_value(self, module: Module, tokens: range) -> Receiver | None:
        """Infer what an expression is."""
        prefix = module.spelling(tokens.start)
        first = tokens.start + (prefix in _BEFORE_VALUE)
        if module.spelling(tokens[-1]) == "}":  # A literal such as `Point{x: 1}`.
            brace = next((token for token in tokens if module.spelling(token) == "{"), first)
            is_literal = module.language.compiled and chain_start(module, brace - 1) == first
            namespace = self.type_at(module, range(first, brace)) if is_literal else None
            return Receiver(namespace, Basis.CONSTRUCTED) if namespace else None
        last = tokens[-1] - (module.spelling(tokens[-1]) == "?")
        if chain_start(module, last) != first:
            return None
        receiver = self._of_chain(module, last, prefix == "await" or last < tokens[-1])
        is_new = receiver and receiver.basis == Basis.CLASS and first > tokens.start
        return receiver._replace(basis=Basis.CONSTRUCTED) if receiver and is_new else receiver

    def _entered(self, module: Module, last: int) -> Receiver | None:
        """Infer what Python's `with` makes of the call that ends with a token."""
        first = chain_start(module, last)
        if module.spelling(last) != ")" or module.spelling(first - 1) not in ("with", ","):
            return None
        manager = self._of_chain(module, last)
        if not manager or is_found(manager.namespace.member("__aenter__")):
            return None
        enter = manager.namespace.member(_ENTER)
        if isinstance(enter, Standard):
            is_itself = standard_type(module.language.family, enter, is_call=True) == SELF
            return manager if is_itself else self._of_standard(module, enter, manager, True)
        if not (isinstance(enter, Definition) and enter.is_function and enter.body > 0):
            return None
        return manager if _returns_receiver(enter) else self._result(enter, False)

    def _result(self, function: Definition, is_unwrapped: bool) -> Receiver | None:
        """Return the declared result of a function, on which its overloads must agree."""
        rows = function.split_rows()
        if any(row.flags & Flag.DECORATED for row in rows):
            return None
        results = {self._declared(row.module, result_type(row, is_unwrapped)) for row in rows}
        return results.pop() if len(results) == 1 else None

    def _instance(self, callee: Answer) -> Receiver | None:
        """Return what a call of a class makes."""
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
        with self._indirectly:
            return self._type_at(module, tokens)

    def _type_at(self, module: Module, tokens: range) -> Namespace | None:
        if tokens and module.rules.imports == "path" and (sort := _primitive_sort(module, tokens)):
            return standard_namespace(module.language.family, module.rules.literals[sort])
        if not tokens or (token := type_name(module, tokens)) is None:
            return None
        name = module.spelling(token)
        if module.stream.kind.item(token) == Kind.STRING:
            if module.rules.imports != "dotted":  # Elsewhere it is the type of just that string.
                return None
            scope = module.stream.scope.item(token)
            receiver = self.of(self._names.lookup_bare(module, scope, name.strip("\"'")))
        elif module.spelling(token - 1) in TAGS and module.rules.macros:
            # A tag is not hidden by a variable of its name, as in `struct job *job`.
            receiver = self.of(self._names.lookup(module, token))
            if not receiver or receiver.basis != Basis.CLASS:
                receiver = self.of(self._names.lookup_bare(module, 0, name))
        else:
            receiver = self._of_chain(module, token) if module.is_word(token) else None
        is_class = receiver and receiver.basis in (Basis.CLASS, Basis.SELF)
        return receiver.namespace if receiver and is_class else None
