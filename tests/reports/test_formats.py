import json
import re
import subprocess
from dataclasses import replace
from urllib.parse import unquote

import jsonschema
import pytest
from support import BASKET, ROOT, SLIP, SLIP_COLUMN, SLIP_LINE, WITH_SLIP

from codenat.detect.results import Finding
from codenat.reports.annotations import to_github, to_sarif
from codenat.reports.formats import render
from codenat.reports.summaries import parts_of
from codenat.risk.rerank import alerts_of

NAME = "košík, 100%: [a].py"
AGAIN = SLIP.replace("def ", "def other_")


def test_sarif_has_what_github_needs_and_a_fix_that_applies(shop):
    shop.stage({NAME: WITH_SLIP})
    done = shop.run("check", "--format", "sarif")
    log = json.loads(done.stdout)
    jsonschema.validate(log, json.loads((ROOT / "tests/data/sarif-2.1.0-rtm.5.json").read_bytes()))
    [run] = log["runs"]
    [result] = run["results"]
    assert (done.returncode, log["version"], run["columnKind"]) == (1, "2.1.0", "unicodeCodePoints")
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"]
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))

    [change] = result["fixes"][0]["artifactChanges"]
    [edit] = change["replacements"]
    uri, region = change["artifactLocation"]["uri"], edit["deletedRegion"]
    assert (unquote(uri), uri.isascii(), region["startColumn"]) == (NAME, True, SLIP_COLUMN)
    line = WITH_SLIP.split("\n")[region["startLine"] - 1]
    fixed = (
        line[: region["startColumn"] - 1]
        + edit["insertedContent"]["text"]
        + line[region["endColumn"] - 1 :]
    )
    assert fixed == line.replace("shiping", "shipping")


def test_sarif_messages_hold_no_placeholder_or_link_and_read_back(shop):
    shop.stage({"basket0.py": WITH_SLIP})
    report = shop.project.check()
    [finding] = report.findings
    for message, written in {
        "`/{0}/` or `}`": "`/{{0}}/` or `}}`",
        "`{{a}}`": "`{{{{a}}}}`",
        r"`calls[{1}](0, '\n')`": r"`calls\[{{1}}\](0, '\\n')`",
        r"`rows[0] + '\['`": r"`rows[0] + '\['`",
    }.items():
        edits = [replace(finding.edits[0], text="{0}")]
        reworded = replace(finding, message=message, edits=edits)
        log = json.loads(to_sarif(replace(report, findings=[reworded])))
        [[alert]] = alerts_of(log, "own.sarif")
        assert (alert.result["message"]["text"], alert.message) == (written, message)
        [edit] = alert.result["fixes"][0]["artifactChanges"][0]["replacements"]
        assert edit["insertedContent"]["text"] == "{0}"


@pytest.mark.parametrize("ending", ["\n", "\r"])
def test_a_repair_of_several_edits_is_whole_in_sarif_and_absent_from_rdjson(repo, ending):
    repo.commit("Start", {"rates.py": "def rate_for(zone):\n    return zone\n"})
    text = "from rates import rate_fro\n\nprint(rate_fro(1), rate_fro(2))\n".replace("\n", ending)
    repo.stage({"app.py": text})
    report = repo.project.check()
    [result] = json.loads(render(report, "sarif", repo.path, "risk"))["runs"][0]["results"]
    lines = text.split("\n")
    for edit in reversed(result["fixes"][0]["artifactChanges"][0]["replacements"]):
        row, start, _, end = (number - 1 for number in edit["deletedRegion"].values())
        lines[row] = lines[row][:start] + edit["insertedContent"]["text"] + lines[row][end:]
    assert "\n".join(lines) == text.replace("rate_fro", "rate_for")
    [diagnostic] = json.loads(render(report, "rdjson", repo.path, "risk"))["diagnostics"]
    assert diagnostic["suggestions"] == []


@pytest.fixture
def merged(shop):
    """A clone on the test merge of a request whose target branch has moved its lines down."""
    shop.git("switch", "-qc", "request")
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.git("switch", "-q", "main")
    other = BASKET.format(n=1) + SLIP.replace("shiping_cost", "shipping_cots")
    shop.commit("Move on", {"basket0.py": "\n" * 5 + BASKET.format(n=0), "basket1.py": other})
    clone = shop.clone("clone")
    clone.git("merge", "-q", "--no-edit", "origin/request")
    return clone


def run_steps(recipe, folder):
    steps = re.findall(r"(?m)^ *- (?:run: )?((?:git|codenat) .*)", recipe)
    return subprocess.check_output(" && ".join(steps), shell=True, cwd=folder, text=True)


@pytest.mark.slow
def test_the_github_recipe_annotates_the_requests_own_line(merged, monkeypatch):
    recipe = (ROOT / "examples/github-workflow.yml").read_text()
    if "ref: ${{ github.event.pull_request.head.sha }}" in recipe:
        merged.git("checkout", "-q", "origin/request")
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    run_steps(recipe, merged.path)
    [diagnostic] = json.loads((merged.path / "codenat.json").read_text())["diagnostics"]
    assert diagnostic["location"]["range"]["start"]["line"] == SLIP_LINE


@pytest.mark.slow
def test_the_gitlab_recipes_reports_differ_by_the_requests_findings(merged, shop, monkeypatch):
    recipe = (ROOT / "examples/gitlab-ci.yml").read_text()
    assert "- if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH" in recipe
    run_steps(recipe, shop.path)
    assert json.loads((shop.path / "codenat.json").read_text()) == []
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", shop.git("merge-base", "main", "request"))
    monkeypatch.setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", shop.git("rev-parse", "request"))
    run_steps(recipe, merged.path)
    [issue] = json.loads((merged.path / "codenat.json").read_text())
    assert issue["location"]["lines"]["begin"] == SLIP_LINE


def test_github_annotations_are_escaped(shop):
    shop.stage({NAME: WITH_SLIP})
    assert shop.run("check", "--format", "github").stdout.startswith(
        "::warning file=košík%2C 100%25%3A [a].py,line=16,endLine=16,col=42,endColumn=54,"
        "title=codenat%3A Unlikely name::Did you mean"
    )
    report = shop.project.check()
    [finding] = report.findings
    reworded = replace(finding, message="5%\r\n::error::x")
    assert to_github(replace(report, findings=[reworded])).endswith("::5%25%0D%0A::error::x\n")


def test_gitlab_fingerprints_are_distinct_and_free_of_line_numbers(shop):
    def issues(text):
        shop.stage({"basket0.py": text})
        return json.loads(shop.run("check", "--format", "gitlab").stdout)

    first, moved = issues(WITH_SLIP + AGAIN), issues("\n\n" + WITH_SLIP + AGAIN)
    assert len({each["fingerprint"] for each in first}) == 2
    assert {each["fingerprint"] for each in first} == {each["fingerprint"] for each in moved}
    assert {each["location"]["lines"]["begin"] for each in moved} == {18, 21}
    assert set(first[0]) == {"description", "check_name", "fingerprint", "severity", "location"}


def test_the_best_finding_comes_first_and_none_is_an_empty_document(shop):
    assert shop.run("scan", "--format", "gitlab").stdout == "[]\n"
    assert json.loads(shop.run("scan", "--format", "sarif").stdout)["runs"][0]["results"] == []
    shop.stage(
        {
            "basket0.py": WITH_SLIP
            + AGAIN.replace("len(parcels)", "len(parcles)").replace("shiping", "shipping")
        }
    )
    suspicions = [each.suspicion for each in shop.project.check().findings]
    assert len(suspicions) == 2
    assert suspicions == sorted(suspicions, reverse=True)
    rows = shop.run("check", "--format", "github").stdout.splitlines()
    for row, finding in zip(rows, shop.project.check().findings, strict=True):
        assert f",line={finding.line}," in row


@pytest.mark.parametrize(
    "parts",
    [
        ('`"1. Wash"` stands twice.', "See line 2."),
        ("Did you mean `a ? b : c`?", "It is usual. Line 4 has it."),
        ("`size` is not defined here.", ""),
    ],
)
def test_quoted_code_does_not_end_the_first_sentence(parts):
    finding = Finding("a.py", 1, 1, 1, 2, "repeat", "x", None, 0, " ".join(parts).strip(), [], "")
    assert parts_of(finding) == parts
