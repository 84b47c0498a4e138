"""The encoder-decoder, on pairs of text and on a repository's functions."""

import json
import random
from itertools import permutations

import numpy as np
import pytest
from support import ROOT, write
from support.models import TINY, ok, refused, trained

from codenat import lm

WORDS = {
    "one": "eins",
    "two": "zwei",
    "three": "drei",
    "four": "vier",
    "five": "fünf",
    "six": "sechs",
}
PAIRS = [(list(n), [WORDS[word] for word in n]) for k in (2, 3) for n in permutations(WORDS, k)]
random.Random(0).shuffle(PAIRS)


def test_it_learns_to_translate_what_it_has_not_seen(tmp_path):
    train, test = lm.Corpus.of_pairs(PAIRS[10:]), lm.Corpus.of_pairs(PAIRS[:10])
    options = {"embedding": 16, "hidden": 48, "epochs": 12, "dropout": 0, "learning_rate": 0.01}
    lm.train(train, "encoder-decoder", output_layer="softmax", **options).save(tmp_path / "m")
    model = lm.load(tmp_path / "m")
    assert model.vocabulary == set(WORDS.values())
    assert sum(model.generate(source=source) == target for source, target in PAIRS[:10]) >= 8
    assert model.evaluate(test).bits_per_token < lm.train(train).evaluate(test).bits_per_token / 3
    source, target = PAIRS[0]
    assert model.score(test)[0][1] == pytest.approx(
        model.probability(target[1], target[:1], source=source), rel=1e-3
    )


def test_it_sums_to_one_for_any_source():
    model = trained("encoder-decoder")
    totals = set()
    for source in ([], ["w1"], ["never seen", "w2"] * 40):
        known = [chance for _, chance in model.predict(["w1"], None, source=source)]
        rest = model.probability("never seen", ["w1"], source=source) * model._saved.model.shares
        assert sum(known) + rest == pytest.approx(1, abs=1e-4)
        totals.add(known[0])
    assert len(totals) == 3


def test_the_commands_read_pairs(shop, with_torch):
    write(
        shop.path.parent, {"p.txt": "".join(f"{' '.join(a)} ||| {' '.join(b)}\n" for a, b in PAIRS)}
    )
    tiny = " ".join(f"--{name} {value}" for name, value in TINY.items())
    train = f"lm train --model encoder-decoder {tiny} -o ../m"
    assert "add --pairs" in refused(shop.path, f"{train} .")
    assert "no functions with summaries" in refused(shop.path, f"{train} . --pairs summaries")
    ok(shop.path, "lm text basket0.py --pairs names -o ../names.txt")
    pair = "def self prices return sum prices self shipping cost ||| total\n"
    assert pair in (shop.path / "../names.txt").read_text()
    ok(shop.path, f"{train} ../p.txt --pairs text")
    command = "lm eval ../m ../p.txt --pairs text --tokens --format json"
    rows = json.loads(ok(shop.path, command).stdout)["scores"]
    source, target = PAIRS[0]
    assert (rows[0]["token"], rows[0]["column"]) == (target[0], len(" ".join(source)) + 6)
    assert len(ok(shop.path, "lm predict ../m eins --source one --top 3").stdout.split("\n")) == 4


def test_the_networks_that_were_saved_with_format_1_still_give_their_figures():
    model = lm.load(ROOT / "tests/data/format-1-pairs.model")
    expected = json.loads((ROOT / "tests/data/format-1-pairs.json").read_text())
    scores = model.score(lm.Corpus.of_pairs(expected["pairs"]))
    assert np.concatenate(scores) == pytest.approx(expected["probabilities"], rel=1e-3)
