"""A file's bytes as text, and the contents that are not worth reading."""

import re

import webencodings

MAX_BYTES = 4 << 20
TOO_LARGE = f"larger than {MAX_BYTES >> 20} MiB"
_BINARY_PROBE = 8000  # As git has it.
_MINIFIED_LINE = 1000
_HEADER_LINES = 40
_COMMENT = re.compile(r'\s*(?:#|//|/\*|\*|<!--|"""|<\?php)')
_GENERATED = re.compile(
    r"@generated\b|<auto-?generated"
    r"|^\W*Code generated\b"
    r"|(?i:\b(?:this|the) (?:file|code|module|header|class)(?: is| was| has been)?"
    r" (?:(?:auto(?:matically)?|machine)[- ]?)?generated\b"
    r"|generated\b.*\bdo not (?:edit|modify)|\bdo not (?:edit|modify)\b.*generated)"
    r"|^\W*A Bison parser, made by"
)
# Further down, such a comment is about the next statement.
_GENERATED_AT_TOP = re.compile(
    r"\W*(?:G|(?i:auto(?:matically)?[- ]?g))enerated (?:by|from|with|using|code|file|on)\b"
)
_MOST_LINES_ABOVE = 2


def decode(data: bytes, errors: str = "replace") -> str:
    """Return text whose lines end in a line feed and are numbered as git numbers them."""
    text: str = webencodings.decode(data, webencodings.UTF8, errors)[0]
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def reason_to_skip(text: str, vouched_for: bool) -> str | None:
    return (
        "binary" if "\0" in text[:_BINARY_PROBE] else None if vouched_for else _machine_made(text)
    )


def _machine_made(text: str) -> str | None:
    """Return "generated" or "minified" if no person wrote the text."""
    lines = text.split("\n")
    above = 0
    for line in lines[:_HEADER_LINES]:
        if not _COMMENT.match(line):
            above += bool(line.strip())
        elif _GENERATED.search(line[:300]) or (
            above <= _MOST_LINES_ABOVE and _GENERATED_AT_TOP.match(line[:300])
        ):
            return "generated"
    # Counting punctuation, not characters, spares a file with one long literal.
    packed = sum(_punctuation(line) for line in lines if len(line) > _MINIFIED_LINE)
    return "minified" if packed > max(100, _punctuation(text) // 2) else None


def _punctuation(text: str) -> int:
    return sum(map(text.count, ",;(){}"))
