"""The report's findings, map, lines and themes."""

import os
import re
from html import escape
from itertools import pairwise

import pytest
from playwright.sync_api import expect
from support import BASKET, SLIP, SLIP_LINE, WITH_SLIP

from codenat.reports import payload
from codenat.reports.pages import report_page

MARKUP = "</script><script>document.title='run'</script><img src=x onerror=alert(1)><!--{{7*7}}"
ODD_NAME = "sub/<img src=x onerror=alert(1)>&amp;'\"\x1b[2J\u202e.py"


@pytest.fixture
def report(shop):
    shop.write({"basket0.py": WITH_SLIP, "deep/er/a.py": BASKET.format(n=20) * 30})
    return shop.project.scan()


def html_of(report, whole=False):
    return report_page(report, "shop", "risk", whole)


def test_a_finding_comes_first_and_leads_to_what_was_expected(shop, report, visit):
    page = visit(html_of(report))
    expect(page.locator("section:visible h2")).to_have_text(["Findings", "Map", "Lines"])
    expect(page.locator("#findings li")).to_contain_text("Did you mean shipping_cost?")
    expect(page.locator("#findings .found")).to_have_text("shiping_cost")
    page.get_by_role("link", name=f"basket0.py:{SLIP_LINE}").first.click()
    expect(page.locator("#code .current.found")).to_have_text("shiping_cost")
    assert page.locator("#code .row").all_text_contents() == WITH_SLIP.splitlines()

    spans = page.locator(".chosen span")
    tokens = shop.project.explain("basket0.py", SLIP_LINE).tokens
    assert spans.all_text_contents() == [token.text for token in tokens]
    for number, token in enumerate(tokens):
        spans.nth(number).hover()
        tip, likeliest = page.text_content("#tip"), token.expected[0]
        assert float(page.text_content("#tip .bits").split()[0]) == pytest.approx(
            token.bits, abs=0.11
        )
        if likeliest.text == token.text:
            [share] = re.findall(r"The likeliest token, reading forwards \((\d+)%", tip)
        else:
            [share] = re.findall(
                rf"instead, reading forwards: {re.escape(likeliest.text)} (\d+)%", tip
            )
        assert int(share) == pytest.approx(100 * likeliest.probability, abs=3)
    for key in ("Home", "n"):
        page.keyboard.press(key)
    assert page.locator("#code :is(.s3, .s4)").first.evaluate("e => e.matches('.current')")
    page.go_back()
    expect(page.locator("#source")).to_be_hidden()


def test_the_map_is_to_scale_and_the_lines_sort_and_filter(report, visit):
    page = visit(html_of(report))
    rows = page.locator("#lines tbody a")
    expect(rows.first).to_have_text(f"{report.lines[0].path}:{report.lines[0].line}")
    for figure in ("lines", "risk"):
        page.get_by_label("Area").select_option(figure)
        ratios = []
        for file in report.files[1:]:
            box = page.get_by_role("button", name=f"{file.path}: ").bounding_box()
            ratios += [box["width"] * box["height"] / getattr(file, figure)] * (
                "/" not in file.path
            )
        assert max(ratios) == pytest.approx(min(ratios), rel=0.02)

    expect(page.locator("#tiles .flagged")).to_have_attribute("aria-label", re.compile("^basket0"))

    for extreme in (max, min):
        page.get_by_role("button", name="entropy").click()
        expected = extreme(line.entropy for line in report.lines)
        expect(page.locator("#lines tbody td").nth(2)).to_have_text(f"{expected:.1f}")
    page.get_by_label("Filter").fill("PARCELS -return")
    expect(rows).to_have_text([f"basket0.py:{SLIP_LINE - 1}"])
    page.get_by_label("Filter").fill("")
    page.get_by_role("button", name="deep/er/: ").click(position={"x": 5, "y": 5})
    expect(page.locator("#count")).to_have_text("240 of these 338 lines, in deep/er/")
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(100)


def test_the_keyboard_is_enough(report, visit):
    page = visit(html_of(report))
    press, focused = page.keyboard.press, page.locator(":focus")
    expect(page.locator("#tiles button").first).to_be_visible()
    for _ in range(8):  # The theme, the search, two links, the folder, two choices and the map.
        press("Tab")
    expect(focused).to_have_attribute("aria-label", re.compile("deep/er/: 1 file"))
    press("ArrowRight")
    expect(focused).to_have_attribute("aria-label", re.compile("basket"))
    page.locator("#tiles .folder").focus()
    for key, start in (("Enter", "deep/er/a.py"), ("Backspace", "deep/er/:"), ("Enter", "deep")):
        press(key)
        assert focused.get_attribute("aria-label").startswith(start)
    press("Enter")
    expect(page.locator("#source-name")).to_have_text("deep/er/a.py")
    moves = {"ArrowRight": "class", "ArrowDown": "def", "End": "shipping_cost", "Home": "class"}
    for key, token in moves.items():
        press(key)
        expect(page.locator(".current")).to_have_text(token)
        expect(page.locator("#tip")).to_be_in_viewport()
    press("Escape")
    expect(page.locator("#source")).to_be_hidden()
    assert focused.get_attribute("aria-label").startswith("deep/er/a.py")
    press("Tab")
    expect(page.get_by_label("Filter")).to_be_focused()


def luminance(colour):
    shares = [int(each) / 255 for each in re.findall(r"\d+", colour)[:3]]
    linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


def test_shades_differ_in_lightness_and_stay_legible_in_both_themes(report, visit):
    page = visit(html_of(report))
    colours = "all => all.map(e => getComputedStyle(e)).map(s => [s.color, s.backgroundColor])"
    for is_dark in (False, True):
        shown = page.locator("body, #lines .legend span:not(.s0)").evaluate_all(colours)
        inks, grounds = zip(*(map(luminance, each) for each in shown), strict=True)
        steps = [(b / a) ** (1 if is_dark else -1) for a, b in pairwise(grounds)]
        assert len(steps) == 4 and min(steps) > 1.1
        assert min(max(a / b, b / a) for a, b in zip(inks, grounds, strict=True)) >= 4.5
        page.click("#theme")


def test_source_names_and_commit_titles_stay_text(shop, visit):
    text = WITH_SLIP.replace("shiping_cost", f"shiping_cost  # {MARKUP}\x1b[2J\u202e")
    shop.commit("Add", {ODD_NAME: BASKET.format(n=0), f"vendor/{ODD_NAME}": "x = 1\n"})
    shop.commit("Fix <img src=x>", {ODD_NAME: text, os.fsdecode(b"caf\xe9.py"): "x = 1\n"})
    html = shop.run("scan", "--format", "html", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert not set(html) & set("\x1b\u202e") and "<img" not in html
    page, name = visit(html), ODD_NAME.replace("\x1b", "�").replace("\u202e", "�")
    expect(page.locator("#findings pre")).to_contain_text(f"{MARKUP}�[2J�")
    expect(page.locator("#lines tbody")).to_contain_text("Fix <img src=x>")
    page.locator("#findings a").first.click()
    expect(page.locator("#source-name")).to_have_text(name)
    expect(page.locator(".chosen")).to_contain_text(f"{MARKUP}�[2J�")
    assert (page.title(), page.locator("img").count()) == ("repo: codenat report", 0)
    for command in (["scan"], ["check", "--commit", "HEAD"], ["search", "postage"]):
        shown = shop.run(*command).stdout
        assert name in shown and not set(shown) & set("\x1b\u202e")


def test_a_large_page_keeps_the_source_that_matters_most(report, visit, monkeypatch):
    monkeypatch.setattr(payload, "MOST_TOKENS", 200)
    assert html_of(report, whole=True).count('id="view-') == len(report.files)
    assert payload.shown_files(report, whole=False)[0] == "basket0.py"
    page = visit(html_of(report), "#file=deep/er/a.py")
    expect(page.locator("#source-name")).to_have_text("deep/er/a.py")
    expect(page.locator("#absent")).to_be_visible()


def test_check_has_a_page_even_if_nothing_is_staged(shop, visit):
    page = visit(shop.run("check", "--format", "html").stdout)
    expect(page.locator("#theme")).to_be_visible()
    expect(page.locator("section:visible h2")).to_have_text(["No findings"])
    shop.stage({"basket0.py": WITH_SLIP})
    done = shop.run("check", "--format", "html")
    assert done.returncode == 1
    expect(visit(done.stdout).locator("#count")).to_have_text("2 lines")


def test_the_theme_is_remembered_from_page_to_page(report, visit):
    page = visit(html := html_of(report))
    page.emulate_media(color_scheme="dark")
    expect(page.locator("#theme")).to_have_text("Light theme")
    page.click("#theme")
    page.reload()
    expect(page.locator("#theme")).to_have_text("Dark theme")
    # A page that is still being read has its theme already.
    other = visit(html[: html.index("<main>")])
    other.emulate_media(color_scheme="dark")
    expect(other.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_sandboxed_page_works_without_storage(report, visit):
    inner = escape(html_of(report))
    page = visit(f'<iframe sandbox="allow-scripts" width="900" height="600" srcdoc="{inner}">')
    frame = page.frame_locator("iframe")
    frame.locator("#theme").click()
    expect(frame.locator("html")).to_have_class("dark")
    expect(frame.locator("#map")).to_be_visible()
    frame.locator("#findings a").first.click()
    expect(frame.locator(".current")).to_have_text("shiping_cost")
    frame.locator("#close").click()
    expect(frame.locator("#source")).to_be_hidden()


def test_a_page_says_what_it_is_of_and_what_to_do_next(shop, visit):
    commit = shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    shop.stage({"basket1.py": BASKET.format(n=1) + SLIP.replace("shiping_cost", "onwer")})
    for arguments, subject, step in (
        (["scan"], "the work tree", "codenat fix asks"),
        (["check"], "the staged change", "codenat fix --staged"),
        (["check", "--commit", "HEAD"], f"commit {commit[:10]}", "Check that commit out"),
    ):
        page = visit(shop.run(*arguments, "--format", "html").stdout)
        expect(page.locator("#subject")).to_contain_text(subject)
        expect(page.locator("#next-steps dd")).to_contain_text([step, "ignore[", "baseline"])


def test_without_findings_nothing_looks_like_an_alarm(shop, visit):
    page = visit(html_of(shop.project.scan(history=False)))
    expect(page.locator("#tiles button")).to_have_count(12)
    expect(page.locator("#tiles .s4, #tiles .flagged")).to_have_count(0)
    steps = re.findall(r"([\d.]+)\+", page.text_content("#scale"))
    assert len(set(steps)) == len(steps) > 1
    assert "0 commits" not in page.inner_text("main")
    expect(page.locator("main")).to_contain_text("risk is the estimated chance")


def test_a_word_is_left_out_only_where_it_starts_and_a_reload_keeps_the_view(shop, visit):
    shop.write(dict.fromkeys(("latest.py", "tests/a.py"), "rows = sorted(range(3))\n"))
    page = visit(html_of(shop.project.scan()))
    page.get_by_role("button", name="entropy").click()
    page.get_by_label("Filter").fill("sorted -test")
    expect(page).to_have_url(re.compile("filter=.*sort=entropy"))
    for _ in range(2):
        expect(page.locator("#lines tbody a")).to_have_text(["latest.py:1"])
        expect(page.locator("[aria-sort=descending]")).to_have_text("entropy")
        page.reload()


def test_the_tip_starts_with_the_repair_and_the_pointer_can_reach_it(report, visit):
    page = visit(html_of(report), f"#file=basket0.py&line={SLIP_LINE}")
    page.locator("#code .found").hover()
    box = page.locator("#tip").bounding_box()
    found = page.locator("#code .found").bounding_box()
    page.mouse.move(found["x"] + found["width"] / 2, box["y"] + box["height"] / 2, steps=12)
    expect(page.locator("#tip")).to_be_visible()
    expect(page.locator("#tip p").first).to_contain_text("Did you mean shipping_cost?")


def test_a_phone_shows_the_opened_line_and_nothing_overflows(shop, visit):
    deep = "".join(f"{'    ' * n}if rows:\n" for n in range(1, 16))
    text = f"def f(rows):\n{deep}{'    ' * 16}return len(rows)\n"
    shop.write({"deep.py": text, f"vendor/{'long' * 40}.py": "x = 1\n"})
    page = visit(html_of(shop.project.scan()))
    page.set_viewport_size({"width": 360, "height": 640})
    page.locator("#left-out summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.goto(f"{page.url}#file=deep.py&line=17")
    expect(page.locator("#code .chosen span").first).to_be_in_viewport()
