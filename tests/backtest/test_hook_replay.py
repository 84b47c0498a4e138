"""`backtest --hook`, which replays `check` on past commits."""

import pytest
from support import BASKET, SLIP, WITH_SLIP


@pytest.fixture
def past(shop):
    """Three slips: one that is mended, one whose line is deleted, and one that stays."""
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.commit(
        "Add more postage", {"basket1.py": BASKET.format(n=1) + SLIP.replace("shiping", "shippng")}
    )
    shop.commit("Drop it", {"basket1.py": BASKET.format(n=1)})
    shop.commit("Spell the cost right", {"basket0.py": WITH_SLIP.replace("shiping", "shipping")})
    shop.commit(
        "Add \x1b[2Jmore", {"basket2.py": BASKET.format(n=2) + SLIP.replace("shiping", "shippin")}
    )
    return shop


def test_it_lists_the_findings_and_the_commits_that_mended_them(past):
    replay = past.json("backtest", "--hook")
    assert (replay["commits"], replay["warnings"]) == (5, [])
    assert [
        (judged["title"][-4:], judged["fails"], (one["mended_by"] or {}).get("title"))
        for judged in replay["flagged"]
        for one in judged["findings"]
    ] == [("more", True, None), ("tage", True, None), ("tage", True, "Spell the cost right")]
    assert past.project.replay_hook(commits=2, rev="HEAD~1").flagged == []


def test_the_text_ends_in_a_summary_and_replaces_an_earlier_one(past):
    for _ in range(2):
        assert past.run("backtest", "--hook", "-o", "replay.txt").returncode == 0
    text = (past.path / "replay.txt").read_text()
    assert "Of 5 commits, the hook would have failed 3, and had only notes on 0.\n" in text
    assert "Of its 3 findings, 1 was later mended.\n" in text
    assert "\x1b" not in text


def test_a_shallow_clone_gives_what_it_has(past):
    replay = past.clone("shallow", "--depth", "2").project.replay_hook()
    assert (replay.commits, len(replay.flagged)) == (1, 1)


@pytest.mark.parametrize(
    "options", [["--commits", "3"], ["--hook", "--days", "9"], ["--hook", "--format", "html"]]
)
def test_an_option_of_the_other_mode_is_refused(shop, options):
    done = shop.run("backtest", *options)
    assert (done.returncode, "--hook" in done.stderr) == (2, True)
