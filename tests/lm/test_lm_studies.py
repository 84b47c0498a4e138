"""What keeps a study sound: its split, the tables that it reads back, and its corpus."""

import csv
import json
from pathlib import Path

import pytest
from support import baskets, write
from support.processes import run

from codenat import Error, lm

pytestmark = pytest.mark.slow


def ok(folder, command):
    done = run(folder, "lm", *command.split())
    assert done.returncode == 0, done.stderr
    return done


def test_only_its_own_seed_moves_the_split(folder):
    def seen(command):
        done = ok(folder, f"eval {command} train.txt --text --split test --format json")
        return json.loads(done.stdout)["seen_documents"]

    for seed in (1, 2):
        ok(folder, f"train train.txt --text --split train --seed {seed} -o {seed}.model")
    mixed = ok(folder, "mix 1.model 2.model --dev train.txt --text --split dev --seed 3 -o both")
    assert "seen in training" not in mixed.stderr
    assert seen("both") == 0 < seen("both --split-seed 1")


@pytest.mark.parametrize(("output", "delimiter"), [("a.tsv", "\t"), ("a.csv", ","), ("", "\t")])
def test_a_table_of_tokens_reads_back_whole(tmp_path, output, delimiter):
    tokens = ['"', "a", '"b', ",", '"c,d"', "'", "\\", "#", "None", '""']
    write(tmp_path, {'odd,"name.txt': " ".join(tokens) + "\n"})
    lm.train([tokens]).save(tmp_path / "m")
    option = f"-o {output}" if output else ""
    done = ok(tmp_path, f'eval m odd,"name.txt --text --tokens --mrr {option}')
    table = (tmp_path / output).read_text() if output else done.stdout
    header, *rows = csv.reader(table.splitlines(), delimiter=delimiter, strict=True)
    assert header == ["document", "token", "bits:m", "rank:m", "path", "line", "column", "kind"]
    assert [row[:2] for row in rows] == [['odd,"name.txt:1', n] for n in [*tokens, "</s>"]]
    assert "perplexity" in (done.stdout if output else done.stderr)


def test_a_table_of_figures_has_those_of_the_json(folder):
    ok(folder, "train train.txt --text -o m")
    ok(folder, "eval m test.txt --text -o figures.csv")
    [row] = csv.DictReader((folder / "figures.csv").read_text().splitlines())
    figures = json.loads(ok(folder, "eval m test.txt --text --format json").stdout)
    assert (row["model"], float(row["perplexity"])) == (figures["model"], figures["perplexity"])


def test_a_model_that_goes_to_standard_output_is_whole(folder):
    with (folder / "piped").open("wb") as stream:
        command = "lm", "train", "train.txt", "--text", "-o", "/dev/stdout"
        run(folder, *command, capture_output=False, stdout=stream)
    assert lm.load(folder / "piped").description == "kneser-ney 3-gram"


@pytest.fixture
def sources(tmp_path, monkeypatch):
    write(tmp_path / "src", baskets(2))
    monkeypatch.chdir(tmp_path)
    return lm.Corpus.read("src")


def test_a_path_stands_for_its_source_code(sources):
    model = lm.train(sources)
    for paths in "src", Path("src"), [Path("src")], sorted(Path("src").iterdir()):
        assert lm.train(paths).vocabulary == model.vocabulary
        assert model.evaluate(paths) == model.evaluate(sources)
        assert list(map(len, model.score(paths))) == list(map(len, model.score(sources)))


def test_what_may_be_a_path_is_not_taken_for_a_token(sources):
    model = lm.train(sources)
    calls = [
        lm.train,
        model.evaluate,
        model.score,
        lambda dev: lm.train(sources, cache=True, dev=dev),
        lambda dev: lm.mix([model, model], dev),
    ]
    for call in calls:
        with pytest.raises(Error, match=r"Corpus\.read"):
            call(["src"])
        with pytest.raises(Error, match="'scr' is no file or folder"):
            call("scr")
    assert "one token" in lm.train(["scr"]).notes[0]
    with pytest.raises(Error, match="several corpora"):
        lm.train(sources.split())
    with pytest.raises(Error, match=r"lm\.load"):
        lm.mix(["a.model", "b.model"], sources)
    assert lm.train(["src", "a b"]).vocabulary == {"src", "a", "b"}
    assert len(model.score([["src"]])[0]) == len(model.score(lm.Corpus.of(["src"]))[0]) == 2
