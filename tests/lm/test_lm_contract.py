"""What holds for every model."""

import math

import numpy as np
import pytest
from support.models import MIXTURES, RECIPES, documents, fresh, trained

from codenat import lm
from codenat.lm.models.protocol import SpelledText

pytestmark = pytest.mark.slow

NAMES = [*RECIPES, *MIXTURES, "dynamic"]
every_model = pytest.mark.parametrize("name", NAMES)
TEST = documents(1, 12, words=70)


def read(name):
    model, text = trained(name)._saved.model, SpelledText(lm.Corpus.of(TEST)._documents)
    return model, text, model.read(text), np.union1d(model.vocabulary.ids, text.vocabulary)


@every_model
def test_it_sums_to_one_in_every_context(name):
    _, text, reading, tokens = read(name)
    at = text.predicted
    table = reading.distribution(np.full(len(at), np.nan, np.float32), at, tokens)
    assert np.nansum(table, axis=1) + reading.rest[at] == pytest.approx(1, abs=2e-5)
    assert np.nanmin(table) >= 0
    assert (~np.isnan(table)).sum(axis=1).tolist() == reading.known[at].tolist()


@every_model
def test_single_tokens_agree_with_the_whole_distribution(name):
    _, text, reading, tokens = read(name)
    at, share = text.predicted, np.full(len(text), -1, np.float32)
    table = reading.distribution(share[at], at, tokens)
    for ids in (None, np.random.default_rng(0).choice(tokens, len(text))):
        column = tokens.searchsorted((text.ids if ids is None else ids)[at])
        expected = table[np.arange(len(at)), column]
        assert reading.probability(share, ids)[at] == pytest.approx(expected, abs=1e-6)


@every_model
def test_a_token_never_seen_gets_no_more_than_one_share(name):
    distinct = len({token for each in documents(0) for token in each})
    for document in TEST[:6]:
        found = trained(name).probability("never seen", document[:9])
        assert found <= 1 / distinct
        assert found > 0 or name.startswith(("mle", "no unknown"))


@pytest.mark.parametrize("name", [each for each in NAMES if each != "folds"])
def test_a_score_depends_on_nothing_later_and_on_no_other_document(name):
    """Folds are the exception: they look at a whole document to find who has not seen it."""
    model, document = trained(name), max(TEST, key=len)
    among_others = model.score(map(" ".join, TEST))[TEST.index(document)]
    for cut in (0, 1, 17):
        alone = model.probability(document[cut], document[:cut])
        assert alone == pytest.approx(among_others[cut], rel=1e-3)
    assert model.probability(None, document) == pytest.approx(among_others[-1], rel=1e-3)


@every_model
def test_it_survives_saving_and_repeats_with_its_seed(name, tmp_path):
    for file, model in (("a", trained(name)), ("b", fresh(name))):
        model.save(tmp_path / file)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    loaded = lm.load(tmp_path / "a")
    assert loaded.evaluate(TEST, mrr=True) == trained(name).evaluate(TEST, mrr=True)
    assert loaded.predict(TEST[0]) == trained(name).predict(TEST[0])


@pytest.mark.parametrize("name", ["kneser-ney", "add-k", "cache model", "nested mixture"])
def test_the_figures_are_those_of_one_prediction_at_a_time(name):
    model, document = trained(name), max(TEST, key=len)[:30]
    ranks, bits = [], []
    for cut, token in enumerate([*document, None]):
        offered = [each for each, _ in model.predict(document[:cut])]
        ranks.append(offered.index(token) + 1 if token in offered else math.inf)
        bits.append(-math.log2(model.probability(token, document[:cut])))
    figures = model.evaluate([document], mrr=True)
    assert figures.tokens == 31
    assert figures.unknown == sum(each not in model.vocabulary for each in document)
    assert figures.mrr == pytest.approx(np.mean(1 / np.array(ranks)))
    assert figures.top_5 == pytest.approx(np.mean(np.array(ranks) <= 5))
    assert figures.bits_per_token == pytest.approx(np.mean(bits), rel=1e-4)
    assert figures.perplexity == pytest.approx(2**figures.bits_per_token)
    assert figures.log_likelihood == pytest.approx(-sum(bits) * math.log(2), rel=1e-4)
