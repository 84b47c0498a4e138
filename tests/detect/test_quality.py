"""Recall and false alarms on real code that no network was trained on: three of our dependencies.

Each floor is a little under what is caught today, which leaves room for other releases of that
code. `pytest -n0 -s tests/detect/test_quality.py` prints today's figures.
"""

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest
from support import isolated_repo, slips

from codenat.detect.registry import DEFAULT_KINDS, DETECTORS

KINDS = sorted(detector.KIND for detector in DETECTORS)
MOST_SLIPS, FEWEST_SLIPS = 40, 8  # From each seeder.


class Floor(NamedTuple):
    """The least shares of a seeder's slips that must be reported, and as this very kind.

    `usual` holds with the default settings, and `high` with every kind at a high sensitivity.
    A kind that is off by default has a `usual` of 0.
    """

    kind: str
    seeder: Callable
    usual: float
    high: float


# The seeders that have the fewest places to choose from come first.
FLOORS = [
    Floor("contradiction", slips.contradictory_test, usual=0.55, high=0.55),
    Floor("copy", slips.half_edited_copy, usual=0.6, high=0.7),
    Floor("override", slips.misspelled_override, usual=0.65, high=0.65),
    Floor("unused", slips.overwritten_field, usual=0, high=0.35),
    Floor("argument", slips.lost_format_value, usual=0.9, high=0.9),
    Floor("comma", slips.lost_comma, usual=0.55, high=0.55),
    Floor("key", slips.misspelled_key, usual=0.13, high=0.3),
    Floor("stale", slips.unfinished_rename, usual=0.8, high=0.8),
    Floor("repeat", slips.repeated_operand, usual=0.85, high=0.85),
    Floor("convention", slips.lost_format_prefix, usual=0, high=0.6),
    Floor("undefined", slips.invented_method, usual=0.3, high=0.2),
    Floor("variable", slips.formatted_builtin, usual=0.8, high=0.8),
    Floor("negation", slips.lost_negation, usual=0, high=0.12),
    Floor("swap", slips.swapped_arguments, usual=0, high=0.5),
    Floor("operator", slips.wrong_operator, usual=0.07, high=0.12),
    Floor("literal", slips.wrong_literal, usual=0, high=0.17),
    Floor("name", slips.confused_variable, usual=0.12, high=0.17),
    Floor("name", slips.misspelled_name, usual=0.75, high=0.8),
]


@pytest.fixture(scope="module")
def sources():
    folders = [Path(find_spec(name).origin).parent for name in ("click", "git", "jinja2")]
    return {
        file.relative_to(folder.parent).as_posix(): file.read_text("utf-8")
        for folder in folders
        for file in sorted(folder.rglob("*.py"))
    }


@pytest.fixture(scope="module")
def committed(sources, tmp_path_factory):
    with isolated_repo(tmp_path_factory.mktemp("quality")) as repo:
        repo.commit("Start", sources)
    return repo


@pytest.fixture
def real_code(committed, monkeypatch):
    """The dependencies as one commit. The tests share this repository and its cache."""
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(committed.path.parent / "cache"))
    yield committed
    committed.git("reset", "-q", "--hard")


def test_every_default_kind_has_seeded_slips():
    """To be on by default, a detector needs a seeder in tests/support/slips.py, and a floor."""
    assert {floor.kind for floor in FLOORS if floor.usual > 0} == DEFAULT_KINDS


@pytest.mark.slow
def test_real_code_is_quiet(real_code):
    new = real_code.project.check(commit="HEAD")
    assert new.summary.lines > 15_000
    assert len(new.findings) <= 4 * new.summary.lines / 10_000, new.findings
    assert len(real_code.project.scan(history=False).findings) <= 2


def share_caught(report, kind, seeded_places):
    reported = {(finding.path, finding.line) for finding in report.findings if finding.kind == kind}
    return sum(bool(places & reported) for places in seeded_places) / len(seeded_places)


@pytest.mark.slow
def test_each_detector_catches_its_seeded_slips(real_code, sources):
    edited, places = slips.seeded(sources, [floor.seeder for floor in FLOORS], MOST_SLIPS)
    real_code.stage(edited)
    usual_report = real_code.project.check(findings_only=True)
    real_code.stage({"codenat.toml": f"kinds = {json.dumps(KINDS)}\n"})
    high_report = real_code.project.check(findings_only=True, sensitivity="high")
    missed = []
    for floor in FLOORS:
        seeded_places = places[floor.seeder]
        usual = share_caught(usual_report, floor.kind, seeded_places)
        high = share_caught(high_report, floor.kind, seeded_places)
        figures = f"{len(seeded_places)} slips, usual={usual:.2f}, high={high:.2f}"
        print(f"{floor.kind}, {floor.seeder.__name__}: {figures}")
        if usual < floor.usual or high < floor.high or len(seeded_places) < FEWEST_SLIPS:
            missed.append((floor.kind, floor.seeder.__name__))
    assert missed == []
