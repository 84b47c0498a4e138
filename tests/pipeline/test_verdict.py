"""Which findings fail a check, and how the others are shown."""

import io
import json
from dataclasses import replace

import pytest
from rich.console import Console
from support import BASKET, SLIP, WITH_SLIP

from codenat.cli.console import exit_status
from codenat.reports.formats import render
from codenat.reports.scans import show_scan
from codenat.reports.terminal import show_findings

UNNATURAL = "\n    def odd(self, q):\n        return ~q[0x1F] @ 7e3 // ... ** -q\n"


@pytest.fixture
def report(shop):
    """A report whose first finding is possible, and whose second is likely."""
    shop.stage({"basket0.py": WITH_SLIP, "basket1.py": BASKET.format(n=1) + SLIP})
    report = shop.project.check()
    first, second = sorted(report.findings, key=lambda finding: finding.path)
    findings = [replace(first, confidence="possible"), replace(second, confidence="likely")]
    return replace(report, findings=findings)


def test_each_confidence_fails_from_its_own_level_down(report):
    def statuses(confidence):
        alone = replace(report, findings=[replace(report.findings[0], confidence=confidence)])
        return [exit_status(alone, lowest) for lowest in ("certain", None, "likely", "possible")]

    assert statuses("certain") == [1, 1, 1, 1]
    assert statuses("likely") == [0, 1, 1, 1]
    assert statuses("possible") == [0, 0, 0, 1]


def test_a_note_comes_last_and_takes_the_lower_level_in_every_format(report, shop):
    def rendered(form):
        return render(report, form, shop.path, "suspicion")

    levels = [row.partition(",")[0] for row in rendered("github").splitlines()]
    assert levels == ["::warning file=basket1.py", "::notice file=basket0.py"]
    results = json.loads(rendered("sarif"))["runs"][0]["results"]
    assert [result["level"] for result in results] == ["warning", "note"]
    assert [issue["severity"] for issue in json.loads(rendered("gitlab"))] == ["major", "minor"]
    diagnostics = json.loads(rendered("rdjson"))["diagnostics"]
    assert [diagnostic["severity"] for diagnostic in diagnostics] == ["WARNING", "INFO"]
    assert [row for row in rendered("markdown").splitlines() if row.startswith("#")] == [
        "### codenat: 1 finding and 1 note in 4 lines",
        "#### `basket1.py:16` name, likely",
        "##### Note: `basket0.py:16` name, possible",
    ]
    assert len(json.loads(rendered("json"))["findings"]) == 2


def test_the_terminal_sets_notes_apart(report):
    console = Console(file=io.StringIO(), width=120)
    show_findings(console, report)
    errors, notes = console.file.getvalue().split("\n\n1 note  ")
    assert errors.startswith("basket1.py:16:") and "\nbasket0.py:16:" in notes
    show_scan(console, report, "suspicion", has_details=False)
    assert console.file.getvalue().split("\n\n")[-1].startswith("1 finding and 1 note in ")


def test_the_flag_replaces_the_setting(shop):
    """A use whose definition may have moved to a base class is likely, and never certain."""
    ledger = "import base\n\n\nclass Ledger(base.Base):\n    def {}(self):\n        return 1\n"
    caller = "\n    def total(self):\n        return self.net_amount()\n"
    shop.commit("Add", {"ledger.py": ledger.format("net_amount") + caller})
    shop.stage({"ledger.py": ledger.format("gross_sum") + caller})
    [finding] = shop.project.check().findings
    assert finding.confidence != "certain"
    shop.write({"codenat.toml": 'fail-on = "certain"\n'})
    done = shop.run("check")
    assert (done.returncode, "ledger.py:9:" in done.stdout) == (0, True)
    assert shop.run("check", "--fail-on", "possible").returncode == 1
    assert shop.run("check", "--fail-on", "possible", "--exit-zero").returncode == 0
    assert "add --exit-code" in shop.run("scan", "--fail-on", "likely").stderr


def test_a_line_above_max_z_always_fails(shop):
    shop.stage({"basket0.py": BASKET.format(n=0) + UNNATURAL})
    done = shop.run("check", "--max-z", "0", "--fail-on", "certain", "--format", "github")
    assert (done.returncode, done.stdout[:9]) == (1, "::warning")
    assert shop.run("check").returncode == 0
