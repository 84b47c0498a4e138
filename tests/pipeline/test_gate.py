"""What a team needs before findings may stop a build: the work tree, overrides and baselines."""

import json

import pytest
from support import BASKET, HALF_EDITED, SLIP, SLIP_LINE, WITH_SLIP, Repo, baskets, places

import codenat

pytestmark = pytest.mark.slow

THE_SLIP = [("basket0.py", SLIP_LINE)]


def test_the_work_tree_is_judged_with_its_untracked_files(shop):
    shop.stage({"basket2.py": BASKET.format(n=2) + SLIP, ".gitignore": "ignored.py\n"})
    shop.write({"basket0.py": WITH_SLIP, "basket2.py": BASKET.format(n=2)})
    shop.write({"new.py": BASKET.format(n=20) + SLIP, "ignored.py": BASKET.format(n=21) + SLIP})
    assert places(shop.project.check()) == [("basket2.py", SLIP_LINE)]
    assert sorted(places(shop.project.check(worktree=True))) == [*THE_SLIP, ("new.py", SLIP_LINE)]
    assert shop.run("check", "--worktree", "new.py").stdout.startswith("new.py:16:")
    assert shop.project.check("basket3.py", worktree=True).lines == []
    assert "--worktree" in shop.run("check", "new.py").stderr
    assert shop.run("check", "--worktree", "--base", "HEAD").returncode == 2


def test_an_unstaged_rename_leaves_uses_behind_and_a_sparse_checkout_does_not(repo):
    files = {"lib/tax.py": "def rate():\n    return 1\n", "lib/__init__.py": ""}
    repo.commit("Start", files | {"app/use.py": "from lib.tax import rate\nprint(rate())\n"})
    repo.git("sparse-checkout", "set", "app")
    assert repo.project.check(worktree=True).findings == []
    repo.git("sparse-checkout", "disable")
    repo.write({"lib/tax.py": "def tax_rate():\n    return 1\n"})
    assert {each.kind for each in repo.project.check(worktree=True).findings} == {"stale"}
    repo.write({"lib/tax.py": None, "app/other.py": "print(1)\n"})
    unstaged = repo.project.check(worktree=True)
    repo.stage({})
    assert unstaged == repo.project.check()


def test_the_work_tree_is_read_with_no_filter_and_whatever_its_line_ends(shop, tmp_path):
    shop.commit("Add", {"basket0.py": WITH_SLIP, ".gitattributes": "*.py filter=probe\n"})
    shop.git("config", "filter.probe.clean", f"touch {tmp_path}/ran; cat")
    shop.write({"basket0.py": WITH_SLIP.replace("\n", "\r\n"), "basket1.py": BASKET.format(n=2)})
    assert {each.path for each in shop.project.check(worktree=True).files} == {"basket1.py"}
    assert shop.project.check("basket0.py").warnings == []
    assert not (tmp_path / "ran").exists()


def test_a_named_file_with_unstaged_edits_gets_a_warning(shop):
    shop.write({"basket0.py": WITH_SLIP})
    done = shop.run("check", "basket0.py")
    assert (done.returncode, done.stdout) == (0, "")
    assert "unstaged edits of basket0.py" in done.stderr and "--worktree" in done.stderr
    assert shop.run("check").stderr == shop.run("check", "basket1.py").stderr == ""


def test_a_range_is_a_base_and_a_commit(shop):
    start = shop.git("rev-parse", "HEAD")
    slip = shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.commit("Move on", {"basket1.py": BASKET.format(n=1) + SLIP})
    expected = shop.json("check", "--base", start, "--commit", slip)
    assert [each["path"] for each in expected["findings"]] == ["basket0.py"]
    for dots in ("..", "..."):
        assert shop.json("check", "--commit", f"{start}{dots}{slip}") == expected
    assert len(shop.project.check(commit="HEAD~2..").findings) == 2
    assert places(shop.project.check(commit="HEAD^{/Add..ostage}")) == THE_SLIP
    with pytest.raises(codenat.Error, match="a base of its own"):
        shop.project.check(base=start, commit=f"{start}..{slip}")


def test_a_scan_as_a_gate(shop):
    gate = ("scan", "--findings-only", "--exit-code")
    done = shop.run(*gate)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    shop.write({"basket0.py": WITH_SLIP})
    done = shop.run(*gate)
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 4)
    report = shop.json("scan", "--findings-only")
    assert (report["lines"], report["files"], report["summary"]["history"]) == ([], [], "off")
    assert report["findings"] == shop.json("scan")["findings"]
    assert shop.run("scan").returncode == shop.run("scan", "--findings-only").returncode == 0
    assert "leave out --top" in shop.run(*gate, "--top", "3").stderr


def test_overrides_hold_for_their_paths_and_the_last_one_decides(shop):
    shop.stage({f"{n}/a.py": WITH_SLIP.replace("shiping", f"shipp{n}ng") for n in "xyz"})
    tables = [("*/**", '["copy"]'), ("y/**", '["name"]'), ("z/", "[]")]
    toml = "".join(f'[[overrides]]\npaths = ["{n}"]\nkinds = {kinds}\n' for n, kinds in tables)
    shop.write({"codenat.toml": toml + '[[overrides]]\npaths = ["y/"]\nsensitivity = "low"\n'})
    assert [path for path, _ in places(shop.project.scan())] == ["y/a.py"]
    shop.write({"codenat.toml": None, "pyproject.toml": toml.replace("[[", "[[tool.codenat.")})
    assert [path for path, _ in places(shop.project.check())] == ["y/a.py"]


def test_sensitivity_by_flag_and_by_path(shop):
    shop.stage({"box.py": HALF_EDITED})
    [finding] = shop.project.check().findings
    assert -2.5 < finding.suspicion < -1.5
    assert shop.run("check", "--sensitivity", "low").returncode == 0
    shop.write({"codenat.toml": 'sensitivity = "low"\n'})
    assert [len(shop.project.check(sensitivity=n).findings) for n in (None, "normal")] == [0, 1]
    shop.write({"codenat.toml": '[[overrides]]\npaths = ["b*.py"]\nsensitivity = "low"\n'})
    assert shop.project.check(sensitivity="high").findings == []
    with pytest.raises(codenat.Error, match="low, normal, high"):
        shop.project.scan(sensitivity="loud")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[overrides]\npaths = ["a"]', "two pairs of brackets"),
        ('[[overrides]]\nkinds = ["name"]', "needs paths"),
        ('[[overrides]]\npath = ["a"]', "did you mean 'paths'"),
        ('[[overrides]]\npaths = ["a"]\nkinds = ["nmae"]', "cannot be 'nmae'"),
        ('[[overrides]]\npaths = ["a"]\nsensitivity = "loud"', "cannot be 'loud'"),
        ('[[overrides]]\npaths = ["a"]\nallow = ["x"]', "unknown key 'allow'"),
        ("overrides = [1]", "must be a table"),
    ],
)
def test_wrong_overrides(shop, toml, message):
    shop.write({"codenat.toml": toml})
    with pytest.raises(codenat.Error, match=message):
        shop.project.scan()


@pytest.mark.parametrize(
    ("comment", "is_silent"),
    [
        ("ignore[name]", True),
        ("ignore [copy, Name]", True),
        ("ignore-file[name]", True),
        ("ignore[repeat]", False),
        ("ignore-file[repeat]", False),
        ("ignore[see the ticket]", True),  # Released versions took any text after the word.
    ],
)
def test_a_comment_silences_the_kinds_that_it_names(shop, comment, is_silent):
    shop.stage({"basket0.py": f"{WITH_SLIP.rstrip()}  # codenat: {comment}\n"})
    for report in (shop.project.check(), shop.project.scan()):
        assert places(report) == ([] if is_silent else THE_SLIP)
        assert (max(each.suspicion for each in report.lines) < 0) == is_silent


def test_a_baseline_covers_the_hooks_threshold(shop):
    start = shop.git("rev-parse", "HEAD")
    shop.commit("Add", {"basket0.py": WITH_SLIP, "box.py": HALF_EDITED})
    assert places(shop.project.scan()) == THE_SLIP
    assert len(shop.project.check(base=start).findings) == 2
    done = shop.run("baseline")
    assert done.stdout.endswith("codenat-baseline.json holds 2 findings: 2 added, 0 dropped.\n")
    assert 'add `baseline = "codenat-baseline.json"`' in done.stderr
    rows = (shop.path / "codenat-baseline.json").read_text().splitlines()
    assert [json.loads(row.rstrip(","))["found"] for row in rows[1:-1]] == [
        "shiping_cost",
        "margin_width",
    ]
    assert len(shop.project.check(base=start).findings) == 2
    shop.commit("Accept", {"codenat.toml": 'baseline = "codenat-baseline.json"\n'})
    assert shop.project.check(base=start).findings == shop.project.scan().findings == []
    assert shop.project.check_text("basket0.py", "\n" + WITH_SLIP).findings == []
    assert len(shop.json("check", "--base", start, "--no-baseline")["findings"]) == 2
    bare = shop.clone("bare", "--bare")
    assert bare.project.scan().findings == bare.project.check(base=start).findings == []
    shop.write({"codenat-baseline.json": None})
    assert shop.project.scan(rev="HEAD").findings == []
    assert "make it with `codenat baseline`" in shop.run("scan").stderr


def test_renewing_a_baseline(shop):
    slips = {f"basket{n}.py": BASKET.format(n=n) + SLIP for n in range(3)}
    shop.commit("Add", slips | {"codenat.toml": 'baseline = "known.json"\n'})
    file = shop.path / "known.json"
    shop.run("scan", "--no-baseline", "--format", "json", "-o", file)
    assert shop.project.scan().findings == []
    assert shop.run("baseline").stdout.endswith("3 findings: 0 added, 0 dropped.\n")
    before = file.read_text()
    shop.write({"basket0.py": "\n\n" + slips["basket0.py"]})
    assert (shop.run("baseline").stderr, file.read_text()) == ("", before)
    shop.write({"basket0.py": BASKET.format(n=0), "basket1.py": "", "basket2.py": None})
    assert shop.run("baseline", "basket0.py").stdout.endswith("1 finding: 0 added, 2 dropped.\n")
    assert shop.run("baseline").stdout.endswith("0 findings: 0 added, 1 dropped.\n")
    assert json.loads(file.read_text()) == {"schema": 1, "findings": []}


@pytest.mark.parametrize(
    ("name", "message"), [("basket1.py", "neither a baseline"), ("../out.json", "is outside")]
)
def test_settings_cannot_have_another_file_overwritten(tmp_path, name, message):
    repo = Repo(tmp_path / "repo")
    repo.commit("Start", baskets() | {"codenat.toml": f'baseline = "{name}"\n'})
    assert message in repo.run("baseline").stderr
    assert repo.git("status", "--short") == "" and not (tmp_path / "out.json").exists()


def test_a_scan_says_how_many_findings_its_baseline_hides(shop):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    assert "Almost surely a bug," in shop.run("scan", "--format", "html").stdout
    shop.run("baseline")
    hiding = "scan", "--baseline", "codenat-baseline.json"
    assert "No new findings  the baseline hides 1 finding\n" in shop.run(*hiding).stdout
    assert "The baseline hides 1 finding." in shop.run(*hiding, "--format", "html").stdout
