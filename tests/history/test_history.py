import random
import subprocess
from pathlib import Path

import pytest
from support import BASKET
from support.processes import children

from codenat.executors.progress import silent
from codenat.history.fix_titles import FixTitles
from codenat.history.log import read_messages
from codenat.history.past import BEFORE, read_past
from codenat.history.szz import Tracer, find_fixes
from codenat.sources.location import Location
from codenat.sources.settings import Settings
from codenat.storage.cache import Cache

pytestmark = pytest.mark.slow


def past_of(repo, rev=None):
    location = Location.of([repo.path])
    snapshot, commit = location.snapshot([""], rev)
    return read_past(location.repository, snapshot, commit, Cache(), silent)


def authors(repo, path):
    """The commit that last changed each line: None before the window, "" if uncommitted."""
    past = past_of(repo)
    ids = [*(commit.id for commit in past.log.commits), ""]
    length = (repo.path / path).read_text().count("\n")
    return [None if each[-1] == BEFORE else ids[each[-1]] for each in past.file(path, length).lines]


def numbered(*changes, count=12):
    lines = [f"value{n} = compute({n})\n" for n in range(count)]
    for number, text in changes:
        lines[number - 1] = f"{text}\n"
    return "".join(lines)


@pytest.mark.parametrize(
    ("title", "is_fix"),
    [
        ("Fix crash on empty input", True),
        ("fix(parser)!: handle tabs", True),
        ("Fix the leak and add a test", True),
        ("Handle EOF correctly", True),
        ("feat: fix the layout", False),
        ("fix(docs): wrong link", False),
        ("Fix formatting", False),
        ("Fix flaky test", False),
        ('Revert "Fix crash on empty input"', False),
        ("Add a prefix and a fixture", False),
    ],
)
def test_fix_titles(title, is_fix):
    assert FixTitles(Settings()).is_fix(title) == is_fix


def test_the_fix_pattern_can_be_set():
    titles = FixTitles(Settings(fix_pattern=r"^BUG-\d+", not_fix_pattern="cosmetic"))
    assert [titles.is_fix(each) for each in ("bug-1 docs", "fix: a", "BUG-2 cosmetic")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("seed", range(4))
def test_the_replay_agrees_with_blame(repo, seed):
    rng, path = random.Random(seed), "a.py"
    lines = [f"start{n} = {n}\n" for n in range(30)]
    root = repo.commit("Start", {path: "".join(lines)})
    for step in range(12):
        for part in range(rng.randint(1, 3)):
            at = rng.randrange(len(lines) + 1)
            lines[at : at + rng.randint(0, 2)] = [
                f"v{step}_{part}_{n} = 0\n" for n in range(rng.randint(0, 3))
            ]
        if step % 4 == 3:
            repo.git("mv", path, path := f"moved {step} é.py")
        repo.commit("Change", {path: "".join(lines)})
    blamed = [row.split()[0] for row in repo.git("blame", "-l", "-s", "--root", path).split("\n")]
    assert authors(repo, path) == [None if each == root else each for each in blamed]


def test_reformats_are_seen_through_and_edits_on_disk_are_newest(repo):
    repo.commit("Start", {"a.py": numbered()})
    bug = repo.commit("Change", {"a.py": numbered((2, "a = f('x')"), (4, "b=g(1)"))})
    repo.commit("Space it", {"a.py": numbered((2, "a = f('x')"), (4, "b = g(1)"))})
    quotes = repo.commit(
        "Quote it", {"a.py": (text := numbered((2, 'a = f("x")'), (4, "b = g(1)")))}
    )
    assert authors(repo, "a.py")[:4] == [None, quotes, None, bug]
    repo.write({".git-blame-ignore-revs": f"# Quotes\r\n{quotes}\r\n", "a.py": "new = 1\n" + text})
    assert authors(repo, "a.py")[:5] == ["", None, bug, None, bug]


def test_merges_reverts_and_bulk_changes(repo):
    repo.commit("Start", {"a.py": numbered()})
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("Fix the count", {"a.py": numbered((2, "a = 1"))})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #1 from x/topic", "topic")
    repo.commit("Fix the size", {"a.py": numbered((2, "a = 1"), (9, "b = 2"))})
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit("Fix everything", {f"m{n}.py": numbered() for n in range(11)})
    assert past_of(repo).is_fix[:4] == [True, False, False, False]


def test_later_commits_change_nothing_at_a_revision(shop, monkeypatch):
    then = shop.commit("Fix the total", {"basket0.py": BASKET.format(n=0).replace("+", "-")})
    expected = shop.project.scan(rev=then)
    assert expected.summary.fixes == 1
    shop.git("revert", "--no-edit", then)
    for n in range(3):
        shop.commit("Fix more", {f"basket{n}.py": BASKET.format(n=n) + "x = owner\n"}, days=90)
    shop.commit(
        "Set up", {".git-blame-ignore-revs": then, "codenat.toml": 'exclude = ["basket1.py"]'}
    )
    shop.project.scan()
    assert shop.project.scan(rev=then) == expected
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(shop.path.parent / "cold"))
    assert shop.project.scan(rev=then) == expected


def test_fixes_nearby_raise_the_risk_and_are_named(shop):
    for sign in "-*/":
        fix = shop.commit("Fix the total", {"basket3.py": BASKET.format(n=3).replace("+", sign)})
    shop.commit("Fix the total again", {"basket3.py": BASKET.format(n=3)})
    report = shop.project.scan()
    assert (report.lines[0].path, report.lines[0].line, report.files[0].path) == (
        "basket3.py",
        10,
        "basket3.py",
    )
    reasons = "; ".join(shop.project.explain("basket3.py", 10, rev=fix).reasons)
    assert f'3 fixes nearby ({fix[:8]} "Fix the total")' in reasons
    assert "changed 2020-09-17" in reasons
    without = {line.risk for line in shop.project.scan(history=False).lines if line.line == 10}
    assert max(without) < 1.05 * min(without)


def test_the_window_is_bounded(shop):
    for n in range(5):
        shop.commit("Fix it", {"a.py": f"x = {n}\n", "codenat.toml": "history-commits = 3"})
    summary = shop.project.scan().summary
    assert (summary.commits, summary.fixes) == (3, 3)


def test_a_shallow_clones_oldest_commit_is_neither_a_fix_nor_recent(shop):
    shop.commit("Fix the total", {"basket0.py": BASKET.format(n=0).replace("+", "-")})
    shallow = shop.clone("shallow", "--depth=1")
    summary = shallow.project.scan().summary
    assert (summary.history, summary.fixes) == ("thin", 0)
    assert set(authors(shallow, "basket0.py")) == {None}
    assert "History: thin" in shallow.run("scan", "--details").stdout
    shallow.git("fetch", "-q", "--unshallow")
    assert shallow.project.scan().summary.fixes == 1


def test_a_repository_without_commits(repo):
    repo.write({"a.py": numbered()})
    assert repo.project.scan().summary.history == "absent"
    assert repo.project.scan(history=False).summary.history == "off"


def test_the_users_git_settings_change_nothing(shop, monkeypatch):
    shop.git("mv", "basket1.py", "košík.py")
    shop.commit("Fix é", {"basket0.py": BASKET.format(n=0).replace("+", "-")})
    expected = shop.project.scan()
    settings = "color.ui=always diff.noprefix=true diff.context=9 diff.renames=false core.abbrev=4"
    settings += " diff.algorithm=patience log.showSignature=true i18n.logOutputEncoding=utf-16"
    for pair in settings.split():
        shop.git("config", *pair.split("="))
    monkeypatch.setenv("GIT_DIFF_OPTS", "--unified=7")
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(shop.path.parent / "cold"))
    assert shop.project.scan() == expected


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs /proc")
def test_no_git_process_outlives_a_scan_of_thousands_of_commits(repo):
    commit = "commit refs/heads/main\ncommitter a <a@example.com> {0} +0000\ndata 3\nFix\n"
    commit += "M 644 inline a.py\ndata <<END\nx = {0}\nEND\n"
    script = "".join(map(commit.format, range(2500)))
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=repo.path, input=script.encode(), check=True
    )
    before = children()
    assert repo.project.scan(rev="HEAD").summary.fixes == 2000
    assert children() <= before


def test_szz_traces_past_a_reformat_and_a_rename(repo):
    repo.commit("Start", {"a é.py": numbered(count=40)})
    bug = repo.commit("Add a limit", {"a é.py": numbered((5, "limit=f('x')"), count=40)})
    snapshot = repo.commit(
        "Add a header", {"a é.py": "import os\n" + numbered((5, "limit=f('x')"), count=40)}
    )
    repo.commit("Space it", {"a é.py": numbered((5, "limit = f('x')"), count=40)})
    quotes = repo.commit("Quote it", {"a é.py": numbered((5, 'limit = f("x")'), count=40)})
    repo.commit(
        "Fix the limit", {"a é.py": None, "b.py": numbered((5, 'limit = g("x")'), count=40)}
    )

    repository = Location.of([repo.path]).repository
    [fix], _ = find_fixes(
        repository, read_messages(repository, "HEAD"), FixTitles(Settings()), set()
    )
    assert Tracer(repository, []).onto(snapshot, fix) == {}
    tracer = Tracer(repository, [quotes, "0" * 40])
    assert tracer.onto(snapshot, fix) == {5: ("a é.py", 6)}
    assert tracer.origins(snapshot, "a é.py", [6])[6].commit == bug


def test_szz_follows_a_branch_that_forked_before_the_snapshot(repo):
    repo.commit("Start", {"a.py": numbered()})
    repo.git("branch", "topic")
    snapshot = repo.commit("Add a header", {"a.py": "import os\n" + numbered()})
    repo.git("checkout", "-q", "topic")
    repo.commit("Fix the ninth", {"a.py": numbered((9, "fixed = 1"))})
    repository = Location.of([repo.path]).repository
    [fix], _ = find_fixes(
        repository, read_messages(repository, "HEAD"), FixTitles(Settings()), set()
    )
    assert Tracer(repository, []).onto(snapshot, fix) == {9: ("a.py", 10)}


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("\n    def", "\n\n    def"),
        lambda text: text.replace("sum(prices)", "sum(\n            prices\n        )"),
    ],
    ids=["indentation", "blank lines", "line breaks"],
)
def test_a_fix_of_white_space_is_no_bug_fix(shop, edit):
    shop.commit("Fix the looks", {"basket0.py": edit(BASKET.format(n=0))})
    assert shop.project.scan().summary.fixes == 0
    shop.commit("Fix the sum", {"basket0.py": edit(BASKET.format(n=0)).replace("+", "-")})
    assert shop.project.scan().summary.fixes == 1


def test_the_users_blame_settings_lose_no_bug(planted):
    expected = planted.project.backtest(snapshots=1)
    planted.git("config", "--global", "blame.ignoreRevsFile", ".git-blame-ignore-revs")
    planted.git("config", "--global", "blame.markUnblamableLines", "true")
    assert planted.project.backtest(snapshots=1) == expected and expected.bugs > 20


def test_a_commit_that_the_clone_cannot_read_is_named(planted):
    blob = planted.git("diff-tree", "-r", "HEAD~9").split()[3]
    assert blob not in planted.git("ls-tree", "HEAD")
    (planted.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert "history lacks 2 commits" in planted.project.scan().warnings[0]
    assert "could not be traced" in " ".join(planted.project.backtest(snapshots=1).warnings)
