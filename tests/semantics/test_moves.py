"""Moved lines are not new, but the names that they can no longer reach are reported."""

import pytest

pytestmark = pytest.mark.slow

# By suffix: what a file opens with, what stays behind, what moves, its end, and the lost name.
MOVES = {
    "py": ("", "import json\n", "def load(text):\n    return json.loads(text)\n", "", "json"),
    "js": ("", "import Rate from 'r';\n", "export const a = () => new Rate(1);\n", "", "Rate"),
    "ts": (
        "",
        "export const MOST = 3;\n",
        "export const a = (n: number) => n + MOST;\n",
        "",
        "MOST",
    ),
    "go": (
        "package p\n",
        'import "strings"\n',
        "func Trim(s string) string { return strings.TrimSpace(s) }\n",
        "",
        "strings",
    ),
    "rs": ("", "use std::rc::Rc;\n", "pub fn a() { dbg!(1); Rc::new(1); }\n", "", "Rc"),
    "kt": ("package p\n", "import java.io.File\n", 'fun a() = File("x").name\n', "", "File"),
    "php": (
        "<?php\nnamespace P;\n",
        "use Q\\Rate;\n",
        "function a() { Rate::of(); }\n",
        "",
        "Rate",
    ),
    "java": ("class @ {\n", "int most;\n", "int a() { return most + 1; }\n", "}\n", "most"),
    "cs": ("class @ {\n", "int most;\n", "int A() { return most + 1; }\n", "}\n", "most"),
    "rb": ("class @\n", "def most\n  3\nend\n", "def a\n  most(1)\nend\n", "end\n", "most"),
    "c": ("", "static int most = 3;\n", "int a(void) { return most + 1; }\n", "", "most"),
    "swift": ("", "private let most = 3\n", "func a() -> Int { return most + 1 }\n", "", "most"),
}
LOAD = MOVES["py"][2]


def lost(repo):
    findings = repo.project.check(findings_only=True).findings
    assert all(finding.confidence != "possible" for finding in findings)
    return sorted((finding.path, finding.found) for finding in findings)


def files(name, parts):
    """Return a file in each language, of the parts that a function picks."""
    return {
        f"{name}_{suffix}.{suffix}": (opening + "".join(parts(stays, moves)) + end).replace(
            "@", name
        )
        for suffix, (opening, stays, moves, end, _) in MOVES.items()
    }


def test_a_move_to_another_file_in_every_language(repo):
    repo.commit("Start", files("Old", lambda stays, moves: (stays, moves)))
    repo.stage(files("Old", lambda stays, _: stays) | files("New", lambda _, moves: moves))
    assert lost(repo) == sorted(
        (f"New_{suffix}.{suffix}", case[-1]) for suffix, case in MOVES.items()
    )
    repo.stage(files("New", lambda stays, moves: (stays, moves)))
    assert lost(repo) == []


def test_a_move_out_of_a_scope(repo):
    python = "def a(rows):\n    total = 0\n    print(rows)\n{}print(total, 2)\n"
    script = "export function a(n) {{\n  if (n) {{\n    let half = n / 2;\n{}{}}}\n"
    c = "int a(int n) {{\n  if (n) {{\n    int half = n / 2;\n{}{}}}\n"
    use, brace = "    return half + 1;\n", "  }\n"
    before = {"a.js": script.format(use, brace), "a.c": c.format(use, brace)}
    repo.commit("Start", before | {"a.py": python.format("    ")})
    after = {"a.js": script.format(brace, use), "a.c": c.format(brace, use)}
    repo.stage(after | {"a.py": python.format("")})
    assert lost(repo) == [("a.c", "half"), ("a.js", "half"), ("a.py", "total")]


def test_a_file_that_leaves_its_package(repo):
    user = "from .rates import RATE\n\nprint(RATE)\n"
    package = {"a/__init__.py": "", "b/__init__.py": "", "a/rates.py": "RATE = 1\n"}
    repo.commit("Start", package | {"a/user.py": user})
    repo.stage({"a/user.py": None, "b/user.py": user})
    assert lost(repo) == [("b/user.py", "rates")]
    repo.stage({"a/rates.py": None, "b/rates.py": "RATE = 1\n"})
    assert lost(repo) == []


def test_a_moved_use_of_what_the_same_change_renames(repo):
    call = "def main():\n    return rates.rate_for(zone=1)\n"
    rates = "def rate_for(zone):\n    return zone\n"
    repo.commit("Start", {"rates.py": rates, "old.py": f"import rates\n{call}"})
    repo.stage({"old.py": "", "new.py": f"import rates\n{call}"})
    for old, new in [("rate_for", "rate_of"), ("zone", "zones")]:
        repo.stage({"rates.py": rates.replace(old, new)})
        [finding] = repo.project.check().findings
        assert (finding.path, finding.found, finding.suggestion) == ("new.py", old, new)


def test_a_star_import_that_stays_behind(repo):
    repo.commit("Start", {"old.py": f"from unread import *\n{LOAD}"})
    repo.stage({"old.py": "from unread import *\n", "new.py": LOAD})
    assert lost(repo) == [("new.py", "json")]


def test_an_old_slip_that_moves_is_still_old(repo):
    repo.commit("Start", {"old.py": f"A = 1\n{LOAD}"})
    repo.stage({"old.py": "A = 1\n", "new.py": LOAD})
    assert lost(repo) == []


@pytest.mark.parametrize(
    ("suffix", "old", "new", "moved"),
    [
        ("java", "package a;\nimport b.Made;\n", "package b;\n", "class A { Made made; }\n"),
        ("java", "import java.util.List;\n", "import java.util.*;\n", "class A { List a; }\n"),
        ("rs", "use a::Part;\n", "cfg! { use a::Part; }\n", "fn a() { Part::of(); }\n"),
        ("rs", "use log::info;\n", "", "fn a() { info!(); }\n"),
        ("php", "<?php\nuse Made;\n", "<?php\n", "function a() { Made::of(); }\n"),
        ("kt", "fun a(size: Int) {\n", "fun Made.a() {\n", "  println(size + 1)\n}\n"),
        ("rs", "use serde;\n", "", "fn a() { serde::of(); }\n"),
        (
            "go",
            'package p\nimport "x/yaml"\n',
            'package p\nimport "y/go-yaml"\n',
            "var A = yaml.A\n",
        ),
        ("py", "import json\n", "from unread import *\n", LOAD),
    ],
)
def test_something_else_may_stand_in(repo, suffix, old, new, moved):
    repo.commit("Start", {f"old.{suffix}": old + moved})
    repo.stage({f"old.{suffix}": old, f"new.{suffix}": new + moved})
    assert lost(repo) == []
