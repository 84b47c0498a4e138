"""Read short runs of tokens: a chain of names, a type, a literal, or a definition's value."""

from collections.abc import Iterator

from codenat.semantics.modules import Definition, Module
from codenat.sources.languages import keywords_of
from codenat.syntax.brackets import CLOSERS, OPENERS
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import Flag

_LONGEST_CHAIN = 12  # Names.
_LONGEST_LITERAL = 200  # Tokens.
TAGS = ("struct", "union")
_BEFORE_TYPE = (*TAGS, "*", "&", "?", "\\", "const", "mut", "dyn", "readonly")
_AFTER_TYPE = ("*", "&", "?", "const")
_HOLDERS = ("Promise", "Task", "Result", "Option")  # `await` or `?` takes their first argument.
_NO_TOKENS = range(0)


def chain_start(module: Module, last: int) -> int:
    """Return the first token of `a.b(c).d`, given its last, or -1 if it is no such chain."""
    for _ in range(_LONGEST_CHAIN):
        last = module.callee_before.get(last, last) if module.spelling(last) == ")" else last
        if not module.is_word(last):
            return -1
        if not module.is_qualified(last):
            return last
        last -= 2
    return -1


def _chain_stop(module: Module, first: int) -> int:
    """Return the token after the chain that starts at one."""
    while module.is_word(first):
        stop = module.call_stops.get(first, first + 1)
        if not module.is_qualified(stop + 1):
            return stop
        first = stop + 1
    return first


def type_name(module: Module, tokens: range) -> int | None:
    """Return the token that names a type's class: `B` in `const a::B<C> *`. An array has none."""
    spelling, null = module.spelling, keywords_of(module.language.family).null
    first, stop = tokens.start, tokens.stop
    while spelling(stop - 2) == "|" and spelling(stop - 1) in null:
        stop -= 2
    if spelling(first) in module.rules.wrappers and spelling(first + 1) == "[":
        first, stop = first + 2, stop - 1
    while first < stop and spelling(first) in _BEFORE_TYPE:
        first += 1
    while first < stop and spelling(stop - 1) in _AFTER_TYPE:
        stop -= 1
    if first >= stop:
        return None
    last = first
    while last + 2 < stop and (module.is_qualified(last + 2) or spelling(last + 1) == "\\"):
        last += 2
    rest = spelling(last + 1), spelling(stop - 1)
    is_generic = rest in (("<", ">"), ("<", ">>"), ("[", "]")) and stop - last > 3
    is_generic &= spelling(last + 2) not in ("]", ",")  # An array of arrays.
    is_generic &= not {"|", "&"}.intersection(_outermost(module, range(last, stop)))
    return last if last + 1 >= stop or is_generic else None


def with_depths(module: Module, tokens: range) -> Iterator[tuple[int, int]]:
    """Yield each of some tokens with the number of their brackets that are open just after it."""
    depth = 0
    for token in tokens:
        spelling = module.spelling(token)
        depth += (spelling in OPENERS) - (spelling in CLOSERS)
        yield token, depth


def _outermost(module: Module, tokens: range) -> list[str]:
    """Return the spellings of a type, with "" for each token inside its brackets."""
    depth, spellings = 0, []
    for spelling in map(module.spelling, tokens):
        depth += spelling in OPENERS or spelling == "<"
        spellings.append("" if depth else spelling)
        depth -= (spelling in CLOSERS or spelling == ">") + 2 * (spelling == ">>")
    return spellings


def _first_item(module: Module, tokens: range) -> range:
    """Return some types up to their first comma."""
    return tokens[: [*_outermost(module, tokens), ","].index(",")]


def result_type(function: Definition, is_unwrapped: bool) -> range:
    """Return the type of a function's first result, or of what `await` or `?` makes of it."""
    module, tokens = function.module, function.declared
    if module.rules.imports == "folder" and module.spelling(tokens.start) == "(":
        tokens = _first_item(module, tokens[1:-1])
        is_named = tokens and module.stream.role.item(tokens.start) == Role.PARAMETER
        return tokens[1:] if is_named else tokens
    if module.rules.imports == "dotted":  # A coroutine declares what it finally returns.
        return tokens if is_unwrapped == bool(function.flags & Flag.ASYNC) else _NO_TOKENS
    if not is_unwrapped:
        return _NO_TOKENS if function.flags & Flag.ASYNC else tokens
    holder = type_name(module, tokens)
    if holder is None or module.spelling(holder) not in _HOLDERS:
        return _NO_TOKENS
    return _first_item(module, range(holder + 2, tokens.stop - 1))


def value_of(variable: Definition) -> range:
    """Return the tokens of a variable's value, where the tables have none, too.

    Those are a chain that is assigned to a field, and in Go the call that gives the first name.
    """
    module, at = variable.module, variable.token + 1
    is_element = variable.flags & Flag.ELEMENT
    if variable.value or (is_element and module.rules.imports != "folder"):
        return _NO_TOKENS if is_element else variable.value
    if module.spelling(chain_start(module, variable.token) - 1) == ",":
        return _NO_TOKENS
    while is_element and module.spelling(at) == ",":
        at += 2
    if module.spelling(at) not in ("=", ":=") or module.spelling(at + 1) == "range":
        return _NO_TOKENS
    stop = _chain_stop(module, at + 1 + (module.spelling(at + 1) == "new"))
    ends = module.spelling(stop) == ";" or (
        stop < len(module.stream) and module.stream.kind.item(stop) == Kind.LAYOUT
    )
    is_result = module.spelling(stop - 1) == ")" or not is_element
    return range(at + 1, stop) if ends and is_result else _NO_TOKENS


def literal_sort(module: Module, tokens: range) -> str:
    """Return "string", "list" or "mapping" if some tokens are one such literal, and else ""."""
    opener = module.stream.text_of(tokens.start)
    if len(tokens) == 1:
        return "string" if opener.lstrip("rRuU")[:1] in ("'", '"') else ""
    if opener not in ("[", "{") or len(tokens) > _LONGEST_LITERAL:
        return ""
    depth = 0
    for token in tokens[:-1]:
        depth += (module.spelling(token) in OPENERS) - (module.spelling(token) in CLOSERS)
        if not depth:
            return ""
    if opener == "[":
        return "list"
    return "mapping" if len(tokens) == 2 or module.spelling(tokens.start + 2) == ":" else ""


def decorators_of(definition: Definition) -> list[str]:
    """Return the last name of each decorator of a Python function or class."""
    module, kind = definition.module, definition.module.stream.kind

    def line_start(token: int) -> int:
        while token > 0 and kind.item(token - 1) != Kind.LAYOUT:
            token -= 1
        return token

    names, first = [], line_start(definition.token)
    while first > 1 and module.spelling(first := line_start(first - 1)) == "@":
        last = first + 1
        while module.is_qualified(last + 2):
            last += 2
        names.append(module.spelling(last))
    return names
