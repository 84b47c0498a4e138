import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import ROOT, WITH_SLIP, write
from support.models import TINY, documents, ok, refused, trained
from support.processes import run

from codenat import lm

pytestmark = pytest.mark.usefixtures("with_torch")

TRAIN = "lm train train.txt --text --model lstm --embedding 8 --hidden 12 --device cpu"
HOSTILE = "'<b>&\x1b[31m\uffff'"


def labels(path):
    return [each.text for each in ElementTree.parse(path).iterfind(".//{*}text")]


def test_train_and_evaluate(folder):
    done = ok(folder, f"{TRAIN} --epochs 2 --dev dev.txt -o a")
    assert "dev perplexity by epoch" in done.stderr
    assert not list(folder.glob("*checkpoint*"))
    trained("kneser-ney").save(folder / "b")
    table = ok(folder, "lm eval a test.txt --text --dynamic --compare b").stdout.splitlines()
    expected = lm.load(folder / "a").dynamic().evaluate(documents(2))
    assert table[1].endswith("mean |log Z|")
    assert table[2].split()[-2:] == [f"{expected.perplexity:.3f}", f"{expected.mean_abs_log_z:.3f}"]


def test_two_processes_train_the_model_that_one_does(folder):
    """Without dropout and noise nothing is random, so the summed gradients are the same."""
    corpus = documents(0, 500)
    write(folder, {"train.txt": "".join(" ".join(each) + "\n" for each in corpus)})
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", "-m"]
    command = f"codenat {TRAIN} --epochs 1 --dropout 0 --output-layer softmax -o a --format json"
    done = subprocess.run(
        [*launch, *command.split()], cwd=folder, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["file"] == "a"
    alone = lm.train(corpus, "lstm", **TINY, dropout=0, output_layer="softmax")
    assert lm.load(folder / "a").evaluate(documents(2)).perplexity == pytest.approx(
        alone.evaluate(documents(2)).perplexity, rel=1e-3
    )


def test_without_torch_only_networks_are_missing(folder, shop):
    trained("ensemble").save(folder / "network")
    trained("mixture").save(folder / "counts")
    write(folder, {"site/sitecustomize.py": "import sys\nsys.modules['torch'] = None\n"})
    env = {"PYTHONPATH": os.pathsep.join([str(folder / "site"), str(ROOT)])}
    for command in (
        f"{TRAIN} -o a",
        "lm eval network test.txt --text",
        "scan repo --model network",
    ):
        done = run(folder, *command.split(), env=env)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert "pip install '.[neural]'" in done.stderr
    for command in ("lm eval counts test.txt --text", "scan repo --model counts"):
        assert run(folder, *command.split(), env=env).returncode == 0


def test_a_repository_is_scanned_with_its_own_folds(shop, tmp_path):
    shop.commit("Add postage", {"basket0.py": WITH_SLIP})
    corpus = lm.Corpus.read(shop.path)
    for name, folds in (("whole", None), ("folded", 3)):
        lm.train(corpus, "lstm", **TINY, subwords=256, folds=folds).save(tmp_path / name)
    [warning] = shop.json("scan", "--model", tmp_path / "whole")["warnings"]
    assert "--folds" in warning
    report, plain = shop.json("scan", "--model", tmp_path / "folded"), shop.json("scan")
    assert report["warnings"] == []
    assert report["findings"][0]["suggestion"] == "shipping_cost"
    assert report["summary"]["bits_per_token"] != plain["summary"]["bits_per_token"]
    explained = shop.json("explain", "basket0.py:9", "--model", tmp_path / "folded")
    assert explained["tokens"][0]["expected"][0]["text"] == "def"


def test_neighbours_are_tokens_that_are_used_alike(tmp_path):
    corpus = [
        f"the {animal} {verb} {number} times"
        for animal in ("cat", "dog", "hen")
        for verb in ("ran", "sat", HOSTILE)
        for number in range(40)
    ]
    lm.train(corpus, "gru", embedding=16, hidden=16, epochs=4).save(tmp_path / "m")
    found = json.loads(ok(tmp_path, "lm neighbours m ran --format json --plot a.svg").stdout)
    assert {each["token"] for each in found["neighbours"][:2]} == {"sat", HOSTILE}
    assert len(found["neighbours"]) == 20
    assert {"ran", "sat", "'<b>&�[31m�'"} < set(labels(tmp_path / "a.svg"))
    assert "\x1b" not in ok(tmp_path, "lm neighbours m ran --top 2").stdout
    assert "try one of cat" in refused(tmp_path, "lm neighbours m cats")


def test_inspect_shows_cells_and_gates_over_source(folder):
    trained("ensemble").save(folder / "m")
    trained("kneser-ney").save(folder / "counts")
    write(folder, {"a.py": f"x = 1\ny = {HOSTILE}\nz = 3\n"})
    command = "lm inspect m a.py --line 2 --count 3 --layer 2 --unit 5 --unit 0"
    found = json.loads(ok(folder, f"{command} --format json --plot a.svg").stdout)
    assert [(each["token"], each["line"]) for each in found["tokens"]] == [
        (token, 2) for token in ("y", "=", HOSTILE)
    ]
    assert all(0 < value < 1 for each in found["tokens"] for value in each["forget"])
    assert {"forget gate", "5", "y", "'<b>&�[31m�'"} < set(labels(folder / "a.svg"))
    shown = ok(folder, "lm inspect m test.txt --text --line 2").stdout.splitlines()
    assert [row[4:].split()[0] for row in shown[4:]] == documents(2)[1]
    assert "no unit 12" in refused(folder, "lm inspect m a.py --unit 12")
    assert "has no LSTM" in refused(folder, "lm inspect counts a.py")


def test_the_counting_example_learns_to_count(tmp_path):
    command = [sys.executable, ROOT / "examples/counting.py", "--longest", "8", "--steps", "300"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    results = [line.split(", ") for line in done.stdout.splitlines()]
    assert len(results) == 3
    assert all("100% right" in first and float(last.split()[-1]) > 0.9 for first, last in results)
    assert ElementTree.parse(tmp_path / "counting.svg").getroot().tag.endswith("svg")
