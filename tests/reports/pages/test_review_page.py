"""A review's page: the diff in reading order, and the marks of what has been read."""

import re

import pytest
from playwright.sync_api import expect
from support import BASKET, SLIP, WITH_SLIP
from support.embedded import CELLS, notebook

MARKUP = "</td></table><img src=x onerror=alert(1)>"


@pytest.fixture
def branch(shop):
    """A branch with a slip, two edits, a rename, a deletion, a text and two files to leave out."""
    shop.git("checkout", "-q", "-b", "postage")
    files = {
        "basket0.py": WITH_SLIP,
        "basket1.py": BASKET.format(n=1).replace("sum", "max"),
        "basket2.py": BASKET.format(n=2).replace('"café"', f'"{MARKUP}"'),
        "basket3.py": None,
        "old/basket3.py": BASKET.format(n=3),
        "basket4.py": None,
        "NOTES.txt": "Postage is new.\n",
        "logo.png": b"\x89PNG\0\0",
        "vendor/lib.py": "x = 1\n",
    }
    shop.commit("Add postage", files)
    return shop


def page_of(repo, visit, *options):
    return visit(repo.run("review", "--format", "html", *options).stdout)


def texts(part, change):
    return part.locator(f"tr.{change} .text").all_text_contents()


def test_the_page_is_the_whole_diff_with_the_riskiest_hunk_first(branch, visit):
    page = page_of(branch, visit, "--base", "main")
    expect(page.locator("#subject")).to_contain_text(re.compile(r"postage \(\w+\) adds to main"))
    hunks = page.locator("#hunks .part")
    order = [hunk.path for hunk in branch.project.review(base="main").hunks]
    expect(hunks.locator("summary bdi")).to_contain_text(order)
    expect(page.locator(".part[open]")).to_have_count(1)
    assert list(filter(None, texts(hunks.first, "added"))) == SLIP.split("\n")[1:-1]
    expect(hunks.first.locator("tr:has(.found) + .finding")).to_contain_text("shipping_cost?")

    edited = hunks.filter(has_text="basket1.py")
    expect(edited.locator(".why")).to_be_visible()
    assert edited.locator(".edited").all_text_contents() == ["sum", "max"]
    assert MARKUP in texts(hunks.filter(has_text="basket2.py"), "added")[0]
    others = page.locator("#others .part")
    expect(others.locator("summary")).to_contain_text(
        ["NOTES.txt new file +1", "basket4.py deleted +0 \u221213", "renamed from basket3.py"]
    )
    expect(page.locator("#left-out li")).to_contain_text(["logo.png (binary)", "vendor/lib.py"])
    expect(page.locator("#next-steps")).to_contain_text("codenat fix --base main")


def test_keys_go_through_the_parts_and_what_was_read_is_remembered(branch, visit):
    page = page_of(branch, visit, "--base", "main")
    parts, status = page.locator(".part"), page.locator("#progress [role=status]")
    expect(status).to_have_text("0 of 6 parts read, with 0% of the risk")
    for key, number in (("j", 0), ("j", 1), ("k", 0), ("x", 1)):
        page.keyboard.press(key)
        expect(parts.nth(number).locator("summary")).to_be_focused()
        expect(parts.nth(number).locator("table")).to_be_visible()
    review = branch.project.review(base="main")
    share = review.hunks[0].risk / sum(hunk.risk for hunk in review.hunks)
    expect(status).to_have_text(f"1 of 6 parts read, with {share:.0%} of the risk")

    for line, read in (("# Moves the hunk.\n", 1), ("", 0)):
        text = line + WITH_SLIP if line else WITH_SLIP.replace("parcels", "boxes")
        branch.commit("Push again", {"basket0.py": text})
        expect(page_of(branch, visit, "--base", "main").locator(".read")).to_have_count(read)


def test_a_review_that_is_cut_says_what_it_lacks(branch, visit):
    page = page_of(branch, visit, "--base", "main", "--top", "1")
    expect(page.locator("#hunks .part")).to_have_count(1)
    expect(page.locator("#cut")).to_contain_text("leaves out 2 more hunks")
    expect(page.locator("#others")).not_to_contain_text("basket1.py")
    for _ in range(4):
        page.keyboard.press("x")
    expect(page.locator("#progress")).to_contain_text(re.compile(r"4 of 4 parts read, with \d\d?%"))


def test_a_notebook_is_compared_by_its_code(shop, visit):
    shop.commit("Add", {"a.ipynb": notebook(*(c.replace("shiping", "shipping") for c in CELLS))})
    shop.stage({"a.ipynb": notebook(*CELLS)})
    page = page_of(shop, visit)
    expect(page.locator("#subject")).to_contain_text("the staged change")
    expect(page.locator(".part .edited")).to_have_text(["shipping_total", "shiping_total"])
    expect(page.locator("tr.added .number").last).to_have_text("4:2")


def test_a_phone_shows_a_hunk_below_the_progress_bar(branch, visit):
    branch.commit("Add", {f"vendor/{'long' * 40}.py": "x = 1\n"})
    page = page_of(branch, visit, "--base", "main")
    page.set_viewport_size({"width": 360, "height": 400})
    page.locator("#left-out summary").click()
    page.keyboard.press("j")
    bar, title = (page.locator(one).first.bounding_box() for one in ("#progress", ".part summary"))
    assert title["y"] >= bar["y"] + bar["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
