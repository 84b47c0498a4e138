import numpy as np
import pytest
from safetensors.numpy import save_file

import codenat
from codenat.completion import features
from codenat.errors import Error
from codenat.ngram import mixer
from codenat.ngram.network import Network

NAMES = ("length", "depth", "count")
COLUMNS = {
    "count": np.array([5, 6]),
    "length": np.array([0.5, 1]),
    "depth": np.array([True, False]),
}


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "weights.safetensors"
    Network.random((3, 4, 1), 2, np.random.default_rng(0), NAMES).save(path)
    return path


def test_columns_are_stacked_in_the_stored_order(saved):
    network = Network.load(saved)
    assert network.features == NAMES
    inputs = network.inputs(COLUMNS)
    assert (inputs.dtype, inputs.tolist()) == (np.float32, [[0.5, 1], [1, 0], [5, 6]])


def test_a_mismatch_names_the_missing_and_extra_features(saved):
    with pytest.raises(Error, match=r"weights\.safetensors .*missing: depth; extra: width\)"):
        Network.load(saved, ("length", "width", "count"))
    with pytest.raises(Error, match=r"\(extra: width\)"):
        Network.load(saved).inputs(COLUMNS | {"width": np.zeros(2)})
    with pytest.raises(Error, match=r"\(missing: length, count\)"):
        Network.load(saved).inputs({"depth": np.zeros(2)})


def test_features_in_another_order_keep_their_weights(saved):
    stored, turned = Network.load(saved), Network.load(saved, ("depth", "count", "length"))
    inputs, symbols = stored.inputs(COLUMNS), np.arange(2)
    assert turned(inputs[[1, 2, 0]], symbols) == pytest.approx(stored(inputs, symbols))


@pytest.mark.parametrize("names", [("a", "b"), ("a", "b", "b"), ("a", "b", "c", "c")])
def test_each_input_has_one_name(names):
    with pytest.raises(Error, match="has 3 inputs"):
        Network.random((3, 4, 1), 2, np.random.default_rng(0), names)


def test_weights_without_names_load_unless_names_are_expected(saved, tmp_path):
    save_file(Network.load(saved).weights, path := tmp_path / "bare.safetensors")
    assert Network.load(path).features == ()
    with pytest.raises(Error, match="extra: length, depth, count"):
        Network.load(path, NAMES)


def test_the_shipped_mixers_refuse_other_features(monkeypatch):
    monkeypatch.setattr(mixer, "FEATURE_NAMES", (*mixer.FEATURE_NAMES[:-1], "folder"))
    for backward in (False, True):
        with pytest.raises(Error, match=r"missing: distance\.5; extra: folder\)"):
            mixer.shipped_mixer.__wrapped__(backward)


def test_the_shipped_ranker_refuses_other_features(shop, monkeypatch):
    assert shop.project.complete("new.py", "class ", 6)
    monkeypatch.setattr(features, "_LATER", ("tally", *features._LATER[1:]))
    with pytest.raises(codenat.Error, match=r"missing: later\.count; extra: later\.tally\)"):
        shop.project.complete("new.py", "class ", 6)
