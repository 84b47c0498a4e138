import ast
import shutil
import subprocess
import sys

import pytest
from support import ROOT, SAMPLES, WITH_SLIP, run

from codenat.cli.commands import codenat

# Each may import only what stands before it.
PIPELINE = ["sources", "lexing", "counts", "models", "history", "bugs", "project", "reports", "cli"]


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


@pytest.mark.parametrize("command", sorted(codenat.commands))
def test_each_command_has_an_example_and_a_place_in_the_reference(command, tmp_path):
    assert f"Example: codenat {command}" in run(tmp_path, command, "--help").stdout
    reference = (ROOT / "docs/reference.md").read_text()
    assert f"codenat {command}" in reference
    flags = [
        flag
        for each in codenat.commands[command].params
        for flag in each.opts[:1]
        if flag[0] == "-"
    ]
    assert [flag for flag in flags if flag not in reference] == []


def test_the_library_example(shop):
    shop.write({"basket0.py": WITH_SLIP})
    done = subprocess.run(
        [sys.executable, ROOT / "examples/library.py", shop.path], capture_output=True, text=True
    )
    assert done.stdout.startswith("basket0.py:16: Did you mean `shipping_cost`?")
    assert "bits" in done.stdout
