"""Whether an expression has the same value each time that it is evaluated."""

import re
from enum import IntEnum

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.semantics.modules import Definition, Module
from codenat.semantics.name_index import IndexKey
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag, ScopeKind
from codenat.syntax.words import subwords

_VOLATILE = re.compile(r"(?i)@?volatile|_?atomic\w*|__IOM?|__I")
_MOST_QUALIFIERS = 6  # Tokens before a declared type.
_MOST_NAMESAKES = 5  # Files that define a member whose receiver is unknown.


class Variation(IntEnum):
    """What is known of an expression. Of its parts, the highest decides."""

    STEADY = 0
    UNCLEAR = 1  # It calls a function of the project, which shows no effect itself.
    OPAQUE = 2  # It calls a function that was not read.
    VARIES = 3


def variation_of(context: DetectorContext, tokens: range) -> Variation:
    """Return how far an expression may vary, judged by its names and their definitions."""
    code = context.code
    if code.spelled("new")[tokens.start : tokens.stop].any():
        return Variation.VARIES
    names = (at for at in tokens if code.kind[at] == Kind.NAME)
    return max((_of_name(context, at) for at in names), default=Variation.STEADY)


def _of_name(context: DetectorContext, position: int) -> Variation:
    code, keywords = context.code, context.code.keywords
    words, is_called = subwords(code.spelling(position)), code.invocations.is_callee[position]
    if _is_named_to_vary(context, position, words):
        return Variation.VARIES
    definitions = definitions_at(context, position)
    if not is_called:
        qualifiers = (word for definition in definitions for word in type_words(definition))
        is_volatile = any(map(_VOLATILE.fullmatch, qualifiers))
        return Variation.VARIES if is_volatile else Variation.STEADY
    bodies = [
        definition for definition in definitions if definition.is_function and definition.body > 0
    ]
    for body in bodies:
        context.model.files.trace.note_content(body.module.path)
    if any(_has_effect(body, keywords.advancing, keywords.varying) for body in bodies):
        return Variation.VARIES
    if words and words[0] in keywords.queries:
        return Variation.STEADY
    return Variation.UNCLEAR if bodies else Variation.OPAQUE


def _is_named_to_vary(context: DetectorContext, position: int, words: list[str]) -> bool:
    """Whether a name suggests a changing value, as `next()`, `Random.value` and `Now` do."""
    code, keywords, name = context.code, context.code.keywords, context.code.spelling(position)
    is_variable = code.bindings.of[position] >= 0
    if code.invocations.is_callee[position] or (context.model.rules.bare_calls and not is_variable):
        return _advances(name, keywords.advancing) or _has(words, keywords.varying)
    if code.spelling(position + 1) in code.semantics.accessors:  # As in `Random.value`.
        return _has(words, keywords.varying)
    # A property such as `DateTime.Now`, and not a plain field.
    is_property = code.role[position] == Role.MEMBER and name[0].isupper()
    return bool(is_property) and _has(words[:2], keywords.varying)


def _has(words: list[str], wanted: list[str]) -> bool:
    return not set(words).isdisjoint(wanted)


def _advances(name: str, verbs: list[str]) -> bool:
    """Whether a name starts with one of the verbs, or ends in one as `array_pop` does."""
    words = subwords(name)
    is_question = _has(words[:1], ["is", "has", "can", "should"])
    starts = name.lower().lstrip("_").startswith(tuple(verbs))
    return starts or (_has(words[-1:], verbs) and not is_question)


def _has_effect(function: Definition, verbs: list[str], varying: list[str]) -> bool:
    """Whether a body writes to something that outlives it, or calls what may."""
    module, stream = function.module, function.module.stream
    tokens = np.arange(stream.scopes.first[function.body], stream.scopes.stop[function.body])
    for token in tokens[stream.kind[tokens] == Kind.NAME].tolist():
        name, following = module.spelling(token), module.spelling(token + 1)
        if _has(subwords(name), varying) or (following == "(" and _advances(name, verbs)):
            return True
        is_written = {following, module.spelling(token - 1)} & {"++", "--"} or (
            following in ("=", "+=", "-=", "*=", "^=") and stream.role[token] != Role.KEY
        )
        if is_written and not _is_local(module, token):
            return True
    return False


def _is_local(module: Module, token: int) -> bool:
    if (binding := module.stream.binding.item(token)) < 0:
        return False
    return bool(module.stream.scopes.kind[module.bound(binding).scope] >= ScopeKind.FUNCTION)


def definitions_at(context: DetectorContext, position: int) -> list[Definition]:
    """Return what a name is defined as. A member of an unknown receiver may be any namesake."""
    answer, name = context.names.answer(position), context.code.spelling(position)
    if isinstance(answer, Definition):
        return answer.split_rows()
    files = context.model.files
    paths = (
        files.paths(IndexKey.DEFINES, name) if context.code.role[position] == Role.MEMBER else []
    )
    namesakes = (
        module.member(scope, name)
        for module in files.modules(paths if len(paths) <= _MOST_NAMESAKES else [])
        for scope in module.class_scopes()
    )
    return [
        definition for namesake in filter(None, namesakes) for definition in namesake.split_rows()
    ]


def type_words(definition: Definition) -> list[str]:
    """Return the words of a declared type, with the qualifiers that stand before it."""
    module, declared = definition.module, definition.declared
    first = start = min(declared.start, definition.token) if declared else definition.token
    line = module.stream.line
    while first > max(start - _MOST_QUALIFIERS, 0) and line[first - 1] == line[start]:
        if module.spelling(first - 1) in (";", "{", "}", "(", ",", ")"):
            break
        first -= 1
    is_written = definition.role <= Role.PARAMETER and not definition.flags & Flag.ELEMENT
    tokens = {*declared, *(range(first, definition.token) if is_written else ())}
    return [module.spelling(token) for token in sorted(tokens) if module.is_word(token)]
