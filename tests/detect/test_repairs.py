import numpy as np
import pytest
from rapidfuzz.distance import OSA
from support import SAMPLES, WITH_SLIP

import codenat
from codenat.detect.analyses.context import confusions
from codenat.detect.analyses.respelling import opposites, renamed_alike
from codenat.detect.candidates import Candidate
from codenat.detect.policy import Policy
from codenat.detect.replacements.pairs import _confused_pairs
from codenat.detect.selection import choose_in_file
from codenat.detect.thresholds import FLOOR
from codenat.ngram.facts import Fact
from codenat.ngram.spellings import signatures_of
from codenat.ngram.stats import RepositoryStats
from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex
from codenat.syntax.stream import token_id

pytestmark = pytest.mark.slow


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
        ("index < len", "index <= len", ("operator", "<=", "<"), "`<=` appears nowhere"),
        ("min(value, upper)", "min(value, lower)", ("name", "lower", "upper"), "never used"),
    ],
)
def test_each_kind_of_slip(repo, right, wrong, edit, evidence):
    repo.commit("Start", {f"m{n}.py": GEOMETRY.format(n=n) for n in range(10)})
    repo.stage({"m0.py": GEOMETRY.format(n=0).replace(right, wrong)})
    # Nothing but the counts speaks against the operator, and such a guess is seldom right.
    report = repo.project.check(sensitivity="high" if edit[0] == "operator" else None)
    assert edits(report) == [edit]
    assert evidence in report.findings[0].message


@pytest.mark.parametrize(
    ("right", "wrong", "edit"),
    [
        ("if not options", "if options", ("negation", "options", "not options")),
        (
            "left_edge, lower, upper",
            "left_edge, upper, lower",
            ("swap", "upper, lower", "lower, upper"),
        ),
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


def test_a_marked_unused_variable_and_a_wrapper_are_deliberate(repo):
    user = "def run{n}(state):\n    handle, size = open_state(state)\n    return {}\n"
    repo.commit(
        "Start", {f"m{n}.py": user.format("fail_state(size, handle)", n=n) for n in range(12)}
    )
    wrapper = "from native import failstate, open_state\n\n\ndef fail_state(size, handle):\n"
    wrapper += "    return failstate(size, handle)\n\n\n"
    repo.stage({"own.py": wrapper + user.format("size", n=0).replace("handle", "_handle")})
    assert repo.project.check().findings == []
    repo.stage(
        {"own.py": wrapper + user.format("size, handle", n=0).replace("handle", "handel", 1)}
    )
    assert repo.project.check().findings


@pytest.mark.parametrize("settings", ['allow = ["shiping_cost"]', 'kinds = ["repeat"]'])
def test_a_silenced_finding_does_not_hide_another_on_its_line(shop, settings):
    line = "len(parcels) * self.shiping_cost, parcels.width == parcels.width"
    shop.stage({"basket0.py": WITH_SLIP.replace("len(parcels) * self.shiping_cost", line)})
    assert [each.found for each in shop.project.check().findings] == ["shiping_cost"]
    shop.write({"codenat.toml": settings})
    assert shop.project.check().findings[0].kind == "repeat"


def test_a_saved_model_changes_entropy_and_not_suspicion(shop, tmp_path):
    assert shop.run("lm", "train", ".", "-o", tmp_path / "own.model").returncode == 0
    shop.write({"basket0.py": WITH_SLIP})
    plain, mixed = (
        {(n.path, n.line): n for n in codenat.Project(shop.path, model).scan(history=False).lines}
        for model in (None, tmp_path / "own.model")
    )
    assert any(plain[place].entropy != mixed[place].entropy for place in plain)
    assert all(plain[place].suspicion == mixed[place].suspicion for place in plain)


def test_suspicion_has_a_floor_and_feeds_risk(shop):
    shop.write({"basket0.py": WITH_SLIP, "basket1.py": WITH_SLIP.replace("shiping", "shipping")})
    lines = {(line.path, line.line): line for line in shop.project.scan(history=False).lines}
    wrong, right = lines["basket0.py", 16], lines["basket1.py", 16]
    assert wrong.suspicion > 0 > right.suspicion >= lines["basket2.py", 4].suspicion == FLOOR
    assert wrong.risk > 2 * right.risk


def test_facts_are_learned_and_forgotten():
    language = language_of("a.py")
    one, two = (
        lex(f"class A:\n    def __init__(self, src, {name}): pass\n", language)
        for name in ("dst", "to")
    )
    fact = Fact.PARAMETER.of(token_id("A"), 1, token_id("dst"))
    stats = RepositoryStats(language).changed([one])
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


def test_each_edit_of_an_operator_has_a_symbol_of_its_own():
    edits = {
        (one, other)
        for pair in confusions().operators + confusions().literals
        for one, other in (pair, pair[::-1])
    }
    assert len(set(_confused_pairs().tolist())) == len(edits)


@pytest.mark.parametrize(
    ("times", "is_certain", "findings"), [(2, False, 2), (3, False, 0), (3, True, 3)]
)
def test_an_oddity_that_recurs_in_a_file_is_a_habit(times, is_certain, findings):
    lines = {
        n: [Candidate("name", n, range(n, n + 1), (f"blend{n}",), "", [], is_certain)]
        for n in range(times)
    }
    assert len(list(choose_in_file(lines, Policy(frozenset({"name"})), None))) == findings


def test_an_edit_changes_at_most_two_bits_of_a_signature(rng):
    words = ["".join(rng.choices("aab1é6", k=rng.randrange(7))) for _ in range(200)]
    signatures = signatures_of(words)
    edits = np.array([[OSA.distance(one, other) for one in words] for other in words])
    differing = np.bitwise_count(signatures[:, None] ^ signatures)
    assert (differing <= 2 * edits).all() and (differing > 4).any()


@pytest.mark.parametrize("line", ["print(nothing_here)", "return x > y or x > y"])
def test_a_certain_finding_has_no_suggestion_if_none_makes_sense(repo, line):
    repo.commit("Start", {"a.py": f"def compare(x, y):\n    print(x, y)\n    {line}\n"})
    [finding] = repo.project.scan(sensitivity="high").findings
    assert (finding.line, finding.suggestion) == (3, None)
