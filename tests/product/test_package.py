import ast
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter

import pytest
from support import ROOT, SAMPLES, WITH_SLIP, Repo, write

import codenat as package
from codenat import lm
from codenat.sources.languages import languages

# Each may import only what stands before it.
PIPELINE = [
    "storage",
    "executors",
    "sources",
    "syntax",
    "semantics",
    "ngram",
    "lm",
    "history",
    "detect",
    "references",
    "risk",
    "judge",
    "pipeline",
    "baselines",
    "backtest",
    "fixes",
    "completion",
    "search",
    "project",
    "hook",
    "server",
    "reports",
    "agents",
    "cli",
]


@pytest.mark.slow
def test_a_wheel_built_from_a_git_url_has_all_its_data_and_scans(shop, tmp_path):
    source, target = tmp_path / "source", tmp_path / "site"
    left_out = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "node_modules")
    shutil.copytree(ROOT, source, ignore=left_out)
    (repo := Repo(source)).git("init", "-q")
    repo.commit("All")
    install = "pip install -q --no-deps --no-build-isolation --no-compile --no-index --no-cache-dir"
    command = [sys.executable, "-m", *install.split(), "--target", target, f"git+{source.as_uri()}"]
    subprocess.run(command, check=True)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}

    shutil.move(source / "grammars", source / "codenat")
    assert files(target / "codenat") == files(source / "codenat")
    shop.write({path.name: path.read_text() for path in SAMPLES} | {"basket0.py": WITH_SLIP})
    report = shop.json("scan", env={"PYTHONPATH": str(target)})
    assert report["summary"]["files"] == 12 + len(SAMPLES)
    assert report["findings"][0]["suggestion"] == "shipping_cost"


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + each.name).split(".") for each in node.names)


def test_imports_run_one_way():
    """What is in no stage is plumbing, which stands before them all."""
    for file in (ROOT / "codenat").rglob("*.py"):
        stage = file.relative_to(ROOT / "codenat").parts[0].removesuffix(".py")
        if not stage.startswith("__"):
            later = PIPELINE[PIPELINE.index(stage) + 1 :] if stage in PIPELINE else PIPELINE
            names = list(imports_of(file))
            assert not {n for name in names if name[0] == "codenat" for n in name[1:2]} & set(
                later
            ), file
            needs_torch = "neural" in file.parts or file.name == "causal.py"
            assert needs_torch or "torch" not in {name[0] for name in names}, file


@pytest.mark.parametrize("stage", ["completion", "detect", "pipeline", "semantics"])
def test_modules_import_in_no_circle(stage):
    """Imports for type checking alone count too."""
    graph = {
        file.stem: {
            part for name in imports_of(file) if name[:2] == ["codenat", stage] for part in name[2:]
        }
        for file in (ROOT / "codenat" / stage).rglob("*.py")
    }
    assert sum(map(len, graph.values())) > len(graph)
    TopologicalSorter(graph).prepare()


def test_the_public_names():
    """These are promised to every later release."""

    def public(kind):
        return " ".join(name for name in dir(kind) if name[0] != "_")

    assert " ".join(package.__all__) == (
        "Backtest Completion Description Edit Error Explanation File Finding Fixes Function Hit "
        "HookReplay Hunk Line Place Project Report Review Summary"
    )
    assert public(package.Project) == (
        "backtest check check_text complete complete_line describe explain fix replay_hook review "
        "root scan search search_like"
    )
    assert " ".join(lm.__all__) == (
        "Corpus Evaluation Hypothesis Model RescoredHypothesis Rescoring Split StudiedModel Study "
        "TokenScore compare load load_arpa mix read_n_best read_references rescore train "
        "tune_weight"
    )
    assert public(lm.Corpus) == "of of_code of_pairs read split"
    assert public(lm.Model) == (
        "description dynamic evaluate generate log_probabilities predict probability save "
        "save_arpa score token_scores training_seconds vocabulary weights"
    )


@pytest.mark.slow
def test_parsers_come_as_wheels_and_nothing_opens_a_socket(shop, tmp_path):
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert "tree-sitter>=0.27" in needed  # 0.26 corrupts memory.
    wheels = {each.parser.partition(":")[0].replace("_", "-") for each in languages().values()}
    assert {each.partition("~=")[0] for each in needed if "tree-sitter-" in each} == wheels
    guard = "import os, sys\nsys.addaudithook(lambda e, _: e[:7] == 'socket.' and os._exit(9))\n"
    write(tmp_path, {"site/sitecustomize.py": guard})
    shop.write({path.name: path.read_text() for path in SAMPLES})
    assert shop.run("scan", env={"PYTHONPATH": str(tmp_path / "site")}).returncode == 0
