"""For `argument`: find the placeholders that get no value, also in a constant that is far away."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.analyses.respelling import is_akin, nearest
from codenat.detect.evidence import Clause, Evidence, verbatim
from codenat.detect.rules.formats import READERS
from codenat.detect.rules.pairings import Call, PairRule, Unpaired, calls_among
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.spans import chain_start
from codenat.syntax.brackets import CLOSERS, OPENERS
from codenat.syntax.stream import Kind, Role
from codenat.syntax.strings import string_value
from codenat.wording import counted

_LATEST_FORMAT = 3  # Among a call's arguments.
_TRANSLATORS = ("_", "gettext", "gettext_lazy")
_LOGGER = re.compile(r"(?i)(?:\w*_)?(?:log|logging)|\w*logger")
_PLAIN_PLACEHOLDER = re.compile(r"(?<![\w%])%[sdr]\b|(?<!\{)\{[A-Z]\w+\}")
_MAY_BE_ARRAY = re.compile(r"(?i)(?:s|\]|array|list|arr)$")


class _Template(NamedTuple):
    """A format string."""

    text: str
    constant: Definition | None = None  # If it is not written in place.


class _Values(NamedTuple):
    """What a format string is given."""

    positional: int
    names: Mapping[str, int]  # The token of each.
    is_exact: bool = False  # A value too many is an error as well.


def unfilled_placeholders(context: DetectorContext) -> Iterator[Unpaired]:
    """Yield the places where a format string is given too few values, or lacks a named one."""
    code, words = context.code, context.code.keywords
    callees = re.compile("|".join(words.formatters.values()) or "(?!)")
    is_formatter = code.spelled(*filter(callees.fullmatch, code.words.spellings))
    for module, start, call in calls_among(context, is_formatter & context.wanted):
        yield from _of_function(context, module, start, call)
    if words.format_method:
        is_method = code.spelled(words.format_method) & code.has_role(Role.MEMBER)
        for module, start, call in calls_among(context, is_method & context.wanted):
            template = _template_before(context.model, module, call.callee - 1)
            if template and not call.spread:
                values = _Values(len(call.positional), call.keywords)
                yield from _unfilled(template, "fields", values, start, call.callee)
    if words.format_operator:
        is_operator = code.spelled(words.format_operator) & context.wanted
        for position in np.flatnonzero(is_operator & (code.kind == Kind.OPERATOR)).tolist():
            module, token = context.locate(position)
            values_after = _literal_after(module, token)
            if values_after and (template := _template_before(context.model, module, token)):
                yield from _unfilled(template, "percent", values_after, position - token, token)


def _of_function(
    context: DetectorContext, module: Module, start: int, call: Call
) -> Iterator[Unpaired]:
    """Judge a call such as `printf` or a logger's, whose first string is the format."""
    name, words = module.spelling(call.callee), context.code.keywords
    is_logger = re.fullmatch(words.log_levels, name)
    is_strict = bool(words.format_operator)  # The format comes first, and a spare value raises.
    if call.spread or _is_own_format(module, call):
        return
    if is_logger and not _LOGGER.fullmatch(module.spelling(call.callee - 2)):
        return
    leading = enumerate(call.positional[: 1 if is_strict else _LATEST_FORMAT])
    formats = ((at, _template_at(context.model, module, tokens)) for at, tokens in leading)
    at, template = next((pair for pair in formats if pair[1]), (0, None))
    given = call.positional[at + 1 :]
    if not template or (module.rules.overloads and _may_be_array(context.model, module, given)):
        return
    is_own = is_logger and isinstance(context.model.lookup(module, call.callee), Definition)
    if is_own and (is_strict or not given):
        return  # The project's own logger has its own rules, unless it is seen to take values.
    if is_logger and not given and not _PLAIN_PLACEHOLDER.search(template.text):
        return  # A message with no values is printed as it is.
    # A logger whose messages have braces is not the standard library's.
    values = _Values(len(given), {}, is_exact=is_strict and "{" not in template.text)
    for style, pattern in words.formatters.items():
        asked = READERS[style](template.text) if re.fullmatch(pattern, name) else None
        if asked and not asked.names:
            yield from _unfilled(template, style, values, start, call.callee)


def _may_be_array(model: SemanticModel, module: Module, values: list[range]) -> bool:
    """Whether a call's one value may be an array, which then stands for all of them."""
    if len(values) != 1:
        return False
    last = values[0][-1]
    if isinstance(variable := model.lookup(module, last), Definition):
        around = range(variable.declared.start, variable.token + 2)
        if variable.declared and not {"[", "...", "var"}.isdisjoint(
            map(variable.module.spelling, around)
        ):
            return True
    name = module.spelling(module.callee_before.get(last, last))
    return name == "}" or bool(_MAY_BE_ARRAY.search(name))


def _is_own_format(module: Module, call: Call) -> bool:
    """Whether a function called `format` is not the language's, and so has formats of its own."""
    if module.spelling(call.callee).lower() != "format":
        return False
    if module.is_qualified(call.callee):
        return module.spelling(call.callee - 2).lower() != "string"
    return module.rules.overloads or module.defines("format")


def _template_before(model: SemanticModel, module: Module, stop: int) -> _Template | None:
    """Return the format string that ends before a token, if nothing else is joined to it."""
    kind, first, last = module.stream.kind, stop - 1, stop
    if module.spelling(first) == ")":
        first = last = stop - 1
        while first and kind.item(first - 1) == Kind.STRING:
            first -= 1
        before = first - 2
        is_call = module.spelling(before) in CLOSERS or kind.item(max(before, 0)) == Kind.NAME
        if module.spelling(first - 1) != "(" or (
            is_call and module.spelling(before) not in _TRANSLATORS
        ):
            return None
    elif kind.item(first) == Kind.STRING:
        while first and kind.item(first - 1) == Kind.STRING:
            first -= 1
    elif module.is_word(first):
        first = chain_start(module, first)
    is_operand = module.spelling(first - 1) in ("%", "*") and module.spelling(stop) == "%"
    return None if is_operand else _template_at(model, module, range(first, last))


def _template_at(model: SemanticModel, module: Module, tokens: range) -> _Template | None:
    """Return the format string that some tokens spell, or that they name as a constant."""
    if text := _text_of(module, tokens):
        return _Template(text)
    if not (tokens and module.is_word(tokens[-1]) and chain_start(module, tokens[-1]) == tokens[0]):
        return None
    constant = model.lookup(module, tokens[-1])
    if not isinstance(constant, Definition) or len(constant.rows) > 1:
        return None
    if constant.role not in (Role.VARIABLE, Role.GLOBAL, Role.FIELD):
        return None
    if not (text := _text_of(constant.module, constant.value)):
        return None
    return _Template(text, constant) if _is_constant(model, constant) else None


def _is_constant(model: SemanticModel, variable: Definition) -> bool:
    """Whether a variable keeps its first value, and no subclass or other file gives it another."""
    module, files = variable.module, model.files
    if module.stream.definitions.writes.item(variable.rows[0]) > 1:
        return False
    if variable.is_local:
        return True
    namesakes = module.stream.spelled(variable.name)[module.stream.definitions.token].sum()
    is_overridden = variable.scope and len(files.paths(IndexKey.DEFINES, variable.name)) > 1
    return namesakes == 1 and not is_overridden and not files.paths(IndexKey.SETS, variable.name)


def _text_of(module: Module, tokens: range) -> str:
    """Return what some adjoining strings say, or "" if anything else stands among them."""
    if tokens and (module.spelling(tokens[0]), module.spelling(tokens[-1])) == ("(", ")"):
        tokens = tokens[1:-1]
    texts = []
    for token in tokens:
        value = string_value(module.stream, token)
        # The braces of a string that is formatted as it is read mean something else.
        if not value or re.match(r"(?i)[rb]?[f$]", module.stream.text_of(token)):
            return ""
        texts.append(value[0])
    return "".join(texts)


def _literal_after(module: Module, operator: int) -> _Values | None:
    """Return the values in the tuple or the dictionary that stands after an operator."""
    opener = module.spelling(operator + 1)
    if opener not in ("(", "{"):
        return None
    depth, firsts = 0, [operator + 2]
    for token in range(operator + 1, len(module.stream)):
        spelling = module.spelling(token)
        depth += (spelling in OPENERS) - (spelling in CLOSERS)
        if not depth:
            break
        if depth == 1 and spelling in ("for", "lambda"):
            return None
        if depth == 1 and spelling == ",":
            firsts.append(token + 1)
    items = [first for first in firsts if first < token]
    if module.spelling(token + 1) in (".", "[", "(", "*", "**"):
        return None
    if any(module.spelling(first) in ("*", "**") for first in items):
        return None
    if opener == "(":  # Without a comma, the one value may be a tuple itself.
        return _Values(len(items), {}, is_exact=True) if len(firsts) > 1 else None
    keys = {first: string_value(module.stream, first) for first in items}
    names = {key[0]: first for first, key in keys.items() if key}
    return _Values(1, names) if len(names) == len(keys) > 0 else None


def _unfilled(
    template: _Template, style: str, values: _Values, start: int, token: int
) -> Iterator[Unpaired]:
    """Compare a format with its values. `token` fills it in, in the file that begins at `start`."""
    if not (asked := READERS[style](template.text)):
        return
    evidence: list[Evidence] = []
    if constant := template.constant:
        evidence = [Clause("see `{}`", [constant.name]).at(constant.module.path, constant.line)]
    if missing := [name for name in asked.names if name not in values.names]:
        claim = f"the placeholder `{missing[0]}` gets no value"
        spare = [name for name in values.names if name not in asked.names]
        alike = [near.name for near in nearest(missing[0], spare) if is_akin(missing[0], near.name)]
        if alike and style == "fields":
            position = start + values.names[alike[0]]
            evidence = [verbatim(claim), *evidence]
            yield Unpaired(PairRule.PLACEHOLDER, position, claim, evidence, missing[0])
            return
        if spare:
            evidence.insert(0, Clause("`{}` is given, and has no placeholder", [spare[0]]))
        yield Unpaired(PairRule.PLACEHOLDER, start + token, claim, evidence)
    elif asked.positional > values.positional or (
        values.is_exact and asked.positional < values.positional
    ):
        claim = (
            f"the format takes {counted(asked.positional, 'value')}, and gets {values.positional}"
        )
        yield Unpaired(PairRule.PLACEHOLDER, start + token, claim, evidence)
