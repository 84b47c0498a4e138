"""How far a syntax error reaches."""

import pytest

from codenat.sources.languages import language_named
from codenat.syntax.damage import damage_of
from codenat.syntax.lexer import lex


def damage(name, text):
    stream = lex(text, language := language_named(name))
    reach = damage_of(stream, language)
    return sorted(set(stream.line[reach.doubtful].tolist())), reach


@pytest.mark.parametrize(
    ("name", "text", "lines", "spelled"),
    [
        (
            "python",
            "a = 1\nclass B[Item = int]:\n    c = 1\n\n    d = 2\ne = 3\n",
            [2, 3, 5],
            "Item",
        ),
        (
            "csharp",
            "class A\n{\n  int F(int size ?? 1)\n  {\n    return 1;\n  }\n  int G() => 2;\n}\n",
            [3, 4, 5],
            "size",
        ),
        # The parser makes up a semicolon, and marks no error.
        ("c", "void f(void) {\n  EACH(row)\n    use(1);\n  use(2);\n}\n", [2, 3], "row"),
    ],
)
def test_an_error_reaches_its_statement_and_what_is_under_it(name, text, lines, spelled):
    doubtful, reach = damage(name, text)
    assert doubtful == lines
    assert spelled in reach.names
    assert reach.is_contained


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("java", "class A {\n  void f() {\n    if (a) {\n  }\n  void g() {}\n}\n"),
        ("python", "lazy from shapes import *\nprint(1)\n"),
    ],
)
def test_a_lost_bracket_or_wildcard_puts_the_whole_file_in_doubt(name, text):
    assert not damage(name, text)[1].is_contained


def test_the_body_of_a_macro_is_no_error():
    doubtful, reach = damage("c", "#define TWICE(n) \\\n  ((n) + (n))\nint size;\n")
    assert (doubtful, reach.names) == ([], frozenset())
