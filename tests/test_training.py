"""The scripts of training/ on one small package: from its source to a network."""

import json
import shutil
from importlib import import_module
from pathlib import Path

import click
import numpy as np
import pytest
from safetensors.numpy import save_file
from support import ROOT

from codenat.detect.networks import weights_file
from codenat.models.network import Network

pytestmark = pytest.mark.slow


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "training")
    return import_module


@pytest.fixture
def package(script, tmp_path):
    found = script("packages").packages(for_detectors=True)[0]
    found = found._replace(name="click", family="python")
    shutil.copytree(Path(click.__file__).parent, tmp_path / "click" / "click")
    priors = script("priors")
    tally = priors.tally(script("projects").load(tmp_path, found))
    save_file(vars(priors.merge([tally])), tmp_path / "click.prior")
    return found


def test_examples_are_seeded_stored_and_learned_from(script, package, tmp_path):
    repairs, examples = script("repairs"), script("examples")
    one, again = (script("sampling").injected(tmp_path, package, 0.1, False) for _ in range(2))
    one.save(tmp_path / "stored")
    stored = examples.PackageExamples.load(tmp_path / "stored")
    assert {"replacement", "undefined", "swap"} <= stored.examples.keys()
    for name, own in stored.examples.items():
        assert own.names == Network.load(weights_file(name)).features
        assert np.array_equal(own.features, again.examples[name].features)

    swaps = stored.examples["swap"]
    odds, is_slip = repairs.outputs(repairs.fit("swap", [stored]), swaps), swaps.kind >= 0
    assert np.median(odds[is_slip]) > np.quantile(odds[~is_slip], 0.9)


def test_a_fix_between_releases_is_found_and_undone(script, package, tmp_path):
    (tmp_path / "click/area.py").write_text(
        "def area(width, height):\n    return width * height\n\n\nUNIT = area(1, 1)\n"
    )
    new = (tmp_path / "click/area.py").read_text().splitlines()
    old = [line.replace("* height", "* width") for line in new]
    fixes = list(script("fixes").changes(old, new))
    assert fixes == [("    return width * height", 19, "width", "height")]
    (tmp_path / "click.fixes").write_text(json.dumps({"area.py": fixes}))
    found = script("sampling").real(tmp_path, package, ["area.py"])
    assert (found.examples["replacement"].kind == script("slips").KINDS.index("real")).sum() == 1


def test_the_weights_of_risk_are_fitted_to_labelled_lines(script, planted):
    risk, trial = script("risk"), planted.project.backtest(days=300).snapshots[0]
    buggy = {}
    for line in trial.buggy:
        buggy.setdefault(line.path, []).append(line.line)
    row = {"repo": planted.path.name, "commit": trial.commit, "files": list(buggy), "buggy": buggy}
    snapshot = risk.label(row, planted.path.parent)
    assert snapshot.buggy.sum() == snapshot.bugs == 30
    lift, _ = risk.measure(risk.fit([snapshot]), snapshot)
    assert lift > 10
