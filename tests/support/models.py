"""Corpora and recipes for the tests of the language models."""

import random
from functools import cache

from codenat import lm
from support.processes import run

CATS = ["the cat sat on the mat", "the dog sat on the cat", "the cat caught the mouse"]
SMOOTHINGS = [
    "mle",
    "add-k",
    "good-turing",
    "jelinek-mercer",
    "witten-bell",
    "absolute",
    "kneser-ney",
]
TINY = {"embedding": 8, "hidden": 12, "epochs": 1, "device": "cpu"}
NETWORKS = {
    f"{body}, {output}": {"model": body, "output_layer": output, **TINY}
    for body in ("feedforward", "rnn", "gru", "lstm")
    for output in ("softmax", "nce", "class", "hierarchical")
}
RECIPES = {
    **{name: {"smoothing": name} for name in SMOOTHINGS},
    **{f"{name}, closed": {"smoothing": name, "vocabulary": 12, "order": 2} for name in SMOOTHINGS},
    **{f"{name}, cached": {"smoothing": name, "cache_weight": 0.3} for name in SMOOTHINGS},
    **{f"{name}, cut off": {"smoothing": name, "cutoff": 1} for name in SMOOTHINGS},
    "all cut off": {"cutoff": 10_000, "cutoff_order": 3, "order": 4},
    "rare words merged": {"min_count": 3, "cutoff": 2},
    "unigram": {"order": 1},
    "long": {"order": 9},
    "fixed weights": {"smoothing": "jelinek-mercer", "weight": 0.7},
    "no unknown": {"smoothing": "good-turing", "unknown": False},
    "fitted cache, closed": {"cache": True, "vocabulary": 12},
    "cache model": {"model": "cache"},
    "cache model, closed": {"model": "cache", "vocabulary": 12},
    "folds": {"folds": 3},
    **NETWORKS,
    "two layers, sub-words": {"model": "lstm", **TINY, "layers": 2, "subwords": 256},
    "closed, sub-words": {"model": "gru", **TINY, "vocabulary": 12, "subwords": 256},
    "sigmoid": {
        "model": "sigmoid-rnn",
        **TINY,
        "layers": 2,
        "min_count": 2,
        "output_layer": "class",
    },
    "encoder-decoder": {"model": "encoder-decoder", **TINY},
    "auto-sized": {"model": "feedforward", **TINY, "rectified": True, "auto_size": 1.0},
}
MIXTURES = {
    "mixture": ["kneser-ney", "cache model"],
    "mixture of vocabularies": ["witten-bell, closed", "other data", "good-turing"],
    "nested mixture": ["mixture", "fitted cache, closed"],
    "linear mixture": ["kneser-ney", "sigmoid"],
    "ensemble": ["cache model", "two layers, sub-words", "rnn, class"],
}


def documents(seed, count=40, words=60):
    """Skewed words, each with a usual follower, and one name local to each document."""
    rng, found = random.Random(seed), []
    for number in range(count):
        tokens = [int(rng.paretovariate(0.7)) % words]
        for _ in range(rng.choice([0, 2, 20, 60])):
            tokens.append(
                rng.choices(
                    [(tokens[-1] * 3 + 1) % words, int(rng.paretovariate(0.7)) % words, words],
                    [5, 4, 1],
                )[0]
            )
        found.append([f"w{each}" if each < words else f"own{seed}_{number}" for each in tokens])
    return found


def fresh(name):
    if name in MIXTURES:
        method = "linear" if name.startswith("linear") else "gated"
        return lm.mix(list(map(trained, MIXTURES[name])), documents(2), method=method)
    if name == "dynamic":
        return trained("lstm, nce").dynamic()
    if name == "other data":
        return lm.train(documents(7, words=90))
    if name == "encoder-decoder":
        return lm.train(
            lm.Corpus.of_pairs((each[:3], each) for each in documents(0)), **RECIPES[name]
        )
    return lm.train(documents(0), **RECIPES[name])


trained = cache(fresh)


def lines(corpus):
    return "".join(" ".join(each) + "\n" for each in corpus)


def ok(folder, command):
    done = run(folder, *command.split())
    assert done.returncode == 0, done.stderr
    return done


def refused(folder, command):
    done = run(folder, *command.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr
