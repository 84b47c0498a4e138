"""As much of the code for GPUs as a CPU can run."""

import multiprocessing
import os
import socket

import pytest
import torch
from support.models import TINY, documents

from codenat import lm
from codenat.lm.models.neural import embedding, hardware
from codenat.lm.models.neural.bodies import Recurrent

EXACT = TINY | {"dropout": 0, "output_layer": "softmax", "batch": 1}
CORPUS = documents(0)[:20]


def train_in_float16(rank, port, folder):
    """The variables are those that torchrun sets."""
    os.environ.update(TORCHELASTIC_RUN_ID="test", RANK=str(rank), WORLD_SIZE="2")
    os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=str(port))
    hardware._device = lambda name: (torch.device("cpu"), torch.float16)
    lm.train(CORPUS, "lstm", **EXACT).save(folder / str(rank))


def perplexity(model):
    return model.evaluate(documents(2)).perplexity


def test_a_process_without_rows_keeps_step_under_loss_scaling(tmp_path):
    """A batch of one document leaves none for the second process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    forks = multiprocessing.get_context("forkserver")
    ranks = [forks.Process(target=train_in_float16, args=(n, port, tmp_path)) for n in range(2)]
    for each in ranks:
        each.start()
    for each in ranks:
        each.join(120)
        each.kill()
    assert [each.exitcode for each in ranks] == [0, 0]
    first, second = (perplexity(lm.load(tmp_path / name)) for name in "01")
    assert first == second
    assert first == pytest.approx(perplexity(lm.train(CORPUS, "lstm", **EXACT)), rel=0.02)


@pytest.mark.parametrize("kind", ["rnn", "gru", "lstm"])
def test_recurrent_cells_are_not_autocast(kind):
    body, vectors = Recurrent(kind, 8, [12], 0), torch.randn(5, 2, 8)
    expected, _ = body(vectors, body.start(2))
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.equal(body(vectors, body.start(2))[0], expected)


def test_subwords_train_the_same_without_embedding_bags(monkeypatch):
    options = TINY | {"subwords": 256}
    expected = perplexity(lm.train(documents(0), "gru", **options))
    monkeypatch.setattr(embedding, "_HAVE_BAGS", ())
    assert perplexity(lm.train(documents(0), "gru", **options)) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("device", "gpus", "backend"), [("cuda", 2, "nccl"), ("cuda", 1, "gloo"), ("cpu", 2, "gloo")]
)
def test_nccl_is_chosen_only_with_a_gpu_for_each_process(device, gpus, backend, monkeypatch):
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: True)
    assert hardware._backend(torch.device(device)) == backend
