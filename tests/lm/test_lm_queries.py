"""Scoring, rescoring, predicting and comparing with saved models, and the rows of tokens."""

import csv
import io
import json
import math
from collections import Counter
from dataclasses import asdict
from xml.etree import ElementTree

import numpy as np
import pytest
from support import BASKET, write
from support.embedded import CELLS, notebook
from support.models import CATS, SMOOTHINGS, documents, ok, refused, trained

import codenat
from codenat import lm
from codenat.syntax.listing import list_tokens

N_BEST = """\
1 ||| the cat sat on the hat ||| -1.0
1 ||| the cat sat on the mat ||| -1.5
2 ||| the dog sat on the cat ||| lm=-3 tm=-4 ||| -1
2 ||| the cat ||| lm=-3 tm=-4 ||| -30

2 |||  ||| -99
"""
REFERENCES = "1 ||| the cat sat on the mat\n2 ||| the dog sat on the cat\n"


@pytest.fixture
def cats(tmp_path):
    write(tmp_path, {"lists.txt": N_BEST, "right.txt": REFERENCES})
    (model := lm.train(CATS)).save(tmp_path / "cats.model")
    return model


def as_json(folder, command):
    return json.loads(ok(folder, f"{command} --format json").stdout)


def test_each_sentence_has_its_log_probability(cats, tmp_path):
    write(tmp_path, {"a.txt": "the cat sat\r\n\r\n  the\tyak\r\n"})
    first, second = as_json(tmp_path, "lm score cats.model a.txt --text")["sentences"]
    words = ["the", "cat", "sat", None]
    expected = sum(math.log(cats.probability(word, words[:n])) for n, word in enumerate(words))
    assert first["log_probability"] == pytest.approx(expected, abs=1e-4)
    assert (second["line"], second["tokens"], second["unknown"]) == (3, 3, 1)
    for _ in range(2):
        ok(tmp_path, "lm score cats.model a.txt -o a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").open()))
    assert list(rows[0]) == list(first) and rows[1]["text"] == "the yak"


def test_lists_are_rescored_and_their_errors_counted(cats, tmp_path):
    command = "lm score cats.model lists.txt --n-best --references right.txt"
    result = as_json(tmp_path, command)
    best = [row for row in result["hypotheses"] if row["rank"] == 1]
    assert [row["text"] for row in best] == CATS[:2]
    assert best[0]["total"] == pytest.approx(-1.5 + cats.log_probabilities(CATS)[0])
    assert (result["wer_before"], result["wer"], result["wer_oracle"]) == (1 / 12, 0, 0)
    assert as_json(tmp_path, f"{command} --weight 0")["wer"] == 1 / 12
    tuned = as_json(tmp_path, f"{command} --dev lists.txt --dev-references right.txt")
    assert tuned["wer"] == 0 and tuned["weight"] not in (0, 1)
    assert "word error rate is 0.00%, against 8.33%" in ok(tmp_path, command).stderr


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("1 the cat -1", "--n-best", "bad.txt:1 is not of the form"),
        ("1 ||| the cat ||| high", "--n-best", "score at bad.txt:1 is no number"),
        ("3 ||| the cat ||| 1", "--n-best --references right.txt", "no reference for 3"),
        ("", "--n-best", "no hypothesis"),
        (N_BEST, "--n-best --weight -1", "from 0 up"),
        (N_BEST, "--weight 1", "go with --n-best"),
        (N_BEST, "--n-best --dev lists.txt", "--dev-references"),
        ("a b", "--pairs text", "bad.txt:1 is no pair"),
    ],
)
def test_bad_lists_are_refused(cats, tmp_path, text, options, complaint):
    write(tmp_path, {"bad.txt": text})
    assert complaint in refused(tmp_path, f"lm score cats.model bad.txt {options}")


def test_the_next_tokens_of_text_and_of_code(cats, shop, tmp_path):
    rows = as_json(tmp_path, "lm predict cats.model the --top 2")["predictions"]
    assert [(row["token"], row["probability"]) for row in rows] == cats.predict("the", 2)
    assert ok(tmp_path, "lm predict cats.model caught --to-end").stdout.startswith("the mouse")
    assert "reads no source" in refused(tmp_path, "lm predict cats.model the --source a")
    ok(shop.path, "lm train . --smoothing witten-bell -o ../code.model")
    assert ok(shop.path, "lm predict ../code.model sum( --top 1").stdout.endswith("  prices\n")
    lines = as_json(shop.path, "lm score ../code.model basket1.py")["sentences"]
    assert "return sum ( prices )" in next(row["text"] for row in lines if row["line"] == 10)


def test_a_linear_mixture_is_the_weighted_mean_and_shows_its_weights(folder):
    parts = [trained("kneser-ney"), trained("unigram")]
    given = lm.mix(parts, weights=[0.75, 0.25])
    first, second = (np.concatenate(part.score(documents(0))) for part in parts)
    assert np.concatenate(given.score(documents(0))) == pytest.approx(
        0.75 * first + 0.25 * second, rel=1e-4
    )
    for name, part in zip("ab", parts, strict=True):
        part.save(folder / name)
    saved = as_json(folder, "lm mix a b --method linear --dev dev.txt --text -o m")
    fitted = lm.load(folder / "m")
    assert saved["weights"] == fitted.weights and f"{fitted.weights[0]:.3f} kne" in saved["model"]
    dev = lm.Corpus.read(folder / "dev.txt", text=True)
    dev = dev._where(~fitted._saved.origin.has_seen(dev._documents))
    for step in (-0.05, 0.05):
        other = lm.mix(parts, weights=[fitted.weights[0] + step, fitted.weights[1] - step])
        assert fitted.evaluate(dev).perplexity < other.evaluate(dev).perplexity
    assert as_json(folder, "lm mix a b --weights 0.9,0.1 -o m")["weights"] == [0.9, 0.1]
    for options in ("--weights 1", "--weights 0.5,0.6", "--weights x", "--method linear"):
        assert "weights" in refused(folder, f"lm mix a b {options} -o m")


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_a_cut_off_keeps_just_the_grams_that_are_common_enough(smoothing, tmp_path):
    padded = [["<s>", *each, "</s>"] for each in documents(0)]
    model = trained(f"{smoothing}, cut off")
    model.save_arpa(tmp_path / "a.arpa")
    for n in (2, 3):
        counts = Counter(tuple(d[at : at + n]) for d in padded for at in range(len(d) - n + 1))
        kept = sum(count > 1 for count in counts.values())
        assert f"ngram {n}={kept}\n" in (tmp_path / "a.arpa").read_text()


def test_rare_words_are_merged():
    counts = Counter(token for document in documents(0) for token in document)
    assert trained("rare words merged").vocabulary == {t for t in counts if counts[t] >= 3}
    with pytest.raises(codenat.Error, match="lower --min-count"):
        lm.train(CATS, min_count=99)


def test_models_are_compared_with_intervals_sizes_and_times(folder):
    for order in (1, 2):
        ok(folder, f"lm train train.txt --text --order {order} -o {order}.model")
    command = "lm compare 1.model 2.model --test test.txt --text"
    for _ in range(2):
        first, second = as_json(folder, f"{command} --plot bits.svg")["models"]
    alone = as_json(folder, "lm eval 2.model test.txt --text --mrr")
    assert (second["bits_per_token"], second["mrr"]) == (alone["bits_per_token"], alone["mrr"])
    assert second["bits_low"] < second["bits_per_token"] < second["bits_high"]
    assert second["difference_low"] < second["difference"] < second["difference_high"] < 0
    assert first["difference_low"] == first["difference_high"] == 0
    assert second["bytes"] == (folder / "2.model").stat().st_size
    assert min(second[name] for name in ("train_seconds", "tokens_per_second", "predict_ms")) > 0
    assert "2.model" in "".join(ElementTree.parse(folder / "bits.svg").getroot().itertext())
    assert f"({second['bits_low']:.3f} to " in ok(folder, command).stdout


def test_a_model_that_finds_a_token_impossible_can_be_compared(folder):
    ok(folder, "lm train train.txt --text --smoothing mle -o mle.model")
    command = "lm compare mle.model --test test.txt --text --no-mrr --plot bits.svg"
    [row] = as_json(folder, command)["models"]
    assert (row["bits_per_token"], row["mrr"]) == (None, None)


def test_a_row_has_the_same_place_and_kind_in_every_format_and_in_the_library(shop):
    code = BASKET.format(n=77)
    shop.write({"new.py": code, "a.ipynb": notebook(*CELLS)})
    ok(shop.path, "lm train basket0.py -o ../code.model")
    model = lm.load(shop.path / "../code.model")
    for name in ("new.py", "a.ipynb"):
        command = f"lm eval ../code.model {name} --tokens"
        rows = as_json(shop.path, command)["scores"]
        places = [(row["line"], row["column"], row["kind"]) for row in rows[:-1]]
        assert places == [(t.line, t.column, t.kind) for t in list_tokens(shop.path / name).tokens]
        table = csv.DictReader(io.StringIO(ok(shop.path, command).stdout), delimiter="\t")
        for cells, row in zip(table, rows, strict=True):
            assert all(cells[k] == str(row[k] or "") for k in ("token", "path", "line", "column"))
        buffer = "\ufeff" + (shop.path / name).read_text().replace("\n", "\r\n")
        scores = model.token_scores(lm.Corpus.of_code(buffer, name))
        assert list(map(asdict, scores)) == [row | {"rank": None} for row in rows]
    assert model.token_scores(lm.Corpus.of_code("x = 1", language="python"))[2].kind == "number"


def test_the_rows_of_plain_text_have_its_columns(cats, tmp_path):
    write(tmp_path, {"a.txt": "the cat\n\n  the\té  mat\n"})
    rows = cats.token_scores(lm.Corpus.read(tmp_path / "a.txt", text=True))
    expected = [(1, 1), (1, 5), (1, None), (3, 3), (3, 7), (3, 10), (3, None)]
    assert [(row.line, row.column) for row in rows] == expected
    assert {row.path for row in rows} == {str(tmp_path / "a.txt")}


@pytest.mark.parametrize("package", [codenat, lm])
def test_all_that_is_exported_exists(package):
    assert all(getattr(package, name).__name__ == name for name in package.__all__)
