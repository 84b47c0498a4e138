import ast
import re
import shutil
import subprocess
import sys

import click
import pytest
from support import ROOT, SAMPLES, WITH_SLIP

from codenat.cli.commands import codenat

# Each may import only what stands before it.
PIPELINE = [
    "sources",
    "lexing",
    "counts",
    "models",
    "lm",
    "history",
    "bugs",
    "completion",
    "search",
    "project",
    "server",
    "reports",
    "cli",
]


def test_an_installed_copy_has_all_its_data_and_scans(shop, tmp_path):
    source, target = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    )
    install = [
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        "--no-compile",
        "--no-index",
    ]
    subprocess.run([sys.executable, "-m", *install, "--target", target, source], check=True)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}

    shutil.move(source / "grammars", source / "codenat")
    assert files(target / "codenat") == files(source / "codenat")
    shop.write({path.name: path.read_text() for path in SAMPLES} | {"basket0.py": WITH_SLIP})
    report = shop.json("scan", env={"PYTHONPATH": str(target)})
    assert report["summary"]["files"] == 12 + len(SAMPLES)
    assert report["findings"][0]["suggestion"] == "shipping_cost"


def test_imports_run_one_way():
    for file in (ROOT / "codenat").rglob("*.py"):
        stage = file.relative_to(ROOT / "codenat").parts[0].removesuffix(".py")
        if stage in PIPELINE:
            nodes = (
                node
                for node in ast.walk(ast.parse(file.read_text()))
                if isinstance(node, ast.ImportFrom)
            )
            imported = {
                node.module.split(".")[1] for node in nodes if node.module.startswith("codenat.")
            }
            assert not imported & set(PIPELINE[PIPELINE.index(stage) + 1 :]), file


def commands(group, *names):
    for name in group.list_commands(None):
        yield (*names, name), (command := group.get_command(None, name))
        if isinstance(command, click.Group):
            yield from commands(command, *names, name)


@pytest.mark.parametrize(("names", "command"), list(commands(codenat)))
def test_each_command_has_an_example_and_a_place_in_the_docs(names, command):
    name, docs = " ".join(names), "".join(each.read_text() for each in ROOT.glob("docs/*.md"))
    assert f"Example: codenat {name}" in command.help
    assert f"codenat {name}" in docs
    flags = [flag for each in command.params for flag in each.opts[:1] if flag[0] == "-"]
    assert [flag for flag in flags if not re.search(f"{flag}(?![-a-z])", docs)] == []


def test_the_library_example(shop):
    shop.write({"basket0.py": WITH_SLIP})
    done = subprocess.run(
        [sys.executable, ROOT / "examples/library.py", shop.path], capture_output=True, text=True
    )
    assert done.stdout.startswith("basket0.py:16: Did you mean `shipping_cost`?")
    assert "bits" in done.stdout
