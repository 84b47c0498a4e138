"""Only new lines are new, and a comment that silences one survives a formatter."""

import random

import pytest
from support import BASKET, SLIP, SLIP_LINE, WITH_SLIP, places

import codenat
from codenat.history import comparison
from codenat.history.comparison import compare, edited_lines, squeezed
from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex


def added(old, new):
    return [n + 1 for n in edited_lines(squeezed(old), squeezed(new))[1]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x = f(a, b)\n", "x = f(\n    a,\n    b,\n)\n"),
        ("x = a + b\n", "x = (\n    a\n    + b\n)\n"),
        ("x = a + \\\n  b\n", "x = (a\n  + b)\n"),
        ("x = f('a', b)  # Why.\n", 'x = f(\n    "a", b\n)  # Why.\n'),
        ("y = a.b().c()\n", "y = a\n  .b()\n  .c();\n"),
        ("g(|x| x + 1);\n", "g(|x| {\n  x + 1\n});\n"),
        ('puts("one two");\n', 'puts("one "\n  "two");\n'),
        ("if (a) b();\n", "if (a) {\n  b();\n}\n"),
        ("f(\n  a,\n  b\n)\n", "f(\n  a,\n  b,\n)\n"),
        ("f(a, b)\ng(\n  a,\n  c,\n)\n", "f(\n  a,\n  b,\n)\ng(a, c)\n"),
    ],
)
def test_wrapping_and_joining_make_no_line_new(one, other):
    for old, new in ((one, other), (other, one)):
        assert added(f"first\n{old}last\n", f"first\n{new}more\nlast\n") == [new.count("\n") + 2]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("x = f(a, b)\n", "x = f(\n    a,\n    c,\n)\n", [1, 2, 3, 4]),
        ("x = f(a, b)\n", "x = f(\n    b,\n    a,\n)\n", [1, 2, 3, 4]),
        ("x = f\n", "x = f()\n", [1]),
        ("x = (a + b) * c\n", "x = a + b * c\n", [1]),
        ("f(a, b)\n", "f(\n  a, b\n)\nf(\n  a, b\n)\n", [4, 5, 6]),
    ],
)
def test_an_edit_is_new_however_it_is_wrapped(old, new, lines):
    assert added(old, new) == lines


def test_long_texts_are_compared_in_pieces_that_still_give_the_new_text(rng, monkeypatch):
    monkeypatch.setattr(comparison, "MOST_CELLS", 50)
    for _ in range(300):
        old = [str(rng.randrange(rng.choice([3, 500]))) for _ in range(rng.randrange(60))]
        new = [each for each in old if rng.random() < 0.9]
        for _ in range(rng.randrange(4)):
            new.insert(rng.randint(0, len(new)), rng.choice([*old, "x"]))
        patched = list(old)
        for start, removed, first, count in reversed(compare(old, new)):
            patched[start : start + removed] = new[first : first + count]
        assert patched == new


@pytest.mark.slow
def test_two_edits_of_a_huge_table_are_two_hunks():
    rows = [str(n) for n in random.Random(0).sample(range(10**6), 300_000)]
    assert [each.new_start for each in compare(["a", *rows, "b"], ["c", *rows, "d"])] == [
        0,
        300_001,
    ]


WRAPPED = WITH_SLIP.replace('"é😀", len(parcels) * self.shiping_cost', "{}").format(
    '(\n            "é😀",\n            len(parcels) * self.shiping_cost,\n        )'
)


def test_a_formatter_makes_no_old_slip_new(shop):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.stage({"basket0.py": WRAPPED})
    assert shop.project.check().lines == shop.project.check("basket0.py").lines == []
    shop.stage({"basket0.py": None, "moved/basket0.py": WRAPPED})
    assert shop.project.check().lines == []


def test_a_change_of_mode_makes_no_line_new(shop):
    shop.commit("Add postage", {"lib/basket0.py": WITH_SLIP, "lib/notes.txt": "a"})
    assert places(shop.project.check("lib")) == [("lib/basket0.py", SLIP_LINE)]
    (shop.path / "lib/basket0.py").chmod(0o755)
    shop.stage({})
    assert shop.project.check("lib/basket0.py").lines == shop.project.check("lib").lines == []


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_says_how_to_fetch_the_earlier_version(shop, kind):
    shop.git("config", "uploadpack.allowFilter", "true")
    base = shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.commit("Add a line", {"basket0.py": WITH_SLIP + "y = 1\n"})
    clone = shop.clone("partial", f"--filter={kind}")
    for options in ({"base": base}, {"commit": "HEAD"}):
        with pytest.raises(codenat.Error, match=r"partial clone lacks.*git diff --stat"):
            clone.project.check(**options)
    clone.git("diff", "--stat", base)
    assert [line.line for line in clone.project.check(base=base).lines] == [SLIP_LINE + 1]


def test_a_merge_in_a_blobless_clone_needs_no_other_blob(shop):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("checkout", "-q", "-b", "side")
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.git("checkout", "-q", "main")
    shop.commit("Elsewhere", {"basket1.py": BASKET.format(n=1) + "x = 1\n", "basket2.py": None})
    clone = shop.clone("partial", "--filter=blob:none")
    clone.git("merge", "-q", "--no-commit", "origin/side")
    clone.stage({"basket3.py": BASKET.format(n=3) + SLIP.replace("shiping", "shippnig")})
    assert places(clone.project.check()) == [("basket3.py", SLIP_LINE)]


def test_a_file_that_was_too_large_has_no_known_new_lines(shop):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP + "# A note.\n" * 500_000})
    shop.stage({"basket0.py": WITH_SLIP})
    done = shop.run("check")
    assert done.returncode == 0 and "its earlier version is larger than 4 MiB" in done.stderr


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", "a = 1\nb = f(Q\n    c, d,Q\n)  # codenat: ignoreQ\ne = 2\n"),
        ("py", "a = 1\nb = f(  # codenat: ignoreQ\n    c,Q\n    d,Q\n)Q\ne = 2\n"),
        ("py", "a = 1\n# codenat: ignore\nb, g = (Q\n    cQ\n    + dQ\n)Q\ne = 2\n"),
        ("py", "b = {Q\n    k: v for k, v in cQ\n}  # codenat: ignoreQ\ne = 2\n"),
        ("py", "b = [\n    c,\n    d,  # codenat: ignoreQ\n    e,\n]\n"),
        ("py", "b = [\n    c,\n    g(Q\n        d, h,Q\n    ),  # codenat: ignoreQ\n    e,\n]\n"),
        ("py", "def f(Q\n    a,Q\n):  # codenat: ignoreQ\n    return a\n"),
        ("js", "a()\nb = cQ\n  .d()Q\n  .e() // codenat: ignoreQ\nf()\n"),
        ("js", "a();\nb = {Q\n  c: 1,Q\n  d: eQ\n}; // codenat: ignoreQ\nf();\n"),
        ("js", "a(() => { // codenat: ignoreQ\n  b();\n  c();\n});\n"),
        ("js", "a(() => {\n  b();\n  c();\n}); // codenat: ignoreQ\nd();\n"),
        ("c", "void f() {\n  a();\n  b(c,Q\n    d); // codenat: ignoreQ\n  e();\n}\n"),
        ("c", "void f() {\n  if (a &&Q\n      b) { // codenat: ignoreQ\n    c();\n  }\n}\n"),
        ("c", "void f() {\n  if (a) {}\n  b(); /* codenat: ignore */Q\n}\n"),
        ("go", "package a\nfunc f() {\n a()\n b(Q\n  c,Q\n ) // codenat: ignoreQ\n d()\n}\n"),
        ("rs", "fn f() {\n let a = bQ\n  .c()Q\n  .d(); // codenat: ignoreQ\n e();\n}\n"),
        ("rb", "a\nb(Q\n  c,Q\n  dQ\n) # codenat: ignoreQ\ne\n"),
    ],
)
def test_a_comment_silences_all_of_a_wrapped_statement_and_no_more(suffix, text):
    """Each line that must be silent ends in a Q."""
    expected = {n for n, line in enumerate(text.split("\n"), 1) if line.endswith("Q")}
    text = text.replace("Q\n", "\n")
    assert set(lex(text, language_of(f"a.{suffix}")).ignored.tolist()) == expected


def test_a_silenced_line_stays_silent_when_it_is_wrapped(shop):
    shop.write({"basket0.py": WRAPPED})
    assert places(shop.project.scan()) == [("basket0.py", SLIP_LINE + 2)]
    shop.write({"basket0.py": WRAPPED.rstrip() + "  # codenat: ignore\n"})
    assert shop.project.scan().findings == []
