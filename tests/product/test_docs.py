"""The commands in the README, the help and the examples do run, and the docs are complete."""

import re
import shlex
import subprocess
import sys

import click
import pytest
from support import BASKET, ROOT, WITH_SLIP

from codenat.cli.commands import codenat
from codenat.reports.annotations import to_sarif
from codenat.sources.settings import Settings

pytestmark = pytest.mark.slow

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", ROOT / "training/README.md", *ROOT.glob("docs/*.md")]
DOCS = "".join(each.read_text() for each in PAGES)


def commands(group, *names):
    for name in group.list_commands(None):
        yield (*names, name), (command := group.get_command(None, name))
        if isinstance(command, click.Group):
            yield from commands(command, *names, name)


def parse(line):
    """Raise if the command would refuse these arguments."""
    command, arguments = codenat, shlex.split(line.replace("~/", ""), comments=True)[1:]
    while isinstance(command, click.Group):
        command = command.get_command(None, arguments.pop(0))
    return command.make_context("codenat", arguments).command


@pytest.mark.parametrize(("names", "command"), list(commands(codenat)))
def test_each_command_has_a_valid_example_and_a_place_in_the_docs(names, command):
    [example] = re.findall(f"Example: (codenat {' '.join(names)}.*)", command.help)
    assert isinstance(command, click.Group) or parse(example) is command
    assert f"codenat {' '.join(names)}" in DOCS
    flags = [flag for each in command.params for flag in each.opts[:1] if flag[0] == "-"]
    assert [flag for flag in flags if not re.search(f"{flag}(?![-a-z])", DOCS)] == []


def test_the_docs_have_valid_commands_every_setting_and_no_broken_link():
    shell = "".join(re.findall(r"(?s)```sh\n(.*?)```", DOCS))
    assert len([parse(line) for line in re.findall(r"(?m)^codenat .*", shell)]) > 15
    keys = vars(Settings()).keys() - {"warnings"}
    assert all(f"| `{name.replace('_', '-')}` |" in DOCS for name in keys)
    for page in PAGES:
        for link, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / link if link else page
            assert target.exists(), (page, link)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], page


def test_the_readmes_commands(shop):
    documented = BASKET.format(n=1).replace("prices):", 'prices):\n        """Sum a basket."""')
    shop.commit("Add", {"src/app.py": WITH_SLIP, "src/other.py": documented})
    shop.write({"ruff.sarif": to_sarif(shop.project.scan())})
    results = {
        "scan .": "Did you mean `shipping_cost`?",
        "hook install": "Installed",
        "fix": "[a]pply",
        "scan": "1 finding in 14 files",
        "scan --format html -o report.html": "",
        "check --worktree": "",
        "review --base main": "no new or changed lines",
        "fix --yes": "Fixed 1 finding",
        "baseline": "holds 0 findings",
        "explain src/app.py:12": "expected, reading forwards",
        "backtest": "Too few fixes",
        "backtest --hook": "Did you mean `shipping_cost`?",
        "rerank ruff.sarif": "src/app.py:16",
        "complete src/app.py:12:9": "label",
        "lsp": "",  # With its input closed. test_server.py talks to it.
        "mcp": "",  # Likewise, and test_agents.py.
        'search "total price"': ".total\n",
        "describe src/app.py:12": "Its own words: label",
        "lm train src/ -o src.model": "src.model",
    }
    table = "".join(re.findall(r"(?m)^\| `codenat.*", README))
    [first] = re.findall(r"(?m)&& codenat (.*)$", README.replace("path/to/your/repo", "."))
    assert [first, *re.findall("`codenat ([^`]*)`", table)] == list(results)
    for command, result in results.items():
        done = shop.run(*shlex.split(command), input="q\n" * (command == "fix"), fresh=True)
        assert (done.returncode, result in done.stdout) == (command == "lsp", True), done
    assert "shipping_cost" in (shop.path / "report.html").read_text()


@pytest.mark.parametrize("recipe", ["github-workflow.yml", "gitlab-ci.yml"])
def test_the_recipes_for_ci(recipe, shop, monkeypatch):
    clone = shop.clone("clone")
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", clone.git("rev-parse", "HEAD"))
    clone.commit("Add postage", {"basket0.py": WITH_SLIP})
    lines = re.findall("codenat check.*", (ROOT / "examples" / recipe).read_text())
    assert lines
    for line in lines:
        output = subprocess.check_output(line, shell=True, cwd=clone.path, text=True)
        report = output or (clone.path / "codenat.json").read_text()
        assert "Did you mean `shipping_cost`?" in report


def test_the_library_example(shop):
    shop.write({"basket0.py": WITH_SLIP})
    command = [sys.executable, ROOT / "examples/library.py", shop.path]
    output = subprocess.check_output(command, text=True)
    assert output.startswith("basket0.py:16: Did you mean `shipping_cost`?")
    assert "bits" in output
