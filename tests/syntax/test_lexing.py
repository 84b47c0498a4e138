import random
import subprocess
import sys

import numpy as np
import pytest
from support import SAMPLES, assert_covered

from codenat.sources.languages import language_of, language_of_script, languages
from codenat.sources.text import decode
from codenat.syntax.brackets import enclosing_brackets
from codenat.syntax.lexer import lex
from codenat.syntax.stream import LONG_NUMBER, LONG_STRING, Kind, Role
from codenat.syntax.tables import ScopeKind

every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)


def lexed(text, suffix=".py"):
    return lex(text, language_of(f"a{suffix}"))


def spellings(text, suffix=".py"):
    stream = lexed(text, suffix)
    return [stream.spelling(n) for n in range(len(stream))]


def test_every_grammar_has_a_sample():
    assert {language_of(path.name).folder for path in SAMPLES} == set(languages())


@every_sample
def test_samples_have_the_same_roles_in_every_language(sample):
    text = sample.read_text()
    stream = lexed(text, sample.suffix)
    roles = {}
    for n in range(len(stream)):
        roles.setdefault(stream.spelling(n).lstrip("$"), []).append(Role(stream.role[n]))
    assert not stream.unparsed[stream.line > 2].any()
    assert roles["Basket"][0] == Role.CLASS
    assert roles["total"][0] in (Role.FUNCTION, Role.METHOD)
    assert roles["prices"][:2] == [Role.PARAMETER, Role.USE]
    assert roles["amount"] == [Role.VARIABLE, Role.USE, Role.USE]
    assert Role.MEMBER in roles["rate"]
    assert Role.BINARY in roles[">"]
    assert Role.NEGATION in roles.get("not", roles.get("!"))
    assert LONG_STRING in roles
    assert "remark" not in roles
    assert any("A remark." in text[start:end] for start, end in stream.comments)
    assert "import" in stream.line_types
    assert ScopeKind.FUNCTION in stream.scopes.kind
    assert_covered(text, stream)


@every_sample
def test_saved_forms_lex_alike(sample):
    text = sample.read_text()
    forms = [
        text.replace("\n", "\r\n").encode(),
        text.replace("\n", "\r").encode(),
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.rstrip().encode(),
        text.replace("\n", "  \n").encode(),
        text.replace("    ", "\t").encode() if sample.suffix == ".py" else text.encode(),
    ]
    plain = lexed(text, sample.suffix)
    for form in forms:
        stream = lexed(decode(form), sample.suffix)
        assert stream.ids.tolist() == plain.ids.tolist()
        assert stream.line.tolist() == plain.line.tolist()


@pytest.mark.parametrize("suffix", [path.suffix for path in SAMPLES])
@pytest.mark.parametrize("text", ["", "\n", " \t"])
def test_empty_files_have_no_tokens(text, suffix):
    assert spellings(text, suffix) == []


@pytest.mark.parametrize(
    ("suffix", "text"), [(".py", '"a\\nb" + c'), (".rs", '/// a\nconst A: &str = r#"b"#; /* c */')]
)
def test_text_that_is_in_no_leaf_is_kept(suffix, text):
    assert_covered(text, lexed(text, suffix))


def test_a_leaf_that_the_parser_made_up_is_no_token():
    assert spellings("int a = 1 int b;", ".c") == ["int", "a", "=", "1", "int", "b", ";"]


def test_columns_count_characters():
    stream = lexed('s = "中文"; foo()')
    assert (stream.spelling(4), stream.position(stream.start[4])) == ("foo", (1, 11))


@pytest.mark.parametrize("margin", range(4))
def test_a_character_may_straddle_the_pieces_that_the_parser_reads(margin):
    name = "é中𐐀" * 1000
    assert spellings(f"{'#' * margin}\n{name} = 1") == [name, "=", "1"]


def test_only_a_line_feed_ends_a_line():
    stream = lexed('a = "\u2028"\n\x0cb = 1 # \x85\nc = 2\n')
    assert [stream.spelling(stream.on_line(n)[0]) for n in (1, 2, 3)] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".py", 'f"a {user.nmae} b"'),
        (".js", "`a ${user.nmae} b`"),
        (".ts", "`a ${user.nmae} b`"),
        (".rb", '"a #{user.nmae} b"'),
        (".cs", 'var s = $"a {user.nmae} b";'),
        (".kt", '"a ${user.nmae} b"'),
        (".swift", '"a \\(user.nmae) b"'),
        (".php", '<?php "a {$user->nmae} b";'),
        (".c", "#define NAME(user) (user->nmae) // why\n"),
    ],
)
def test_code_inside_strings_and_macros_is_code(suffix, text):
    stream = lexed(text, suffix)
    assert stream.role[stream.spelled("nmae")].tolist() == [Role.MEMBER]
    assert not stream.spelled("why").any()


def test_long_literals_are_abstracted_and_short_ones_kept():
    text = f'f("key", "a\\nb", ", ", "two words", "{"ab12" * 16}", 255, 0x{"f" * 16})'
    assert spellings(text)[2::2] == [
        '"key"',
        '"a\\nb"',
        '", "',
        LONG_STRING,
        LONG_STRING,
        "255",
        LONG_NUMBER,
    ]


def test_python_layout():
    text = "if a:\n    b = (1,\n  2) + \\\n 3\n    if c:\n        d\n\n# e\nf\n"
    assert " ".join(spellings(text)) == (
        "if a : <indent 1> b = ( 1 , 2 ) + 3 <new line> if c : <indent 1> d <dedent 2> f"
    )


def test_an_unclosed_bracket_does_not_swallow_the_layout():
    assert spellings("a = f(1,\nb = 2\nc = 3\n").count("<new line>") == 2


def test_go_lines_end_where_the_compiler_ends_them():
    text = "package a\nfunc f() {\n\tg(1,\n\t\t2)\n\ti++\n}\n"
    assert " ".join(spellings(text, ".go")) == (
        "package a <new line> func f ( ) { g ( 1 , 2 ) <new line> i ++ <new line> }"
    )


@pytest.mark.parametrize(
    "member",
    [
        'val price = $$"in $ or €"',
        "context(shop: Shop)\n    val price: Int get() = 1",
        "val prices: List<Int>\n        field = mutableListOf()",
    ],
)
def test_kotlin_that_is_newer_than_its_parser_is_read(member):
    text = f"class Basket {{\n    {member}\n\n    fun total() = 1\n}}\n"
    stream = lexed(text, ".kt")
    assert not stream.unparsed.any()
    assert stream.role[stream.spelled("total")].tolist() == [Role.FUNCTION]
    assert_covered(text, stream)


@pytest.mark.parametrize("ending", ["@Test", '@Named("a"'])
def test_kotlin_that_ends_in_an_annotation_is_parsed_to_its_end(ending):
    """The parser would never return, and nothing but the end of its process stops it."""
    script = (
        "import sys; from codenat.sources.languages import language_of;"
        "from codenat.search.snippets import snippets_of_code;"
        "from codenat.sources.code import Code;"
        "print(snippets_of_code(Code(sys.argv[1], language_of('a.kt')))[0].name)"
    )
    command = [sys.executable, "-c", script, f"fun total() = 1\nval rate = 2\n{ending}"]
    assert subprocess.check_output(command, text=True, timeout=120) == "total\n"


@pytest.mark.parametrize("suffix", [".py", ".js", ".c"])
def test_deep_nesting(suffix):
    assert len(lexed("x = " + "(" * 5000 + "1" + ")" * 5000, suffix)) == 10_003


def test_line_types_are_the_lowest_spanning_node():
    stream = lexed("import a\nif a:\n    return f(\n        g(1),\n        'b', 2,\n    )\n")
    types = [stream.line_types[each] for each in stream.line_type]
    assert types == ["import", "if_statement", "return_statement", "call", "data", ")"]


def test_a_soft_keyword_is_a_name_where_it_is_used_as_one():
    stream = lexed("match = 1\nmatch match:\n    case 1: pass\n")
    assert stream.kind[stream.spelled("match")].tolist() == [Kind.NAME, Kind.KEYWORD, Kind.NAME]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("#!/usr/bin/env python3\n", "python"),
        ("#! /usr/bin/python3.11 -u\n", "python"),
        ("#!/usr/bin/env -S node --harmony\r\n", "javascript"),
        ("#!/bin/sh\n", None),
        ("python\n", None),
    ],
)
def test_scripts(line, name):
    assert getattr(language_of_script(line), "name", None) == name


def test_families_and_suffixes():
    assert language_of("A.PY").name == "python"
    assert language_of("a.cpp").family == language_of("a.c").family
    assert language_of("a.tsx").family == language_of("a.js").family
    assert language_of("a.py/README") is None


@pytest.mark.parametrize("seed", range(20))
def test_brackets_match_as_with_a_stack(seed):
    text = random.Random(seed).choices("()x", k=40)
    stack, expected = [], []
    for n, character in enumerate(text):
        if character == "(":
            stack.append(n)
        elif character == ")" and stack:
            stack.pop()
        expected.append(stack[-1] if stack else -1)
    assert enclosing_brackets(np.array(text) == "(", np.array(text) == ")").tolist() == expected
