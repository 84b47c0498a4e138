import random

import numpy as np
import pytest
from support import ROOT, SAMPLES

from codenat.completion.cursor import cursor_at
from codenat.completion.lexical import LexicalCode
from codenat.completion.matching import is_abbreviation
from codenat.completion.outline import Outline, Zone
from codenat.sources.drafts import Draft
from codenat.sources.languages import language_of
from codenat.syntax.buffer import Buffer
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Kind, token_id

PYTHON = language_of("a.py")


samples = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)


def listed(buffer):
    words = list(buffer.numbers)
    return [(start, end, words[word]) for start, end, word, _ in buffer.tokens.tolist()]


def agrees_with_the_lexer(buffer):
    stream = lex(buffer.text, buffer.language)
    code = np.flatnonzero(stream.kind != Kind.LAYOUT)
    expected = [(stream.start[n], stream.end[n], stream.spelling(n)) for n in code]
    return listed(buffer) == expected and np.array_equal(buffer.comments, stream.comments)


@samples
def test_a_cut_off_buffer_lexes_like_the_whole_file(sample):
    text, language = sample.read_text(), language_of(sample.name)
    stream = lex(text, language)
    whole = LexicalCode.of(stream, language)
    for token in np.flatnonzero(stream.kind <= Kind.KEYWORD):
        offset = int(stream.start[token]) + 1
        if stream.spelling(token)[0] not in "<#@'":  # Alone, these are other tokens.
            cursor = cursor_at(Buffer(language), text[:offset], offset)
            assert (cursor.start, cursor.margin) == (offset - 1, whole.margin[token])
            assert np.array_equal(cursor.before, whole.at(slice(token))), text[:offset]


@samples
def test_edits_leave_the_tokens_of_a_fresh_lex(sample):
    """Random stretches are cut out, and typed in again."""
    text, rng = sample.read_text().replace("remark", "rémark 😀"), random.Random(0)
    buffer = Buffer(language_of(sample.name))
    for _ in range(25):
        first = rng.randrange(len(text))
        stop = min(first + rng.choice([1, 5, 30]), len(text))
        for typed in range(first, stop + 1):
            buffer.update(text[:typed] + text[stop:])
        assert agrees_with_the_lexer(buffer), text[first:stop]


def test_only_the_edit_is_lexed_and_old_spellings_are_forgotten(monkeypatch):
    text, buffer = (ROOT / "codenat/project.py").read_text(), Buffer(PYTHON)
    buffer.update(text)
    words, sizes, own = len(buffer.numbers), [], buffer._lex
    monkeypatch.setattr(buffer, "_lex", lambda *span: sizes.append(span[2] - span[1]) or own(*span))
    for number in range(1500):
        buffer.update(text.replace("def scan(", f"def scan{number}(", 1))
    assert max(sizes) < 200
    assert len(buffer.numbers) < 3 * words + 256
    assert agrees_with_the_lexer(buffer)


def outline_of(text, suffix):
    language = language_of(f"a{suffix}")
    stream = lex(text, language)
    return stream, Outline(LexicalCode.of(stream, language), language.semantics)


def test_zones_follow_the_open_blocks():
    stream, outline = outline_of(
        "top = 1\ndef closed(gone):\n    lost = 2\nclass Outer:\n"
        "    def open(self,\n             held):\n"
        "        kept = 3\n        if test:\n            near = 4\n            here",
        ".py",
    )
    names = np.flatnonzero(stream.kind == Kind.NAME)
    assert dict(zip(map(stream.spelling, names), outline.zones[names].tolist(), strict=True)) == {
        **dict.fromkeys(["top", "closed"], Zone.IN_REACH),
        "gone": Zone.CLOSED_PARAMETERS,
        "lost": Zone.OUT_OF_REACH,
        **dict.fromkeys(["Outer", "open"], Zone.OUTER_HEADING),
        **dict.fromkeys(["self", "held"], Zone.PARAMETERS),
        "kept": Zone.IN_REACH + 2,
        "test": Zone.HEADING,
        "near": Zone.IN_REACH + 3,
        "here": Zone.STATEMENT,
    }


@pytest.mark.parametrize(
    ("suffix", "text", "receiver"),
    [
        (".py", "a = Old()\na = shop.Basket(1)\na.b", "Basket"),
        (".py", "def f(a: Basket):\n    a.b", "Basket"),
        (".py", "make(1, (2)).b", "make"),
        (".py", "os.b", "os"),
        (".java", "class A { List<Item> a = make(); int f() { return a.b", "List"),
        (".c", "int f(struct item *a) { return a->b", "item"),
        (".go", "func f(a *shop.Basket) { a.b", "Basket"),
        (".rs", "fn f() { let a = Basket::new(); a.b", "Basket"),
        (".ts", "const a = new Basket(); a.b", "Basket"),
    ],
)
def test_a_receiver_goes_by_its_type(suffix, text, receiver):
    stream, outline = outline_of(text, suffix)
    assert outline.receivers(np.array([len(stream) - 1])).tolist() == [token_id(receiver)]


@pytest.mark.parametrize("name", ["getValueName", "get_value_name", "GET_VALUE_NAME"])
def test_abbreviations(name):
    assert all(is_abbreviation(each, name) for each in ("gvn", "gVN", "getNa", "g_n", "gevaname"))
    assert not any(is_abbreviation(each, name) for each in ("vn", "gnv", "gtv", "_", "gvnx"))


@pytest.mark.parametrize("text", ["a\nb\n", "\ufeffa\r\n\r\nb\r\nc", "a\rb", "a\r\nb\nc\ud800d"])
def test_offsets_survive_line_ends_and_byte_order_marks(text):
    draft = Draft("a.py", text)
    for letter in set(text) & set("abcd"):
        assert draft.inward(text.index(letter)) == draft.text.index(letter)
        for step in (0, 1):
            assert draft.outward(draft.text.index(letter) + step) == text.index(letter) + step
