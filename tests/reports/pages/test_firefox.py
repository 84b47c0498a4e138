"""The main way through each page, in a second browser."""

import pytest
from support import BASKET, SLIP_LINE, WITH_SLIP, firefox


@pytest.mark.skipif(not firefox.PROGRAM, reason="needs Firefox on the PATH, or named in $FIREFOX")
def test_a_report_and_a_review_work_in_firefox(shop, tmp_path):
    shop.stage({"basket0.py": WITH_SLIP, "basket1.py": BASKET.format(n=1).replace("sum", "max")})
    for command in ("scan", "review"):
        shop.run(command, "--format", "html", "-o", str(tmp_path / f"{command}.html"))
    (profile := tmp_path / "profile").mkdir()
    with firefox.running(profile) as browser:
        browser.send("Navigate", url=(tmp_path / "scan.html").as_uri())
        assert len(browser.shown("#tiles button")) == 12
        browser.click("#filter")
        browser.press("parcels -return")
        assert browser.shown("#lines tbody a") == [f"basket0.py:{SLIP_LINE - 1}"]
        browser.click("#findings a")
        assert browser.shown("#code .current.found") == ["shiping_cost"]
        assert browser.shown("#tip")[0].startswith("Did you mean shipping_cost?")

        browser.send("Navigate", url=(tmp_path / "review.html").as_uri())
        assert browser.shown("#progress [role=status]")[0].startswith("0 of 2 parts read")
        assert browser.shown(".part[open] .found") == ["shiping_cost"]
        browser.press("x")
        assert browser.shown(".part[open] .removed .edited") == ["sum"]
        browser.press("x")
        browser.send("Refresh")
        assert browser.shown("#progress [role=status]") == [
            "2 of 2 parts read, with 100% of the risk"
        ]
