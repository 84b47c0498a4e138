"""The backtest's page."""

import json

import pytest
from playwright.sync_api import expect

from codenat.reports.data import to_json
from codenat.reports.pages import backtest_page


def test_a_backtest_gives_its_verdict_and_can_be_read_on_a_phone(planted, visit):
    result = planted.project.backtest(days=300)
    page = visit(backtest_page(result, "planted"))
    verdict = json.loads(to_json(result))["verdict"]
    assert list(verdict) == ["baseline", "difference", "outcome", "message"]
    expect(page.locator(".verdict")).to_have_text(verdict["message"].replace("`", ""))
    for words in ("2 snapshots, 60 bugs", "Tests are left out"):
        expect(page.locator("main")).to_contain_text(words)
    terms = {
        part
        for each in page.locator("dt").all_text_contents()
        for part in [each, *each.split(", ")]
    }
    columns = page.locator("thead th").all_text_contents()[1:]
    assert {part for each in columns for part in each.split(", ")} <= terms
    assert {each.name for each in result.scorers} <= terms

    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    labels = page.locator("figure text").evaluate_all(
        "all => all.map(e => e.getBoundingClientRect())"
    )
    assert all(box["height"] >= 12 and box["left"] >= 0 and box["right"] <= 320 for box in labels)
    heights = page.locator("figure polyline").evaluate_all(
        "all => all.map(e => Array.from(e.points, p => p.matrixTransform(e.getScreenCTM()).y))"
    )
    zero, tenth = (box["top"] + box["height"] / 2 for box in labels[:2])
    for scorer, drawn in zip(result.scorers, heights, strict=True):
        read = [0.1 * (zero - y) / (zero - tenth) for y in drawn]
        assert read == pytest.approx(scorer.curve, abs=0.02)

    page.get_by_role("cell").nth(34).scroll_into_view_if_needed()  # The last of risk's areas.
    assert page.get_by_role("region", name="Areas").evaluate("e => e.scrollLeft") > 0
    expect(page.get_by_role("rowheader", name="risk")).to_be_in_viewport(ratio=0.9)


def test_a_backtest_without_bugs_says_so(shop, visit):
    page = visit(shop.run("backtest", "--format", "html").stdout)
    expect(page.locator("main > p").first).to_contain_text("Too few fixes")
    expect(page.locator("main")).not_to_contain_text("0 snapshots")
