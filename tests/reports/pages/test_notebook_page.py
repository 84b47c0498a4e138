"""A notebook in the report."""

import pytest
from playwright.sync_api import expect
from support.embedded import CELLS, IMAGE, LAYOUTS, notebook

from codenat.reports.pages import report_page


@pytest.mark.parametrize("layout", ["usual", "one line"])
def test_a_notebook_is_shown_as_its_code_by_cell_and_line(shop, visit, layout):
    shop.write({"a.ipynb": notebook(*CELLS, outputs=[IMAGE], **LAYOUTS[layout])})
    page = visit(report_page(shop.project.scan(), "shop", "suspicion", False))
    expect(page.locator("#findings .found")).to_have_text("shiping_total")
    expect(page.locator("#lines")).to_contain_text("(cell 4, line 2)")
    page.locator("#findings").get_by_role("link", name="(cell 4, line 2)").click()
    expect(page.locator("#code .current.found")).to_have_text("shiping_total")
    expect(page.locator("#code .chosen > a")).to_have_attribute("data-line", "4:2")
    rows = page.locator("#code .row").all_text_contents()
    assert list(filter(None, rows)) == list(filter(None, "\n".join(CELLS).split("\n")))
