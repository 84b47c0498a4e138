"""Find the member that a test replaces by its name, and that its class or module does not have.

That is the string in Python's `patch.object(FlatRate, "price")`.
"""

from collections.abc import Iterator

from codenat.detect.evidence import verbatim
from codenat.detect.rules.pairings import call_at
from codenat.detect.thresholds import Proof
from codenat.references.occurrences import plain
from codenat.references.project_files import ProjectFiles
from codenat.references.results import BrokenReference
from codenat.references.spelling import nearest_entry
from codenat.semantics.answers import Absent, Namespace
from codenat.semantics.changes.stale_uses import is_guarded
from codenat.semantics.model import SemanticModel
from codenat.semantics.module_namespaces import ModuleNamespace
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.spans import chain_start
from codenat.syntax.stream import Role
from codenat.syntax.strings import string_value

_SUSPICION = 2.0
_FAMILY = "python"


def missing_patched_members(files: ProjectFiles, paths: set[str]) -> Iterator[BrokenReference]:
    """Yield the absent members that some files patch."""
    wanted = {path for path in paths if files.family_of(path) == _FAMILY}
    if not wanted:
        return
    model = files.model(_FAMILY)
    users = sorted(wanted.intersection(model.files.paths(IndexKey.USES, "patch")))
    for module in model.files.modules(users):
        callees = module.stream.calls.callee_token
        for row in module.stream.spelled("object")[callees].nonzero()[0].tolist():
            call = call_at(module, row)
            is_patch = module.spelling(call.callee - 2) == "patch" and "create" not in call.keywords
            if is_patch and len(call.positional) > 1 and len(call.positional[1]) == 1:
                yield from _judged(model, module, call.positional[0], call.positional[1][0])


def _judged(
    model: SemanticModel, module: Module, target: range, token: int
) -> Iterator[BrokenReference]:
    value, namespace = string_value(module.stream, token), _namespace_at(model, module, target)
    if not (value and namespace) or is_guarded(module, token):
        return
    name, start = value
    is_absent = isinstance(namespace.member(name), Absent) and model.lacks_member(namespace, name)
    if is_absent and "__" not in name[1:]:  # A private name is spelled otherwise in its class.
        claim = f"`{namespace.title}` has no `{name}`"
        meant, _ = nearest_entry(name, {member: plain(member) for member in namespace.names()})
        evidence = [verbatim(claim)] if meant else []
        span = start, start + len(name)
        yield BrokenReference(
            module.path,
            *span,
            "undefined",
            name,
            claim,
            evidence,
            Proof.LEARNED,
            _SUSPICION,
            meant or None,
        )


def _namespace_at(model: SemanticModel, module: Module, tokens: range) -> Namespace | None:
    """Return the project's class or module that some tokens name. An instance may have more."""
    if not module.is_word(tokens[-1]) or chain_start(module, tokens[-1]) != tokens[0]:
        return None
    answer = model.lookup(module, tokens[-1])
    if isinstance(answer, Definition):
        return model.class_of(answer) if answer.role == Role.CLASS else None
    return answer if isinstance(answer, ModuleNamespace) else None
