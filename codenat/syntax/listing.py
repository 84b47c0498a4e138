"""One file's token stream as records, to inspect a lexer."""

from dataclasses import dataclass
from pathlib import Path

from codenat.errors import Error
from codenat.languages import language_of, language_of_script
from codenat.sources.content import reason_to_skip
from codenat.sources.text import decode
from codenat.sources.trees import DiskTree, Skipped
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Kind, Role


@dataclass(frozen=True, slots=True)
class Token:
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
    path: str
    language: str
    tokens: list[Token]


def list_tokens(path: Path) -> Listing:
    real = path.resolve()
    [(_, content)] = DiskTree(real.parent, []).read([real.name])
    if isinstance(content, Skipped):
        raise Error(f"cannot lex {path}: {content.reason}")
    text = decode(content)
    if not (language := language_of(path.name) or language_of_script(text)):
        raise Error(f"cannot lex {path}: neither its suffix nor a #! line names a known language")
    if reason := reason_to_skip(text, language, vouched_for=True):
        raise Error(f"cannot lex {path}: {reason}")
    stream = lex(text, language)
    tokens = [
        Token(
            stream.spelling(n),
            *stream.position(stream.start[n]),
            *stream.position(stream.end[n]),
            Kind(stream.kind[n]).name.lower(),
            Role(stream.role[n]).name.lower() if stream.role[n] else None,
            stream.line_types[stream.line_type[stream.line[n] - 1]],
        )
        for n in range(len(stream))
    ]
    return Listing(path.as_posix(), language.name_for(path.name), tokens)
