from xml.etree import ElementTree

import numpy as np
import pytest
from support import cached_files
from support.processes import children

from codenat.backtest.contrast import cohens_d
from codenat.backtest.curves import CHANCE, costs, credit_of
from codenat.backtest.run import TypeRates
from codenat.backtest.verdict import verdict_of


def test_a_backtest_finds_planted_bugs(planted):
    for pair in (
        "color.ui=always",
        "blame.showRoot=false",
        "blame.ignoreRevsFile=",
        "core.abbrev=4",
    ):
        planted.git("config", *pair.split("="))
    before = children()
    result = planted.project.backtest(days=300)
    assert children() <= before
    assert [(trial.lines, trial.bugs) for trial in result.snapshots] == [(1800, 30), (1800, 30)]
    assert {line.introduced_by for trial in result.snapshots for line in trial.buggy} == {
        planted.origin
    }
    area = {each.name: each.aucec_5_partial for each in result.scorers}
    assert list(area) == ["random", "tokens", "history", "entropy", "z", "weighted z", "risk"]
    assert area["random"].value == pytest.approx(0.05**2 / 2, rel=0.15)
    for name in ("tokens", "entropy", "z", "weighted z", "risk"):
        assert area["random"].high < area[name].low <= area[name].value <= area[name].high <= 0.05
    one_line = result.entropy[0]
    assert (one_line.fix_size, one_line.buggy_lines) == ("1", 60)
    assert one_line.buggy > max(one_line.other, one_line.fixed)
    assert min(one_line.d_other, one_line.d_fixed) > 0.8

    done = planted.run("backtest", "--days", "300", "--plot", "../curves.svg")
    assert "2 snapshots, 60 bugs" in done.stdout
    best = max(area.keys() - {"risk"}, key=lambda name: area[name].value)
    verdict, shown = result.verdict, " ".join(done.stdout.split())
    assert area[verdict.baseline].value == area[best].value
    assert verdict.difference.value == pytest.approx(
        area["risk"].value - area[best].value, abs=2e-6
    )
    assert f"risk does {area['risk'].value / CHANCE[0]:.1f} times as well" in verdict.message
    for words in (verdict.message, "Tests are left out", "tokens the longest lines", "partial: a"):
        assert words in shown
    assert "RRRR" in done.stdout
    picture = ElementTree.parse(planted.path.parent / "curves.svg")
    assert set(area) < {each.text for each in picture.iter()}


def test_too_few_fixes_are_said_to_be_too_few(shop):
    assert "spans under 365 days" in shop.run("backtest").stdout
    assert "under 1 day; run `git fetch" in shop.run("backtest", "--days", "1").stdout
    shop.commit("Fix it", {"basket0.py": "x = 1\n"}, days=400)
    result = shop.json("backtest")
    assert (result["scorers"], result["verdict"]) == ([], None)
    assert "Too few fixes" in shop.run("backtest", "--format", "json").stderr


def test_too_few_fixes_are_found_out_before_any_file_is_read(shop):
    shop.commit("Fix it", {"basket0.py": "x = 1\n"}, days=400)
    said = shop.run("backtest").stdout
    assert said.startswith("Too few fixes") and "has 1 fix since 2020" in said
    assert not cached_files()


def test_areas_with_known_answers():
    score, tokens = -np.arange(1000), np.where(np.arange(1000) < 5, 100, 1)
    bugs = [np.array([0, 999]), np.array([100])]
    scorer = credit_of("", costs(score, tokens, bugs, np.random.default_rng(0)))
    assert scorer.aucec_5_full.value == pytest.approx(0.0495 / 2)
    assert scorer.aucec_5_partial.value == pytest.approx(0.0495 / 4)
    assert scorer.aucec_20_full.value == pytest.approx((0.1995 + 0.0995) / 2)
    assert scorer.recall_5_tokens.value == 0  # The first line alone costs more than 5% of tokens.
    assert (scorer.curve[0], scorer.curve[20], scorer.curve[-1]) == (0, 0.25, 0.75)


def areas(lift, bugs=200, seed=0):
    """What each bug adds to the area of a ranking that does `lift` times as well as chance."""
    return np.maximum(0.05 - np.random.default_rng(seed).random(bugs) / lift, 0)


def test_a_small_steady_lead_is_seen_by_pairing():
    risk, tokens = areas(6), areas(5)
    error = risk.std() / np.sqrt(len(risk))
    assert risk.mean() - tokens.mean() < 2 * error  # The separate intervals overlap widely.
    verdict = verdict_of({"history": areas(1, seed=1), "tokens": tokens, "risk": risk})
    assert (verdict.baseline, verdict.outcome) == ("tokens", "better")
    assert verdict.message.startswith("Risk does better than the best baseline, `tokens`")
    verdict = verdict_of({"history": areas(7), "tokens": areas(1), "risk": tokens})
    assert (verdict.baseline, verdict.outcome) == ("history", "worse")
    assert verdict.message.startswith("Risk does worse than the best baseline, `history`")


def test_the_interval_against_one_baseline_is_the_normal_one_and_repeats():
    both = {"tokens": areas(3, 1000, seed=1), "risk": areas(4, 1000)}
    difference = both["risk"] - both["tokens"]
    margin = 1.96 * difference.std() / np.sqrt(1000)
    found = verdict_of(both).difference
    expected = difference.mean() + np.array([0, -margin, margin])
    assert [found.value, found.low, found.high] == pytest.approx(expected, abs=margin / 15)
    assert verdict_of(both).difference == found


def test_a_win_must_hold_against_a_baseline_that_only_came_second():
    known = {"tokens": areas(5), "risk": areas(6)}
    other = areas(5, seed=1)
    verdict = verdict_of(known | {"history": other * 0.98 * known["tokens"].mean() / other.mean()})
    assert (verdict.baseline, verdict.outcome) == ("tokens", "unclear")
    assert verdict.message.startswith("These bugs do not show whether")


def test_the_luckiest_of_several_baselines_needs_a_larger_lead():
    noise = np.tile([0.02, -0.02], 200)
    lucky = {"risk": np.full(400, 0.025), "tokens": 0.025 + noise + 2.3 * 0.02 / np.sqrt(400)}
    assert verdict_of(lucky).outcome == "worse"
    others = dict.fromkeys(["random", "history", "entropy", "z", "weighted z"], 0.025 - noise)
    assert verdict_of(lucky | others).outcome == "unclear"


def test_no_find_among_twenty_bugs_is_not_worse_than_chance():
    """A random order finds none of them one time in three."""
    assert verdict_of({"random": np.full(20, CHANCE[0]), "risk": np.zeros(20)}).outcome == "unclear"


def test_cohens_d():
    assert cohens_d(np.array([1.0, 2, 3]), np.array([0.0, 1, 2])) == pytest.approx(1)


def test_a_types_weight_is_its_earlier_bug_rate():
    rates = TypeRates()
    assert len(set(rates.weights(["if", "call"]))) == 1
    rates.learn(["if"] * 20_000 + ["call"] * 20_000, np.r_[0:600, 20_000:20_200])
    assert rates.weights(["if", "call", "new"]) == pytest.approx([0.03, 0.01, 0.02], rel=0.02)
