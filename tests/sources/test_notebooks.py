"""Jupyter notebooks: their cells, their magics, and places in their JSON."""

import json

import pytest
from support.embedded import CELLS, IMAGE, LAYOUTS, notebook, repaired, span_in

from codenat import lm
from codenat.sources.content import code_to_read
from codenat.sources.embedded import as_written, notebook_code
from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex_file
from codenat.syntax.listing import list_tokens
from codenat.syntax.stream import LONG_STRING

pytestmark = pytest.mark.slow

LINES = [
    "total = len(rows) % 3",
    'name = "é😀" + \'\\t"\' + größe',
    "if total:\n\tprint(total)",
    'text = """one\n%two\n"""',
    "x = a / b  # é\\",
    "!ls é",
    "files = !ls",
    "%time f(1,\n  2)",
    "len?",
    "",
]


def reason(text):
    return code_to_read(text, language_of("a.ipynb"), vouched_for=False)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_place_of_each_token_spells_it(tmp_path, rng, layout):
    for _ in range(10):
        cells = ["\n".join(["a = 1", *rng.choices(LINES, k=6)]) for _ in range(3)]
        cells[0] = cells[0].replace("\n", rng.choice(["\n", "\r\n"]))
        decoy = {"output_type": "stream", "text": '"source": ["no"]', "source": ["no"]}
        text = notebook(*cells, outputs=[decoy], **LAYOUTS[layout])
        text = text.replace("a / b", rng.choice(["a / b", "a \\/ b"]))
        (file := tmp_path / "a.ipynb").write_bytes(text.encode())
        tokens = [each for each in list_tokens(file).tokens if each.kind != "layout"]
        assert len(tokens) > 20
        for token in tokens:
            # A token that spans several strings of a list has their quotes and commas in it.
            written = "".join(json.loads(f'["{text[slice(*span_in(text, token))]}"]'))
            assert token.text in (written, LONG_STRING)
            assert written.strip() == written
            assert any(written in each for each in cells)


def test_a_damaged_notebook_is_read_or_has_a_reason(rng):
    whole = notebook(*LINES)
    for _ in range(300):
        at = rng.randrange(len(whole))
        junk = rng.choice(["", '"', "\\", "[", "null", "\\ud83d", '"source":', "7,", "%%", "\\r"])
        code = reason(whole[:at] + junk + whole[at + rng.randrange(4) :])
        if isinstance(code, str):
            assert code.startswith(("not valid JSON at line", "not a notebook"))
        else:
            stream = lex_file(code, language_of("a.ipynb"))
            places = [code.cells.position(each) for each in stream.start.tolist()]
            assert places == sorted(places)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("windows", [False, True])
def test_a_finding_has_its_cell_and_can_be_applied(shop, layout, windows):
    def saved(*cells):
        text = notebook(*cells, outputs=[IMAGE], **LAYOUTS[layout])
        return text.replace("\n", "\r\n").encode("utf-8-sig") if windows else text.encode()

    shop.stage({"a.ipynb": (content := saved(*CELLS))})
    [finding] = (report := shop.project.check()).findings
    assert (finding.cell, finding.cell_line, finding.found) == (4, 2, "shiping_total")
    assert repaired(content, finding) == saved(*(n.replace("shiping", "shipping") for n in CELLS))
    assert finding.place in [each.place for each in report.lines]
    [evidence] = finding.evidence
    assert (evidence.cell, evidence.cell_line) == (4, 1)
    assert "shipping_total = " in content.decode().split("\n")[evidence.line - 1]
    assert f"{evidence.line} (cell 4, line 1)" in finding.message


def test_code_is_escaped_only_for_a_notebook():
    assert as_written("a.IPYNB", 'f("é\\d",\n\tb)') == 'f(\\"é\\\\d\\",\\n\\tb)'
    assert as_written("a.vue", 'f("é")') == 'f("é")'


def test_the_formats_show_the_cell_and_the_code(shop):
    shop.write({"a.ipynb": (text := notebook(*CELLS))})
    report = shop.json("scan", "--all")
    [finding] = report["findings"]
    assert text.split("\n")[finding["line"] - 1][finding["column"] - 1 :].startswith("shiping")
    assert {(each["path"] == "a.ipynb", "cell" in each) for each in report["lines"]} == {
        (True, True),
        (False, False),
    }
    shown = shop.run("scan").stdout
    assert f"a.ipynb:{finding['line']}:{finding['column']} (cell 4, line 2) name:" in shown
    assert '    print("é😀\\t", shiping_total)\n' + " " * 19 + "^" * 13 + "\n" in shown


def test_new_outputs_are_no_new_lines(shop):
    shop.commit("Add", {"a.ipynb": notebook(*CELLS)})
    shop.stage({"a.ipynb": notebook(*CELLS, outputs=[IMAGE], joined=True)})
    assert shop.project.check().lines == []
    shop.stage({"a.ipynb": notebook("import os", *CELLS, outputs=[IMAGE])})
    assert [(each.cell, each.cell_line) for each in shop.project.check().lines] == [(2, 1)]


def test_a_rename_leaves_a_use_in_a_notebook_behind(shop):
    shop.commit("Add", {"a.ipynb": notebook("import basket1", "basket1.Basket1(1, 2)")})
    renamed = (shop.path / "basket1.py").read_text().replace("Basket1", "Hamper1")
    shop.stage({"basket1.py": renamed})
    [finding] = shop.project.check().findings
    assert (finding.path, finding.cell, finding.suggestion) == ("a.ipynb", 3, "Hamper1")


SILENT = {
    "IPython's names": ["display(get_ipython(), Out[3], _, _12, In)"],
    "an assigned command": ["listing = !ls -l\nhere = %pwd", "print(listing, here)"],
    "a timed assignment": ["%time elapsed_total = sum([1,\n  2])", "print(elapsed_total)"],
    "a timed cell": ["%%time\nelapsed_total = 1", "print(elapsed_total)"],
    "a captured cell": ["%%capture captured\nprint(1)", "print(captured)"],
    "another language": ["%%bash --out listing\nfor f in *; do echo $f; done", "print(listing)"],
    "a script that is run": ["%run helpers.py", "print(load_tables())"],
    "pylab": ["%pylab inline", "plot(linspace(0, 1))"],
    "help": ["import os", "os.getcwd?", "??os", "os.*dir*?"],
    "magics without their mark": ["pip install tables", "ls", "cd ../data"],
    "cells out of order": ["print(shipping_total)", "shipping_total = 3"],
    "a value for each cell": ["import os\nrate = os.getpid()", "rate = os.getppid()"],
    "a function defined again": [
        "def area(side):\n    return side\narea(side=2)",
        "def area(width, height):\n    return width * height\narea(width=2, height=3)",
    ],
    "a class defined again": [
        "class Cart:\n    def __init__(self):\n        self.items = []\nCart().items",
        "class Cart:\n    def __init__(self):\n        self.total = 0\nCart().total",
    ],
    "branches that differ in a command": [
        "import os\nif os.name:\n    !pip install tables\n    os.sync()\n"
        "else:\n    !conda install tables\n    os.sync()"
    ],
    "an operator that is tried out": ["from sympy import pi, cos", "cos(pi - pi)"],
    "a comment": ["shipping_total = 3", "print(shiping_total)  # codenat: ignore"],
}


@pytest.mark.parametrize("case", SILENT)
def test_no_false_alarm(shop, case):
    shop.stage({"a.ipynb": notebook(*SILENT[case], indent=None)})
    report = shop.project.check()
    assert (report.findings, report.skipped) == ([], [])
    assert not report._analysis.scores.stream("a.ipynb").unparsed.any()


@pytest.mark.parametrize(
    ("cell", "magics"),
    [
        ("x = (a\n  % b)\ny = a \\\n  % b\nz = (a\n != b)", []),
        ('"""\n%not\n!this\n"""  # why?', []),
        ("x = a %b\nif a != b: pass\nok = a!=b", []),
        ("!echo it's (\n%ls", ["!echo it's (", "%ls"]),
        ("for n in m:\n    a, b = !f {n} \\\n  | g\nc", ["!f {n} \\\n  | g"]),
        ("!ls  # codenat: ignore", ["!ls"]),
        ("run = 3", []),
        ("time (3)", []),
        ("time - start", []),
    ],
)
def test_what_is_a_magic(cell, magics):
    code = notebook_code(notebook(cell))
    assert [code.text[start:end] for start, end in code.opaque] == magics


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            notebook("a").replace('"cells": [', '"cells": [\n<<<<<<< HEAD'),
            "not valid JSON at line 3",
        ),
        (notebook("a")[:-40], "not valid JSON at line"),
        ("[" * 100_000, "JSON that is nested too deeply"),
        ("[]", "not a notebook, as it has no list of `cells`"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "not a notebook, as the `source`"),
        ('{"worksheets": [], "nbformat": 3}', "in an old format"),
        ("version https://git-lfs.github.com/spec/v1\n", "not notebook but a Git LFS pointer"),
        (notebook("a <- 1", metadata={"kernelspec": {"language": "R"}}), "codenat does not read"),
        (notebook("a", metadata={"language_info": {"name": "julia"}}), "codenat does not read"),
        (notebook("f(a);" * 400), "minified"),
        (notebook("#" * (5 << 20)), "its code is larger than 4 MiB"),
        (notebook("%%bash\nls", " "), "without code"),
        ("", "without code"),
    ],
    ids=range(13),
)
def test_why_a_notebook_is_left_out(text, expected):
    assert reason(text).startswith(expected)


def test_outputs_count_only_towards_the_limit_for_the_file(shop):
    plot = {"output_type": "display_data", "data": {"text/html": "f(a);" * (1 << 19)}}
    shop.commit("Add", {"a.ipynb": notebook(*CELLS, outputs=[plot]), "cut.ipynb": "{"})
    with (shop.path / "huge.ipynb").open("wb") as file:
        file.truncate(65 << 20)
    assert [each.cell for each in shop.project.scan(rev="HEAD").findings] == [4]
    assert {each.path: each.reason.partition(":")[0] for each in shop.project.scan().skipped} == {
        "cut.ipynb": "not valid JSON at line 1",
        "huge.ipynb": "larger than 64 MiB",
    }


def test_search_and_describe_give_places_in_the_file(shop):
    cells = ['def weigh(parcels):\n    """Weigh the parcels."""\n    !ls\n    return sum(parcels)']
    other = 'def weigh(parcels):\n    """Sum the parcels."""\n    return sum(parcels) + 1\n'
    shop.write({"a.ipynb": (text := notebook("x = 1", *cells)), "heft.py": other})
    hit = next(
        each for each in shop.project.search("weigh parcels", language="python") if each.cell
    )
    assert (hit.name, hit.language, hit.cell, hit.cell_line) == ("weigh", "notebook", 3, 1)
    lines = text.split("\n")
    assert ("def weigh" in lines[hit.line - 1], "return" in lines[hit.end_line - 1]) == (True, True)
    shown = shop.run("search", "weigh parcels").stdout
    assert f"a.ipynb:{hit.line} (cell 3, line 1) weigh" in shown
    assert "  4  return sum(parcels)\n" in shown
    described = shop.json("describe", f"a.ipynb:{hit.end_line}")["descriptions"]
    assert described[0]["text"] == "Sum the parcels."
    [back, *_] = shop.json("describe", "heft.py:1")["descriptions"]
    assert (back["line"], back["cell"]) == (hit.line, 3)


def test_rerank_takes_the_lines_of_the_file(shop):
    shop.write({"a.ipynb": notebook(*CELLS)})
    shop.write({"a.sarif": shop.run("scan", "--format", "sarif").stdout})
    [result] = json.loads(shop.run("rerank", "a.sarif", "--format", "sarif").stdout)["runs"][0][
        "results"
    ]
    risks = {(each.cell, each.cell_line): each.risk for each in shop.project.scan().lines}
    assert result["properties"]["codenatRisk"] == risks[4, 2]


def test_nothing_is_completed_in_the_json(shop):
    text = notebook(*CELLS)
    assert shop.project.complete("a.ipynb", text, text.index("shiping") + 3) == []


def test_a_model_learns_the_code_alone(repo):
    repo.write({"a.ipynb": notebook(*CELLS, outputs=[IMAGE])})
    words = set(lm.train(lm.Corpus.read(repo.path), model="ngram").vocabulary)
    assert "shipping_cost" in words
    assert not any("cell_type" in each or "iVBOR" in each for each in words)
