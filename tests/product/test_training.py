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
from codenat.ngram.network import Network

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


def test_the_conditional_logit_recovers_known_weights_whatever_each_group_adds(script):
    fitting, rng, groups = script("conditional_logit"), np.random.default_rng(0), []
    for level in rng.normal(0, 3, 200):
        a, b = rng.normal(level, 1, (2, 100))
        odds = np.exp(a - 0.5 * b)
        fixed = rng.multinomial(10, odds / odds.sum())
        groups.append(fitting.Group({"a": a, "b": b}, np.zeros(100), fixed))
    fitted = fitting.fit_weights(groups, ["a", "b"], 0)
    assert fitted == pytest.approx({"a": 1, "b": -0.5}, abs=0.08)


def test_the_risk_of_scans_and_of_changes_is_refitted_from_labels(script, planted):
    files = [f"m{n}.py" for n in range(12)]
    planted.path.rename(planted.path.with_name("a+b"))
    snapshots, changes = script("risk"), script("review")
    row = {"repo": "a/b", "commit": planted.origin, "files": files}
    odd = list(range(2, 150, 30))
    labelled = snapshots.label(row | {"buggy": dict.fromkeys(files, odd)}, planted.path.parent)
    assert snapshots.measure(snapshots.fit([labelled]), labelled)[0] > 10
    bug = {"repo": "a/b", "intro": planted.origin, "intro_path": "m0.py", "intro_line": 2}
    commit = changes.label(bug, planted.path.parent)
    assert changes.in_first_tenth(changes.fit([commit] * 5), commit) == 1


def test_the_vectors_bring_near_what_documents_the_same_code(script, monkeypatch):
    vectors, rng = script("vectors"), np.random.default_rng(0)
    for name, value in {"BATCH": 16, "EPOCHS": 10, "DIMENSIONS": 16}.items():
        monkeypatch.setattr(vectors, name, value)
    pairs = [("erase", "unlink"), ("halt", "stop"), ("fetch", "get"), ("shrink", "trim")]
    package = [
        vectors.Documented([word], [name], [], [name]) for word, name in rng.choice(pairs, 160)
    ]
    terms = vectors.vocabulary([package, package])
    table = vectors.fit([package], terms)[: len(terms)]
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    nearest = np.argsort(-table @ table.T)[:, 1]
    assert all(terms[nearest[terms.index(word)]] == name for word, name in pairs)


def test_the_ranker_that_is_saved_scores_as_the_one_that_was_trained(
    script, package, tmp_path, monkeypatch
):
    ranker = script("ranker")
    for name, value in {
        "EXAMPLES_A_FAMILY": 0,
        "EXAMPLES_A_PACKAGE": 150,
        "BATCH": 8,
        "WARM_UP": 5,
    }.items():
        monkeypatch.setattr(ranker, name, value)
    monkeypatch.setattr(ranker, "SIZES", {10_000: 1})
    examples = ranker.examples_of(tmp_path, package)
    assert set(examples[0].names) == set(Network.load(ranker.WEIGHTS_FILE).features)
    trained = ranker.fit(examples)
    trained.network(examples[0].names).save(tmp_path / "ranker.safetensors")
    network, gains = Network.load(tmp_path / "ranker.safetensors"), []
    for example, logits in zip(examples, trained(examples).detach().numpy(), strict=True):
        [points] = network(example.features.T.astype(np.float32), example.symbols.T)
        own = points + example.log_probability
        assert own == pytest.approx(logits[: len(own)], abs=0.05)
        gains.append(points[example.answer] - np.logaddexp.reduce(own))
    assert np.mean(gains) > 0.5
