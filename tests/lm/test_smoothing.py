import math
from collections import Counter

import numpy as np
import pytest
from support.models import CATS, SMOOTHINGS, documents, trained

import codenat
from codenat import lm
from codenat.lm.models.smoothing.discounting import modified_discounts
from codenat.lm.models.smoothing.good_turing import katz_ratios, turing_mass


def test_maximum_likelihood_on_the_cats():
    model = lm.train(CATS, smoothing="mle", order=2)
    assert model.probability("cat", "the") == pytest.approx(3 / 6)
    assert model.probability("dog", "the") == pytest.approx(1 / 6)
    assert model.probability("caught", "dog") == 0
    assert model.score(CATS[:1])[0].prod() == pytest.approx(1 / 36)
    figures = model.evaluate(["the dog caught the cat"])
    assert (figures.impossible, figures.perplexity) == (1, math.inf)


def test_add_one_on_the_cats():
    model = lm.train(CATS, smoothing="add-k", order=2, unknown=False)
    assert model.probability("caught", "dog") == pytest.approx(1 / 10)
    assert model.probability("caught", "cat") == pytest.approx(2 / 12)
    trigrams = lm.train(CATS, smoothing="add-k", k=0.5)
    assert trigrams.probability("the") == pytest.approx(3.5 / 8)
    assert trigrams.probability("sat", "mat cat") == pytest.approx(1 / 10)


def test_good_turing_on_a_catch_of_fish():
    unseen, seen_once = turing_mass(np.array([10, 3, 2, 1, 1, 1]), 1)
    assert (unseen, seen_once / 3) == pytest.approx((3 / 18, 1 / 27))


def test_katz_frees_what_turing_gives_the_unseen_and_backs_off_to_them_alone():
    count = np.repeat(np.arange(1, 8), [600, 200, 100, 60, 40, 28, 21])
    kept = count * np.array([1, *katz_ratios(count), 1]).take(count, mode="clip")
    assert (count - kept).sum() == pytest.approx(600)
    model = lm.train(CATS, smoothing="good-turing", order=2)
    unigrams = lm.train(CATS, smoothing="good-turing", order=1)
    assert model.probability("cat", "the") == pytest.approx(2.5 / 6)
    ratios = [model.probability(each, "the") / unigrams.probability(each) for each in ("on", "the")]
    assert ratios[0] == pytest.approx(ratios[1])


def slow(smoothing, corpus, order):
    """The textbook recursion."""
    counts = Counter(
        tuple(padded[end - n : end + 1])
        for each in corpus
        for padded in [["START", *each, None]]
        for end in range(1, len(padded))
        for n in range(min(order, end + 1))
    )
    size = sum(len(gram) == 1 for gram in counts) + 1
    if smoothing == "kneser-ney":
        precursors = Counter(gram[1:] for gram in counts)
        for gram in counts:
            if len(gram) < order and gram[0] != "START":
                counts[gram] = precursors[gram]

    def discount(length, count):
        n = Counter(each for gram, each in counts.items() if len(gram) == length)
        y, k = n[1] / (n[1] + 2 * n[2]), min(count, 3)
        return y if smoothing == "absolute" else k - (k + 1) * y * n[k + 1] / n[k]

    def probability(token, context):
        shorter = probability(token, context[1:]) if context else 1 / size
        followers = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == context}
        count, total = followers.get(token, 0), sum(followers.values())
        if not total:
            return shorter
        if smoothing == "jelinek-mercer":
            return 0.7 * count / total + 0.3 * shorter
        if smoothing == "witten-bell":
            return (count + len(followers) * shorter) / (total + len(followers))
        taken = {each: discount(len(context) + 1, each) for each in set(followers.values())}
        freed = sum(map(taken.get, followers.values()))
        return (count - taken.get(count, 0) + freed * shorter) / total

    return probability


@pytest.mark.parametrize("smoothing", ["jelinek-mercer", "witten-bell", "absolute", "kneser-ney"])
def test_interpolation_agrees_with_the_slow_reference(smoothing):
    corpus, test = documents(3, 60, 200), max(documents(4, 8, 200), key=len)[:25]
    model = lm.train(corpus, smoothing=smoothing, weight=0.7 if "mercer" in smoothing else None)
    assert model.notes == []
    padded, reference = ["START", *test, None], slow(smoothing, corpus, 3)
    expected = [
        reference(padded[n], tuple(padded[max(n - 2, 0) : n])) for n in range(1, len(padded))
    ]
    assert model.score([test])[0] == pytest.approx(expected, rel=1e-5)


def test_chen_and_goodmans_discounts():
    count = np.repeat([1, 2, 3, 4, 9], [60, 20, 10, 5, 7])
    assert modified_discounts(count) == pytest.approx([0.6, 1.1, 1.8])


@pytest.mark.parametrize("corpus", [["a b", "b c", "c", "a c"], CATS * 5, ["a"]])
@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_a_tiny_corpus_or_one_without_singletons_still_gives_a_model(corpus, smoothing):
    model = lm.train(corpus, smoothing=smoothing, order=5, unknown=False)
    for context in ("", "a", "the cat", "x y"):
        assert sum(p for _, p in model.predict(context, None)) == pytest.approx(1)
    if smoothing == "kneser-ney":
        assert "fixed discounts 0.5, 1, 1.5" in model.notes[-1]


def test_fitted_weights_beat_fixed_ones():
    def bits(**options):
        return lm.train(documents(0, 150), **options).evaluate(documents(1)).bits_per_token

    fixed = min(bits(smoothing="jelinek-mercer", weight=each) for each in (0.2, 0.5, 0.8))
    assert bits(smoothing="jelinek-mercer") < fixed
    assert bits(smoothing="jelinek-mercer", dev=documents(2)) < fixed
    assert bits(cache=True) < min(bits(), bits(cache_weight=0.9))
    assert bits(model="cache", dev=documents(2)) < bits()


def test_dev_data_that_is_split_off_is_counted_all_the_same():
    everything = {token for each in documents(0) for token in each}
    assert trained("jelinek-mercer").vocabulary == trained("cache model").vocabulary == everything
    one_document = [sum(documents(0), [])]  # noqa: RUF017
    assert lm.train(one_document, smoothing="jelinek-mercer", cache=True).vocabulary == everything


def test_the_classic_cache_is_a_plain_interpolation():
    plain = lm.train(CATS, order=2)
    cached = lm.train(CATS, order=2, cache_weight=0.25, cache_order=1)
    for token, context, share in (("dog", "the dog sat on the", 1 / 5), (None, "the dog", 0)):
        expected = 0.75 * plain.probability(token, context) + 0.25 * share
        assert cached.probability(token, context) == pytest.approx(expected)
    assert cached.probability("the") == pytest.approx(plain.probability("the"))
    assert cached.probability("zebra", "the zebra") > 0.125


def test_a_closed_vocabulary_shares_the_unknown_tokens_probability_out():
    model = lm.train(CATS, smoothing="mle", order=2, vocabulary=2)
    assert model.vocabulary == {"the", "cat"}
    assert (
        model.probability("dog", "the")
        == model.probability("zebra", "the")
        == pytest.approx(3 / 6 / 9)
    )


def test_a_mixture_learns_whom_to_trust_where():
    cats, dogs = ([[kind, *(kind + each for each in d)] for d in documents(0, 80)] for kind in "cd")
    dev, test = (
        [[kind, *(kind + each for each in d)] for d in documents(seed, 120) for kind in "cd"]
        for seed in (1, 2)
    )
    parts = lm.train(cats), lm.train(dogs)
    mixed = np.concatenate([each[1:] for each in lm.mix(parts, dev).score(test)])
    best = np.concatenate([parts[each[0] == "d"].score([each])[0][1:] for each in test])
    known = parts[0].vocabulary | parts[1].vocabulary | {None}
    is_known = [token in known for each in test for token in (*each[1:], None)]
    assert np.log2(best / mixed)[is_known].mean() < 0.2  # Equal weights would lose a whole bit.


def test_a_mixture_is_never_fitted_on_training_data():
    parts = trained("kneser-ney"), trained("other data")
    with pytest.raises(codenat.Error, match="all of the dev data was trained on"):
        lm.mix(parts, documents(0))
    long = [each for each in documents(2) if len(each) > 9]
    assert lm.mix(parts, long + documents(0)[:3]).notes == [
        "left out 3 dev documents seen in training"
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 0}, "--order is 0"),
        ({"order": "3"}, "give a whole number"),
        ({"smoothing": "laplace"}, "give one of mle, add-k"),
        ({"k": 2}, "--add-k applies only to --smoothing add-k"),
        ({"model": "cache", "order": 4}, "--order applies only to"),
        ({"cache_weight": math.nan}, "between 0 and 1"),
        ({"oder": 4}, "unknown option 'oder'"),
        ({"dev": ["a b"]}, "nothing to fit on --dev"),
    ],
)
def test_an_option_that_is_wrong_or_would_be_ignored_is_refused(options, message):
    with pytest.raises(codenat.Error, match=message):
        lm.train(CATS, **options)


def test_a_truth_value_is_no_number():
    with pytest.raises(codenat.Error, match="whole number"):
        lm.train(CATS, order=True)
