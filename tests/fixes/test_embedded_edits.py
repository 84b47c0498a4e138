"""Fixes, comments and explanations for code inside other files."""

import json

import pytest
from support.embedded import CELLS, IMAGE, LAYOUTS, VUE, notebook

from codenat.fixes.ignore_comments import ignore_edit

pytestmark = pytest.mark.slow

KEYS = ['rates = {"shipping": 4}', *['print(rates["shipping"])'] * 30, 'print(rates["shippign"])']


@pytest.mark.parametrize("layout", LAYOUTS)
def test_fix_and_explain_in_a_notebook(shop, layout):
    shop.write({"a.ipynb": (text := notebook(*CELLS, outputs=[IMAGE], **LAYOUTS[layout]))})
    [finding] = shop.project.check_text("a.ipynb", text).findings
    explained = shop.project.explain("a.ipynb", finding.line)
    assert (explained.finding.place, explained.cell, explained.cell_line) == (finding.place, 4, 2)
    assert finding.column in [each.column for each in explained.tokens]
    assert ignore_edit("a.ipynb", text, finding.line, "name") is None
    assert shop.run("fix", "--yes").returncode == 0
    assert (shop.path / "a.ipynb").read_text() == text.replace("shiping", "shipping")


def test_a_suggestion_is_escaped_where_it_is_an_edit(shop):
    shop.stage({"a.ipynb": notebook(*KEYS)})
    [result] = json.loads(shop.run("check", "--format", "sarif").stdout)["runs"][0]["results"]
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"]["text"] == r"\"shipping\""
    [diagnostic] = json.loads(shop.run("check", "--format", "rdjson").stdout)["diagnostics"]
    assert diagnostic["suggestions"][0]["text"] == r"\"shipping\""
    assert r"+    " + json.dumps('print(rates["shipping"])') in shop.run("fix", "--diff").stdout


def test_a_comment_goes_inside_the_script():
    edit = ignore_edit("Cart.vue", VUE, 9, "name")
    assert edit.applied(VUE) == VUE.replace("Cost);", "Cost); // codenat: ignore[name]")
