"""One file's token stream as records, to inspect a lexer."""

from dataclasses import dataclass
from pathlib import Path

from codenat.errors import Error
from codenat.sources.content import code_to_read
from codenat.sources.languages import language_of, language_of_script
from codenat.sources.omissions import Skipped
from codenat.sources.text import decode
from codenat.sources.trees import DiskTree
from codenat.syntax.lexer import lex_file
from codenat.syntax.stream import Kind, Role


@dataclass(frozen=True, slots=True)
class Token:
    """One token and its place in the file. Lines and columns count from 1."""

    text: str
    line: int
    column: int
    end_line: int
    end_column: int
    kind: str
    role: str | None
    line_type: str


@dataclass(frozen=True)
class Listing:
    """The tokens of one file."""

    path: str
    language: str
    tokens: list[Token]


def list_tokens(path: Path) -> Listing:
    """Lex one file on disk, even a generated one, and list its tokens."""
    real = path.resolve()
    [(_, content)] = DiskTree(real.parent, []).read([real.name])
    if isinstance(content, Skipped):
        raise Error(f"cannot lex {path}: {content.reason}")
    text = decode(content)
    if not (language := language_of(path.name) or language_of_script(text)):
        raise Error(f"cannot lex {path}: neither its suffix nor a #! line names a known language")
    if isinstance(code := code_to_read(text, language, vouched_for=True), str):
        raise Error(f"cannot lex {path}: {code}")
    stream, cells = lex_file(code, language), code.cells

    def span(start: int, end: int) -> tuple[int, int, int, int]:
        return cells.span(start, end) if cells else (*stream.position(start), *stream.position(end))

    tokens = [
        Token(
            stream.spelling(token),
            *span(stream.start.item(token), stream.end.item(token)),
            Kind(stream.kind[token]).name.lower(),
            Role(stream.role[token]).name.lower() if stream.role[token] else None,
            stream.line_types[stream.line_type[stream.line[token] - 1]],
        )
        for token in range(len(stream))
    ]
    return Listing(path.as_posix(), language.name_for(path.name), tokens)
