import json

import pytest
from support import BASKET, SLIP, SLIP_COLUMN, SLIP_LINE, WITH_SLIP, Repo, baskets, places

import codenat

THE_SLIP = [("basket0.py", SLIP_LINE)]


def test_the_staged_text_is_judged_and_never_the_unstaged(shop):
    shop.stage({"basket0.py": WITH_SLIP})
    shop.write({"basket0.py": BASKET.format(n=0), "basket1.py": BASKET.format(n=1) + SLIP})
    [finding] = shop.json("check")["findings"]
    assert (finding["path"], finding["line"]) == THE_SLIP[0]
    assert (finding["column"], finding["end_column"]) == (SLIP_COLUMN, SLIP_COLUMN + 12)
    assert (finding["kind"], finding["found"], finding["suggestion"]) == (
        "name",
        "shiping_cost",
        "shipping_cost",
    )
    assert finding["message"] == (
        "Did you mean `shipping_cost`? `Basket0` has no `shiping_cost`; "
        "see `Basket0` at basket0.py:4."
    )
    assert finding["evidence"] == [{"path": "basket0.py", "line": 4}]
    assert finding["confidence"] == "certain"
    assert [line.line for line in shop.project.check().lines] == [16, 15]


def test_it_prints_little_and_nothing_when_all_is_well(shop):
    assert (shop.run("check").returncode, shop.run("check").stdout) == (0, "")
    shop.stage({"basket0.py": WITH_SLIP.replace("shiping", "shipping"), "notes.txt": "x"})
    done = shop.run("check")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    shop.stage({"basket0.py": WITH_SLIP})
    done = shop.run("check")
    title, source, carets, _ = done.stdout.splitlines()
    assert done.returncode == 1
    assert title.split("  [")[0] == "basket0.py:16:42 name: Did you mean `shipping_cost`?"
    assert carets.index("^" * 12) == source.index("shiping") + 1  # The emoji is two cells wide.
    assert shop.run("check", "--exit-zero").returncode == 0


def test_old_and_moved_lines_are_not_new(shop):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.stage({"basket0.py": WITH_SLIP.replace("    ", "  ") + "x = 1\n"})
    assert [line.line for line in shop.project.check().lines] == [17]
    shop.stage({"basket0.py": BASKET.format(n=0), "basket1.py": BASKET.format(n=1) + SLIP})
    assert shop.project.check().lines == []
    shop.stage(
        {"basket0.py": None, "basket1.py": BASKET.format(n=1), "renamed.py": WITH_SLIP + "x = 1\n"}
    )
    assert [(line.path, line.line) for line in shop.project.check().lines] == [("renamed.py", 17)]


def test_the_first_commit(repo):
    repo.stage(baskets() | {"basket0.py": WITH_SLIP})
    assert places(repo.project.check()) == THE_SLIP
    assert places(repo.project.check(commit=repo.commit("Start"))) == THE_SLIP


def test_nothing_later_is_learned_from(shop):
    base = shop.git("rev-parse", "HEAD")
    commit = shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    expected = shop.project.check(commit=commit)
    assert places(expected) == THE_SLIP
    adopted = {name: text.replace("shipping", "shiping") for name, text in baskets().items()}
    shop.write(adopted)
    assert shop.project.check(base=base) == expected
    shop.commit("Adopt the spelling")
    shop.project.scan()
    assert shop.project.check(commit=commit) == expected


def test_base_judges_what_the_branch_adds(shop):
    shop.git("checkout", "-q", "-b", "topic")
    tip = shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.git("checkout", "-q", "main")
    shop.commit("Elsewhere", {"basket1.py": BASKET.format(n=1) + SLIP})
    refs = {"PRE_COMMIT_FROM_REF": "main", "PRE_COMMIT_TO_REF": tip}
    assert [each["path"] for each in shop.json("check", "basket0.py", env=refs)["findings"]] == [
        "basket0.py"
    ]
    shop.git("checkout", "-q", "topic")
    assert places(shop.project.check(base="main")) == THE_SLIP

    shallow = shop.clone("shallow", "--depth=1", "--no-single-branch")
    for options in ({"base": "origin/main"}, {"commit": "HEAD"}):
        with pytest.raises(codenat.Error, match="git fetch --unshallow"):
            shallow.project.check(**options)


def test_a_merge_is_judged_on_the_lines_new_against_every_parent(shop):
    shop.git("checkout", "-q", "-b", "colleague")
    shop.commit("Add postage", {"basket1.py": BASKET.format(n=1) + SLIP})
    shop.git("checkout", "-q", "main")
    shop.commit("Elsewhere", {"a.py": "x = 1\n"})
    shop.git("merge", "-q", "--no-commit", "colleague")
    assert shop.project.check().lines == shop.project.check("basket1.py").lines == []
    shop.stage({"basket0.py": WITH_SLIP.replace("shiping", "shippig")})
    assert places(shop.project.check()) == THE_SLIP
    assert places(shop.project.check(commit=shop.commit("Merge"))) == THE_SLIP


def test_named_files_narrow_and_are_whole_when_nothing_in_them_is_staged(shop):
    shop.stage(
        {"basket0.py": WITH_SLIP, "basket1.py": BASKET.format(n=1) + "x = 1\n", "a.txt": "x"}
    )
    assert places(shop.project.check(["basket1.py", "a.txt"])) == []
    shop.commit("Add postage")
    assert places(shop.project.check()) == []
    assert places(shop.project.check(["basket0.py", "basket1.py"])) == THE_SLIP


def test_exclusions_hold_for_named_files(shop):
    shop.stage({"basket0.py": WITH_SLIP})
    shop.write({"codenat.toml": 'exclude = ["basket0.py"]'})
    report = shop.project.check("basket0.py")
    assert (report.findings, [each.path for each in report.skipped]) == ([], ["basket0.py"])


def test_another_repositorys_index_is_not_read(shop, tmp_path):
    other = Repo(tmp_path / "other")
    other.stage({"a.py": "x = 1\n"})
    shop.stage({"basket0.py": WITH_SLIP})
    hook_of_other = {
        "GIT_INDEX_FILE": str(other.path / ".git/index"),
        "GIT_DIR": str(other.path / ".git"),
    }
    assert len(shop.json("check", env=hook_of_other)["findings"]) == 1


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"basket0.py": WITH_SLIP.replace("shiping_cost", "shiping_cost  # codenat: ignore")}, 0),
        (
            {
                "basket0.py": WITH_SLIP.replace(
                    "parcels):", "parcels):\n        # Why. codenat:ignore"
                )
            },
            0,
        ),
        ({"basket0.py": "# codenat: ignore-file\n" + WITH_SLIP}, 0),
        ({"basket0.py": WITH_SLIP.replace("parcels):", "parcels):  # codenat: ignore")}, 1),
        ({"basket0.py": WITH_SLIP.replace("é😀", "codenat: ignore")}, 1),
        ({"codenat.toml": 'allow = ["shiping_cost"]'}, 0),
        ({"codenat.toml": 'kinds = ["swap"]'}, 0),
    ],
)
def test_suppression(shop, files, count):
    shop.stage({"basket0.py": WITH_SLIP} | files)
    assert len(shop.project.check().findings) == len(shop.project.scan().findings) == count


def test_max_z_flags_lines_that_are_merely_unusual(shop):
    shop.stage({"basket0.py": BASKET.format(n=0) + "        yield lambda q: q @ ~q[::3] ** q\n"})
    assert shop.project.check().findings == shop.project.check(max_z=50).findings == []
    [finding] = shop.project.check(max_z=2).findings
    assert (finding.line, finding.kind, finding.suggestion) == (14, "unnatural", None)
    assert "unusual for its kind" in shop.run("check", "--max-z", "2").stdout


def test_a_baseline_hides_known_findings_wherever_they_move(shop):
    shop.write({"basket0.py": WITH_SLIP})
    shop.run("scan", "--format", "json", "-o", baseline := shop.path.parent / "baseline.json")
    assert len(json.loads(baseline.read_text())["findings"]) == 1
    shop.stage({"basket0.py": "import os\n\n" + WITH_SLIP})
    assert shop.run("check", "--baseline", baseline).returncode == 0
    shop.stage({"basket0.py": None, "moved/on.py": WITH_SLIP.replace("    ", "\t")})
    assert shop.project.check(baseline=baseline).findings == []
    shop.stage({"basket1.py": BASKET.format(n=1) + SLIP.replace("shiping", "shippnig")})
    assert places(shop.project.scan(baseline=baseline)) == [("basket1.py", SLIP_LINE)]


def test_line_numbers_are_gits_whatever_its_settings(shop):
    text = WITH_SLIP.replace("\n\n\n", "\n\f\n# \u2028 \x0b \x85\n")
    shop.commit("Old", {"basket0.py": text.removesuffix(SLIP)})
    shop.stage({"basket0.py": text})
    numbered = shop.git("grep", "-n", "--cached", "shiping")
    for pair in ("color.ui=always", "diff.noprefix=true", "diff.context=9", "diff.external=false"):
        shop.git("config", *pair.split("="))
    report = shop.project.check()
    assert numbered.startswith("{}:{}:".format(*places(report)[0]))
    assert [line.line for line in report.lines] == [SLIP_LINE, SLIP_LINE - 1]
