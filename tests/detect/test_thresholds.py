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
    usual = "def widths{n}(rows: List[List[int]]) -> List[List[int]]:\n    return rows\n\n\n"
    head = "from typing import List, Optional\n\n\n"
    repo.commit("Start", {f"m{n}.py": head + usual.format(n=n) for n in range(12)})
    odd = "def gaps(known: Optional[List[Optional[int]]]) -> List[List[int]]:\n    return known\n"
    repo.stage({"m0.py": head + usual.format(n=0) + odd})
    assert repo.project.check(sensitivity="high").findings == []


def test_the_manual_has_todays_thresholds():
    page = (ROOT / "docs/findings.md").read_text().replace("−", "-").replace("never", "inf")
    for proof, thresholds in THRESHOLDS.items():
        [cells] = re.findall(rf"^\| {proof} \|[^|]+\|(.*)\|$", page, re.MULTILINE)
        assert tuple(map(float, cells.split("|"))) == thresholds
