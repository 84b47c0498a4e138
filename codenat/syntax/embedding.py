"""Lex the code inside another file, and add what the rest of that file says about it."""

import re
from dataclasses import replace

import numpy as np

from codenat.sources.code import Code
from codenat.sources.languages import Container, Language
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Kind, Stream
from codenat.syntax.tables import ScopeFlag


def lex_file(code: Code, language: Language) -> Stream:
    """`language` is the file's."""
    if not (container := language.container):
        return lex(code.text, language)
    opaque = np.array(code.opaque, np.int64).reshape(-1, 2)
    stream = lex(code.blanked, code.language, code.parsable, opaque, container.definitions)
    table, segments = stream.definitions, np.array(code.segments)
    read = [each for each in stream.words if each.strip("'\"") in code.read]
    is_read = stream.among(read)[table.token] & (table.scope == 0)
    table.reads[table.binding[is_read & (table.binding >= 0)]] += 1
    if code.is_open:
        stream.scopes.flags[0] |= ScopeFlag.DYNAMIC_NAMES
    tokens = np.flatnonzero(stream.kind != Kind.LAYOUT)
    stops = np.append(0, tokens + 1)[stream.start[tokens].searchsorted(segments[:, 1])]
    if code.cells:  # The value that a cell ends with is shown, and so is not discarded.
        stream.calls.is_discarded[np.isin(stream.calls.stop, stops)] = 0
    return replace(
        stream,
        undecoded=np.sort(np.append(stream.undecoded, opaque[:, 0] + 1)).astype(np.int32),
        dialect=code.language.folder,
        segment_stops=stops.tolist(),
        read_outside=read,
        defined_outside=_defined(stream, code, container),
    )


def _defined(stream: Stream, code: Code, container: Container) -> list[str]:
    predefined = filter(re.compile(container.predefined).fullmatch, stream.words)
    return sorted(code.defined.intersection(stream.words).union(predefined))
