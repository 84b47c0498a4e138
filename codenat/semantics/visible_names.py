"""The names that may be written at a cursor, for completion."""

import builtins
from collections.abc import Collection
from functools import cache, cached_property

from codenat.semantics.answers import Absent, Answer, Basis, Namespace, Receiver, Standard
from codenat.semantics.class_namespaces import ClassNamespace, SuperNamespace
from codenat.semantics.model import SemanticModel
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Module
from codenat.semantics.signatures import Signature
from codenat.semantics.spans import with_depths
from codenat.semantics.standard_library import StandardNamespace, standard_namespace
from codenat.semantics.standard_signatures import is_imported_module, standard_keywords
from codenat.semantics.usage_types import WordsAfter, usage_type
from codenat.syntax.stream import REFERRING, Kind, Role


def own_members(namespace: Namespace | None) -> Collection[str]:
    """Return the members of a class or a module that are neither inherited nor imported."""
    if isinstance(namespace, SuperNamespace):
        namespace = next(iter(namespace.subclass.bases), None)
    if isinstance(namespace, ModuleNamespace) and namespace.module:
        imports = namespace.module.imports
        return {name for name, rows in namespace.own_names.items() if rows[0] not in imports}
    return namespace.own_names if isinstance(namespace, ClassNamespace) else ()


@cache
def _standard_members(namespace: StandardNamespace, only_modules: bool) -> Collection[str]:
    """Return what is offered of a standard namespace, whose list has the names of all versions.

    So Python's own types are held to what they have in this interpreter. Its modules are offered
    without the modules that they import.
    """
    if only_modules:
        members = {name: namespace.member(name) for name in namespace.names()}
        inner = {name: one for name, one in members.items() if isinstance(one, StandardNamespace)}
        return [name for name in inner if not inner[name].is_class]
    if namespace.family != "python":
        return namespace.names()
    if not namespace.is_class:
        plain = (namespace.member(name) for name in namespace.names())
        imported = {
            one.name
            for one in plain
            if isinstance(one, Standard) and is_imported_module("python", one)
        }
        return set(namespace.names()) - imported
    built_in = getattr(builtins, namespace.title.removeprefix("builtins."), None)
    return set(dir(built_in)) if built_in else namespace.names()


class NamesAtCursor:
    """What the resolver knows about a name that is yet to be written.

    In `module`, a placeholder stands at `token`: any name that the file does not spell elsewhere.
    """

    def __init__(
        self, model: SemanticModel, module: Module, token: int, words_after: WordsAfter
    ) -> None:
        self.model, self._module, self._token = model, module, token
        self._words_after = words_after
        self._role = module.stream.role.item(token)

    @cached_property
    def receiver(self) -> Receiver | None:
        """What the name is a member of, or is imported from."""
        module, token = self._module, self._token
        named = module.import_at.get(token)
        if module.is_qualified(token) and module.stream.kind.item(token - 2) == Kind.STRING:
            key = module.rules.literals.get("string", "")
            strings = standard_namespace(module.language.family, key)
            return Receiver(strings, Basis.CONSTRUCTED) if strings else None
        if not named or token == named.member_token:
            return self.model.owner(module, token)
        if module.rules.imports != "dotted":
            return None
        above = named.module.removesuffix(module.spelling(token))
        named = named._replace(module=above.removesuffix(".") if above.strip(".") else above)
        source = self.model.imported_module(module, named)
        return Receiver(source, Basis.MODULE) if isinstance(source, Namespace) else None

    @cached_property
    def usual_class(self) -> ClassNamespace | None:
        """The class that fits the other members of an untyped receiver. It rules no name out."""
        if self.receiver or not self._module.is_qualified(self._token):
            return None
        usage = usage_type(self.model, self._module, self._token, self._words_after)
        return usage.namespace if usage else None

    @cached_property
    def _is_submodule(self) -> bool:
        """Whether the name is part of an imported module's path."""
        named = self._module.import_at.get(self._token)
        return bool(named and self._token != named.member_token)

    @cached_property
    def namespace(self) -> Namespace | None:
        """Where the name comes from: its receiver or, for a new method, the class's bases."""
        if self.receiver:
            return self.receiver.namespace
        if self._role not in (Role.FUNCTION, Role.METHOD):
            return self.usual_class
        around = self.model.class_around(self._module, self._token)
        return SuperNamespace(around) if around and around.bases else None

    @cached_property
    def members(self) -> Collection[str]:
        """The names that `namespace` is known to have."""
        namespace = self.namespace
        is_in_path = self._role == Role.IMPORT and self._token not in self._module.import_at
        only_modules = self._is_submodule or (is_in_path and self._module.rules.imports == "dotted")
        if isinstance(namespace, StandardNamespace):
            return _standard_members(namespace, only_modules)
        if only_modules:
            return namespace.submodules() if isinstance(namespace, ModuleNamespace) else ()
        return namespace.names() if namespace else ()

    @cached_property
    def only_members(self) -> Collection[str] | None:
        """The `members`, if the receiver is known and shows all that it has.

        That does not hold for `self`, which a mixin asks for the members of other classes.
        """
        if not self.receiver or self.receiver.basis == Basis.SELF or not self.members:
            return None
        namespace, stand_in = self.receiver.namespace, self._module.spelling(self._token)
        is_listed = isinstance(namespace, StandardNamespace | ModuleNamespace)
        if not (is_listed or isinstance(namespace.member(stand_in), Absent)):
            return None
        return set(self.members) - {stand_in}

    @property
    def is_override(self) -> bool:
        """Whether the name is that of a new method, in a class that has bases."""
        return not self.receiver and isinstance(self.namespace, SuperNamespace)

    @property
    def is_use(self) -> bool:
        """Whether the name is used here, and neither defined nor imported."""
        return self._role in REFERRING

    def bare_meaning(self, name: str) -> Answer:
        """Return what a bare name would refer to here."""
        return self.model.lookup_bare(
            self._module, self._module.stream.scope.item(self._token), name
        )

    @cached_property
    def keywords(self) -> Collection[str]:
        """The keywords that the call around the token is known to take."""
        if self.signature:
            return self.signature.keywords
        callee = self.model.lookup(self._module, self._callee) if self._callee >= 0 else None
        if not isinstance(callee, Standard | StandardNamespace):
            return ()
        return sorted(standard_keywords(self.model.files.family, callee) or ())

    @property
    def follows_keyword(self) -> bool:
        """Whether the call around the token has a keyword argument before it."""
        depths = with_depths(self._module, range(self._callee + 2, self._token))
        return any(self._module.spelling(token) == "=" for token, depth in depths if not depth)

    @cached_property
    def own_members(self) -> Collection[str]:
        """The members that are neither inherited nor imported."""
        return own_members(self.namespace)

    @cached_property
    def _callee(self) -> int:
        """The token that the innermost call around the name calls, or -1."""
        calls = self._module.stream.calls
        around = ((calls.first < self._token) & (self._token < calls.stop)).nonzero()[0]
        return int(calls.callee_token.item(around[-1])) if len(around) else -1

    @cached_property
    def signature(self) -> Signature | None:
        """The signature of the innermost call around the token."""
        return self.model.signature(self._module, self._callee, None) if self._callee >= 0 else None

    def excludes(self, name: str) -> bool:
        """Whether it is certain that no such name exists here."""
        if self._is_submodule:
            named = self._module.import_at[self._token]
            whole = named.module.removesuffix(self._module.spelling(self._token)) + name
            answer = self.model.imported_module(self._module, named._replace(module=whole))
            return isinstance(answer, Absent)
        if not self.receiver and self._module.is_qualified(self._token):
            return False
        return self.model.lacks(self._module, self._token, self.receiver, name)
