"""One lexer for every language, driven by the data in grammars/."""

from itertools import count

import numpy as np

from codenat.arrays import Array, Bools, Ints
from codenat.languages import Language
from codenat.syntax import roles
from codenat.syntax.grammar import grammar, parse
from codenat.syntax.layout import line_ends
from codenat.syntax.limits import require_narrow
from codenat.syntax.spans import NO_SPANS, Offsets, cut
from codenat.syntax.spelling import classify
from codenat.syntax.stream import LONG_STRING, Kind, Role, Stream, token_id
from codenat.syntax.subwords import subword_ids

_SPLIT_CHARACTERS = 100


def lex(text: str, language: Language) -> Stream:
    """Lex text whose lines end in a line feed. Code that does not parse still lexes."""
    text = text if text.endswith("\n") else text + "\n"
    source = text.encode()
    read, offsets = grammar(language).read(parse(language, source)), Offsets(source)
    captures = {name: offsets.characters(spans) for name, spans in read.captures.items()}
    spans = cut(text, offsets.characters(read.leaves), read.is_name, captures, grammar(language))
    start, end, claimed = spans.tokens.T
    numbers: dict[str, int] = {}
    word, kind = spell(text, start, end, claimed, numbers)
    words = list(numbers)

    def spelled(*spellings: str) -> Bools:
        table = np.zeros(len(words), bool)
        table[[numbers[each] for each in spellings if each in numbers]] = True
        return table[word]

    role = roles.roles(captures, start, kind, spelled(*roles.ACCESSORS))
    line_start = np.append(0, offsets.line_feeds + 1)[:-1]
    line = np.searchsorted(line_start, start, "right")
    require_narrow(line, (end - start) * (kind != Kind.STRING))
    code_lines, types = roles.line_types(
        read.root, line, offsets.byte_of[spans.tokens[:, :2]], kind, role, spelled(",", ";")
    )
    type_numbers = {"": 0}
    line_type = np.zeros(len(line_start), np.uint16)
    line_type[code_lines - 1] = [type_numbers.setdefault(each, len(type_numbers)) for each in types]
    unparsed = [captures.get(name, NO_SPANS) for name in ("error", "unparsed")]
    scopes = roles.scopes(captures, start)

    layout = []
    if language.layout and len(word):
        layout = line_ends(language.layout, text, words, word, kind, start, end)
    before = np.array([token for token, _ in layout], np.int64)
    layout_words = [numbers.setdefault(spelling, len(numbers)) for _, spelling in layout]
    is_layout = np.zeros(len(word) + len(before), bool)
    is_layout[before + np.arange(len(before))] = True
    source_token = np.cumsum(~is_layout) - 1  # A layout token takes after the token before it.

    strings = np.flatnonzero(spelled(LONG_STRING))
    columns = (strings + np.searchsorted(before, strings, "right"), start[strings], end[strings])
    string_words = [
        (token, subword)
        for token, first, last in zip(*map(np.ndarray.tolist, columns), strict=True)
        for subword in subword_ids(text[first : min(last, first + _SPLIT_CHARACTERS)])
    ]

    def with_layout(values: Array, dtype: type, inserted: object = None) -> Array:
        column: Array = values.astype(dtype)[source_token]
        if inserted is not None:
            column[is_layout] = inserted
        return column

    return Stream(
        words=list(numbers),
        word_ids=np.array(list(map(token_id, numbers)), np.uint64),
        word=with_layout(word, np.int32, layout_words),
        kind=with_layout(kind, np.uint8, Kind.LAYOUT),
        role=with_layout(role, np.uint8, Role.NONE),
        start=with_layout(start, np.int32, end[before - 1]),
        end=with_layout(end, np.int32),
        line=with_layout(line, np.int32),
        scope=with_layout(scopes.of_token, np.int32),
        unparsed=with_layout(roles.within(np.concatenate(unparsed), start), bool),
        scope_kind=scopes.kind,
        scope_parent=scopes.parent,
        scope_tokens=(scopes.tokens + np.searchsorted(before, scopes.tokens, "right")).astype(
            np.int32
        ),
        line_start=line_start.astype(np.int32),
        line_type=line_type,
        line_types=list(type_numbers),
        comments=spans.comments.astype(np.int32),
        string_words=np.array(string_words, np.uint32).reshape(-1, 2),
    )


def spell(
    text: str, start: Ints, end: Ints, claimed: Ints, numbers: dict[str, int]
) -> tuple[Ints, Ints]:
    """Return each token's word and kind. New spellings are numbered in `numbers`."""
    texts = list(map(text.__getitem__, map(slice, start.tolist(), end.tolist())))
    first: dict[str, int] = {}
    first_alike = np.fromiter(map(first.setdefault, texts, count()), np.int64, len(texts))
    pairs, inverse = np.unique(first_alike * len(Kind) + claimed, return_inverse=True)
    tokens, claims = np.divmod(pairs, len(Kind))
    spelled = list(map(classify, map(texts.__getitem__, tokens.tolist()), claims.tolist()))
    word = np.array(
        [numbers.setdefault(spelling, len(numbers)) for spelling, _ in spelled], np.int32
    )
    return word[inverse], np.array([kind for _, kind in spelled], np.uint8)[inverse]
