"""Damaged input gives a result or a `codenat.Error`. `pytest --seeds N` tries more of it."""

import gzip
import json
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from safetensors.numpy import load_file
from support import ROOT, SAMPLES, SLIP_LINE, WITH_SLIP, assert_covered, baskets, places, write
from support.models import CATS

import codenat
from codenat import lm
from codenat.baselines.file import Baseline, content_of
from codenat.lm.models.files import checksum_of, load_any, save
from codenat.reports.annotations import to_sarif
from codenat.reports.data import to_json
from codenat.reports.formats import render
from codenat.reports.pages import report_page
from codenat.sources.languages import language_of
from codenat.sources.text import decode
from codenat.syntax.lexer import lex

pytestmark = pytest.mark.slow

NOISE = [
    *(each.encode() for each in "\"'`()[]{}<>\\#$@=,.:-*!? \t\n\r\f\0é😀\u2028\ufeff"),
    *(b"/*", b"${", b"#{", b'"""', b"<?php", b"?>", b"<<A\n", b"\xff", b"\xff\xfe", b"1e999"),
]
SETTINGS = b"""exclude = ["old/", "*.[ch]", "!a"]
include = ["vendor/**"]
allow = ["recieve"]
sensitivity = "high"
kinds = ["name", "swap"]
history-commits = 100
fix-pattern = '(?:fix|bug){1,2}\\b'
not-fix-pattern = "[a-c]+"
"""


def damaged(data, rng):
    """Half of the damage is near the start, where the headers are."""
    for _ in range(rng.choice([1, 1, 2, 6])):
        at = rng.randrange(min(len(data), rng.choice([2000, len(data)])) + 1)
        size, source = rng.choice([1, 3, 40]), rng.randrange(len(data) + 1)
        put = rng.choice([b"", rng.choice(NOISE), rng.randbytes(1), data[source : source + size]])
        stop = rng.choices([at, at + len(put), at + size, len(data)], [3, 3, 3, 1])[0]
        data = data[:at] + put + data[stop:]
    return data


def outcomes(path, data, read, rng, rounds):
    """Return what was read from the damaged copies that were not refused."""
    found = []
    for _ in range(rounds):
        path.write_bytes(damaged(data, rng))
        with suppress(codenat.Error):
            found.append(read(path))
    assert len(found) < rounds
    return found


def sarif_places(text):
    [run] = json.loads(text)["runs"]
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        yield place["artifactLocation"]["uri"], place["region"]["startLine"]


def github_places(text):
    for row in text.splitlines():
        path, line = re.fullmatch(r"::\w+ file=([^,:]+),line=(\d+),[^:]+::.+", row).groups()
        yield path, int(line)


def gitlab_places(text):
    for issue in json.loads(text):
        yield issue["location"]["path"], issue["location"]["lines"]["begin"]


READERS = {"sarif": sarif_places, "github": github_places, "gitlab": gitlab_places}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_damaged_source_lexes_whole(sample, rng):
    for _ in range(100):
        text = decode(damaged(sample.read_bytes(), rng))
        assert_covered(text, lex(text, language_of(sample.name)))


def test_damaged_source_goes_through_every_command(tmp_path, rng):
    files = {f"{n}{each.name}": damaged(each.read_bytes(), rng) for each in SAMPLES for n in "abcd"}
    sound = {each.name: each.read_bytes() for each in SAMPLES} | baskets()
    write(tmp_path / "p", files | sound | {"basket0.py": WITH_SLIP})
    project = codenat.Project(tmp_path / "p")
    report = project.scan()
    assert {each.reason for each in report.skipped} <= {"binary"}
    assert len(json.loads(to_json(report))["files"]) + len(report.skipped) == len(files | sound)
    assert ("basket0.py", SLIP_LINE) in places(report)
    as_git_counts = sorted(
        (path, line if b"\n" in (project.root / path).read_bytes() else 1)
        for path, line in places(report)
    )
    for form, read in READERS.items():
        assert sorted(read(render(report, form, project.root, "risk"))) == as_git_counts, form
    assert report_page(report, "p", "risk", whole=True).count('id="view-') == len(report.files)
    for line in rng.sample(report.lines, 3):
        assert project.explain(line.path, line.line).entropy == pytest.approx(line.entropy, 1e-3)
    assert project.search("basket total")
    for name in rng.sample(sorted(files), 4):
        offset = rng.randint(0, len(text := decode(files[name])))
        found = [*project.complete(name, text, offset), project.complete_line(name, text, offset)]
        assert all(each.start <= offset <= each.end for each in found if each)


def test_damaged_settings(repo, rng):
    repo.commit("Start", {"a.py": "x = 1\n"})
    repo.commit("Fix it", {"a.py": "x = 2\n"})
    project = repo.project
    found = outcomes(repo.path / "codenat.toml", SETTINGS, lambda _: project.scan(), rng, 120)
    assert {report.summary.tokens for report in found} <= {3}


@pytest.fixture
def scanned(tmp_path):
    write(tmp_path / "p", baskets(3) | {"basket0.py": WITH_SLIP})
    return (project := codenat.Project(tmp_path / "p")), project.scan(top=1)


def test_damaged_sarif_loses_no_result(scanned, tmp_path, rng):
    project, report = scanned
    log = json.loads(to_sarif(replace(report, findings=report.findings * 2)))
    del log["runs"][0]["tool"]["driver"]["rules"][1:]

    def rerank(path):
        after, alerts = project._rerank(path, None, False)
        before = json.loads(path.read_bytes())
        return (
            len(alerts),
            sum(len((run or {}).get("results") or []) for run in before["runs"]),
            after,
        )

    for read, held, after in outcomes(tmp_path / "a", json.dumps(log).encode(), rerank, rng, 120):
        assert read == held
        assert json.loads(json.dumps(after, allow_nan=False)) == after


def test_a_damaged_baseline_hides_nothing_else(scanned, tmp_path, rng):
    [finding] = (report := scanned[1]).findings
    baselines = outcomes(tmp_path / "a", to_json(report).encode(), Baseline.read, rng, 200)
    contents = [[content_of(entry.fingerprint) for entry in each.entries] for each in baselines]
    assert [content_of(finding.fingerprint)] in contents
    assert all(len(each) <= 1 for each in contents)


@pytest.mark.parametrize("name", ["format-1", "format-1-bimodal"])
def test_a_damaged_model_file_is_never_read_as_another_model(name, tmp_path, rng):
    def content(path):
        save(load_any(path), tmp_path / "again")
        return checksum_of(load_file(tmp_path / "again"))

    data = (file := ROOT / f"tests/data/{name}.model").read_bytes()
    assert set(outcomes(tmp_path / "m", data, content, rng, 150)) <= {content(file)}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_damaged_arpa_file(pack, tmp_path, rng):
    lm.train(CATS).save_arpa(path := tmp_path / "a")
    for model in outcomes(path, pack(path.read_bytes()), lm.load_arpa, rng, 250):
        assert model.evaluate(CATS, mrr=True).tokens == 20
        assert all(0 <= each < float("inf") for each in model.score(CATS)[0])
