"""A scan is not done twice, and a stored one never outlives what it depends on."""

import json
import os
import time

import pytest
from support import WITH_SLIP, baskets, cached_files, write
from support.dependencies import INSTALLED, SITE, USER

import codenat
from codenat.executors import processes
from codenat.history import past
from codenat.ngram import batch
from codenat.reports.data import to_json
from codenat.reports.pages import report_page
from codenat.sources import stamps, trees

pytestmark = pytest.mark.slow

GO = {
    "go.mod": "module example.org/shop\n",
    "till/till.go": "package till\n\nfunc RingBell() {}\n",
    "main.go": 'package main\n\nimport "example.org/shop/till"\nfunc f() {\n\ttill.RingBel()\n}\n',
}


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setattr(batch, "BATCH_TOKENS", 300)
    monkeypatch.setattr(processes, "cores", lambda: 1)
    repo.commit("Start", baskets() | USER | GO)
    repo.commit("Fix the postage", {"basket0.py": WITH_SLIP})
    write(repo.path / ".venv", INSTALLED)
    return repo


def scanned(repo, **options):
    """Return the JSON, the page, and the stages that had work to do."""
    stages = set()
    project = codenat.Project(repo.path, progress=lambda stage, *_: stages.add(stage))
    report = project.scan(**options)
    page = "" if options.get("findings_only") else report_page(report, "shop", "risk", False)
    return to_json(report), page, stages


def cold(repo, monkeypatch, **options):
    with monkeypatch.context() as patch:
        patch.setenv("CODENAT_CACHE_DIR", str(repo.path.parent / f"cold{time.time_ns()}"))
        return scanned(repo, **options)[:2]


def test_the_same_scan_does_no_work_again(project, monkeypatch):
    first = scanned(project)
    assert {"Scoring", "Ranking", "Drawing"} <= first[2]
    project.write({"report.json": first[0]})
    assert scanned(project) == (*first[:2], set())
    for options in ({"top": 3, "sort": "entropy"}, {"findings_only": True}):
        *found, stages = scanned(project, **options)
        assert tuple(found) == cold(project, monkeypatch, **options) and not stages & {
            "Scoring",
            "Ranking",
        }


def test_a_commit_that_changes_no_file_is_ranked_again_and_not_scored(project, monkeypatch):
    project.write({"basket1.py": WITH_SLIP})
    before = scanned(project)
    project.commit("Fix another", {"basket1.py": WITH_SLIP})
    *after, stages = scanned(project)
    assert tuple(after) == cold(project, monkeypatch) != before[:2] and "Scoring" not in stages


@pytest.mark.parametrize(
    "files",
    [
        {f".venv/{SITE}/kettle/__init__.py": "def boil_watter(liters=1): ...\n"},
        {f".venv/{SITE}/kettle/boil_watter.py": ""},
        {"requirements.txt": "kettle>=3\n"},
        {"go.mod": "module example.org/other\n"},
        {"codenat.toml": 'allow = ["shiping_cost"]\n'},
        {".gitattributes": "basket0.py linguist-generated\n"},
        {"basket0.py": None, "tests/basket0.py": WITH_SLIP},
    ],
    ids=lambda files: next(iter(files)).rpartition("/")[2],
)
def test_whatever_a_finding_rests_on_is_looked_at_again(project, monkeypatch, files):
    # Only the contents of these change below, and no path.
    project.write({"requirements.txt": "", "codenat.toml": "", ".gitattributes": ""})
    before = scanned(project)[0]
    project.write(files)
    after = scanned(project)
    assert after[:2] == cold(project, monkeypatch)
    assert json.loads(after[0])["findings"] != json.loads(before)["findings"]


def test_any_part_of_the_cache_may_be_lost(project, rng):
    expected = scanned(project)[:2]
    for share in (0.1, 0.3, 0.6):
        for path in cached_files():
            if rng.random() < share:
                path.unlink()
        assert scanned(project)[:2] == expected


def test_a_report_outlives_its_scores_in_the_cache(project):
    expected = scanned(project)[1]
    report = project.project.scan()
    project.write({"basket5.py": WITH_SLIP})
    scanned(project)
    assert report_page(report, "shop", "risk", False) == expected


def test_scans_of_changing_files_take_the_same_places(project):
    scanned(project)
    count = len(cached_files())
    for n in range(3):
        project.write({"basket5.py": WITH_SLIP + f"size = {n}\n"})
        scanned(project)
    assert len(cached_files()) <= count + 4  # The streams, and perhaps a batch.


def test_ids_and_fixes_are_remembered_only_while_they_hold(project, monkeypatch):
    monkeypatch.setattr(stamps, "FEWEST_FILES", 1)
    monkeypatch.setattr(stamps, "SETTLED_SECONDS", 0)
    monkeypatch.setattr(past, "_SOON_CLASSIFIED", 0)
    before = scanned(project)[:2]
    assert list(project.project.scan()._analysis.snapshot.tree._contents) == ["go.mod"]
    assert scanned(project)[:2] == before

    status = (file := project.path / "basket0.py").stat()
    file.write_text(WITH_SLIP.replace("shiping_cost", "shippin_cost"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    project.write({"codenat.toml": 'fix-pattern = "start"\n'})
    after = scanned(project)[:2]
    assert after == cold(project, monkeypatch) and "shippin_cost" in after[0]
    assert [json.loads(each[0])["summary"]["fixes"] for each in (before, after)] == [1, 0]


def test_a_file_that_is_read_twice_and_differs_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(trees, "_KEPT_BYTES", 0)
    write(tmp_path, {"a.py": "x = 1\n"})
    tree = trees.DiskTree(tmp_path, ["a.py"])
    blob = tree.blob("a.py")
    write(tmp_path, {"a.py": "x = 2\n"})
    assert dict(tree.read(["a.py"])) == {"a.py": trees.Skipped("a.py", "changed during the run")}
    assert tree.blob("a.py") == blob
