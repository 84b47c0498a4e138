"""For `undefined`: whether the code around a name expects that very name to be missing."""

import re

import numpy as np

from codenat.semantics.modules import Module
from codenat.semantics.spans import chain_start
from codenat.syntax.stream import Kind

_VERSION = re.compile(r"version_info|\w*PY_?[23]\w*")
_OF_RELEASE = re.compile(
    r"(?i:version|available)|^_?[A-Z][A-Z_]*(?:\d[A-Z\d_]*|_NEW\w*|_OLD\w*)$|^HA(?:S|VE)_"
)
_CATCHES_NAME = re.compile(r"NameError|\w*[rR]aises\w*|suppress")


def is_expected_to_fail(module: Module, token: int) -> bool:
    """Whether a name stands where a missing one is caught, or where a test has made sure of it.

    In Python, `hasattr(a, ...)` speaks only for members of `a`, and `except ImportError` or
    `except AttributeError` for no bare name.
    """
    spans = module.stream.may_fail
    around = spans[(spans[:, 0] <= token) & (token < spans[:, 1])].tolist()
    if module.rules.imports != "dotted" or token in module.import_at:
        return bool(around)
    return any(_covers(module, first, token) for first, _ in around)


def depends_on_version(module: Module, token: int) -> bool:
    """Whether a name stands in or after a test of some package's version, in the same function.

    A compiler checks every branch, so there only a preprocessor's test excuses a name.
    """
    if module.language.compiled and not module.rules.macros:
        return False
    table, function = module.stream.conditions, module.function_around(token)
    is_before = (table.first < table.stop) & (table.stop <= token)
    is_before &= table.first >= module.stream.scopes.first[function]
    if not function:  # At the top level, only the statement around it counts.
        is_before &= np.isin(
            table.statement_token, table.statement_token[table.branch_stop > token]
        )
    conditions = map(range, table.first[is_before].tolist(), table.stop[is_before].tolist())
    return any(_OF_RELEASE.search(module.spelling(at)) for tokens in conditions for at in tokens)


def _covers(module: Module, first: int, token: int) -> bool:
    """Whether the span of Python that begins at `first` excuses a token."""
    is_bare = not module.is_qualified(token) and module.spelling(token + 1) != "="
    if module.spelling(first) == "if":
        stop = first + int((module.stream.kind[first:] == Kind.LAYOUT).argmax())
        condition = [module.spelling(at) for at in range(first, stop)]
        if any(map(_VERSION.fullmatch, condition)):
            return True
        if "hasattr" in condition:
            head = module.spelling(chain_start(module, token))
            return any("builtin" in word for word in condition) if is_bare else head in condition
    return not is_bare or any(map(_CATCHES_NAME.fullmatch, module.stream.words))
