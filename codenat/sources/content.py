"""Skip a file for its content: binary, generated, minified, or not in its name's language."""

import re
from collections.abc import Iterator
from functools import cache

from codenat.sources.code import Code, Unreadable
from codenat.sources.embedded import code_in
from codenat.sources.languages import Language

_BINARY_PROBE = 8000  # As git has it.
_OPENING, _ENDING = 6000, 300  # Characters in which a tool leaves its traces.
_MINIFIED_LINE = 1000
_HEADER_LINES, _HEADER_WIDTH = 40, 300
_MOST_LINES_ABOVE = 2  # Of code, above a comment that still counts as the file's header.

_COMMENT = re.compile(r'\s*(?:#|//|/\*|\*|<!--|"""|<\?php)[\s#/*!"=~^|-]*(.*?)[\s#/*!"=~^|>-]*$')
_SENTENCE_END = re.compile(r"[.!:;,] +| -+ |\*{2,}")
_AUTO = r"(?:(?:auto(?:matically)?|machine|programm?atically)[- ]?)?@?generated"
_THIS_FILE = (
    r"(?:this(?: \S+){0,2}?|the following(?: \w+)?) ?(?:file|code|module|header|class|source)"
)
# Each must open a sentence, so that it speaks of the file itself.
_GENERATED = re.compile(
    rf"@generated\b|<auto-?generated|A Bison parser$"
    rf"|(?i:{_THIS_FILE} (?:(?:is|was|has been) {_AUTO}\b(?! to | when | if )|{_AUTO} (?:by|from) )"
    rf"|this is an? {_AUTO}(?: \S+)? (?:file|code|module|header|class|source)\b)"
)
# These say so only at the top, or beside a warning. Further down they are about a statement.
_GENERATED_BY = re.compile(
    rf"(?i)(?:code |file |it is |begin )?{_AUTO}(?: code| content| file| source| header)?"
    r"(?: automatically)?(?:$| \(| (?:by|from|with|using|on|do not)\b)"
)
_ABOUT_OTHER_CODE = re.compile(r"(?i) (?:is|are|was|were|must|should|can|will|goes|lives?|has) ")
_WARNING = re.compile(
    r"(?i)\b(?:do not|don't|never) (?:hand[- ])?(?:edit|modify|change)"
    r"(?:$| (?:this|it|manually|by hand|directly)\b)"
)
_TAKEN_OVER = re.compile(
    r"(?i)\b(?:now|since|then|but)\b[^.]*\b(?:by hand|manually|hand-\w+)|\bsafe to edit\b"
)
_POINTER = "a Git LFS pointer"
_OTHER_FORMATS = {
    "XML": r"\s*<(?:\?xml\s|!DOCTYPE (?!html))",
    "HTML": r"\s*<(?:!doctype html|html[\s>]|head>)",
    _POINTER: r"version https://git-lfs\.github\.com/spec/",
    "JSON": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:\s*["\d\[{]',
    "a patch": r"diff --git |--- .*\n\+\+\+ .*\n@@ ",
}


def code_to_read(text: str, language: Language, vouched_for: bool) -> Code | str:
    """Return the code in a file's text, or the reason to skip the file.

    A file that the settings or `.gitattributes` have `vouched_for` may look machine-made.
    """
    if not (container := language.container):
        return reason_to_skip(text, language, vouched_for) or Code(text, language)
    if re.match(_OTHER_FORMATS[_POINTER], text):
        return f"not {language.name} but {_POINTER}"
    try:
        code = code_in(text, language)
    except Unreadable as error:
        return "binary" if "\0" in text[:_BINARY_PROBE] else str(error)
    if vouched_for:
        return code
    if _says_generated(code.text) or _compiled(*container.generated).search(code.text):
        return "generated"
    return _machine_made(code.blanked.strip(), code.language) or code


def reason_to_skip(text: str, language: Language, vouched_for: bool) -> str | None:
    """Return why a plain source file is not worth reading, or None."""
    if "\0" in text[:_BINARY_PROBE]:
        return "binary"
    if vouched_for:
        return None
    if other := _other_format(text[:_OPENING], language):
        return f"not {language.name} but {other}"
    return _machine_made(text, language)


def _machine_made(text: str, language: Language) -> str | None:
    """Return "generated" or "minified" if a tool wrote the text."""
    traces = _compiled(*language.generated)
    if _says_generated(text) or traces.search(text, 0, _OPENING) or traces.search(text[-_ENDING:]):
        return "generated"
    # Counting punctuation, not characters, spares a file with one long literal.
    packed = sum(_punctuation(line) for line in text.split("\n") if len(line) > _MINIFIED_LINE)
    return "minified" if packed > 100 and packed > _punctuation(text) // 2 else None


@cache
def _compiled(*patterns: str) -> re.Pattern[str]:
    """Return one expression that matches any of the patterns."""
    return re.compile("|".join(patterns) or "(?!)", re.MULTILINE)


def _other_format(opening: str, language: Language) -> str | None:
    """Name the format or language that a file's opening is in, if that is not its own."""
    for name, pattern in _OTHER_FORMATS.items():
        if name not in language.embedded_in and re.match(pattern, opening, re.IGNORECASE):
            return name
    others = language.mistaken_for.items()
    return next((name for name, pattern in others if _compiled(pattern).search(opening)), None)


def _says_generated(text: str) -> bool:
    """Whether a comment near the top says that a tool wrote this very file."""
    lines = [line[:_HEADER_WIDTH] for line in text.split("\n", _HEADER_LINES)[:_HEADER_LINES]]
    if not re.search("(?i)generated|Bison", "\n".join(lines)):
        return False
    return any(_marks_file_generated(comment, above) for above, comment in _comments(lines))


def _marks_file_generated(comment: list[str], above: int) -> bool:
    """Whether a comment, with `above` lines of code before it, calls its file generated."""
    # A line that opens in lower case goes on with the sentence before it.
    text = "".join(f" {line}" if line[:1].islower() else f". {line}" for line in comment)
    sentences = _sentences(text)
    if any(map(_WARNING.search, sentences)):
        sentences += [sentence for line in comment for sentence in _sentences(line)]
        return any(
            _GENERATED.match(sentence) or _GENERATED_BY.match(sentence) for sentence in sentences
        )
    if _TAKEN_OVER.search(text):
        return False
    if any(map(_GENERATED.match, sentences)):
        return True
    return above <= _MOST_LINES_ABOVE and any(map(_is_generated_by, sentences))


def _is_generated_by(sentence: str) -> bool:
    """Whether a sentence is like "Generated by protoc", and not like "Generated code is slow"."""
    claim = _GENERATED_BY.match(sentence)
    if not claim or sentence.startswith("g"):
        return False
    return not _ABOUT_OTHER_CODE.search(sentence, claim.end())


def _sentences(text: str) -> list[str]:
    return [sentence.strip(" .!") for sentence in _SENTENCE_END.split(text)]


def _comments(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield the text of each run of comment lines, after the number of code lines above it."""
    above, comment = 0, list[str]()
    for line in [*lines, "end"]:
        if match := _COMMENT.match(line):
            comment.append(match[1])
        elif line.strip():
            yield above, comment
            above, comment = above + 1, []


def _punctuation(text: str) -> int:
    return sum(map(text.count, ",;(){}"))
