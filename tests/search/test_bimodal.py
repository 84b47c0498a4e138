import json
import random
from dataclasses import replace

import numpy as np
import pytest
from support import ROOT, write
from support.processes import run

import codenat
from codenat import lm
from codenat.executors.progress import silent
from codenat.lm.models import files
from codenat.lm.models.bimodal import WORD, Derivation
from codenat.lm.models.neural.bimodal import ProductionTable
from codenat.lm.recipe import Recipe
from codenat.search.bimodal import query_ids
from codenat.search.pairs import read_pairs
from codenat.search.training import mean_reciprocal_rank, pairs_of, train_bimodal

pytestmark = pytest.mark.usefixtures("with_torch")

# The prose and the code share no word but `item`, so only a trained model can pair them.
VERBS = {"shuffle": "mix", "shrink": "cut", "verify": "probe", "publish": "send", "purge": "wipe"}
NOUNS = {"wagon": "cart", "lantern": "lamp", "vessel": "ship", "parcel": "box", "ladder": "step"}


def modules(count, documented=True):
    rng, found = random.Random(0), {}
    for n in range(count):
        picks = [(rng.choice(list(VERBS)), rng.choice(list(NOUNS))) for _ in range(5)]
        found[f"m{n}.py"] = "".join(
            f"def {VERBS[verb]}_{NOUNS[noun]}(item):\n"
            + f'    """{verb} each {noun} item{"!" * (5 * n + k)}"""\n' * documented
            + f"    return item.{NOUNS[noun]}.{VERBS[verb]}()\n"
            for k, (verb, noun) in enumerate(picks)
        )
    return found


@pytest.fixture
def corpus(tmp_path):
    write(tmp_path / "corpus", modules(30))
    return tmp_path / "corpus"


def trained(corpus, **options):
    found = read_pairs([corpus], None, silent)
    recipe = Recipe.of({"model": "bimodal", "embedding": 16, "learning_rate": 0.02} | options)
    return train_bimodal(found, recipe, silent)[0], pairs_of(found)


@pytest.mark.parametrize("additive", [False, True])
def test_it_learns_which_words_go_with_which_code(corpus, additive):
    model, pairs = trained(corpus, additive=additive)
    pairs = list({each.entry.name: each for each in pairs}.values())
    queries = model.queries([each.words for each in pairs])
    bits = np.array([model.bits(each.derivation, queries) for each in pairs])
    assert mean_reciprocal_rank(-bits, np.arange(len(pairs))) > 0.9
    assert mean_reciprocal_rank(-bits.T, np.arange(len(pairs))) > 0.9
    assert min(model.for_search, model.for_describe) > 0


def test_it_sums_to_one_is_seeded_and_survives_a_file(corpus, tmp_path):
    model, [pair, *_] = trained(corpus, epochs=1)
    query, lexicon = model.queries([pair.words]), model.lexicon
    words = {w for each in [*VERBS.items(), *NOUNS.items()] for w in each} | {
        "each",
        "item",
        "rare",
    }
    context, parent = pair.derivation.context[2:3], np.array([WORD], np.uint64)
    each = [model.bits(Derivation(parent, query_ids(w), context), query)[0] for w in words]
    assert len(words) == len(lexicon.words) + 1
    assert np.exp2(-np.array(each)).sum() == pytest.approx(1, abs=1e-5)
    files.save(model, tmp_path / "m")
    for other in (files.load_any(tmp_path / "m"), trained(corpus, epochs=1)[0]):
        assert other.bits(pair.derivation, query) == model.bits(pair.derivation, query)
    assert trained(corpus, epochs=1, seed=1)[0].bits(pair.derivation, query) != each[0]


def test_the_noise_is_the_smoothed_grammar():
    grammar = ProductionTable(np.array([5, 5, 5, 9, 9], np.uint64), np.array([1, 1, 1, 2, 4, 4]))
    assert grammar.probability == pytest.approx([1 / 7, 4 / 7, 2 / 7, 1 / 4, 3 / 4])
    drawn = grammar.sample(np.array([0, 4]), 20_000, np.random.default_rng(0))
    assert np.bincount(drawn.ravel()) / 20_000 == pytest.approx(grammar.probability, abs=0.01)


def test_a_saved_model_reranks_in_both_directions(corpus, tmp_path):
    options = ["--model", "bimodal", "--embedding", "16", "--learning-rate", "0.02", "-o", "m"]
    done = run(tmp_path, "lm", "train", "corpus", *options)
    assert done.stdout.startswith("Saved m: bimodal (multiplicative)"), done.stderr
    assert "search: held-out MRR is" in done.stderr
    write(tmp_path / "bare", modules(4, documented=False))
    write(tmp_path / "few", modules(4))
    entries = [each.entry for each in pairs_of(read_pairs([tmp_path / "few"], None, silent))]

    def found_by(project):
        return np.mean([project.search(each.summary)[0].name == each.name for each in entries])

    for model in (tmp_path / "m", ROOT / "tests/data/format-1-bimodal.model"):
        bare, few = (codenat.Project(tmp_path / name, model) for name in ("bare", "few"))
        assert found_by(bare) >= 0.85 > found_by(codenat.Project(tmp_path / "bare")) + 0.2
        code = "def wipe_lamp(item):\n    return item.lamp.wipe(item.lamp)"
        assert "lantern" in few.describe(code)[0].text
    shown = run(tmp_path, "search", entries[-1].summary, "bare", "--model", "m").stdout
    assert shown.split()[1] == entries[-1].name


def test_a_file_of_format_1_still_scores_as_it_did(corpus):
    """This also holds the rules that make productions of a tree."""
    model = files.load_any(ROOT / "tests/data/format-1-bimodal.model")
    pairs = pairs_of(read_pairs([corpus], None, silent))[:3]
    expected = json.loads((ROOT / "tests/data/format-1-bimodal.json").read_text())
    bits = model.bits(pairs[0].derivation, model.queries([each.words for each in pairs]))
    assert bits == pytest.approx(expected, rel=1e-4)


def test_a_model_without_weight_changes_nothing(corpus, tmp_path):
    files.save(replace(trained(corpus, epochs=1)[0], for_search=0.0), tmp_path / "m")
    assert codenat.Project(corpus, tmp_path / "m").search("shrink item", k=99) == (
        codenat.Project(corpus).search("shrink item", k=99)
    )


def test_each_kind_of_model_names_its_use(corpus, tmp_path):
    bimodal = ROOT / "tests/data/format-1-bimodal.model"
    lm.train(["a b"]).save(tmp_path / "tokens")
    write(tmp_path / "bare", modules(9, documented=False))
    for args, message in [
        (["scan", "corpus", "--model", bimodal], "use it with `codenat search`"),
        (["lm", "eval", bimodal, "corpus"], "use it with `codenat search`"),
        (["search", "item", "corpus", "--model", "tokens"], "is a model of tokens"),
        (["lm", "train", "bare", "--model", "bimodal", "-o", "m"], "has 0 documented snippets"),
        (["lm", "train", "corpus", "--model", "bimodal", "--text", "-o", "m"], "leave out --text"),
        (["lm", "train", "corpus", "--model", "bimodal", "--hidden", 9, "-o", "m"], "applies only"),
        (["lm", "train", "corpus", "--additive", "-o", "m"], "only to --model bimodal"),
    ]:
        done = run(tmp_path, *args)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
