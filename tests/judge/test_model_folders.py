"""A pretrained model is only data: no pickle is opened, no code is run, and no hub is asked."""

import json
import shutil
import socket

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer
from support import write
from support.judges import tiny_model

from codenat import Error
from codenat.judge.causal import CausalModel
from codenat.search.pretrained import load_encoder


@pytest.fixture(autouse=True)
def nothing_is_unpickled_or_fetched(monkeypatch):
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise RuntimeError("not in this test")

    monkeypatch.setattr(torch, "load", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert attempts == []


@pytest.fixture
def encoder(tmp_path):
    body = Transformer(tiny_model(tmp_path / "body", "bert"))
    model = SentenceTransformer(modules=[body, Pooling(32), Dense(32, 8)])
    model.save(str(tmp_path / "encoder"), create_model_card=False)
    return tmp_path / "encoder"


def pickle_weights(folder, name):
    torch.save(weights := load_file(folder / "model.safetensors"), folder / name)
    (folder / "model.safetensors").unlink()
    return weights


def amend(file, **values):
    file.write_text(json.dumps(json.loads(file.read_text()) | values))


def pickled(folder):
    pickle_weights(folder, "pytorch_model.bin")


def pickled_shard(folder):
    shards = dict.fromkeys(pickle_weights(folder, "shard.bin"), "shard.bin")
    index = json.dumps({"metadata": {}, "weight_map": shards})
    write(folder, {"model.safetensors.index.json": index})


def renamed_weights(folder):
    pickle_weights(folder, "adapter_model.bin")
    amend(folder / "config.json", transformers_weights="adapter_model.bin")


def pickled_module(folder):
    pickled(folder / "2_Dense")


def own_module(folder):
    modules = json.loads((folder / "modules.json").read_text())
    modules[1]["type"] = "own.Pooling"
    write(folder, {"modules.json": json.dumps(modules), "own.py": "raise SystemExit"})


def own_kernel(folder):
    amend(folder / "sentence_bert_config.json", model_args={"allow_all_kernels": True})


@pytest.mark.parametrize(
    "spoil", [pickled, pickled_shard, renamed_weights, pickled_module, own_module, own_kernel]
)
def test_an_encoder_that_is_more_than_data_is_refused(encoder, spoil):
    spoil(encoder)
    with pytest.raises(Error, match=r"codenat (loads only safetensors|never runs)"):
        load_encoder(str(encoder))


def test_code_that_a_configuration_offers_is_passed_over(encoder):
    amend(encoder / "config.json", auto_map={"AutoModel": "own.Model"})
    amend(encoder / "sentence_bert_config.json", model_args={"trust_remote_code": True})
    write(encoder, {"own.py": "raise SystemExit"})
    assert load_encoder(str(encoder)).get_embedding_dimension() == 8


@pytest.mark.parametrize("spoil", [pickled, pickled_shard, renamed_weights])
def test_a_judge_that_is_more_than_data_is_refused(tmp_path, spoil):
    tiny_model(tmp_path)
    spoil(tmp_path)
    with pytest.raises(Error, match="codenat loads only safetensors"):
        CausalModel(str(tmp_path), may_download=True)


def test_a_model_in_the_hubs_cache_is_used_without_the_network(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(hub := tmp_path / "hub"))
    models = {"sentence-transformers--tiny": encoder, "a--judge": tiny_model(tmp_path / "judge")}
    for name, folder in models.items():
        shutil.copytree(folder, hub / f"models--{name}/snapshots" / (commit := "0" * 40))
        write(hub, {f"models--{name}/refs/main": commit})
    for name in ("sentence-transformers/tiny", "tiny"):
        assert load_encoder(name).get_embedding_dimension() == 8
    assert CausalModel("a/judge", may_download=True).vocabulary == 330
