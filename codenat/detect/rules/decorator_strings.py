"""For `argument`: find a decorator's string that names no parameter, where its fellows all do.

An option's `--dry-run`, a route's `<id>` and a test's `"width,height"` each name parameters of the
function below. Which decorators work so is learned from their other uses.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import is_akin, nearest
from codenat.detect.evidence import Clause, Evidence, verbatim
from codenat.detect.rules.pairings import Call, PairRule, Unpaired, call_at, calls_among
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.spans import chain_start
from codenat.syntax.stream import Role
from codenat.syntax.strings import string_value
from codenat.syntax.tables import Flag

_FEWEST_MATCHED, _LEAST_SHARE = 3, 0.9
_MOST_FILES, _ENOUGH_USES = 20, 40
_LONG_OPTION = re.compile(r"--([A-Za-z][\w-]*)(?: ?/.*)?")
_LIST = re.compile(r"[^\W\d]\w*(?:, ?[^\W\d]\w*)*")
_IN_ROUTE = re.compile(r"<(?:\w+:)?(\w+)>|\{(\w+)(?::\w+)?\}")


class _Decoration(NamedTuple):
    """One decorator on one function."""

    call: Call
    names: dict[str, int]  # Those that its strings give, each with its string's token.
    function: Definition
    parameters: dict[str, Definition]

    @property
    def unmatched(self) -> list[str]:
        """Its names that are no parameters."""
        return [name for name in self.names if name not in self.parameters]


def unmatched_decorator_strings(context: DetectorContext) -> Iterator[Unpaired]:
    """Yield the strings of decorators that should name a parameter, and do not."""
    code = context.code
    is_decorator = code.spelled("@")[code.chain_start - 1] & context.wanted

    @cache
    def uses_of(decorator: str) -> list[_Decoration]:
        files, uses = context.model.files, list[_Decoration]()
        for module in files.modules(files.paths(IndexKey.USES, decorator)[:_MOST_FILES]):
            uses += _decorations(module, decorator)
            if len(uses) >= _ENOUGH_USES:
                break
        return uses

    for module, start, call in calls_among(context, is_decorator):
        if (use := _decoration(module, call)) and use.unmatched:
            yield from _judged(use, uses_of(module.spelling(call.callee)), start)


def _judged(use: _Decoration, uses: list[_Decoration], start: int) -> Iterator[Unpaired]:
    """Report a decorator that names no parameter, if nearly all of its other uses do."""
    module, name = use.function.module, use.unmatched[0]
    others = [one for one in uses if (one.function.module, one.call) != (module, use.call)]
    matched = [one for one in others if not one.unmatched]
    if len(matched) < max(_FEWEST_MATCHED, _LEAST_SHARE * len(others)):
        return
    beside = (one for one in _decorations(module, None) if one.function == use.function)
    spare = use.parameters.keys() - {name for one in beside for name in one.names}
    meant = next((one.name for one in nearest(name, spare) if is_akin(name, one.name)), None)
    # A keyword that the others do without may say that this one gives no argument.
    if not meant and not use.call.keywords.keys() <= {
        k for one in matched for k in one.call.keywords
    }:
        return
    claim = f"`{use.function.name}` has no parameter `{name}`"
    values = [str(len(matched)), str(len(others)), module.spelling(use.call.callee)]
    evidence: list[Evidence] = [Clause("{} of {} other uses of `{}` name a parameter", values)]
    if meant:
        evidence.insert(0, verbatim(f"it has `{meant}`"))
    yield Unpaired(PairRule.DECORATOR, start + use.names[name], claim, evidence)


def _decorations(module: Module, decorator: str | None) -> Iterator[_Decoration]:
    """Yield a file's uses of one decorator, or of all, that give names."""
    callees = module.stream.calls.callee_token
    is_wanted = module.stream.spelled(decorator)[callees] if decorator else callees >= 0
    for row in np.flatnonzero(is_wanted).tolist():
        is_decorator = module.spelling(chain_start(module, callees.item(row)) - 1) == "@"
        if is_decorator and (use := _decoration(module, call_at(module, row))):
            yield use


def _decoration(module: Module, call: Call) -> _Decoration | None:
    """Pair a decorator with the function below it, unless that takes any keyword."""
    if call.spread or not (names := _names_in(module, call)):
        return None
    table, scope = module.stream.definitions, module.stream.scope.item(call.callee)
    is_below = (table.token >= call.stop) & (table.role >= Role.FUNCTION) & (table.body > 0)
    rows = np.flatnonzero(is_below)[:1].tolist()
    if not rows or not (function := Definition(module, (rows[0],))).is_function:
        return None
    if scope not in (function.scope, function.body):  # It stands on a parameter.
        return None
    inside = (Definition(module, rows) for rows in module.names_in(function.body).values())
    parameters = {one.name: one for one in inside if one.role == Role.PARAMETER}
    if any(parameter.flags & Flag.KEYWORDS for parameter in parameters.values()):
        return None
    return _Decoration(call, names, function, parameters)


def _names_in(module: Module, call: Call) -> dict[str, int]:
    """Return the parameters that a decorator's first strings would name, with their tokens."""
    texts: dict[int, str] = {}
    for tokens in call.positional:
        if len(tokens) > 1 or not (value := string_value(module.stream, tokens[0])):
            break
        texts[tokens[0]] = value[0]
    if not texts:
        return {}
    token, text = next(iter(texts.items()))
    if text.startswith("/"):
        return {angled or braced: token for angled, braced in _IN_ROUTE.findall(text)}
    if not text.startswith("-"):
        return dict.fromkeys(re.split(", ?", text), token) if _LIST.fullmatch(text) else {}
    # An option goes by a plain name among its strings, or else by its first long form.
    plain = [(text, token) for token, text in texts.items() if text.isidentifier()]
    options = ((_LONG_OPTION.fullmatch(text), token) for token, text in texts.items())
    long = [(match[1].replace("-", "_").lower(), token) for match, token in options if match]
    return dict((plain or long)[:1])
