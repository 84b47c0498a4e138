import random

import numpy as np
import pytest
from support import reference

from codenat.arrays import KeyIndex, find, run_starts
from codenat.lm.models.caches import CacheModelPredictions
from codenat.lm.models.fitting import fit_mixer
from codenat.lm.models.protocol import SpelledText
from codenat.ngram import grams
from codenat.ngram.batch import Batch
from codenat.ngram.cache_model import CachePredictions, by_document, surprisal
from codenat.ngram.experts import FEATURE_NAMES, UNSEEN, count_for_experts, hits_for
from codenat.ngram.likeliest import likeliest
from codenat.ngram.mixer import mix, shipped_mixer
from codenat.ngram.position import Position
from codenat.ngram.table import Counts

both_ways = pytest.mark.parametrize("backward", [False, True])
seeds = pytest.mark.parametrize("seed", range(5))


def corpus(seed, files=4):
    rng = random.Random(seed)
    words = [rng.getrandbits(64) for _ in range(12)]
    weights = [1 / rank**2 for rank in range(1, 13)]
    return [rng.choices(words, weights, k=rng.choice([0, 1, 3, 30, 150])) for _ in range(files)]


def arrays(documents):
    return [np.array(each, np.uint64) for each in documents]


def batch_of(documents):
    return Batch(Counts().changed(arrays(documents)), arrays(documents))


def predicted(batch, number, backward):
    """A document's positions in reading order, its closing boundary included."""
    positions = list(range(*batch.text.starts[number : number + 2]))
    return (positions[::-1] if backward else positions)[1:]


@seeds
@both_ways
def test_evidence_agrees_with_the_slow_reference(seed, backward):
    documents = corpus(seed)
    batch = batch_of(documents)
    expert_counts = count_for_experts(batch, backward)
    for number, document in enumerate(documents):
        others = documents[:number] + documents[number + 1 :]
        for read, position in enumerate(predicted(batch, number, backward), 1):
            hits, context = reference.evidence(others, document, read, backward)
            assert expert_counts.hits[:, position].tolist() == hits
            assert expert_counts.context[:, position].tolist() == context


@seeds
def test_any_candidate_has_the_evidence_that_it_would_have_as_the_token(seed):
    documents, rng = corpus(seed), random.Random(seed)
    batch = batch_of(documents)
    for number, document in enumerate(documents):
        others = documents[:number] + documents[number + 1 :]
        positions = np.array(predicted(batch, number, False)[:-1], int)
        tokens = rng.choices([*batch.text.ids[batch.text.ids > 0].tolist(), 7], k=len(positions))
        hits = hits_for(batch, positions, np.array(tokens, np.uint64))
        for read, token in enumerate(tokens):
            edited = [*document[:read], token]
            assert hits[:, read].tolist() == reference.evidence(others, edited, read + 1, False)[0]


@seeds
def test_the_likeliest_tokens_agree_with_the_whole_distribution(seed):
    documents = arrays(corpus(seed, 6))
    counts = Counts().changed(documents[:4] * 2).changed(documents[4:], documents[:4])
    batch, fresh = (Batch(each, documents) for each in (counts, Counts().changed(documents)))
    positions, tokens = SpelledText(documents).predicted, batch.text.vocabulary
    table = CachePredictions(batch).distribution(np.zeros(len(positions)), positions, tokens)
    row, ids, probability = found = likeliest(batch, positions, 3)
    assert probability == pytest.approx(table[row, find(tokens, ids)], abs=1e-5)
    assert probability[run_starts(row)] == pytest.approx(table.max(axis=1), abs=1e-5)
    assert probability.sum() > 0.995 * np.sort(table)[:, -3:].sum()
    assert all(map(np.array_equal, found, likeliest(fresh, positions, 3)))


@seeds
@both_ways
@pytest.mark.parametrize("files", [1, 3])
def test_probabilities_sum_to_one(seed, backward, files):
    documents = corpus(seed, files)
    batch = batch_of(documents)
    expert_counts, positions = count_for_experts(batch, backward), predicted(batch, 0, backward)
    # Predictions backwards is reading the mirrored documents forwards.
    mirror = batch_of([each[:: -1 if backward else 1] for each in documents])
    known = {0, *(token for each in documents[1:] for token in each)}
    for read, position in enumerate(positions[:40], 1):
        candidates = np.array([*known, 12345], np.uint64)
        hits = hits_for(mirror, np.full(len(candidates), read), candidates)
        there = expert_counts.at(np.full(len(candidates), position))
        found = mix(shipped_mixer(backward), there._replace(hits=hits))
        assert found[:-1].sum() + UNSEEN * found[-1] == pytest.approx(1, abs=1e-5)
        assert 0 < found[-1] < 1 / len(known)
        known.add(int(batch.text.ids[position]))


@seeds
@both_ways
def test_forgetting_and_learning_equal_counting_afresh(seed, backward):
    documents = arrays(corpus(seed, 8))
    counts = Counts().changed(documents[:5]).changed(documents[5:7], documents[:2])
    counts = counts.changed([documents[7], documents[0]], [documents[5]])
    now = [documents[n] for n in (0, 2, 3, 4, 6, 7)]
    changed, fresh = (
        count_for_experts(Batch(each, now), backward) for each in (counts, Counts().changed(now))
    )
    assert np.array_equal(changed.hits, fresh.hits)
    assert np.array_equal(changed.context, fresh.context)


@seeds
def test_leaving_a_file_out_equals_never_having_counted_it(seed):
    documents = arrays(corpus(seed))
    left_out = batch_of(documents)
    never_counted = Batch(Counts().changed(documents[1:]), documents[:1], counted=False)
    first, second = (by_document(each, surprisal(each))[0] for each in (left_out, never_counted))
    assert first == pytest.approx(second, abs=1e-4)


@seeds
def test_whole_distributions_agree_with_single_candidates_when_files_have_changed(seed):
    documents = arrays(corpus(seed, 6))
    batch = Batch(
        Counts().changed(documents[:4]).changed(documents[4:], documents[:1]), documents[3:]
    )
    tokens, positions = (
        np.unique(np.concatenate([*documents, batch.text.ids])),
        SpelledText(documents[3:]).predicted,
    )
    predictions = CacheModelPredictions(batch)
    table = predictions.distribution(predictions.rest[positions] / UNSEEN, positions, tokens)
    pairs = positions.repeat(len(tokens))
    hits = hits_for(batch, pairs, np.tile(tokens, len(positions)))
    one_by_one = mix(
        shipped_mixer(False), count_for_experts(batch, False).at(pairs)._replace(hits=hits)
    )
    assert table.ravel() == pytest.approx(one_by_one, abs=1e-6)


@pytest.mark.parametrize("size", [0, 1, 5, 3000])
def test_an_index_finds_what_a_search_finds(size):
    rng = np.random.default_rng(size)
    haystack, needles = np.unique(rng.integers(9000, size=size)), rng.integers(-2, 9000, size=5000)
    assert KeyIndex(haystack).find(needles).tolist() == find(haystack, needles).tolist()


def test_texts_too_large_to_pack_are_sorted_alike():
    rng = np.random.default_rng(0)
    prefix, token, positions = rng.integers(5, size=99), rng.integers(5, size=99), np.arange(99)
    packed, plain = (grams.sorted_keys(prefix, token, positions, 5, size) for size in (99, 2**60))
    assert np.array_equal(packed, plain)


def test_a_fitted_mixer_learns_to_trust_the_file_and_repeats_with_its_seed():
    rng = random.Random(0)
    documents = [[rng.getrandbits(64) for _ in range(5)] * 40 for _ in range(10)]
    batch = batch_of(documents)
    expert_counts = count_for_experts(batch, False).at(np.flatnonzero(batch.text.ids))
    first, second = (mix(fit_mixer(expert_counts, 60), expert_counts) for _ in range(2))
    assert np.median(first) > 0.99
    assert np.array_equal(first, second)


def test_one_position_has_the_cache_models_probabilities():
    rng = np.random.default_rng(0)
    stored, *others = [rng.integers(1, 6, 300).astype(np.uint64) for _ in range(4)]
    counts = Counts().changed([stored, *others]).changed([], [stored])
    document = np.append(rng.integers(1, 8, 150), stored[:50]).astype(np.uint64)
    predictions = CachePredictions(Batch(Counts().changed(others), [document], counted=False))
    tokens = np.arange(6, dtype=np.uint64)
    for size in (0, 1, 2, 5, 6, 63, 64, 65, 170, 200):
        position = Position(counts, document[:size])
        column = np.where(position.ids < 6, position.ids.astype(int), -1)
        [expected] = predictions.distribution(np.zeros(1, np.float32), np.array([size + 1]), tokens)
        assert position.per_hit @ position.hits(tokens, column) == pytest.approx(expected, rel=1e-4)


@seeds
def test_one_position_has_the_evidence_of_the_batch(seed):
    stored, *others = arrays(corpus(seed, 6))
    counts = Counts().changed([stored, *others]).changed([], [stored])
    document = np.concatenate([stored, *arrays(corpus(seed + 5, 2)), *others])[:200]
    batch = Batch(counts, [document], counted=False)
    expert_counts, tokens = count_for_experts(batch, False), np.unique(batch.text.ids)
    for size, token in enumerate(batch.text.ids[1:]):
        position, expected = Position(counts, document[:size]), expert_counts.at(size + 1)
        differing = np.flatnonzero(position.statistics != expected.context)
        assert [FEATURE_NAMES[row] for row in differing] == [], size
        hits = position.hits(tokens, find(tokens, position.ids))
        assert hits[:, tokens.searchsorted(token)].tolist() == expected.hits.tolist(), size
