"""Whether a value of a declared type may well be of a subclass, which has a member that it lacks.

The resolver rules out the project's own subclasses. These are the signs of any other.
"""

import re

from codenat.semantics.answers import Namespace
from codenat.semantics.class_namespaces import ClassNamespace
from codenat.semantics.files import Files
from codenat.semantics.modules import Module
from codenat.semantics.standard_library import StandardNamespace, subclass_may_have
from codenat.sources.exclusions import is_test

_TYPE_TEST = re.compile(r"(?i)_?(?:is|has|assert|check|ensure|type|getattr|\w+_exists)")
_AROUND_TESTED = ("instanceof", "match", "switch", "in", "typeof")
_PROTOCOLS = ("typing.Protocol", "abc.ABC")


def is_narrowed(module: Module, member: int) -> bool:
    """Whether the function around a member tests its receiver's class, as by `isinstance`."""
    stream, function = module.stream, module.function_around(member)
    first, stop = stream.scopes.first.item(function), stream.scopes.stop.item(function)
    is_receiver = stream.word[first:stop] == stream.word[member - 2]
    for token in (first + is_receiver.nonzero()[0]).tolist():
        if module.is_qualified(token + 2):
            if module.spelling(token + 2) in ("__class__", "constructor", "is_a?", "respond_to?"):
                return True
            continue
        start = token
        while module.is_qualified(start):
            start -= 2
        if {module.spelling(start - 1), module.spelling(token + 1)}.intersection(_AROUND_TESTED):
            return True
        if module.spelling(start - 1) == "(" and _TYPE_TEST.match(module.spelling(start - 2)):
            return True
    return False


def may_be_subclass(
    files: Files, module: Module, member: int, declared: Namespace, name: str
) -> bool:
    """Whether the receiver of the token `member` may have a name that its declared class lacks."""
    if not module.rules.narrowing and module.language.compiled:
        return False
    if is_test(module.path) or is_narrowed(module, member):  # A test may pass a mock.
        return True
    if isinstance(declared, StandardNamespace):
        return subclass_may_have(declared, name)
    if module.language.compiled or not isinstance(declared, ClassNamespace):
        return False
    if any(
        isinstance(base, StandardNamespace) and base.key in _PROTOCOLS for base in declared.bases
    ):
        return True
    if not (declared.module.is_installed and (dependencies := files.dependencies)):
        return False
    title, path = declared.title, declared.module.path
    heading = (
        rf"(?:class \w+(?:\[.*\])?\(|extends |implements |class [\w:]+ < )[^{{}}:;=]*\b{title}\b"
    )
    return dependencies.spells(module, path, title, heading) and dependencies.spells(
        module, path, name
    )
