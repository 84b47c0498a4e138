"""What a string literal says."""

import re

from codenat.syntax.stream import Kind, Stream

_QUOTED = re.compile(r"""[A-Za-z@:]{0,2}#*("{3}|'{3}|["'`])(.*)\1#*|:()(\w+[?!]?)""", re.DOTALL)


def string_value(stream: Stream, token: int) -> tuple[str, int] | None:
    """Return the text between a string's quotes, with the offset at which it starts.

    Escapes stay as they are written. Ruby's symbols count as strings. The answer is None for a
    piece of a string that has code in it, and for a string too long for the stream to keep.
    """
    if stream.kind.item(token) != Kind.STRING:
        return None
    if not (match := _QUOTED.fullmatch(stream.text_of(token))):
        return None
    group = 2 if match[1] else 4
    return match[group], stream.start.item(token) + match.start(group)
