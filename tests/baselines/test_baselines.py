"""An entry of a baseline hides one finding, and renewing a baseline loses none."""

import json
import os

import pytest
from support import BASKET, SLIP, SLIP_LINE, WITH_SLIP, places

import codenat
from codenat.baselines.renewal import renew

NAME = "codenat-baseline.json"
SETTING = {"codenat.toml": f'baseline = "{NAME}"\n'}
COPY = BASKET.format(n=1) + SLIP
TWICE = WITH_SLIP + SLIP.replace("postage", "freight")
# The same line, in a class that has the member.
VALID = "\n\nclass Parcel:\n    shiping_cost = 1\n" + SLIP


def accept(repo, *parts, uncommitted=False):
    return renew(repo.project._environment(), parts or [""], None, uncommitted)


def accepted_paths(repo):
    return [entry["path"] for entry in json.loads((repo.path / NAME).read_text())["findings"]]


@pytest.fixture
def accepted(shop):
    """The shop with one slip, which its baseline holds."""
    shop.commit("Add postage", {"basket0.py": WITH_SLIP} | SETTING)
    accept(shop)
    shop.commit("Accept it")
    return shop


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [("basket1.py", COPY, SLIP_LINE), ("a.py", COPY, SLIP_LINE), ("basket0.py", TWICE, 19)],
)
def test_a_copy_of_an_accepted_line_is_reported_everywhere(accepted, path, text, line):
    project, copy = accepted.project, [(path, line)]
    assert places(project.check_text(path, text)) == copy
    accepted.stage({path: text})
    reports = project.check(), project.review(), project.scan(path), project.scan()
    assert list(map(places, reports)) == [copy] * len(reports)


def test_fix_mends_the_copy_alone(accepted):
    accepted.stage({"basket1.py": COPY})
    accepted.project.fix("basket1.py")
    assert places(accepted.project.scan(baseline=False)) == [("basket0.py", SLIP_LINE)]


def test_a_renamed_file_stays_hidden_and_a_later_copy_does_not(accepted):
    project = accepted.project
    accepted.commit("Move it", {"basket0.py": None, "lib/basket0.py": WITH_SLIP})
    assert project.scan().findings == project.scan("lib").findings == []
    assert project.check_text("lib/basket0.py", WITH_SLIP).findings == []
    accepted.stage({"basket1.py": COPY})
    for report in project.check(), project.scan("basket1.py"), project.scan():
        assert places(report) == [("basket1.py", SLIP_LINE)]


def test_a_moved_line_stays_hidden_though_a_valid_one_looks_the_same(shop):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP + VALID} | SETTING)
    assert len(accept(shop).added) == 1
    shop.write({"basket0.py": BASKET.format(n=0) + VALID, "basket1.py": COPY})
    assert len(shop.project.scan("basket1.py", baseline=False).findings) == 1
    assert shop.project.scan("basket1.py").findings == []
    assert shop.project.check_text("basket1.py", COPY).findings == []


def test_a_report_of_check_hides_its_own_finding_beside_an_older_one(shop, tmp_path):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.stage({"basket0.py": TWICE})
    assert shop.run("check", "--format", "json", "-o", report := tmp_path / "a.json").returncode
    assert shop.project.check(baseline=report).findings == []
    assert places(shop.project.scan(baseline=report)) == [("basket0.py", SLIP_LINE)]


def test_the_command_lists_what_it_accepts_and_leaves_out_uncommitted_lines(shop):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP} | SETTING)
    shop.stage({"basket0.py": TWICE})
    shop.write({"new.py": COPY})
    done = shop.run("baseline")
    assert done.stdout.splitlines() == [
        "Accepted basket0.py:16 name: `shiping_cost`, perhaps for `shipping_cost`  [certain]",
        f"{NAME} holds 1 finding: 1 added, 0 dropped.",
    ]
    assert all(each in done.stderr for each in ("basket0.py:19", "new.py:16", "--uncommitted"))
    assert len(shop.project.check(worktree=True).findings) == 2
    assert "3 findings: 2 added" in shop.run("baseline", "--uncommitted").stdout
    renewal = accept(shop)
    assert (renewal.entries, renewal.added, renewal.uncommitted) == (3, [], [])
    assert shop.project.check(worktree=True).findings == []


def test_the_entries_of_files_that_were_not_read_are_kept_and_hide_no_copy(repo):
    files = {"api/a.py": WITH_SLIP, "core/b.py": BASKET.format(n=1)}
    repo.commit("Start", files | SETTING)
    accept(repo)
    repo.commit("Accept")
    repo.git("sparse-checkout", "set", "core")
    assert accept(repo, "core").dropped == accept(repo).dropped == 0
    repo.write({"core/b.py": COPY})
    assert places(repo.project.scan()) == [("core/b.py", SLIP_LINE)]
    repo.git("sparse-checkout", "disable")
    repo.write({"api/a.py": WITH_SLIP + "\0"})
    accept(repo)
    assert accepted_paths(repo) == ["api/a.py"]


def test_a_baseline_outside_a_sparse_checkout_is_read_and_not_replaced(accepted):
    accepted.git("sparse-checkout", "set", "--no-cone", "/*", f"!{NAME}")
    assert accepted.project.scan().findings == []
    with pytest.raises(codenat.Error, match="sparse-checkout add"):
        accept(accepted)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        (".git/commondir", "in git's own folder"),
        ("lib/.GIT/config", "in git's own folder"),
        ("hooks/post-commit", "in git's own folder"),
        ("../elsewhere.json", "outside"),
        ("away.json", "outside"),
        ("pipe", "not a regular file"),
        ("lib", "not a regular file"),
        ("a\\u0000b", "no path"),
    ],
)
def test_the_setting_names_a_regular_file_in_the_checkout(shop, tmp_path, name, fault):
    (elsewhere := tmp_path / "elsewhere.json").write_text(empty := '{"findings": []}')
    (shop.path / "hooks").symlink_to(".git/hooks")
    (shop.path / "away.json").symlink_to(elsewhere)
    shop.commit("Set it", {"codenat.toml": f'baseline = "{name}"\n', "lib/a.py": "a = 1\n"})
    os.mkfifo(shop.path / "pipe")
    project = shop.project
    for run in lambda: accept(shop), project.check, lambda: project.scan(rev="HEAD"):
        with pytest.raises(codenat.Error, match=fault):
            run()
    assert elsewhere.read_text() == empty
    assert project.scan(baseline=elsewhere).findings == []


def test_no_baseline_is_written_into_a_bare_repository(shop):
    shop.commit("Set it", {"codenat.toml": 'baseline = "commondir"\n'})
    with pytest.raises(codenat.Error, match="in git's own folder"):
        accept(shop.clone("bare", "--bare"))
