"""Turn a file's code into a `Stream`. One lexer serves every language, driven by grammars/."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from codenat.arrays import Array, Bools, Ints
from codenat.sources.code import Code
from codenat.sources.languages import Container, Language
from codenat.sources.text import UNDECODED
from codenat.syntax import expressions, roles
from codenat.syntax.bindings import ScopedTokens, bind
from codenat.syntax.definitions import ROLES, Match, MatchedNames, matches_in
from codenat.syntax.dynamic import flag_dynamic_scopes
from codenat.syntax.grammar import Parse, grammar, spans_of
from codenat.syntax.ignores import with_ignores
from codenat.syntax.layout import line_ends
from codenat.syntax.limits import require_narrow
from codenat.syntax.parser import parse
from codenat.syntax.scopes import flag_scopes, scopes_of
from codenat.syntax.stream import LONG_STRING, Kind, Role, Stream, token_id
from codenat.syntax.tables import ScopeFlag
from codenat.syntax.tokens import NO_SPANS, Offsets, cut, spell
from codenat.syntax.words import subword_ids

_SPLIT_CHARACTERS = 100  # So much of a long string is split into words.
_LONGEST_KEPT = 300  # Characters of a string. A longer one is neither a name nor a format.


class _TokenColumns(NamedTuple):
    """The fields of a `Stream` that describe its tokens and lines, layout tokens included."""

    words: list[str]
    word: Ints
    kind: Ints
    role: Ints
    start: Ints
    end: Ints
    line: Ints
    unparsed: Bools
    line_start: Ints
    line_type: Ints
    line_types: list[str]
    comments: Ints

    def spelled(self, spellings: Iterable[str]) -> Ints:
        """Return the tokens that have any of the spellings."""
        if (wanted := set(spellings)).isdisjoint(self.words):
            return NO_SPANS[:, 0]
        is_wanted = np.fromiter(map(wanted.__contains__, self.words), bool, len(self.words))
        return np.flatnonzero(is_wanted[self.word])


def lex(
    text: str,
    language: Language,
    parsable: bytes = b"",
    opaque: Ints = NO_SPANS,
    queries: Sequence[str] = (),
) -> Stream:
    """Lex text whose lines end in a line feed. Code that does not parse still lexes.

    Each `opaque` span becomes a string, and the parser reads `parsable` in the text's place.
    `queries` add to the language's definitions.
    """
    text = text if text.endswith("\n") else text + "\n"
    source, semantics = text.encode(), language.semantics
    tree = parse(language, parsable + source[len(parsable) :])
    parsed, offsets = grammar(language).read(tree), Offsets(source)
    matches = matches_in(parsed.root, language, queries)
    captures = {
        name: offsets.characters(spans)
        for name, spans in (parsed.captures | _role_spans(matches)).items()
    }
    if len(opaque):
        captures["string"] = np.concatenate((captures.get("string", NO_SPANS), opaque))

    lexed = _token_columns(text, language, parsed, offsets, captures)
    words, start = lexed.words, lexed.start
    word_ids = np.array(list(map(token_id, words)), np.uint64)

    captured = expressions.TokenCaptures(captures, start)
    scopes, scope = scopes_of(captured, len(start))
    flag_scopes(scopes, scope, captured)

    spellings = list(map(words.__getitem__, lexed.word.tolist()))
    starts = offsets.byte_of[start].tolist()
    matched = MatchedNames(
        matches if spellings else [], source, starts, bytes(lexed.kind), spellings
    )
    in_heading = roles.within(captures.get("heading", NO_SPANS), start)
    tokens = ScopedTokens(spellings, word_ids[lexed.word], lexed.role, scope, in_heading)
    names = dict(zip(words, count()))
    bound = bind(matched, scopes, tokens, semantics, names)

    calls, arguments = expressions.calls_of(captured, lexed.kind)
    errors = captures.get("error", NO_SPANS)
    stream = Stream(
        **lexed._asdict(),
        word_ids=word_ids,
        other_names=list(names)[len(words) :],
        scope=scope,
        binding=bound.binding,
        package=matched.package,
        scopes=scopes,
        definitions=bound.definitions,
        definition_ids=bound.ids,
        imports=bound.imports,
        bases=bound.bases,
        mentions=bound.mentions,
        calls=calls,
        arguments=arguments,
        assignments=expressions.pairs_of(captured, "target", "assigns"),
        operations=expressions.pairs_of(captured, "left", "right"),
        conditions=expressions.conditions_of(captured),
        items=expressions.items_of(captured),
        may_fail=captured["may_fail"].T.astype(np.int32),
        string_words=_string_words(text, lexed),
        long_strings=_long_strings(text, lexed),
        undecoded=np.array([match.start() for match in re.finditer(UNDECODED, text)], np.int32),
        ignored=np.zeros(0, np.int32),
        ignored_kinds={},
        error_line=text.count("\n", 0, errors[:, 0].min()) + 1 if len(errors) else 0,
    )
    flag_dynamic_scopes(stream, semantics)
    return with_ignores(stream, text)


def _role_spans(matches: list[Match]) -> dict[str, Ints]:
    """Return the spans to which the matches give a role."""
    nodes = defaultdict(list)
    for _, captured in matches:
        for capture in captured:
            if capture in ROLES:
                nodes[capture].append(captured[capture][0])
    return spans_of(nodes)


def _token_columns(
    text: str, language: Language, parsed: Parse, offsets: Offsets, captures: dict[str, Ints]
) -> _TokenColumns:
    """Cut a text into tokens, give them their roles and lines, and add the layout tokens."""
    spans = cut(
        text, offsets.characters(parsed.leaves), parsed.is_name, captures, grammar(language)
    )
    start, end, claimed = spans.tokens.T
    numbers: dict[str, int] = {}
    word, kind = spell(text, start, end, claimed, numbers)
    words = list(numbers)

    def spelled(*spellings: str) -> Bools:
        table = np.zeros(len(words), bool)
        table[[numbers[spelling] for spelling in spellings if spelling in numbers]] = True
        return table[word]

    role = roles.token_roles(captures, start, kind, spelled(*language.semantics.accessors))
    line_start = np.append(0, offsets.line_feeds + 1)[:-1]
    line = np.searchsorted(line_start, start, "right")
    require_narrow(np.bincount(line, (end - start) * (kind != Kind.STRING)).max(initial=0))
    code_lines, types = roles.line_types(
        parsed.root, line, offsets.byte_of[spans.tokens[:, :2]], kind, role, spelled(",", ";")
    )
    type_numbers = {"": 0}
    line_type = np.zeros(len(line_start), np.uint16)
    line_type[code_lines - 1] = [type_numbers.setdefault(name, len(type_numbers)) for name in types]
    unparsed = [captures.get(name, NO_SPANS) for name in ("error", "unparsed")]

    layout = []
    if language.layout and len(word):
        layout = line_ends(language.layout, text, words, word, kind, start, end)
    before = np.array([token for token, _ in layout], np.int64)
    layout_words = [numbers.setdefault(spelling, len(numbers)) for _, spelling in layout]
    is_layout = np.zeros(len(word) + len(before), bool)
    is_layout[before + np.arange(len(before))] = True
    source_token = np.cumsum(~is_layout) - 1  # A layout token takes after the token before it.

    def with_layout(values: Array, dtype: type, inserted: object = None) -> Array:
        column: Array = values.astype(dtype)[source_token]
        if inserted is not None:
            column[is_layout] = inserted
        return column

    return _TokenColumns(
        words=list(numbers),
        word=with_layout(word, np.int32, layout_words),
        kind=with_layout(kind, np.uint8, Kind.LAYOUT),
        role=with_layout(role, np.uint8, Role.NONE),
        start=with_layout(start, np.int32, end[before - 1]),
        end=with_layout(end, np.int32),
        line=with_layout(line, np.int32),
        unparsed=with_layout(roles.within(np.concatenate(unparsed), start), bool),
        line_start=line_start.astype(np.int32),
        line_type=line_type,
        line_types=list(type_numbers),
        comments=spans.comments.astype(np.int32),
    )


def _long_strings(text: str, lexed: _TokenColumns) -> list[str]:
    """Return the text of each string that is too long to have a spelling of its own."""
    strings = lexed.spelled([LONG_STRING])
    spans = zip(lexed.start[strings].tolist(), lexed.end[strings].tolist(), strict=True)
    return [text[start:end] if end - start <= _LONGEST_KEPT else "" for start, end in spans]


def _string_words(text: str, lexed: _TokenColumns) -> Ints:
    """Return a row for each word at the start of a long string: the token, and the word's id."""
    strings = lexed.spelled([LONG_STRING])
    columns = (strings, lexed.start[strings], lexed.end[strings])
    rows = [
        (token, subword)
        for token, first, last in zip(*map(np.ndarray.tolist, columns), strict=True)
        for subword in subword_ids(text[first : min(last, first + _SPLIT_CHARACTERS)])
    ]
    return np.array(rows, np.uint32).reshape(-1, 2)


def lex_file(code: Code, language: Language) -> Stream:
    """Lex the code of a file whose own language is `language`.

    For code inside another file, this adds what the rest of that file says about its names.
    """
    if not (container := language.container):
        return lex(code.text, language)
    opaque = np.array(code.opaque, np.int64).reshape(-1, 2)
    stream = lex(code.blanked, code.language, code.parsable, opaque, container.definitions)
    table, segments = stream.definitions, np.array(code.segments)
    read = [word for word in stream.words if word.strip("'\"") in code.read]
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
        defined_outside=_defined_outside(stream, code, container),
    )


def _defined_outside(stream: Stream, code: Code, container: Container) -> list[str]:
    """Return the stream's words that the file around the code defines, or its framework."""
    predefined = filter(re.compile(container.predefined).fullmatch, stream.words)
    return sorted(code.defined.intersection(stream.words).union(predefined))
