"""The names that may be written at a cursor, for completion."""

from collections.abc import Collection
from functools import cached_property

from codenat.semantics.answers import Absent, Basis, Namespace, Receiver
from codenat.semantics.class_namespaces import ClassNamespace, SuperNamespace
from codenat.semantics.model import SemanticModel
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Module
from codenat.semantics.signatures import Signature
from codenat.semantics.usage_types import WordsAfter, usage_type
from codenat.syntax.stream import Role


def own_members(namespace: Namespace | None) -> Collection[str]:
    """Return the members of a class or a module that are neither inherited nor imported."""
    if isinstance(namespace, SuperNamespace):
        namespace = next(iter(namespace.subclass.bases), None)
    if isinstance(namespace, ModuleNamespace) and namespace.module:
        imports = namespace.module.imports
        return {name for name, rows in namespace.own_names.items() if rows[0] not in imports}
    return namespace.own_names if isinstance(namespace, ClassNamespace) else ()


class NamesAtCursor:
    """What the resolver knows about a name that is yet to be written.

    In `module`, a placeholder stands at `token`: any name that the file does not spell elsewhere.
    """

    def __init__(
        self, model: SemanticModel, module: Module, token: int, words_after: WordsAfter
    ) -> None:
        self._model, self._module, self._token = model, module, token
        self._words_after = words_after
        self._role = module.stream.role.item(token)

    @cached_property
    def receiver(self) -> Receiver | None:
        """What the name is a member of, or is imported from."""
        module, token = self._module, self._token
        named = module.import_at.get(token)
        if not named or token == named.member_token:
            return self._model.owner(module, token)
        if module.rules.imports != "dotted":
            return None
        above = named.module.removesuffix(module.spelling(token))
        named = named._replace(module=above.removesuffix(".") if above.strip(".") else above)
        source = self._model.imported_module(module, named)
        return Receiver(source, Basis.MODULE) if isinstance(source, Namespace) else None

    @cached_property
    def usual_class(self) -> ClassNamespace | None:
        """The class that fits the other members of an untyped receiver. It rules no name out."""
        if self.receiver or not self._module.is_qualified(self._token):
            return None
        usage = usage_type(self._model, self._module, self._token, self._words_after)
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
        around = self._model.class_around(self._module, self._token)
        return SuperNamespace(around) if around and around.bases else None

    @cached_property
    def members(self) -> Collection[str]:
        """The names that `namespace` is known to have."""
        namespace = self.namespace
        if self._is_submodule:
            return namespace.submodules() if isinstance(namespace, ModuleNamespace) else ()
        return namespace.names() if namespace else ()

    @cached_property
    def own_members(self) -> Collection[str]:
        """The members that are neither inherited nor imported."""
        return own_members(self.namespace)

    @cached_property
    def signature(self) -> Signature | None:
        """The signature of the innermost call around the token."""
        calls = self._module.stream.calls
        around = ((calls.first < self._token) & (self._token < calls.stop)).nonzero()[0]
        if not len(around):
            return None
        return self._model.signature(self._module, calls.callee_token.item(around[-1]), None)

    def excludes(self, name: str) -> bool:
        """Whether it is certain that no such name exists here."""
        if self._is_submodule:
            named = self._module.import_at[self._token]
            whole = named.module.removesuffix(self._module.spelling(self._token)) + name
            answer = self._model.imported_module(self._module, named._replace(module=whole))
            return isinstance(answer, Absent)
        if not self.receiver and self._module.is_qualified(self._token):
            return False
        return self._model.lacks(self._module, self._token, self.receiver, name)
