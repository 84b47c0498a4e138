import json

import numpy as np
import pytest
from safetensors import numpy as tensors
from support import ROOT
from support.models import CATS, SMOOTHINGS, documents, trained

import codenat
from codenat import lm
from codenat.lm.corpus import ids_of
from codenat.syntax.stream import token_id

DATA = ROOT / "tests/data"
AWKWARD = [["<s>", "a", "</s>", "<unk>", "<UNK>"], ["a", '" "', "\t", "␛20", "<s>", "é\u2028"]]


def score_arpa(path, tokens):
    """The format's definition, and no more."""
    grams = {}
    for line in path.read_text().split("\n"):
        if len(fields := line.split("\t")) > 1:
            grams[tuple(fields[1].split(" "))] = float(fields[0]), float([*fields, 0][2])
    words = ["<s>", *(each if (each,) in grams else "<unk>" for each in tokens), "</s>"]

    def logarithm(gram):
        if gram in grams:
            return grams[gram][0]
        return grams.get(gram[:-1], (0, 0))[1] + logarithm(gram[1:])

    return [10 ** logarithm(tuple(words[: end + 1])) for end in range(1, len(words))]


@pytest.mark.parametrize("name", [*SMOOTHINGS, "unigram", "long", "kneser-ney, closed"])
def test_arpa_holds_the_same_model_both_ways(name, tmp_path):
    model, test = trained(name), max(documents(1, words=70), key=len)
    model.save_arpa(tmp_path / "a.arpa")
    model.save_arpa(tmp_path / "a.arpa.gz")
    ours, theirs = model.score([test])[0], np.array(score_arpa(tmp_path / "a.arpa", test))
    is_known = np.array([*(each in model.vocabulary for each in test), True])
    compared = is_known | (model._saved.model.shares == 1)
    assert not is_known.all()
    assert theirs[compared] == pytest.approx(ours[compared], rel=1e-5)
    imported = lm.load_arpa(tmp_path / "a.arpa.gz").score([test])[0]
    assert imported[is_known] == pytest.approx(ours[is_known], rel=1e-5)
    assert imported[~is_known].max() <= 1 / len(model.vocabulary)
    if "closed" not in name:
        assert imported == pytest.approx(ours, rel=1e-5)


def test_reserved_and_spaced_tokens_are_ordinary(tmp_path):
    model = lm.train(AWKWARD)
    renamed = lm.train([[f"t{each.encode().hex()}" for each in document] for document in AWKWARD])
    expected = renamed.score([[f"t{each.encode().hex()}" for each in AWKWARD[1]]])[0]
    model.save_arpa(tmp_path / "a.arpa")
    for each in (model, lm.load_arpa(tmp_path / "a.arpa")):
        assert each.vocabulary == {*AWKWARD[0], *AWKWARD[1]}
        assert each.score(AWKWARD)[1] == pytest.approx(expected, rel=1e-5)


FOREIGN = """A remark, as SRILM allows.

\\data\\
ngram  1=  4
ngram 2=4

\\1-grams:
-0.5 </s>
-99 <s> -0.25
-0.4 a -0.1
-0.7 b

\\2-grams:
-0.2 <s> a
-0.3 <s> <s>
-0.15 a b
-0.1 b </s>

\\end\\
"""


def test_an_arpa_file_from_elsewhere(tmp_path):
    (tmp_path / "a").write_text(FOREIGN, "utf-8-sig", newline="\r\n")
    model = lm.load_arpa(tmp_path / "a")
    assert np.log10(model.score(["a b", "b a", ""])[0]) == pytest.approx(
        [-0.2, -0.15, -0.1], abs=1e-6
    )
    assert np.log10(model.score(["b a"])[0]) == pytest.approx([-0.95, -0.4, -0.6])
    assert model.probability(None) == pytest.approx(10**-0.75)
    assert model.probability("c") == 0


@pytest.mark.parametrize("word", ["\f", "x\vy", "␛\f", "\x1c", "\x85", "x\xa0", "\u2028", "\u3000"])
def test_other_white_space_is_part_of_a_word(word, tmp_path):
    arpa = FOREIGN.replace(" b", f" {word}").replace("\n\n", "\n\f\n")
    (tmp_path / "a").write_bytes(arpa.encode())
    (tmp_path / "text").write_bytes(f"a\t{word}\r\n".encode())
    corpus = lm.Corpus.read(tmp_path / "text", text=True)
    strings = [f"a\t{word}\r\n"]
    assert list(corpus) == list(lm.Corpus.of(strings)) == [["a", word]]
    assert [each.tolist() for each in ids_of(strings)] == [[token_id("a"), token_id(word)]]
    lm.load_arpa(tmp_path / "a").save_arpa(tmp_path / "b")
    for name in "ab":
        [scores] = lm.load_arpa(tmp_path / name).score(corpus)
        assert np.log10(scores) == pytest.approx([-0.2, -0.15, -0.1], abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not an ARPA file"),
        ("\\end\\", "", "ends early"),
        ("2=4", "2=5", r"a:19: expected a log probability"),
        ("-0.4 a", "nan a", r"a:10: expected"),
        ("-0.15 a b", "-0.15 a c", "'c' in a 2-gram"),
        ("-0.15 a b", "-0.15 <s> a", "'<s> a' twice"),
    ],
)
def test_a_faulty_arpa_file_is_named(old, new, message, tmp_path):
    (tmp_path / "a").write_text(FOREIGN.replace(old, new))
    with pytest.raises(codenat.Error, match=message):
        lm.load_arpa(tmp_path / "a")


def test_a_truncated_foreign_or_newer_file_is_told_apart(tmp_path):
    path = tmp_path / "m"
    trained("kneser-ney").save(path)
    data = path.read_bytes()
    arrays = tensors.load(data)
    header = json.dumps(json.loads(arrays["codenat"].tobytes()) | {"format": 99})
    arrays["codenat"] = np.frombuffer(header.encode(), np.uint8)
    for content, message in (
        (data[:-100], "truncated or damaged"),
        (b"", "not a codenat model"),
        (tensors.save({"weight": np.zeros(3)}), "not a codenat model"),
        (FOREIGN.encode(), "codenat lm import"),
        (tensors.save(arrays, {"producer": "codenat"}), "newer codenat"),
    ):
        path.write_bytes(content)
        with pytest.raises(codenat.Error, match=message):
            lm.load(path)


@pytest.mark.parametrize(
    "name", ["format-1", pytest.param("format-1-networks", marks=pytest.mark.slow)]
)
def test_a_file_of_format_1_still_scores_as_it_did(name):
    """These mixtures hold one model of every kind. Never write them again."""
    model = lm.load(DATA / f"{name}.model")
    expected = json.loads((DATA / f"{name}.json").read_text())
    assert model.score(["the cat sat on the zebra the zebra sat"])[0] == pytest.approx(
        expected, rel=1e-4
    )
    assert model.evaluate(CATS).seen_documents == 3
    assert "mouse" in model.vocabulary
