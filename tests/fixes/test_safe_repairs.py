"""What `fix --yes` applies and what it leaves. Many small programs share each repository."""

import json
import random
import subprocess
import sys

import pytest
from support import ROOT
from support.embedded import notebook

from codenat.detect.analyses.respelling import is_akin
from codenat.detect.repairs.tied_names import Shorthands
from codenat.sources.code import Code
from codenat.sources.documents import Document
from codenat.sources.languages import language_of
from codenat.sources.text import TextEdit


def texts(repo, names):
    return {name: (repo.path / name).read_text() for name in names}


def reasons(fixes):
    return {n.path: reason for n, reason in zip(fixes.left, fixes.reasons, strict=True)}


def test_a_real_name_or_another_word_is_never_respelled(repo):
    left = {
        "axis.py": ("def area(corner_x):\n    return corner_x * corner_y\n", "more than a slip"),
        "digit.py": ("def mix(colour1):\n    return colour1 + colour2\n", "more than a slip"),
        "word.py": (
            "def pay(gross_cost):\n    return gross_cost - gross_post\n",
            "more than a slip",
        ),
        "kind.py": ("class Ledger:\n    pass\n\n\nprint(Ledger, ledger)\n", "more than a slip"),
        "real.py": (
            "def send(parcels):\n    return len(parcels), parcel\n",
            "real name in other.py",
        ),
        "unread.py": ("from waves import hankel\n\nprint(hankel(1), hankele(2))\n", "dependency"),
        "early.py": ("def grow():\n    subtotal = subtotl + 1\n    return subtotal\n", "no value"),
    }
    files = {name: text for name, (text, _) in left.items()}
    repo.write(files | {"other.py": "def weigh(parcel):\n    return parcel.grams\n"})
    repo.write({"slip.py": "def pay(gross_cost):\n    return gross_cost - gross_csot\n"})
    fixes = repo.project.fix()
    assert [(n.path, n.suggestion) for n in fixes.fixed] == [("slip.py", "gross_cost")]
    assert texts(repo, files) == files
    for name, (_, reason) in left.items():
        assert reason in reasons(fixes)[name]


def test_a_missing_import_is_added(repo):
    cases = {  # The text, and what comes in place of its `§`.
        "listed.py": (
            "from base64 import §b64encode\n\nb64decode(b64encode(b''))\n",
            "b64decode, ",
        ),
        "first.py": (
            '"""A tool."""§\n\nprint(json.dumps(1), json.loads("1"))\n',
            "\n\nimport json",
        ),
        "after.py": (
            "import os  # Paths.§\n\nprint(os.name, sales_tax(1))\n",
            "\nfrom shop.tax import sales_tax",
        ),
        "alias.py": ("§def zeros():\n    return np.zeros(3)\n", "import numpy as np\n\n\n"),
        "shop/deep/up.py": (
            "import os§\n\nprint(os.name, Voucher())\n",
            "\nfrom ..gifts import Voucher",
        ),
        "web/deep/page.js": (
            "import fs from 'node:fs'§\nexport default () => formatPrice(fs)\n",
            "\nimport { formatPrice } from '../price.js'",
        ),
        "web/old.cjs": (
            'const fs = require("fs");§\nexports.a = path.join(fs.name);\n',
            '\nconst path = require("path");',
        ),
        "tool/main.go": (
            'package a\n\nimport (\n\t"fmt"§\n)\n\nvar _ = fmt.Sprint(strings.ToUpper("a"))\n',
            '\n\t"strings"',
        ),
    }
    known = {
        "shop/__init__.py": "",
        "shop/deep/__init__.py": "",
        "shop/tax.py": "import numpy as np\n\n\ndef sales_tax(price):\n    return np.ceil(price)\n",
        "shop/gifts.py": "class Voucher:\n    pass\n",
        "shop/till.py": "from .gifts import Voucher\n\nprint(Voucher())\n",
        "web/price.js": "export function formatPrice(price) { return price }\n",
        "web/cart.js": "import { formatPrice } from './price.js'\nformatPrice(1)\n",
        "web/paths.cjs": 'const path = require("path");\nexports.b = path.sep;\n',
    }
    repo.write(known | {name: text.replace("§", "") for name, (text, _) in cases.items()})
    fixes = repo.project.fix()
    assert texts(repo, cases) == {n: text.replace("§", new) for n, (text, new) in cases.items()}
    assert {(n.kind, n.suggestion) for n in fixes.fixed} == {("undefined", None)}
    assert fixes.fixed[0].message.startswith("`sales_tax` is not imported. Add `from shop.tax")


def test_an_import_in_doubt_is_offered_and_not_applied(repo):
    files = {
        "twins.py": "print(load_rates())\n",
        "near.py": "from math import cos\n\nprint(cos(1), acos(1))\n",
        "package.py": "print(xml.dom.minidom.parse('a'))\n",
        "standard.py": "print(defaultdict(list))\n",
        "circle.py": "def base_price():\n    return final_price() - 1\n",
    }
    others = {
        "euro.py": "def load_rates():\n    return 1\n",
        "yen.py": "def load_rates():\n    return 2\n",
        "final.py": "from circle import base_price\n\ndef final_price():\n    return 1\n",
    }
    repo.write(files | others)
    assert reasons(repo.project.fix()) == {
        "circle.py": "the import may be circular",
        "near.py": "it may be a slip for `cos`",
        "package.py": "a submodule may need an import of its own",
        "standard.py": "a dependency may have that name too",
        "twins.py": "`yen` has that name too",
    }
    assert texts(repo, files) == files
    patch = repo.project.fix(diff=True).patch
    assert "+import xml.dom.minidom\n" in patch
    assert "+from math import acos, cos" in patch
    assert "+from collections import defaultdict" in patch


def test_no_import_is_copied_where_a_module_in_use_may_have_the_name_too(repo):
    files = {
        "src/till.rs": "use crate::shim::sync::Arc;\n\nfn open(a: Arc<Mutex<u8>>) {}\n",
        "src/price.rs": "use wires::watch::Receiver;\n\nfn read(a: Receiver, b: ReadError) {}\n",
        "mail.py": "from wires.smtp import send\n\nsend(on=Refusal())\n",
    }
    others = {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/lib.rs": "mod news;\nmod price;\nmod shim;\nmod till;\n",
        "src/shim.rs": """pub mod sync {
    #[cfg(test)]
    pub use checked::sync::{Arc, Mutex};
    #[cfg(not(test))]
    pub use std::sync::{Arc, Mutex};
}
""",
        "src/news.rs": """use std::sync::Mutex;
use wires::broadcast::ReadError;

fn read(a: Mutex<ReadError>) {}
""",
        "web.py": "from wires.http import Refusal\n\nprint(Refusal())\n",
    }
    repo.write(files | others)
    assert reasons(repo.project.fix()) == {
        "mail.py": "`wires.smtp` may have that name too",
        "src/price.rs": "`wires::watch` may have that name too",
        "src/till.rs": "`crate::shim::sync` may have that name too",
    }
    assert texts(repo, files) == files


def test_no_import_is_copied_to_where_it_leads_nowhere(repo):
    files = {
        "one/src/lib.rs": "mod tax;\nmod till;\n",
        "one/src/tax.rs": "pub fn sales_tax() {}\n",
        "one/src/till.rs": "use crate::tax::sales_tax;\n\nfn a() { sales_tax() }\n",
        "one/src/cart.rs": (call := "fn b() { sales_tax() }\n"),
        "two/src/lib.rs": call,
    }
    repo.write(files)
    repo.project.fix()
    imported = {"one/src/cart.rs": f"use crate::tax::sales_tax;\n\n{call}"}
    assert texts(repo, files) == files | imported


def test_an_import_that_the_change_dropped_comes_back_as_it_was(repo):
    rates = dict.fromkeys(("euro.py", "yen.py"), "def load_rates():\n    return 1\n")
    text = "import os\nfrom yen import load_rates\n\nprint(os.name, load_rates())\n"
    repo.commit("Start", rates | {"a.py": text, "b.py": text.replace("yen", "euro")})
    repo.write({"a.py": text.replace("from yen import load_rates\n", "")})
    repo.project.fix()
    assert texts(repo, ["a.py"]) == {"a.py": text}


def test_a_rename_keeps_keys_and_is_not_captured(repo):
    cases = {  # `§` is renamed from `quota` to `ceiling`, and `¶` is left behind.
        "object.js": ("const § = 3;\nexport const a = () => ({ ¶ });\n", "quota: ceiling"),
        "base.js": ("export const § = 3;\n", ""),
        "export.js": ("export { ¶ } from './base.js';\n", "ceiling as quota"),
        "panel.jsx": ("const § = {};\nexport const a = <¶.Box>\n  b\n</¶.Box>;\n", "ceiling"),
        "shape.rs": (
            "struct P { quota: u8 }\nfn f() -> P {\n    let § = 3;\n    P { ¶ }\n}\n",
            "quota: ceiling",
        ),
        "A.cs": (
            "class A { object F() {\n  var § = 3;\n  return new { ¶ };\n} }\n",
            "quota = ceiling",
        ),
        "B.cs": ("class B { object F() {\n  var § = 3;\n  return (¶, 1);\n} }\n", "quota"),
        "broken.c": ("int f(int §) {\n  return ¶;\n}\nvoid g() { run(LOOP_ 0); }\n", "ceiling"),
        "debug.py": ("§ = 3\nprint(f'{¶=}')\n", "quota"),
        "plain.py": ("§ = 3\nprint(f'{¶}')\n", "ceiling"),
        "captured.py": (
            "§ = 3\n\n\ndef top(rows, ceiling):\n    return rows[:ceiling][:¶]\n",
            "quota",
        ),
    }

    def written(definition, uses):
        return {
            name: text.replace("§", definition).replace("¶", uses or repaired)
            for name, (text, repaired) in cases.items()
        }

    repo.commit("Start", written("quota", "quota"))
    repo.write(written("ceiling", "quota"))
    offered = {n.path for n in repo.project.fix(diff=True).fixed}
    fixes = repo.project.fix()
    assert texts(repo, cases) == written("ceiling", None)
    assert offered == {n.path for n in fixes.fixed}
    assert reasons(fixes).keys() == {"B.cs", "debug.py", "captured.py"}


def test_both_tags_of_an_element_change_together(repo):
    panel = "export function OldPanel() { return 1 }\nconst a = <OldPanel>\n  b\n</OldPanel>;\n"
    use = "import { OldPanel } from './panel';\nconst c = <OldPanel><OldPanel /></OldPanel>;\n"
    repo.commit("Start", files := {"panel.tsx": panel, "use.jsx": use})
    repo.write({"panel.tsx": panel.replace("Old", "New", 1)})
    repo.project.fix()
    assert texts(repo, files) == {name: files[name].replace("Old", "New") for name in files}


def test_a_misspelt_shorthand_is_left_as_its_key_may_be_misspelt_too(repo):
    repo.write({"a.js": "export function f(retryLimit) {\n  return { retryLimt };\n}\n"})
    [finding] = repo.project.fix(diff=True).left
    assert (finding.suggestion, "would change a key" in finding.message) == (None, True)


@pytest.mark.parametrize(
    ("path", "marked"),
    [
        ("a.ts", "const { «a», b: c, «d» = 1 } = f({ «e», g: h }); export { «i», j as k }"),
        ("a.rs", "fn f() { let P { «a», b: c } = P { «d», e: g }; m!(P { «h», «i» }, j, k); }"),
        ("a.cs", "var v = new { «a», b.«c», d = e, f?.«g» }; var t = («h», i: j, k.«l»);"),
        ("a.rb", "f(«a»:, b: c)"),
        ("a.py", "f'{«a + b»=} {c}'"),
        ("a.php", "<?php compact(«'a'»); f('b');"),
        ("a.swift", "if let «a» { f { [weak «b»] in c } }; if let d = e { }"),
    ],
)
def test_the_names_that_are_keys_too(path, marked):
    text = marked.replace("«", "").replace("»", "")
    shorthands = Shorthands(Code(text, language_of(path)))
    spans = {n[:2] for at in range(len(text)) if (n := shorthands.around(at, at + 1))}
    marks = [TextEdit(at, at, mark) for span in spans for at, mark in zip(span, "«»", strict=True)]
    assert Document(text.encode()).edited(marks).decode() == marked


def test_a_staged_rename_is_finished_with_the_uses_of_each_import(repo):
    body = "def vat_rate(price):\n    return price * 20 / 100\n"
    files = {
        "shop/tax.py": body,
        "shop/__init__.py": "from .tax import vat_rate\n",
        "use.py": "from shop import vat_rate\n\nprint(vat_rate(1))\nprint(vat_rate(2))\n",
    }
    repo.commit("Start", files)
    repo.stage({"shop/tax.py": body.replace("vat_rate", "sales_tax")})
    done = repo.run("fix", "--staged", "--yes")
    assert "use.py:1: vat_rate → sales_tax, in 3 places\n" in done.stdout
    assert texts(repo, files) == {n: files[n].replace("vat_rate", "sales_tax") for n in files}
    subprocess.run([sys.executable, "use.py"], cwd=repo.path, check=True)


def test_a_repair_is_tried_on_the_work_tree_and_not_on_the_index(repo):
    text = "LIMIT = 3\n\n\ndef top(rows):\n    rows = sorted(rows)\n    return rows[:LIMIT]\n"
    repo.commit("Start", {"a.py": text})
    repo.stage({"a.py": (renamed := text.replace("LIMIT =", "ceiling ="))})
    repo.write({"a.py": (unstaged := renamed.replace("top(rows)", "top(rows, ceiling)"))})
    [reason] = repo.project.fix(staged=True).reasons
    assert ("not be the definition" in reason, texts(repo, ["a.py"])) == (True, {"a.py": unstaged})


def test_a_notebook_gains_an_import_and_a_comment(repo):
    cells = ["import os", "print(json.dumps(os.name))\nprint(json.loads('1'))", "print(vanished)"]
    repo.write({"a.ipynb": notebook(*cells)})
    assert repo.run("fix", input="a\ni\n").stdout.endswith("fixed 2, ignored 1, allowed 0 names.\n")
    saved = json.loads((repo.path / "a.ipynb").read_text())["cells"]
    code = ["".join(cell["source"]) for cell in saved if cell["cell_type"] == "code"]
    assert code == [
        "import os\nimport json",
        cells[1],
        "print(vanished)  # codenat: ignore[undefined]",
    ]


def test_a_name_that_only_shares_a_word_is_not_suggested():
    assert is_akin("dest", "full_dest") and is_akin("max_len", "max_length")
    assert not is_akin("has_grounding", "has_audio")
    assert not is_akin("get_user_name", "get_user_email")


def test_many_edits_at_once_equal_one_at_a_time(rng):
    pieces = [b"a", b"\n", b"\r\n", "é".encode(), "😀".encode(), b"\xff", b"\xf0\x9f"]
    document = Document(b"".join(rng.choices(pieces, k=300)))
    cuts = sorted(rng.sample(range(len(document.text) + 1), 40))
    edits = [TextEdit(start, end, "x") for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    expected = document.text
    for edit in reversed(edits):
        expected = edit.applied(expected)
    assert Document(document.edited(edits)).text == expected


@pytest.mark.slow
def test_seeded_slips_in_real_code_are_mended_or_untouched(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from seeded_rounds import outcomes

    patterns = ("codenat/ngram/*.py", "codenat/reports/web/*.js", "tests/samples/*")
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    files = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths}
    results = list(outcomes(files, random.Random(0), 60))
    assert [outcome for outcome in results if outcome.verdict == "wrong"] == []
    assert sum(outcome.verdict == "mended" for outcome in results) >= 15


def test_a_rename_leaves_no_line_half_done(repo):
    text = (
        "class Crate:\n    def __init__(self):\n        self.weight = 0\n\n"
        "    def heavier(self, other):\n        return self.weight > other.weight\n"
    )
    repo.commit("Start", {"crate.py": text})
    repo.write({"crate.py": (edited := text.replace("self.weight = 0", "self.mass = 0"))})
    assert "another member of that name" in reasons(repo.project.fix())["crate.py"]
    assert texts(repo, ["crate.py"]) == {"crate.py": edited}
