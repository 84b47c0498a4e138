"""The heading of a function as one line of text, such as `add(item, count=1) -> None`."""

from codenat.semantics.modules import Definition, Module
from codenat.semantics.spans import with_depths

_FURTHEST_BRACKET = 24  # Tokens from a function's name, past any type parameters.
_LONGEST = 400  # Tokens.


def heading_of(function: Definition) -> str:
    """Return a function's name, its parameters, and its result if that is written after them."""
    module, name = function.module, function.token
    near = range(name + 1, name + _FURTHEST_BRACKET)
    line = module.stream.line.item(name)
    opener = next((token for token in near if module.spelling(token) == "("), None)
    if opener is None or module.stream.line.item(opener) != line:
        return function.name
    depths = with_depths(module, range(opener, size := len(module.stream)))
    stop = next((token + 1 for token, depth in depths if not depth), size)
    if function.declared and function.declared.start >= stop:
        stop = function.declared.stop
    return function.name + _text(module, range(opener, min(stop, opener + _LONGEST)))


def _text(module: Module, tokens: range) -> str:
    """Join some tokens as they are spaced, but on one line."""
    start, end, text = module.stream.start, module.stream.end, ""
    for token in tokens:
        spelling = module.spelling(token)
        if spelling == ")":
            text = text.removesuffix(",")
        elif text and text[-1] != "(" and start.item(token) > end.item(token - 1):
            text += " "
        text += spelling if end.item(token) > start.item(token) else ""
    return text
