"""What a candidate's evidence earns: being reported at all, and a confidence."""

import re

import pytest
from support import ROOT

from codenat.detect.candidates import Candidate
from codenat.detect.thresholds import THRESHOLDS, confidence, threshold_of

HALF_EDITED = """
def {name}(shape, scale):
    outer_width = shape.width * scale + shape.margin_width
    outer_height = shape.height * scale + shape.margin_width
    return outer_width, outer_height, shape.margin_height
"""


def candidate(kind, suspicion, **facts):
    return Candidate(kind, 0, range(1), None, "", [], suspicion=suspicion, **facts)


@pytest.mark.parametrize(
    ("kind", "facts", "best"),
    [
        ("undefined", {"is_certain": True}, "certain"),
        ("repeat", {}, "likely"),
        ("copy", {"is_clear_cut": True}, "likely"),
        ("copy", {}, "possible"),
    ],
)
def test_no_suspicion_lifts_a_finding_above_its_evidence(kind, facts, best):
    assert confidence(candidate(kind, 20.0, **facts)) == best


def test_a_weak_guess_needs_a_high_sensitivity():
    guess = candidate("name", -2.2)
    assert threshold_of(guess, True, shift=-1.0) < guess.suspicion < threshold_of(guess, True, 0.0)


@pytest.mark.parametrize(("files", "findings"), [(1, 1), (3, 0)])
def test_the_same_edit_in_many_files_is_an_idiom(repo, files, findings):
    texts = {}
    for number, tail in enumerate(["", " - 1", " // 2"][:files]):
        text = HALF_EDITED.format(name=f"box{number}").replace("* scale", f"* scale{tail}")
        texts[f"box{number}.py"] = text
    repo.stage(texts)
    assert len(repo.project.check(sensitivity="high").findings) == findings


def test_a_rarer_type_is_no_slip(repo):
    def shelf(name, collection="List"):
        method = f"    int size(final {collection}<Order> orders) {{\n"
        return f"class {name} {{\n{method}        return orders.size();\n    }}\n}}\n"

    imports = "import java.util.List;\nimport java.util.Set;\n"
    texts = {
        f"Shelves{file}.java": imports + "".join(shelf(f"Shelf{file}_{n}") for n in range(3))
        for file in range(40)
    }
    repo.commit("Start", texts)
    repo.stage({"Shelves0.java": texts["Shelves0.java"] + shelf("Rack", "Set")})
    assert repo.project.check(sensitivity="high").findings == []


def test_a_typo_of_an_unread_variable_fails_a_check_however_many_the_file_has(repo):
    colours = ["amber", "black", "cream", "green", "olive", "white"]
    names = [f"{first}_{second}" for first in colours for second in colours]
    body = "def count_{0}(rows):\n    {0}_words = len(rows)\n    return {0}_wrods\n\n\n"
    repo.stage({"counts.py": "".join(map(body.format, names))})
    assert [finding.confidence for finding in repo.project.check().findings] == ["likely"] * 36


def test_the_manual_has_todays_thresholds():
    page = (ROOT / "docs/findings.md").read_text().replace("−", "-").replace("never", "inf")
    for proof, thresholds in THRESHOLDS.items():
        [cells] = re.findall(rf"^\| {proof} \|[^|]+\|(.*)\|$", page, re.MULTILINE)
        assert tuple(map(float, cells.split("|"))) == thresholds
