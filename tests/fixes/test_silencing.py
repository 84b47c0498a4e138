"""The edits that silence a finding do so, and change nothing else."""

import ast
import re
import tomllib

import pytest
from support import SAMPLES, SLIP_LINE, WITH_SLIP

from codenat import Error
from codenat.fixes.allow_list import allow_edit
from codenat.fixes.ignore_comments import ignore_edit
from codenat.sources.drafts import Draft
from codenat.sources.settings import parse_settings
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Kind

MARK = "codenat: ignore[name]"

# The line with `slip` is silenced. «» encloses what must be added, and @ stands for MARK.
COMMENTS = [
    ("a.py", "x = slip«  # @»\n"),
    ("a.py", "\ufeffx = '😀', slip«  # @»"),
    ("a.py", "if x:\r\n«\t# @\r\n»\tslip()  # noqa\r\n"),
    ("a.py", "# Why.\nslip()  # noqa«  # @»\n"),
    ("a.py", "«# @\n»x = slip + '''a\nb'''\n"),
    ("a.py", "«# @\n»x = slip + \\\n    1\n"),
    ("a.py", "«# @\n»x = 1 + \\\n    slip + \\\n    2\n"),
    ("a.py", "x = 1 + \\\n    slip«  # @»\n"),
    ("a.py", "«# @\n»x = f'''a\nb {slip\n} c'''\n"),
    ("a.py", "«# @\n»def f(a=slip): '''One\n    two.'''\n"),
    ("a.py", "slip()  # codenat: ignore[copy«, name»] as agreed\n"),
    ("a.py", "# codenat: ignore[copy, key«, name»]\n\nslip()\n"),
    ("a.py", "slip()  # codenat: ignore[copy, name]\n"),
    ("a.py", "a()  # codenat: ignore[copy]\nslip('codenat: ignore[key]')«  # @»\n"),
    ("a.py", "'''codenat: ignore[copy]'''\nslip()«  # @»\n"),
    ("tool", "#!/usr/bin/env python3\nslip()«  # @»\n"),
    ("a.js", "«// @\n»slip(); // eslint-disable-line semi\n"),
    ("a.js", "// eslint-disable-next-line\nslip();« /* @ */» // Why.\n"),
    ("a.js", "const a = `\n${slip« /* @ */»}\n`;\n"),
    ("a.js", "«// @\n»slip(); /* one\ntwo */\n"),
    ("a.jsx", "const a = (\n  <p>\n    Hello {slip« /* @ */»}\n  </p>\n);\n"),
    ("a.tsx", "const a = (\n  <p>\n    <b>{slip« /* @ */»}</b>\n  </p>\n);\n"),
    ("a.tsx", "const a = (\n  <p\n    id={slip}« // @»\n  />\n);\n"),
    ("a.c", "#define A slip« // @»\n"),
    ("a.c", "«// @\n»#define A(x) \\\n    slip(x); \\\n    other(x)\n"),
    ("a.cpp", '«// @\n»auto a = slip(R"(one\ntwo)");\n'),
    ("a.php", "<?php\nslip();« // @»\n"),
    ("a.php", "<p>\n<?php echo $slip;« /* @ */» ?>\n</p>\n"),
    ("a.php", "<?php\n«// @\n»echo <<<TEXT\n  $slip\n  TEXT;\n"),
    ("a.rb", "slip(<<~TEXT)« # @»\n  one\nTEXT\n"),
    ("a.go", "package a\n\nfunc f() {\n«\t// @\n»\tslip(`one\ntwo`)\n}\n"),
    ("a.vue", '<p>Hello</p>\n<script lang="ts">\nslip();« // @»\n</script>\n'),
    ("a.html", "<p>Hello</p>\n<script>slip();« /* @ */»</script>\n"),
    ("a.rs", "fn f() {\r    slip();« // @»\r}\r"),
]


def versions(marked):
    """Return a text without what is enclosed in «», and with it."""
    return re.sub("(?s)«.*?»", "", marked), re.sub("[«»]", "", marked)


@pytest.mark.parametrize(("path", "marked"), COMMENTS)
def test_where_the_comment_goes(path, marked):
    before, after = versions(marked.replace("@", MARK))
    line = len(before[: before.index("slip") + 1].splitlines())
    assert ignore_edit(path, before, line, "name").applied(before) == after


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", "# No code.\n", 1),
        ("a.py", "x = 1\n", 0),
        ("a.py", "x = 1\n", 9),
        ("a.ipynb", '{"cells": []}', 1),
        ("a.txt", "x = 1\n", 1),
        ("a.rb", "puts(<<~TEXT)\n  #{slip}\nTEXT\n", 2),
        ("a.php", "<p>Only text</p>\n", 1),
    ],
)
def test_no_place_for_a_comment(path, text, line):
    assert ignore_edit(path, text, line, "name") is None


def lexed(path, text):
    draft = Draft(path, text)
    stream = lex(draft.text, draft.language)
    return stream, [draft.text[a:b] for a, b in zip(stream.start, stream.end, strict=True)]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda each: each.name)
def test_any_line_of_any_language_can_be_silenced(sample, rng):
    ending = rng.choice(["\n", "\r\n"])
    text = rng.choice(["", "\ufeff"]) + sample.read_text("utf-8").replace("\n", ending)
    stream, tokens = lexed(sample.name, text)
    lines = sorted(set(stream.line[stream.kind == Kind.NAME].tolist()))
    for line in rng.sample(lines, min(6, len(lines))):
        edit = ignore_edit(sample.name, text, line, "name")
        new = edit.applied(text)
        assert MARK in edit.text
        assert new.count("\n") == new.count(ending)
        after, new_tokens = lexed(sample.name, new.replace(MARK, "codenat: ignore"))
        assert new_tokens == tokens
        assert after.line[stream.on_line(line)[0]] in after.ignored


def test_python_itself_reads_the_same_program(rng):
    parts = ["a", "'#'", "'''b\n# c\n'''", "f'''{a\n} {a = }'''", "(a,\n  a  # d\n)", "'e\\\nf'"]

    def statement():
        first, *others = rng.choices(parts, k=rng.randint(1, 3))
        rest = "".join(rng.choice([" + ", " + \\\n  "]) + each for each in others)
        return f"    x = {first}{rest}{rng.choice(['', '  # noqa', ' '])}\n"

    placed = []
    for _ in range(10):
        text = f'def f():\n    """Doc."""\n{statement()}{statement()}'
        stream, _ = lexed("a.py", text)
        for line in set(stream.line[stream.end > stream.start].tolist()):
            placed.append(edit := ignore_edit("a.py", text, line, "name"))
            new = edit.applied(text) if edit else text
            assert ast.dump(ast.parse(new)) == ast.dump(ast.parse(text))
    assert placed.count(None) <= len(placed) / 10  # Some lines inside f-strings have no place.


def test_either_edit_removes_the_finding(shop):
    [finding] = shop.project.check_text("basket0.py", WITH_SLIP).findings
    ignored = ignore_edit("basket0.py", WITH_SLIP, SLIP_LINE, finding.kind).applied(WITH_SLIP)
    assert not shop.project.check_text("basket0.py", ignored).findings
    file, edit = allow_edit({}, finding.found)
    shop.write({file: edit.applied("")})
    assert not shop.project.check_text("basket0.py", WITH_SLIP).findings


OWN, SHARED = "codenat.toml", "pyproject.toml"
SETTINGS = [
    (OWN, '«allow = ["new"]\n»'),
    (OWN, 'allow = [«"new"»]\n'),
    (OWN, 'allow = ["a", "new"]\n'),
    (OWN, '\ufeffallow = [ \'a]\'«, "new"» ]  # allow = ["b"]'),
    (OWN, '# allow = ["b"]\nallow = [\n  "a",  # Why "a"]\n«  "new",\n»]\n'),
    (OWN, 'allow = [\r\n\t"a"«,» # One, two\r\n«\t"new"\r\n»]\r\n'),
    (OWN, 'allow = [\n«    "new",\n»]\n'),
    (OWN, '# Ours.\n«allow = ["new"]\n»'),
    (OWN, 'exclude = [\n  "a",\n]\n«allow = ["new"]\n»\n# The end.\n'),
    (OWN, 'sensitivity = "low"«\nallow = ["new"]\n»'),
    (OWN, '[tool.codenat]\n«allow = ["new"]\n»'),
    (SHARED, '[tool.a]\nallow = ["b"]\nc = nan\n\n[tool.codenat]\nallow = ["a"«, "new"»]\n'),
    (SHARED, '[tool.codenat] # Ours.\njudge = ""\n«allow = ["new"]\n»\n# Theirs.\n[tool.a]\n'),
    (SHARED, 'a = """\n[tool.codenat]\n"""\n[tool."codenat"]\n«allow = ["new"]\n»'),
    (SHARED, '[tool]\n«codenat.allow = ["new"]\n»codenat.judge = ""\n'),
    (SHARED, '[tool]\ncodenat = { «allow = ["new"], »judge = "" }\n'),
    (SHARED, 'tool.codenat = {«allow = ["new"]»}\n'),
]


@pytest.mark.parametrize(("file", "marked"), SETTINGS)
def test_where_the_name_goes(file, marked):
    before, after = versions(marked)
    changed, edit = allow_edit({SHARED: "[project]\n", file: before}, "new")
    assert (changed, edit.applied(before)) == (file, after)


def test_a_pyproject_without_our_section_is_left_alone():
    for text in ("[project]\ndependencies = ['codenat']\n", "not TOML"):
        assert allow_edit({SHARED: text}, "new") == (OWN, (0, 0, 'allow = ["new"]\n'))


def test_settings_that_cannot_be_changed_give_a_remedy():
    with pytest.raises(Error, match="must be a list of strings"):
        allow_edit({OWN: "allow = 1\n"}, "new")
    with pytest.raises(Error, match=r"add it to `allow` there yourself"):
        allow_edit({OWN: '"\\u0061llow" = []\n'}, "new")


def test_any_names_can_be_added_one_after_another(rng):
    for file, marked in SETTINGS:
        text = versions(marked)[0].removeprefix("\ufeff")
        names, comments = list(parse_settings({file: text}).allow), re.findall("# .*", text)
        others = tomllib.loads(text).keys() - {"allow"}
        for n in range(4):
            names.append("".join(rng.choices("a\"'\\#],\n\x7fé😀", k=4)) + str(n))
            text = allow_edit({file: text}, names[-1])[1].applied(text)
            assert list(parse_settings({file: text}).allow) == names
        assert all(each in text for each in comments)
        assert tomllib.loads(text).keys() - {"allow"} == others
