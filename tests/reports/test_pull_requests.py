"""The formats for pull requests, and the steps of action.yml."""

import json
import os
import re
import subprocess
import sys
import textwrap

import pytest
from markdown_it import MarkdownIt
from support import BASKET, ROOT, SLIP, SLIP_LINE, WITH_SLIP

from codenat.reports.markdown import block, code, prose

ACTION = (ROOT / "action.yml").read_text()
PIECES = ["`", "``", "```", "a", " ", "*", "_", "<b>", "[x](y)", "![", "\\", "&amp;", "~~", "\n"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " #\r#\n"])
def test_reviewdog_counts_bytes_and_its_suggestion_applies(shop, ending):
    shop.stage({"basket0.py": (text := WITH_SLIP.replace("\n", ending))})
    log = json.loads(shop.run("check", "--format", "rdjson").stdout)
    [diagnostic] = log["diagnostics"]
    [suggestion] = diagnostic["suggestions"]
    assert (log["source"]["name"], diagnostic["code"]["value"]) == ("codenat", "name")
    assert diagnostic["location"] == {"path": "basket0.py", "range": suggestion["range"]}
    start, end = suggestion["range"].values()
    line = text.encode().split(b"\n")[start["line"] - 1]
    assert line[start["column"] - 1 : end["column"] - 1] == b"shiping_cost"
    assert (end["line"], suggestion["text"]) == (start["line"], "shipping_cost")


def test_source_text_stays_text_in_markdown(rng):
    parser = MarkdownIt("commonmark").enable("strikethrough")
    for _ in range(500):
        text = "".join(rng.choices(PIECES, k=rng.randrange(1, 9)))
        for written in (code(text), prose(f"Did you mean `{text}`? See {text}.")):
            [_, inline, _] = parser.parse(f"At {written}")
            assert {each.type for each in inline.children} <= {"text", "code_inline"}, text
        assert [each.type for each in parser.parse(f"{block(text)}\n---")] == ["fence", "hr"]
    assert prose("see @team, #12") == "`see @team, #12`"


def test_the_summary(shop):
    assert shop.run("scan", "--format", "markdown").stdout.startswith("### codenat: no findings")
    shop.stage({"basket0.py": WITH_SLIP})
    assert shop.run("check", "--format", "markdown").stdout.split("\n\n")[:4] == [
        "### codenat: 1 finding in 2 lines",
        "#### `basket0.py:16` name, certain",
        f"```\n{SLIP.splitlines()[-1].strip()}\n```",
        "Did you mean `shipping_cost`? `Basket0` has no `shiping_cost`; "
        "see `Basket0` at basket0.py:4.",
    ]


def run_action(repo, temporary, **inputs):
    """Run the steps after the installation, as the runner would."""
    known = {f"inputs.{name}": each for name, each in inputs.items()}
    known |= {"runner.temp": str(temporary), "steps.python.outputs.python-path": sys.executable}
    for step in ACTION.split("    - name: ")[2:]:
        head, script = step.split("      run: |\n")
        assert "${{" not in script  # An expression in a script could inject commands.
        filled = re.sub(r"\$\{\{ (.*?) \}\}", lambda match: known[match[1]], head)
        env = os.environ | dict(re.findall(r"(?m)^ {8}(\w+): (.*)", filled))
        env["GITHUB_STEP_SUMMARY"] = str(temporary / "summary")
        command = [
            "bash",
            "--noprofile",
            "--norc",
            "-eo",
            "pipefail",
            "-c",
            textwrap.dedent(script),
        ]
        done = subprocess.run(command, cwd=repo.path, env=env, capture_output=True, text=True)
        if done.returncode:
            break
    return done


@pytest.fixture
def inputs(shop):
    """The action's inputs for a request, whose test merge is checked out."""
    shop.git("switch", "-qc", "request")
    hostile = "raise SystemExit(9)\n"
    head = shop.commit("Add", {"basket0.py": WITH_SLIP, "codenat.py": hostile, "a/b.py": "b = 1\n"})
    shop.git("switch", "-q", "main")
    base = shop.commit("Move on", {"basket0.py": "\n" * 5 + BASKET.format(n=0)})
    shop.git("switch", "-qc", "merge")
    shop.git("merge", "-q", "--no-edit", "request")
    return {"base": base, "head": head, "fail": "", "fail-on": "", "sensitivity": ""}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", ["--filter=blob:none --sparse", "--filter=tree:0", "--filter=tree:0 --depth=1"]
)
def test_the_action_fetches_what_a_partial_clone_lacks(shop, inputs, tmp_path, options):
    for name in ("allowFilter", "allowAnySHA1InWant"):
        shop.git("config", f"uploadpack.{name}", "true")
    done = run_action(shop.clone("clone", *options.split()), tmp_path, **inputs)
    assert (done.returncode, re.findall(r",line=(\d+)", done.stdout)) == (0, [str(SLIP_LINE)])
    assert "left out" not in done.stderr


@pytest.mark.slow
def test_the_action_checks_the_head_from_a_shallow_test_merge(shop, inputs, tmp_path):
    clone = shop.clone("clone", "--depth", "1")
    done = run_action(clone, tmp_path, **inputs)
    assert (done.returncode, re.findall(r",line=(\d+)", done.stdout)) == (0, [str(SLIP_LINE)])
    assert "`basket0.py:16`" in (tmp_path / "summary").read_text()
    assert any((tmp_path / "codenat-cache").iterdir())
    for change, status in [
        ({"fail": "true"}, 1),
        ({"fail-on": "certain"}, 1),
        ({"fail-on": "certain", "fail": "false"}, 0),
        ({"fail-on": "sure"}, 2),
        ({"fail": "yes"}, 2),
        ({"base": ""}, 2),
    ]:
        assert run_action(clone, tmp_path, **inputs | change).returncode == status
    assert "loud" in run_action(clone, tmp_path, **inputs | {"sensitivity": "loud"}).stderr
