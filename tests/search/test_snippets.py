import random

import pytest
from support import SAMPLES

from codenat.search.bimodal import derive
from codenat.search.prose import documentation, summary
from codenat.search.snippets import snippets_of_code
from codenat.search.terms import content_words, terms
from codenat.sources.code import Code
from codenat.sources.languages import language_of


def snippets_of(text, language):
    return snippets_of_code(Code(text.encode(errors="replace").decode(), language))


def found(path, text):
    return [
        (".".join(filter(None, [each.owner, each.name])), each.line, summary(each.doc))
        for each in snippets_of(text, language_of(path))
    ]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_every_language_has_snippets(sample):
    text = sample.read_text()
    by_name = {each.name: each for each in snippets_of(text, language_of(sample.name))}
    basket, total = by_name["Basket"], by_name["total"]
    assert (basket.kind, basket.doc, total.doc) == ("class", "A remark.", "")
    assert (total.kind, total.owner) == (
        ("function", "") if sample.suffix == ".c" else ("method", "Basket")
    )
    assert "total" in text.split("\n")[total.line - 1]
    assert "amount" in total.body
    assert "amount" not in basket.body


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "# Above.\n@cache\n@x(\n1)\ndef f(): pass", [("f", 5, "Above.")]),
        ("a.py", "# No.\nasync def f():\n  # No.\n  r'''Inside. More.'''", [("f", 2, "Inside.")]),
        ("a.py", "#!/bin/python\n# Above.\ndef f(): pass", [("f", 3, "Above.")]),
        (
            "a.py",
            "# Apart.\n\ndef f(): pass\nx = 1 # Its.\ndef g(): pass",
            [("f", 3, ""), ("g", 5, "")],
        ),
        ("a.py", "class A:\n  'Ours.'\n  def f(): 'Its.'", [("A", 1, "Ours."), ("A.f", 3, "Its.")]),
        ("a.java", "/* Copyright 2020 */\nclass A {}", [("A", 2, "")]),
        (
            "a.java",
            "class A {\n/**\n * Gets {@code x}.\n * @return x */\n@Override\nint f() {}}",
            [("A", 1, ""), ("A.f", 6, "Gets x.")],
        ),
        (
            "a.cs",
            '/// <summary>\n/// A <see cref="B"/>.\n/// </summary>\n[X]\nclass A {}',
            [("A", 5, "A B.")],
        ),
        ("a.js", "/** Adds. */\n\nexport const add = (a) => a", [("add", 3, "Adds.")]),
        ("a.js", "// Adds.\nA.prototype.add = function () {}", [("A.add", 2, "Adds.")]),
        ("a.js", "// eslint-disable-next-line\nfunction f() {}", [("f", 2, "")]),
        ("a.js", "// Outer.\nfunction f() { function g() {} }", [("f", 2, "Outer."), ("g", 2, "")]),
        (
            "a.ts",
            "class A {\n// Runs.\n@Input()\nf = () => 1 }",
            [("A", 1, ""), ("A.f", 4, "Runs.")],
        ),
        (
            "a.go",
            "package a\n// F does\n// it.\n//go:noinline\nfunc (l *L[T]) F() {}",
            [("L.F", 5, "F does it.")],
        ),
        (
            "a.rs",
            "impl<T> L<T> {\n/// Does it.\n#[inline]\npub fn f() {} }",
            [("L.f", 4, "Does it.")],
        ),
        ("a.c", "/* Makes. */\nstatic char **\nf(void) {}\nint g(void);", [("f", 3, "Makes.")]),
        (
            "a.h",
            "// Makes.\nint g(void);\n// A.\ntypedef struct { int x; } A;",
            [("g", 2, "Makes."), ("A", 4, "A.")],
        ),
        ("a.cc", "/// \\brief Gets.\ntemplate <class T>\nT& n::A::f() {}", [("A.f", 3, "Gets.")]),
        (
            "a.rb",
            "module M\n  # Is it?\n  def self.ok?; end\nend",
            [("M", 1, ""), ("M.ok?", 3, "Is it?")],
        ),
        ("a.php", "<?php\n/** Runs. */\n#[A]\nfunction f() {}", [("f", 4, "Runs.")]),
    ],
)
def test_a_definition_is_paired_with_its_own_documentation(path, text, expected):
    assert found(path, text) == expected


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ('"""Use e.g. ``x`` of :class:`~a.B`. Then."""', "Use e.g. `x` of a.B."),
        ('"""\n    Sum up\n    the rows\n\n    More.\n    """', "Sum up the rows"),
        ('"""Sum up\n    :param x: it\n    """', "Sum up"),
        ("/** {@inheritDoc} */", ""),
        ("/** @param {string} a it */", ""),
        ("// ------\n// Sums.\n// ------", "Sums."),
        ("/** <p>Sums.</p> */", "Sums."),
    ],
)
def test_a_summary_is_the_first_sentence_in_plain_words(raw, expected):
    assert summary(documentation(raw)) == expected


def test_prose_and_names_meet_in_the_same_terms():
    assert terms("delete the configuration directories") == terms("rm_the_cfgDirs")
    assert terms("parsing HTTP responses") == terms("parseHTTPResp")
    assert terms("cafe\u0301s") == terms("cafés")
    assert terms("计算总价") == list("计算总价")
    assert content_words("How do I sort a list in Python?") == ["sort", "list"]
    assert content_words("the way") == ["the", "way"]


def test_a_derivation_has_no_trace_of_the_documentation():
    plain = "class A:\n    def f(self):\n        return g(max_size)\n"
    documented = plain.replace("):\n", "):\n        '''Words.'''\n        # More.\n")
    for ours, theirs in zip(
        *(snippets_of(t, language_of("a.py")) for t in (plain, documented)), strict=True
    ):
        assert terms(ours.body) == [term for term in terms(theirs.body) if term != "more"]
        assert [each.tolist() for each in derive(ours)] == [
            each.tolist() for each in derive(theirs)
        ]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_damaged_code_gives_sound_snippets(sample):
    rng, text = random.Random(0), sample.read_text()
    for _ in range(60):
        a, b, c = sorted(rng.randrange(len(text)) for _ in range(3))
        damaged = text[:a] + text[b:c] + rng.choice(["é", "/*", "\n", '"', ""]) + text[a:b]
        for each in snippets_of(damaged, language_of(sample.name)):
            assert 1 <= each.first_line <= each.line <= each.last_line <= damaged.count("\n") + 1
            assert len(derive(each).parent)


def test_deep_nesting_costs_no_recursion_and_no_copies():
    snippets = snippets_of("function f() {" * 2000 + "}" * 2000, language_of("a.js"))
    assert len(snippets) == 2000
    assert sum(len(each.body) for each in snippets) < 100_000


@pytest.mark.parametrize("filling", ["*", "\n", " ", "{@code ", ":a:`", "<p"])
def test_a_huge_comment_is_read_in_one_pass(filling):
    assert summary(documentation(f"/* Sums. {filling * 200_000} x */")) == "Sums."
