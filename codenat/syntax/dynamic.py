"""Flag the scopes whose names may be made or read at run time, as by `exec` or `globals()`."""

from collections.abc import Iterator

import numpy as np

from codenat.sources.languages import Semantics
from codenat.syntax.brackets import CLOSERS, OPENERS
from codenat.syntax.scopes import enclosing_scopes
from codenat.syntax.stream import Role, Stream
from codenat.syntax.tables import ScopeFlag, ScopeKind

_ANY_NAME = ScopeFlag.DYNAMIC_NAMES | ScopeFlag.DYNAMIC_MEMBERS
_LONGEST_SUBSCRIPT = 40  # Tokens.
_WRITING_METHODS = ("update", "setdefault", "__setitem__")
_READING_CALLS = """eval format format_map substitute safe_substitute update dict list set sorted
    len str repr print copy deepcopy dumps iteritems __import__ get_type_hints timeit"""
_LISTING_MEMBERS = ("vars", "__dict__", "dir", "getmembers")


def flag_dynamic_scopes(stream: Stream, semantics: Semantics) -> None:
    """Set the `ScopeFlag`s that the words of `semantics.dynamic` call for."""
    if set(stream.words).isdisjoint(word for words in semantics.dynamic.values() for word in words):
        return
    scopes, flags = stream.scopes, stream.scopes.flags
    home = enclosing_scopes(scopes, ScopeKind.FUNCTION, ScopeKind.CLASS)[stream.scope]
    classes = enclosing_scopes(scopes, ScopeKind.CLASS)[stream.scope]

    def tokens(key: str, is_bare: bool = True) -> list[int]:
        """`eval` is the language's own only as a bare name, and not in `model.eval()`."""
        marks = stream.among(semantics.dynamic.get(key, ()))
        return list(np.flatnonzero(marks & (stream.role <= Role.USE) if is_bare else marks))

    flags[home[tokens("names")]] |= _ANY_NAME
    flags[home[tokens("reads")]] |= ScopeFlag.DYNAMIC_READS
    for token in tokens("locals"):  # A function's variables cannot be set that way.
        if scopes.kind[home[token]] != ScopeKind.FUNCTION and _is_written_call(stream, token):
            flags[home[token]] |= _ANY_NAME
    for token in tokens("globals"):
        flags[0] |= ScopeFlag.DYNAMIC_READS
        if _is_written_call(stream, token):
            is_late = _runs_late(stream, token)
            flags[0] |= ScopeFlag.LATE_NAMES | ScopeFlag.DYNAMIC_MEMBERS if is_late else _ANY_NAME
    setting = (at for at in tokens("setters", False) if _may_set_own(stream, at, semantics))
    opened = classes[[*tokens("members", False), *setting]]
    flags[opened[opened > 0]] |= ScopeFlag.DYNAMIC_MEMBERS


def _spellings(stream: Stream, first: int, count: int) -> Iterator[str]:
    """Yield some spellings, with "" for each place outside the file."""
    return (
        stream.spelling(at) if 0 <= at < len(stream) else "" for at in range(first, first + count)
    )


def _is_written_call(stream: Stream, token: int) -> bool:
    """Whether a call without arguments returns a table of names that may then be written to."""
    is_call = list(_spellings(stream, token + 1, 2)) == ["(", ")"]
    return is_call and _is_written(stream, token, token + 3)


def _is_written(stream: Stream, first: int, stop: int) -> bool:
    """Whether the dictionary that some tokens stand for may get an entry where they stand."""
    [before], (after, member) = _spellings(stream, first - 1, 1), _spellings(stream, stop, 2)
    if after == ".":
        return member in _WRITING_METHODS
    if after == "[":
        depth, ahead = 0, _spellings(stream, stop, _LONGEST_SUBSCRIPT)
        for spelling in ahead:
            if not (depth := depth + (spelling in OPENERS) - (spelling in CLOSERS)):
                return next(ahead, "=") == "="
        return True
    if before in ("in", "**", "%", "==", "return") or after in ("==", "!="):
        return False
    arguments = stream.arguments
    for call in arguments.call[(arguments.stop == stop) & (arguments.first >= first - 2)].tolist():
        return stream.spelling(stream.calls.callee_token[call]) not in _READING_CALLS.split()
    return True


def _runs_late(stream: Stream, token: int) -> bool:
    """Whether a token is in a function that neither runs as its file loads, nor copies a module."""
    scopes = stream.scopes
    functions = enclosing_scopes(scopes, ScopeKind.FUNCTION)
    function = functions[stream.scope[token]]
    if not function or scopes.definition[function] < 0:
        return False
    while outer := functions[scopes.parent[function]]:
        function = outer
    if stream.among(_LISTING_MEMBERS)[scopes.first[function] : scopes.stop[function]].any():
        return False
    name = stream.name(stream.definitions.name[scopes.definition[function]])
    is_used = stream.spelled(name) & (stream.role == Role.USE)
    return not (functions[stream.scope[is_used]] == 0).any()


def _may_set_own(stream: Stream, token: int, semantics: Semantics) -> bool:
    """Whether `setattr(x, ...)`, `vars(x)` or `x.__dict__` may give its own class a member.

    It does not if it only reads, or if `x` is a field, an import or another parameter.
    """
    after, _, closer = _spellings(stream, token + 1, 3)
    if after == "(":
        subject = token + 2
        if closer == ")" and not _is_written(stream, token, token + 4):
            return False
    else:
        subject = token - 2
        if stream.role[token] == Role.MEMBER and not _is_written(stream, subject, token + 1):
            return False
    if not 0 <= subject < len(stream) or (binding := stream.binding[subject]) < 0:
        return True
    if stream.spelling(subject) in semantics.receivers:
        _, dot, member = _spellings(stream, subject, 3)
        return after != "(" or dot != "." or member.startswith("__")
    is_parameter = stream.definitions.role[binding] == Role.PARAMETER
    is_first = stream.spelling(stream.definitions.token[binding] - 1) == "("
    return is_first if is_parameter else stream.definitions.role[binding] != Role.IMPORT
