import json

import pytest
from support import BASKET, SLIP_LINE, WITH_SLIP

import codenat

FIELDS = "".join(f"        self.{name} = None\n" for name in ("a", "b", "c", "d", "e", "f"))
ADDED = f"""
    def reset(self):
{FIELDS}
    def refund(self, prices, days):
        total = self.total(prices)
        return (total - self.shipping_cost) * (30 - days) / 30
"""
CHANGED = BASKET.format(n=1) + ADDED
REFUND = CHANGED.count("\n")


def test_hunks_are_cut_at_functions_and_the_riskiest_leads(shop):
    shop.stage({"basket1.py": CHANGED, "tests/test_a.py": CHANGED.replace("refund", "fund")})
    review = shop.json("review")
    first = review["hunks"][0]
    assert first | {"risk": 0, "read_first": 0} == {
        "path": "basket1.py", "line": REFUND - 2, "end_line": REFUND, "name": "refund",
        "owner": "Basket1", "lines": 3, "risk": 0, "read_first": 0,
    }  # fmt: skip
    [pointer] = first["read_first"]
    assert pointer["line"] == review["lines"][0]["line"] == REFUND
    assert "arithmetic" in pointer["reason"]
    assert [each["name"] for each in review["hunks"] if each["path"] == "basket1.py"] == [
        "refund",
        "reset",
    ]
    risks = [line["risk"] for line in review["lines"]]
    assert risks == sorted(risks, reverse=True)
    assert sum(each["lines"] for each in review["hunks"]) == len(risks)
    assert sum(each["risk"] for each in review["hunks"]) == pytest.approx(sum(risks), rel=1e-3)


def test_every_way_to_name_a_change_gives_the_same_risk_as_check(shop):
    shop.write({"basket1.py": CHANGED})
    project = shop.project
    review = project.review(worktree=True)
    assert not project.review().hunks
    shop.stage({})
    assert project.review() == review
    assert set(project.check().lines) == set(review.lines)
    assert project.check(findings_only=True).lines == []
    commit = shop.commit("Add refunds")
    assert project.review(commit=commit) == project.review(base="HEAD~") == review
    assert project.review(commit=commit, top=1).hunks == review.hunks[:1]
    assert not project.review("basket2.py", commit=commit).hunks
    with pytest.raises(codenat.Error, match="top is -1"):
        project.review(top=-1)


def test_a_line_that_the_code_already_had_is_less_risky_than_a_new_one(shop):
    line = "        return sum(prices) / len(prices) - self.shipping_cost\n"
    method = "\n    def {}(self, prices):\n{}"
    shop.stage({"basket1.py": BASKET.format(n=1) + method.format("mean", line)})
    new = shop.project.review().lines[0]
    shop.commit("Add a mean")
    shop.stage(
        {"basket1.py": BASKET.format(n=1) + method.format("mean", line) + method.format("av", line)}
    )
    again = max(shop.project.review().lines, key=lambda each: each.tokens)
    assert again.tokens == new.tokens and again.risk < new.risk / 2


def test_a_finding_comes_first_in_every_format_and_is_no_failure(shop):
    shop.stage({"basket0.py": WITH_SLIP, "basket1.py": CHANGED})
    done = shop.run("review", "--top", "1")
    assert done.returncode == 0
    assert done.stdout.startswith(
        "12 new or changed lines of code, in 3 hunks of 2 files: the staged change\n"
    )
    assert f"1. basket0.py:15-{SLIP_LINE} in Basket0.postage  2 lines, " in done.stdout
    assert done.stdout.endswith("2 more hunks with less risk: raise --top to list them.\n")
    markdown = shop.run("review", "--format", "markdown").stdout
    assert "#### 1. `basket0.py:15-16` in `Basket0.postage`" in markdown
    page = shop.run("review", "--format", "html").stdout
    for shown in (done.stdout, markdown, page):
        assert shown.index("Did you mean") < shown.index("Basket0.postage")
    assert f'<a href="#file=basket1.py&amp;line={REFUND}" tabindex="-1">{REFUND}</a>' in page


def test_source_text_stays_text(shop):
    shop.stage({"a<b>.py": "x = f('<script>[red]\x1b[2J ``` @all') + 1\n"})
    assert "[red]\ufffd[2J" in shop.run("review").stdout
    assert "\n````\nx = f(" in shop.run("review", "--format", "markdown").stdout
    page = shop.run("review", "--format", "html").stdout
    assert "<script>[red]" not in page and "a<b>" not in page


def test_changes_with_nothing_to_rank_a_first_commit_and_a_merge(shop):
    done = shop.run("review")
    assert done.stdout == "no new or changed lines of code: the staged change\n"
    assert "--worktree" in done.stderr
    assert shop.project.review(commit="HEAD").summary.lines == 12 * 8
    shop.git("checkout", "-qb", "side")
    shop.commit("Drop", {"basket2.py": None, "basket3.py": BASKET.format(n=3) + "# A note.\n"})
    assert shop.json("review", "--commit", "HEAD")["hunks"] == []
    shop.git("checkout", "-q", "main")
    shop.commit("Other", {"basket4.py": None})
    shop.git("merge", "--no-commit", "side")
    shop.stage({"basket1.py": CHANGED})
    assert shop.project.review().hunks[0].name == "refund"


def test_a_long_run_is_cut_and_a_notebook_names_its_cells(shop):
    cell = {"cell_type": "code", "metadata": {}, "source": ["a = 1\n", "b = (a + 2) / a - 1\n"]}
    notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1)
    shop.stage({"n.ipynb": notebook, "t.py": "".join(f"x{n} = f({n})\n" for n in range(150))})
    hunks = shop.project.review().hunks
    assert [each.lines for each in hunks if each.path == "t.py"] == [50, 50, 50]
    [pointer] = next(each for each in hunks if each.cell).read_first
    assert (pointer.cell, pointer.cell_line) == (1, 2)
    assert "b = (a" in notebook.split("\n")[pointer.line - 1]


def test_scan_ranks_functions(shop):
    go = "package a\n\nfunc (s *Shop) Open() {\n\tgo func() { run() }()\n}\n"
    shop.commit("Add refunds", {"basket1.py": CHANGED, "a.go": go})
    report = shop.json("scan", "--all")
    assert next(n for n in report["functions"] if n["path"] != "a.go") | {"risk": 0} == {
        "path": "basket1.py", "line": REFUND - 2, "end_line": REFUND, "name": "refund",
        "owner": "Basket1", "lines": 3, "risk": 0,
    }  # fmt: skip
    in_go = [
        (n["owner"], n["name"], n["lines"]) for n in report["functions"] if n["path"] == "a.go"
    ]
    assert in_go == [("Shop", "Open", 3)]
    assert len(report["functions"]) == 12 * 3 + 3
    assert f"basket1.py:{REFUND - 2} Basket1.refund" in shop.run("scan", "--details").stdout
    assert shop.project.scan(findings_only=True).functions == []
