"""Completion learns from places where the code went much the same way."""

import numpy as np
import pytest

from codenat.completion.analogies import Analogies
from codenat.completion.concordance import Concordance, ShapedText
from codenat.completion.lexical import LexicalCode, categories_of, ids_of
from codenat.completion.similar_places import MEASURES, SimilaritySearch
from codenat.ngram.table import Counts
from codenat.sources.languages import languages

WORDS = ["(", ")", "=", ",", ".", "if", "1", *"abcdefgh"]


def text_of(words):
    categories = categories_of(words, languages()["python"])
    return ShapedText.of(LexicalCode(ids_of(words), categories, np.full(len(words), -1)))


def search_in(files, before, without=-1):
    texts = list(map(text_of, files))
    others = [text.ids for number, text in enumerate(texts) if number != without]
    counts = Counts().changed(others) if others else Counts()
    return SimilaritySearch(text_of(before), False, Concordance(texts), counts, without)


def random_words(rng, most):
    return rng.choices(WORDS, k=rng.randrange(most))


def shared_shapes(shapes, others):
    """Count the shapes, up to eight, in which two runs end alike."""
    same = [a == b for a, b in zip(shapes[::-1][:8], others[::-1][:8], strict=False)]
    return [*same, False].index(False)


def test_a_place_with_the_longest_run_of_the_same_shapes_is_found(rng):
    for _ in range(30):
        files = [text_of(rng.choices(WORDS, k=300)) for _ in range(3)]
        concordance, before = Concordance(files), text_of(rng.choices(WORDS, k=20))
        shapes = concordance.text.shapes
        lengths = np.array([shared_shapes(shapes[:n], before.shapes) for n in range(len(shapes))])
        assert lengths[concordance.shaped_like(before, -1)].max() == lengths.max()


def test_no_place_is_in_the_file_that_the_buffer_replaces(rng):
    for _ in range(60):
        files, without = [random_words(rng, 120) for _ in range(3)], rng.randrange(3)
        search = search_in(files, files[without][: rng.randrange(120)], without)
        start = sum(map(len, files[:without]))
        stored = range(start, start + len(files[without]))
        for source, similar in search.sources.items():
            assert source == "buffer" or not any(place in stored for place in similar.places)
            assert similar.similarity.shape == (len(MEASURES), len(similar.places))
            assert ((similar.similarity >= 0) & (similar.similarity < 1.001)).all()
            votes = Analogies(search.before).votes(similar)
            total = votes.shares.sum(axis=1)
            assert total == pytest.approx(1 - votes.new, abs=1e-4) or not total.any()


def test_a_copy_of_the_text_is_the_most_similar_place(rng):
    for _ in range(20):
        files = [rng.choices(WORDS, k=200) for _ in range(3)]
        similar = search_in(files, files[1][:150]).sources["passages"]
        assert similar.places[0] == 350
        assert similar.similarity[:, 0] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("usual", "expected"), [("rows", "cells"), ("size", "count")])
def test_a_place_votes_for_the_name_that_plays_the_same_part(usual, expected):
    code = "def f ( ) : {} = load ( ) ; {} = measure ( ) ; show ("
    before = code.format("cells", "count").split()
    search = search_in([[*code.format("rows", "size").split(), usual, ")"]], before)
    analogies = Analogies(search.before)
    for shares in analogies.votes(search.sources["passages"]).shares:
        assert before[analogies.tokens[shares.argmax()]] == expected and shares.max() > 0.9


@pytest.mark.parametrize("usual", range(3))
def test_a_habit_of_the_repository_carries_over_to_new_names(repo, usual):
    def function(number):
        names = [f"{word}{number}" for word in ("apple", "brick", "cloud")]
        makers = zip(names, ("pick", "bake", "spot"), strict=True)
        body = "".join(f"    {name} = {maker}()\n" for name, maker in makers)
        return f"def task{number}():\n{body}    deliver(", names[usual]

    repo.write({f"m{number}.py": "{}{})\n".format(*function(number)) for number in range(12)})
    text, expected = function(99)
    assert repo.project.complete("new.py", text, len(text))[0].text == expected
