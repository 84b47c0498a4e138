"""A causal model's figures, against a slow and plain reading of the same texts."""

import json
import math

import pytest
import torch
from safetensors.torch import load_file
from support import BASKET, WITH_SLIP, baskets, write
from support.judges import END, tiny_model
from support.processes import run

from codenat import Error
from codenat.judge import causal
from codenat.judge.causal import CausalModel
from codenat.judge.questions import Question
from codenat.sources.text import TextEdit


@pytest.fixture
def exact(monkeypatch):
    monkeypatch.setattr(causal, "_precision", lambda device: torch.float32)


def log_probability(model, text):
    ids = torch.tensor([model._opening, *model._ids(text)], device=model._device)
    with torch.inference_mode():
        table = model._model(ids[None]).logits[0, :-1].log_softmax(-1)
    return table.gather(1, ids[1:, None]).sum().item()


def random_question(rng):
    before, text = WITH_SLIP[30 : (at := rng.randrange(30, 120))], WITH_SLIP[at : at + 14]
    spans = (sorted(rng.choices(range(len(text) + 1), k=2)) for _ in range(3))
    edits = [TextEdit(*each, rng.choice(["", "x", " not ", "é😀", END, "cost"])) for each in spans]
    return Question("", before, text, edits)


@pytest.mark.parametrize("kind", ["llama", "gpt2", "mistral"])
def test_edits_that_share_a_pass_score_as_they_do_alone(tmp_path, kind, rng, exact):
    model = CausalModel(tiny_model(tmp_path, kind), may_download=False)
    for question in (random_question(rng) for _ in range(25)):
        own = log_probability(model, question.before + question.text)
        texts = (question.before + each.applied(question.text) for each in question.edits)
        expected = [log_probability(model, each) - own for each in texts]
        assert model.ratios(question) == pytest.approx(expected, abs=0.01)
    assert model._opening not in model._ids(END)


def test_half_precision_changes_little(tmp_path, rng, monkeypatch):
    folder, questions, found = tiny_model(tmp_path), [random_question(rng) for _ in range(5)], []
    for dtype in (torch.float32, torch.bfloat16):
        monkeypatch.setattr(causal, "_precision", lambda device, dtype=dtype: dtype)
        model = CausalModel(folder, may_download=False)
        found.append([ratio for each in questions for ratio in model.ratios(each)])
    assert found[0] != found[1] == pytest.approx(found[0], abs=0.5)


def test_what_is_not_a_plain_causal_model_is_refused(tmp_path):
    with pytest.raises(Error, match="not trained to predict the next token"):
        CausalModel(tiny_model(tmp_path / "masked", "bert"), may_download=False)

    tiny_model(pickled := tmp_path / "pickled")
    torch.save(load_file(pickled / "model.safetensors"), pickled / "pytorch_model.bin")
    (pickled / "model.safetensors").unlink()
    with pytest.raises(Error, match="safetensors"):
        CausalModel(str(pickled), may_download=False)

    tiny_model(remote := tmp_path / "remote")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    config = json.dumps({"model_type": "own", "auto_map": classes})
    write(remote, {"config.json": config, "own.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    with pytest.raises(Error, match="cannot be loaded"):
        CausalModel(str(remote), may_download=False)
    assert not (tmp_path / "ran").exists()


def test_a_long_text_is_read_in_windows_that_overlap(tmp_path, exact, monkeypatch):
    model, text = CausalModel(tiny_model(tmp_path, "mistral"), False), BASKET.format(n=0)
    whole = list(model.sub_words(text))
    assert sum(each[2] for each in whole[:-1]) == pytest.approx(log_probability(model, text), 1e-4)
    monkeypatch.setattr(causal, "_WINDOW", 100)  # Its two layers see 46 sub-words back.
    assert len(whole) > 100
    assert [n[2] for n in model.sub_words(text)] == pytest.approx([n[2] for n in whole], abs=0.01)


def test_lm_eval_counts_bits_for_each_of_our_tokens(tmp_path, with_torch):
    folder = tiny_model(tmp_path / "tiny")
    plain = "total = len(prices) + 1\nprint(total)\n"
    write(tmp_path / "train", baskets(4))
    write(tmp_path, {"plain/a.py": plain, "commented/a.py": f"{plain}# {'words ' * 50}\n"})
    assert run(tmp_path, "lm", "train", "train", "-o", "own.model").returncode == 0

    def evaluated(*args):
        done = run(tmp_path, "lm", "eval", *args, "--format", "json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    own, alone = evaluated("own.model", "plain"), evaluated(folder, "plain")
    assert alone["tokens"] == own["tokens"]
    expected = sum(each[2] for each in CausalModel(folder, False).sub_words(plain))
    assert alone["log_likelihood"] == pytest.approx(expected, rel=0.01)
    assert alone["bits_per_token"] == pytest.approx(-expected / math.log(2) / own["tokens"], 0.01)
    both = evaluated("own.model", "commented", "--compare", folder)
    assert both["compared"][0]["log_likelihood"] == pytest.approx(expected, rel=0.15)
    assert "leave out --mrr" in run(tmp_path, "lm", "eval", folder, "plain", "--mrr").stderr
