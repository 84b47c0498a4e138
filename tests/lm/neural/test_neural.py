"""Tiny networks learn what they should."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from support.models import TINY, documents, trained

import codenat
from codenat import lm
from codenat.lm.models.neural import hardware, trainer
from codenat.lm.models.neural.lexicon import Subwords
from codenat.lm.models.neural.net import Net, pruned
from codenat.lm.models.neural.tracing import trace
from codenat.lm.models.protocol import SpelledText

SMALL = {"embedding": 16, "hidden": 32, "dropout": 0, "epochs": 3, "learning_rate": 0.02}
FOLLOWERS = {"a": [0.1, 0.7, 0.2], "b": [0.5, 0.1, 0.4], "c": [0.25, 0.25, 0.5]}


def chains(seed, count=200):
    rng, found = random.Random(seed), []
    for _ in range(count):
        found.append(["a"])
        while rng.random() > 0.02:
            found[-1] += rng.choices("abc", FOLLOWERS[found[-1][-1]])
    return found


def error_of(model):
    return max(
        abs(model.probability(token, ["a", "c", "b", last]) - 0.98 * expected)
        for last, row in FOLLOWERS.items()
        for token, expected in zip("abc", row, strict=True)
    )


@pytest.mark.parametrize(
    ("body", "output"),
    [("feedforward", "class"), ("rnn", "hierarchical"), ("gru", "softmax"), ("lstm", "nce")],
)
def test_a_known_distribution_is_recovered(body, output):
    """An untrained network is out by 0.37, and a bigram model of the same data by 0.01."""
    assert error_of(lm.train(chains(0), body, output_layer=output, **SMALL)) < 0.07


def test_nce_learns_a_normaliser_of_one():
    model, test = lm.train(chains(0), "lstm", **SMALL), chains(1, 20)
    exact, quick = (np.concatenate(model.score(test, normalised=each)) for each in (True, False))
    log_z = np.abs(np.log(quick / exact)).mean()
    assert 0 < log_z < 0.05
    assert model.evaluate(test).mean_abs_log_z == pytest.approx(log_z, rel=0.01)
    assert trained("lstm, softmax").evaluate(test).mean_abs_log_z is None
    with pytest.raises(codenat.Error, match="only a network trained by NCE"):
        trained("lstm, softmax").score(test, normalised=False)


def test_the_nce_loss_is_that_of_its_posteriors():
    net, context, tokens = trained("lstm, nce")._saved.model.net, torch.randn(3, 8), [4, 0, 9]
    with torch.no_grad():
        torch.manual_seed(0)
        found = net.output.loss(net.embedding, context, torch.tensor(tokens))
        p, q = net.output.scores(net.embedding, context).exp(), net.output.noise.exp()
    torch.manual_seed(0)
    noise, k = torch.multinomial(q, net.shape.noise, replacement=True), net.shape.noise
    true, false = (p / (p + k * q))[range(3), tokens], (k * q / (p + k * q))[:, noise]
    assert float(found) == pytest.approx(-float(true.log().sum() + false.log().sum()), rel=1e-4)


def bracketed(seed, count, shortest):
    rng = random.Random(seed)
    pairs = (rng.choice(["()", "[]"]) for _ in range(count))
    return [[a, *rng.choices("xy", k=rng.randint(shortest, 12)), ";", b] for a, b in pairs]


def test_an_lstm_closes_brackets_beyond_an_ngrams_reach():
    train, test = bracketed(0, 600, shortest=0), bracketed(1, 40, shortest=8)
    lstm = lm.train(train, "lstm", **SMALL | {"embedding": 64, "epochs": 6, "learning_rate": 0.01})
    ngram = lm.train(train, order=6)
    assert min(each[-2] for each in lstm.score(test)) > 0.9
    assert np.mean([each[-2] for each in ngram.score(test)]) < 0.6


def test_sub_words_tell_what_a_new_name_is():
    rng = random.Random(0)
    names = ["".join(rng.choices("bcdfghjkl", k=5)) for _ in range(600)]
    train = [
        [f"{name}_{kind}", "=", value]
        for name, (kind, value) in zip(names, [("count", "0"), ("list", "[]")] * 300, strict=True)
    ]
    spelled, plain = (lm.train(train, "lstm", **SMALL, subwords=each) for each in (300, None))
    assert spelled.probability("0", ["never_count", "="]) > 0.9
    assert spelled.probability("[]", ["never_list", "="]) > 0.9
    assert plain.probability("0", "never_count =") == plain.probability("0", "never_list =")


def test_sub_words_spell_anything():
    odd = ["\0", " ", "\n", "\udc80", "<unk>", "名前", "😀", "x" * 10_000]
    units = Subwords.learn([chr(0x4E00 + n) for n in range(2000)] + odd, 256).units(odd)
    assert len(np.unique(units, axis=0)) == len(odd)
    assert len(Subwords.learn([], 256).units(["a"])) == 1


def test_dynamic_evaluation_learns_a_document_and_then_forgets_it():
    model, unusual = trained("lstm, nce"), ["w7", "w3", "w20"] * 100
    [static], (first, again) = model.score([unusual]), model.dynamic().score([unusual] * 2)
    assert first[:32] == pytest.approx(static[:32], rel=1e-4)
    assert first[200:-1].mean() > 3 * static[200:-1].mean()
    assert first == pytest.approx(again, rel=1e-5)
    assert model.score([unusual])[0].tolist() == static.tolist()
    mixed = trained("ensemble")
    assert mixed.dynamic().evaluate([unusual]).perplexity < mixed.evaluate([unusual]).perplexity
    with pytest.raises(codenat.Error, match="needs a network"):
        trained("mixture").dynamic()


def test_auto_sizing_drops_the_units_that_are_not_needed():
    model = lm.train(chains(0), "feedforward", rectified=True, auto_size=0.5, **SMALL)
    assert max(model._saved.model.net.shape.hidden) < 16
    assert error_of(model) < 0.08


def test_pruning_changes_no_prediction():
    model = lm.train(documents(0), "feedforward", rectified=True, **TINY)
    neural = model._saved.model
    arrays = neural.net.arrays()
    for name in ("weight", "bias"):
        arrays[f"body.layers.0.{name}"][::2] = arrays[f"body.layers.1.{name}"][:3] = 0
    whole = Net.of(neural.net.shape, neural.net.lexicon, arrays)
    assert pruned(whole).shape.hidden == [6, 9]
    before, after = (
        lm.Model(model._saved._replace(model=replace(neural, net=net))).evaluate(documents(1))
        for net in (whole, pruned(whole))
    )
    assert before.perplexity == pytest.approx(after.perplexity, rel=1e-5)


def test_training_stops_early_and_keeps_its_best_epoch():
    train, dev = documents(0, 12), [each for each in documents(1) if len(each) > 10]
    options = SMALL | {"epochs": 60, "patience": 2}
    model = lm.train(train, "lstm", dev=dev, **options)
    history = list(map(float, model.notes[-1].split("by epoch: ")[1].split(", ")))
    assert len(history) == np.argmin(history) + 3 < 60
    assert model.evaluate(dev).perplexity == pytest.approx(min(history), abs=0.051)


def test_a_diverging_run_stops():
    with pytest.raises(codenat.Error, match="diverged in epoch 1: give a --learning-rate below"):
        lm.train(chains(0), "lstm", **SMALL | {"learning_rate": 1e4})


@pytest.mark.parametrize("output", ["softmax", "nce", "class", "hierarchical"])
def test_mixed_precision_learns_too(output, monkeypatch):
    """A CPU can cast as a GPU does, only more slowly."""
    monkeypatch.setattr(hardware, "_device", lambda _: (torch.device("cpu"), torch.bfloat16))
    assert error_of(lm.train(chains(0), "feedforward", output_layer=output, **SMALL)) < 0.1


class Stop(Exception):
    pass


def test_a_run_resumed_in_the_middle_of_an_epoch_ends_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    options = {**TINY, "epochs": 2, "batch": 2, "checkpoint": tmp_path / "state"}

    def stop(stage, done, total):
        if stage.startswith("Epoch 2") and done == 130:
            raise Stop

    with pytest.raises(Stop):
        lm.train(chains(0), "lstm", progress=stop, **options)
    with pytest.raises(codenat.Error, match="other data or options"):
        lm.train(chains(1), "lstm", **options)
    resumed = lm.train(chains(0), "lstm", **options)
    whole = lm.train(chains(0), "lstm", **options | {"checkpoint": None})
    assert "after 1.5 epochs" in resumed.notes[0]
    assert resumed.evaluate(chains(1, 5)) == whole.evaluate(chains(1, 5))
    (tmp_path / "state").write_bytes(b"damaged")
    with pytest.raises(codenat.Error, match="not a sound checkpoint"):
        lm.train(chains(0), "lstm", **options)


def test_training_and_loading_leave_the_callers_random_numbers_alone(tmp_path):
    before = torch.get_rng_state()
    lm.train(documents(0), "gru", **TINY).save(tmp_path / "m")
    lm.load(tmp_path / "m")
    assert torch.equal(torch.get_rng_state(), before)


def test_folds_never_score_a_document_that_they_trained_on():
    rng = random.Random(0)
    corpus = [[f"w{rng.randrange(30)}" for _ in range(400)] for _ in range(9)]
    edited = [[*each[:200], "w0", *each[200:]] for each in corpus]
    folded, whole = (lm.train(corpus + corpus[:2], order=5, folds=each) for each in (3, None))
    for test in (corpus, edited):
        figures = folded.evaluate(test)
        assert figures.seen_documents == 0 < whole.evaluate(test).seen_documents
        assert max(np.log(each).mean() for each in folded.score(test)) < -math.log(25)
        assert whole.evaluate(test).perplexity < 10
    with pytest.raises(codenat.Error, match="too few distinct documents"):
        lm.train(corpus[:2] * 5, folds=3)


@pytest.mark.parametrize("layer", [0, 1])
def test_the_traced_cells_are_those_of_torchs_lstm(layer):
    net, corpus = trained("two layers, sub-words")._saved.model.net, lm.Corpus.of(["w1 w4 new w1"])
    text = SpelledText(corpus._documents, corpus._words)
    rows = torch.tensor(net.lexicon.rows(text.vocabulary, text.words)[text.token[:-1], None])
    hidden, cell = net(rows, net.body.start(1))[1].detach()[layer::2, 0].numpy()
    found = trace(net, text, layer)
    assert found.cell.shape == (4, 12)
    assert found.cell[-1] == pytest.approx(cell, abs=1e-5)
    assert found.output[-1] * np.tanh(cell) == pytest.approx(hidden, abs=1e-5)
