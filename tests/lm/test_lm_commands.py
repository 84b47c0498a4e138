import gzip
import json
import random

import pytest
from support import WITH_SLIP, Repo, baskets
from support.models import CATS, documents, lines, ok, refused

import codenat
from codenat import lm

pytestmark = pytest.mark.slow


def test_train_mix_compare_and_convert(folder):
    ok(folder, "lm train train.txt --text --model ngram --smoothing witten-bell --order 2 -o a")
    assert "Saved b: cache" in ok(folder, "lm train train.txt --text --model cache -o b").stdout
    ok(folder, "lm mix a b --dev dev.txt --text -o ab")
    ok(folder, "lm export a -o a.arpa")
    ok(folder, "lm import a.arpa -o again")
    command = "lm eval ab test.txt --text --mrr --compare a --compare again"
    result = json.loads(ok(folder, f"{command} --tokens --format json").stdout)
    first, again = result["compared"]
    expected = lm.train(documents(0), smoothing="witten-bell", order=2).evaluate(
        documents(2), mrr=True
    )
    assert (first["perplexity"], first["mrr"]) == (expected.perplexity, expected.mrr)
    assert result["perplexity"] < first["perplexity"] == pytest.approx(again["perplexity"])
    assert len(result["scores"]) == result["tokens"] == sum(len(each) + 1 for each in documents(2))
    assert sum(each["unknown"] for each in result["scores"]) == result["unknown"]
    assert result["scores"][-1]["token"] == "</s>"
    table = ok(folder, command).stdout.splitlines()
    assert [row.split()[0] for row in table[1:]] == ["file", "ab", "a", "again"]
    assert f"{expected.perplexity:.3f}" in table[3]
    assert "ARPA cannot hold" in refused(folder, "lm export ab -o x")


def test_unlike_vocabularies_and_training_data_are_not_passed_over_in_silence(folder):
    lm.train(documents(0)).save(folder / "a")
    lm.train(documents(0), vocabulary=5).save(folder / "b")
    assert "different vocabularies" in refused(folder, "lm eval a test.txt --text --compare b")
    warnings = ok(folder, "lm eval a train.txt --text --compare b --any-vocabulary").stderr
    assert "different vocabularies" in warnings
    assert "a was trained on 40 of the 40 documents" in warnings


def test_an_impossible_token_leaves_the_json_valid(folder):
    ok(folder, "lm train train.txt --text --smoothing add-k --add-k 0.1 --no-unknown -o a")
    result = json.loads(ok(folder, "lm eval a test.txt --text --tokens --format json").stdout)
    assert (result["perplexity"], result["impossible"]) == (None, result["unknown"])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("lm train train.txt -o m", "add --text"),
        ("lm train . --text -o m", "is a folder"),
        ("lm train nowhere --text -o m", "cannot read nowhere"),
        ("lm train train.txt --text -o train.txt", "also an input"),
        ("lm train train.txt --text --model cache --smoothing mle -o m", "applies only to"),
        ("lm train . --language cobol -o m", "unknown language"),
        ("lm eval train.txt test.txt --text", "not a codenat model"),
        ("scan --model nowhere", "cannot read nowhere"),
    ],
)
def test_bad_input_gets_one_line(folder, command, message):
    assert message in refused(folder, command)
    assert (folder / "train.txt").read_text() == lines(documents(0))
    assert not (folder / "m").exists()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text.replace(" ", " \t ") + "\n\n").encode(),
        lambda text: gzip.compress(text.rstrip().encode()),
    ],
)
def test_text_as_people_save_it(save, tmp_path):
    corpus = [["é", "a\u00a0b", "<s>"], *(each.split() for each in CATS)]
    (tmp_path / "a").write_bytes(save(lines(corpus)))
    assert list(lm.Corpus.read(tmp_path / "a", text=True)) == corpus


def test_bytes_that_are_not_utf8_stay_distinct_tokens(tmp_path):
    (tmp_path / "a").write_bytes(b"caf\xe9 caf\xe8\n")
    lm.train(lm.Corpus.read(tmp_path / "a", text=True)).save(tmp_path / "m")
    lm.load(tmp_path / "m").save_arpa(tmp_path / "arpa")
    assert b"caf\xe9 caf\xe8" in (tmp_path / "arpa").read_bytes()


def test_a_split_is_seeded_and_keeps_duplicates_together():
    corpus = lm.Corpus.of(documents(0, 300) * 2)
    parts = [set(map(tuple, each)) for each in corpus.split(5)]
    assert sum(map(len, parts)) == len(set.union(*parts)) == len(set(map(tuple, corpus)))
    assert sum(map(len, corpus.split(5))) == 600
    assert len(parts[0]) > 4 * max(len(parts[1]), len(parts[2])) > 0
    assert corpus.split(5).test.names == corpus.split(5).test.names != corpus.split(6).test.names


def test_a_repository_is_lexed_split_and_written_as_text(repo):
    repo.commit("Add", baskets(40) | {"vendor/x.py": "vendored = 1", "a.go": "package main"})
    ok(repo.path, "lm train . --language python --split train --split-seed 1 --model cache -o ../m")
    ok(repo.path, "lm text . --language python --split test --split-seed 1 -o ../test.txt.gz")
    lexed = repo.json(
        "lm", "eval", "../m", ".", "--language", "python", "--split", "test", "--split-seed", "1"
    )
    assert lexed == repo.json("lm", "eval", "../m", "../test.txt.gz", "--text")
    assert 0 == lexed["seen_documents"] < lexed["documents"] < 12
    assert not lm.load(repo.path / "../m").vocabulary & {"vendored", "package"}


@pytest.fixture
def interpolation(shop, tmp_path):
    """A model of the shop, and a project of two files that are written like it."""
    lm.train(lm.Corpus.read(shop.path), "cache").save(tmp_path / "shop.model")
    small = Repo(tmp_path / "small")
    small.commit(
        "Add", {"a.py": "import os\n\nprint(os.name)\n", "b.py": baskets(99)["basket77.py"]}
    )
    small.write({"b.py": (small.path / "b.py").read_text().replace("owner", "buyer")})
    return small, tmp_path / "shop.model"


def test_a_small_repository_gains_from_a_saved_model(interpolation):
    small, model = interpolation
    alone, helped = small.json("scan"), small.json("scan", "--model", model)
    assert helped["summary"]["bits_per_token"] < alone["summary"]["bits_per_token"] - 1
    assert helped["warnings"] == []
    one_file = small.json("scan", "b.py", "--all", "--model", model)["lines"]
    assert one_file == [
        each
        for each in small.json("scan", "--all", "--model", model)["lines"]
        if each["path"] == "b.py"
    ]

    plain, mixed = (codenat.Project(small.path, each).explain("b.py", 10) for each in (None, model))
    assert [each.backward_bits for each in plain.tokens] == [
        each.backward_bits for each in mixed.tokens
    ]
    assert mixed.tokens[1].expected[0].text == "sum"
    small.stage({"c.py": "def total(self, prices):\n    return sum(prices)\n"})
    alone, helped = small.json("check"), small.json("check", "--model", model)
    assert helped["summary"]["bits_per_token"] < alone["summary"]["bits_per_token"]


def test_a_model_that_has_seen_a_file_or_is_of_another_language_says_so(shop, repo, interpolation):
    small, model = interpolation
    shop.write({"basket0.py": WITH_SLIP})
    assert "trained on basket1.py" in shop.run("scan", "basket1.py", "--model", model).stderr
    small.write({"a.go": "package main\n"})
    report = codenat.Project(small.path, model).scan("a.go")
    assert report.warnings == ["the model is not used: it was trained on python alone"]
    assert report.lines == small.project.scan("a.go").lines


def test_an_edited_training_document_still_counts_as_seen():
    rng = random.Random(0)
    first, other = ([f"w{rng.randrange(50)}" for _ in range(600)] for _ in range(2))
    assert (
        lm.train([first]).evaluate([[*first[:300], "new", *first[300:]], other]).seen_documents == 1
    )
