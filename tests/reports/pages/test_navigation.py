"""Moving about in a report: its address, the browser's history, and the searches."""

import os
import re

import pytest
from playwright.sync_api import expect
from support import BASKET, SLIP, SLIP_LINE, WITH_SLIP

from codenat.reports.pages import report_page

LONG = "deep/er/long.py"
LONG_TEXT = BASKET.format(n=20) * 30 + "# é😀 a Needle (here)\nneedle(1)\n"
LAST_LINE = LONG_TEXT.count("\n")


@pytest.fixture
def html(shop):
    """A report with two findings in one file, a long file, and files that the map lacks."""
    second = SLIP.replace("postage", "title").replace(
        "len(parcels) * self.shiping_cost", "self.onwer"
    )
    files = {
        "basket0.py": WITH_SLIP + second,
        LONG: LONG_TEXT,
        "codenat.toml": 'allow = ["needle"]\n',
        "deep/b.py": BASKET.format(n=21) * 9,
    }
    shop.write(files | {"deep/empty.py": "# Nothing.\n", "vendor/empty.py": "x = 1\n"})
    return report_page(shop.project.scan(), "shop", "risk", False)


def expect_address(page, fragment):
    expect(page).to_have_url(page.url.split("#")[0] + fragment)


def paste(page, fragment):
    page.goto(page.url.split("#")[0] + fragment)


def tile(page, path):
    return page.get_by_role("button", name=re.compile(f"^{re.escape(path)}: ".replace("/", r"\/")))


def test_the_address_follows_the_line_and_holds_the_zoom(html, visit):
    page = visit(html)
    tile(page, "deep/").click(position={"x": 5, "y": 5})
    expect_address(page, "#folder=deep/")
    tile(page, LONG).click()
    place = f"#folder=deep/&file={LONG}&line="
    expect_address(page, f"{place}1")
    steps = page.evaluate("history.length")
    number = page.get_by_role("link", name="Line 9", exact=True)
    expect(number).to_have_attribute("href", f"{place}9")
    number.click()
    expect_address(page, f"{place}9")
    page.keyboard.press("ArrowDown")
    expect_address(page, f"{place}10")
    page.locator("#code .row").nth(5).locator("span").first.click()
    expect_address(page, f"{place}6")
    # A held key must not run into the browser's limit on changes of address.
    page.locator("#code").evaluate("""code => { for (let n = 0; n < 320; n++)
        code.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowDown", bubbles: true})) }""")
    expect_address(page, f"{place}{LAST_LINE}")
    assert page.evaluate("history.length") == steps

    page.reload()
    expect(page.locator(".chosen")).to_have_text("needle(1)")
    expect(page.locator(".chosen")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect_address(page, "#folder=deep/")
    expect(page.locator("#trail button")).to_have_text(["All files", "deep/"])
    expect(page.locator("#count")).to_contain_text("in deep/")
    page.go_back()
    expect(page.locator("#trail button")).to_have_text(["All files"])
    page.go_forward()
    expect(page.locator("#trail button")).to_have_text(["All files", "deep/"])


def test_closing_a_file_leaves_no_dead_step(html, visit):
    page = visit(html, "#file=basket1.py&line=4")
    source = page.locator("#source")
    page.click("#close")
    expect_address(page, "")
    tile(page, "deep/").click(position={"x": 5, "y": 5})
    page.locator("#trail button").last.click()  # Where the map is already.
    page.get_by_role("button", name="Show more").click()
    for close in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.click("#close"),
        lambda: page.mouse.click(2, 2),
        lambda: source.evaluate("dialog => dialog.requestClose()"),
    ):
        page.locator("#findings a").first.click()
        expect(page.locator(".chosen")).to_be_visible()
        assert "#folder=deep/&file=basket0.py&line=" in page.url
        close()
        expect(source).to_be_hidden()
    for name in ("basket1.py", "basket2.py"):
        paste(page, f"#folder=deep/&file={name}")
        expect(page.locator("#source-name")).to_have_text(name)
    page.locator("#close").evaluate("button => { button.click(); button.click() }")
    expect(source).to_be_hidden()
    expect_address(page, "#folder=deep/")
    expect(page.locator("#lines tbody tr")).to_have_count(100)
    page.go_back()
    expect_address(page, "")
    expect(source).to_be_hidden()
    page.go_back()
    assert page.url == "about:blank"


def test_an_address_names_any_path_and_stays_text(shop, visit):
    addresses = {
        "c++/a b&line=2#%41.py": "c++/a b%26line=2%23%2541.py",
        "é/😀.py": "é/😀.py",
        os.fsdecode(b"caf\xe8.py"): "caf%e8.py",
        os.fsdecode(b"caf\xe9.py"): "caf%E9.py",
    }
    shop.write({path: f"x = {n}\n" for n, path in enumerate(addresses)})
    page = visit(report_page(shop.project.scan(), "shop", "risk", False))
    for n, address in enumerate(addresses.values()):
        paste(page, f"#file={address}&line=999")
        expect(page.locator(".chosen")).to_have_text(f"x = {n}")
    paste(page, "#folder=é")
    expect(page.locator("#trail button")).to_have_text(["All files", "é/"])
    for name in ("<img src=x onerror=alert(1)>", "100%", "constructor"):
        paste(page, f"#file={name}&line=x")
        expect(page.locator("#unknown code")).to_have_text(name)
    paste(page, "#folder=gone/")
    expect(page.locator("#unknown")).to_contain_text("gone/, which is not in this report")
    expect(page.locator("#trail button")).to_have_text(["All files"])
    assert page.locator("img, #source[open]").count() == 0


def test_a_file_opens_at_its_first_finding_and_a_double_click_is_one_click(html, visit):
    page = visit(html)
    page.set_viewport_size({"width": 1000, "height": 900})
    tile(page, "deep/").dblclick(position={"x": 40, "y": 8})
    expect_address(page, "#folder=deep/")
    page.go_back()
    tile(page, "basket0.py").dblclick(delay=60)
    current = page.locator(".current.found")
    expect(current).to_have_text("shiping_cost")
    expect_address(page, f"#file=basket0.py&line={SLIP_LINE}")
    for key, token in (("f", "onwer"), ("f", "shiping_cost"), ("F", "onwer")):
        page.keyboard.press(key)
        expect(current).to_have_text(token)
        expect(page.locator("#tip")).to_contain_text("Did you mean")
    page.get_by_role("button", name="Next finding").click()
    expect(page.locator("#finding-count")).to_have_text("1 of 2")


def test_any_file_is_found_by_name_and_any_text_in_it(html, visit):
    page = visit(html)
    press, write = page.keyboard.press, page.keyboard.type
    expect(page.get_by_label("Find a file")).to_be_visible()
    write("/EMPTY")
    listed = ["deep/empty.py", "vendor/empty.py (left out: vendored)"]
    expect(page.locator("#files li")).to_have_text(listed)
    press("ArrowDown")
    press("Enter")
    expect(page.locator(".chosen")).to_have_text("# Nothing.")
    press("Escape")
    expect(page.locator("#source")).to_be_hidden()
    page.get_by_label("Find a file").fill("er long:4")
    press("Enter")
    expect(page.locator(".chosen")).to_have_text("class Basket20:")

    count, active = page.locator("#match-count"), page.locator("mark.active")
    assert "Needle" not in page.text_content("#code")  # It is too far down to be drawn.
    press("Control+f")
    write("needle")
    expect(count).to_have_text("1 of 2")
    expect(active).to_have_text("Needle")
    expect(active).to_be_in_viewport()
    for key, place in (("Enter", "2 of 2"), ("Enter", "1 of 2"), ("Shift+Enter", "2 of 2")):
        press(key)
        expect(count).to_have_text(place)
    expect_address(page, f"#file={LONG}&line={LAST_LINE}")
    write("(1")
    expect(active).to_have_text(["needle", "(", "1"])
    expect(page.locator(".chosen")).to_have_text("needle(1)")
    write(".")
    expect(count).to_have_text("No match")
    press("Escape")
    expect(page.locator("#code")).to_be_focused()
    expect(page.get_by_label("Find in this file")).to_have_value("")


def test_the_tip_goes_away_on_any_scroll_but_its_own(html, visit):
    page = visit(html, f"#file={LONG}")
    tip, code = page.locator("#tip"), page.locator("#code")
    expect(code).to_be_focused()
    page.keyboard.press("End")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert tip.is_visible()
    page.keyboard.press("PageUp")
    expect(tip).to_be_hidden()


def test_a_token_is_not_expected_in_place_of_itself(shop, visit):
    shop.write({"basket0.py": BASKET.format(n=0).replace("self.owner =", "self(owner) +")})
    shop.write({"basket1.py": BASKET.format(n=1).replace("sum(prices)", "sum.prices")})
    page, backwards = visit(report_page(shop.project.scan(), "shop", "risk", False)), 0
    for path, line in (("basket0.py", 6), ("basket1.py", 10)):
        paste(page, f"#file={path}&line={line}")
        expect(page.locator("#source-name")).to_have_text(path)
        for number, token in enumerate(shop.project.explain(path, line).tokens):
            page.locator(".chosen span").nth(number).dispatch_event("mousemove")
            assert token.text not in page.locator("#tip p:nth-child(2) code").all_text_contents()
            if token.forward_bits < 1 and token.backward_bits > 6.1:
                expect(page.locator("#tip")).to_contain_text("surprising only backwards")
                backwards += 1
    assert backwards
