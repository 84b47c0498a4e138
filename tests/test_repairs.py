import numpy as np
import pytest
from support import ROOT, SAMPLES, WITH_SLIP

import codenat
from codenat.counts.facts import Fact
from codenat.counts.stats import RepositoryStats
from codenat.detect.judge import FLOOR
from codenat.detect.respelling import opposites, renamed_alike
from codenat.languages import language_of
from codenat.syntax.lexer import lex
from codenat.syntax.stream import token_id
from codenat.syntax.structure import Structure


def sheet_of(text, suffix=".py"):
    language = language_of(f"a{suffix}")
    return Structure([lex(text, language)], language.semantics)


def edits(report):
    return [(each.kind, each.found, each.suggestion) for each in report.findings]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_a_misspelled_name_is_found_in_every_language(repo, sample):
    text = sample.read_text().replace("amount", "grandTotal")
    repo.commit(
        "Start", {f"a{n}{sample.suffix}": text.replace("Basket", f"Basket{n}") for n in range(6)}
    )
    assert repo.project.scan().findings == []
    repo.stage({f"a0{sample.suffix}": text.replace("grandTotal >", "grandTotla >")})
    sigil = "$" * (sample.suffix == ".php")
    assert edits(repo.project.check()) == [("name", f"{sigil}grandTotla", f"{sigil}grandTotal")]


GEOMETRY = """
def clamp(value, lower, upper, strict_mode=False):
    if not strict_mode:
        return value
    return max(lower, min(value, upper))


def fit{n}(box, lower, upper, options):
    if not options:
        return None
    for index in range(0, len(box.items)):
        if index < len(box.items) and options["padding"]:
            box.items[index] = clamp(box.items[index], lower, upper, strict_mode=True)
    box.left_margin = clamp(box.left_edge, lower, upper) + box.left_padding
    box.right_margin = clamp(box.right_edge, lower, upper) + box.right_padding
    return box
"""


@pytest.mark.parametrize(
    ("right", "wrong", "edit", "evidence"),
    [
        ("strict_mode=True", "strictmode=True", ("name", "strictmode", "strict_mode"), "appears"),
        ('["padding"]', '["paddign"]', ("key", '"paddign"', '"padding"'), "appears nowhere else"),
        (
            "box.right_padding",
            "box.left_padding",
            ("copy", "left_padding", "right_padding"),
            "copy of line 14",
        ),
        (
            "left_edge, lower, upper",
            "left_edge, upper, lower",
            ("swap", "upper, lower", "lower, upper"),
            "declares (value, lower, upper, strict_mode)",
        ),
        ("index < len", "index <= len", ("operator", "<=", "<"), "`<=` appears nowhere"),
        ("min(value, upper)", "min(value, lower)", ("name", "lower", "upper"), "never used"),
    ],
)
def test_each_kind_of_slip(repo, right, wrong, edit, evidence):
    repo.commit("Start", {f"m{n}.py": GEOMETRY.format(n=n) for n in range(10)})
    repo.stage({"m0.py": GEOMETRY.format(n=0).replace(right, wrong)})
    report = repo.project.check()
    assert edits(report) == [edit]
    assert evidence in report.findings[0].message


@pytest.mark.parametrize(
    ("right", "wrong", "edit"),
    [
        ("if not options", "if options", ("negation", "options", "not options")),
        ("mode=True", "mode=False", ("literal", "False", "True")),
    ],
)
def test_the_noisy_kinds_must_be_switched_on(repo, right, wrong, edit):
    repo.commit("Start", {f"m{n}.py": GEOMETRY.format(n=n) for n in range(40)})
    repo.stage({"m0.py": GEOMETRY.format(n=0).replace(right, wrong)})
    repo.write({"codenat.toml": 'sensitivity = "high"\n'})
    assert repo.project.check().findings == []
    repo.write({"codenat.toml": f'sensitivity = "high"\nkinds = ["{edit[0]}"]\n'})
    assert edits(repo.project.check()) == [edit]


def test_a_marked_unused_parameter_and_a_wrapper_are_deliberate(repo):
    user = (
        "def run{n}(handle, state):\n    check_state(state)\n    return fail_state(state, handle)\n"
    )
    repo.commit("Start", {f"m{n}.py": user.format(n=n) for n in range(12)})
    own = "def run(_handle, state):\n    check_state(state)\n\n\n"
    repo.stage(
        {"own.py": own + "def fail_state(state, handle):\n    return failstate(state, handle)\n"}
    )
    assert repo.project.scan("own.py").findings == []


def test_suspicion_has_a_floor_and_feeds_risk(shop):
    shop.write({"basket0.py": WITH_SLIP, "basket1.py": WITH_SLIP.replace("shiping", "shipping")})
    lines = {(line.path, line.line): line for line in shop.project.scan(history=False).lines}
    wrong, right = lines["basket0.py", 16], lines["basket1.py", 16]
    assert wrong.suspicion > 0 > right.suspicion >= lines["basket2.py", 4].suspicion == FLOOR
    assert wrong.risk > 2 * right.risk


def test_real_code_is_mostly_quiet():
    report = codenat.Project(ROOT).scan("codenat", history=False)
    assert len(report.findings) < report.summary.lines / 1000


def test_names_resolve_by_scope():
    code = sheet_of(
        "import os\nlimit = 1\n"
        "class A:\n    size = 2\n    def f(self, n=size):\n"
        "        return size, limit, n, os, A, f, [n for n in n]\n"
    )
    line = np.flatnonzero((code.line == 6) & (code.kind == 0))
    defined_on = code.line[code.bindings.first[code.bindings.of[line]]]
    assert defined_on.tolist() == [0, 2, 5, 1, 3, 0, 6, 6, 6]


def test_a_java_method_sees_its_class_and_not_a_closed_block():
    code = sheet_of(
        "class A {\n int size;\n void f(int n) {\n { long m; }\n g(size, n, m); } }", ".java"
    )
    size, n, m = code.bindings.of[code.calls.head]
    assert min(size, n) >= 0 > m
    assert code.bindings.type[size] == code.bindings.type[n] != 0


def test_calls_have_arguments_with_heads():
    code = sheet_of("f(a.b, g(c, [d, e]), key=1,)\nh()\n")
    calls, spelled = code.calls, np.array(code.words.spellings)[code.word]
    rows = zip(
        spelled[calls.callee], calls.index, spelled[calls.head], calls.is_keyword, strict=True
    )
    assert list(rows) == [
        ("f", 0, "b", False),
        ("f", 1, "g", False),
        ("f", 2, "1", True),
        ("g", 0, "c", False),
        ("g", 1, "[", False),
    ]


def test_facts_are_learned_and_forgotten():
    language = language_of("a.py")
    one, two = (
        lex(f"class A:\n    def __init__(self, src, {name}): pass\n", language)
        for name in ("dst", "to")
    )
    fact = Fact.PARAMETER.of(token_id("A"), 1, token_id("dst"))
    stats = RepositoryStats(language.semantics).changed([one])
    assert stats.count(fact) == 1
    changed = stats.changed([two], [one])
    assert changed.count(fact) == 0
    assert {"to", "dst"} & set(changed.words().values()) == {"to"}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("getLeftChild", "left_size", "right_size", "getRightChild"),
        ("MAX_READ_SIZE", "onRead", "onWriteAhead", "MAX_WRITE_AHEAD_SIZE"),
        ("timeout", '"timeout"', '"retry_limit"', "retry_limit"),
        ("other", "left", "right", "other"),
    ],
)
def test_renames_keep_a_names_style(name, old, new, expected):
    assert renamed_alike(name, old, new) == expected


def test_opposites():
    assert set(opposites("minWidth")) == {"maxWidth", "minHeight"}
