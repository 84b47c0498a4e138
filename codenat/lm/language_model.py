"""A trained model, as the library hands it out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from codenat.arrays import Floats
from codenat.errors import Error
from codenat.executors.progress import Progress, silent
from codenat.lm.corpus import Corpus, Documents, StrPath, corpus_of, ids_of, resolved, texts
from codenat.lm.evaluation import Evaluation, Scores, score, summary
from codenat.lm.models import files
from codenat.lm.models.backoff import Backoff
from codenat.lm.models.protocol import SpelledText, probabilities
from codenat.lm.models.variants import DYNAMIC_RATE, dynamic, self_normalised
from codenat.ngram.grams import BOUNDARY


class Model:
    """A trained language model, from `train`, `mix`, `load` or `load_arpa`.

    As a token, None stands for the end of a document.
    """

    def __init__(self, saved: files.Saved, notes: Sequence[str] = ()) -> None:
        self._saved = saved
        self.notes = list(notes)
        """What training had to say, such as that it fell back to fixed discounts."""

    @property
    def description(self) -> str:
        """The kind of model in a few words, such as "kneser-ney 3-gram"."""
        return self._saved.origin.description

    @property
    def vocabulary(self) -> frozenset[str]:
        """The tokens that the model knows from training."""
        return frozenset(self._saved.model.vocabulary.words.values())

    def probability(self, token: str | None, context: Iterable[str] | str = ()) -> float:
        """Return the probability of a token in a document that begins with `context`."""
        corpus = Corpus.of([context, [] if token is None else [token]])
        before, asked = corpus._documents
        text = SpelledText([np.append(before, asked)], corpus._words)
        return float(probabilities(self._saved.model, text)[len(before) + 1])

    def predict(
        self, context: Iterable[str] | str = (), k: int | None = 10
    ) -> list[tuple[str | None, float]]:
        """Return the `k` likeliest tokens after `context`, or all, with their probabilities."""
        if k is not None and k < 0:
            raise Error(f"k is {k}: give 0 or more, or None for every token")
        model, corpus = self._saved.model, Corpus.of([context])
        text, words = SpelledText(corpus._documents, corpus._words), model.vocabulary.words
        tokens = np.union1d(model.vocabulary.ids, text.vocabulary)
        [row] = model.read(text).distribution(
            np.zeros(1, np.float32), np.array([len(text) - 1]), tokens
        )
        best = np.argsort(-row, kind="stable")[: np.count_nonzero(row)][:k]
        return [
            (None if key == BOUNDARY else words.get(key) or corpus._words[key], p)
            for key, p in zip(tokens[best].tolist(), row[best].tolist(), strict=True)
        ]

    def score(self, corpus: Documents, *, normalised: bool = True) -> list[Floats]:
        """Return each document's probabilities: one a token, and one for its end.

        A network trained by NCE is several times faster, and nearly right, if not `normalised`.
        """
        model = self._saved.model if normalised else self_normalised(self._saved.model)
        if isinstance(model, Backoff):
            documents, words = ids_of(resolved(corpus)), None
        else:
            documents, words = (corpus := corpus_of(corpus))._documents, corpus._words
        if not documents:
            return []
        probability = score(model, texts(documents, words), False, silent).probability
        return np.split(probability, np.cumsum([len(ids) + 1 for ids in documents[:-1]], dtype=int))

    def evaluate(
        self, corpus: Documents, *, mrr: bool = False, progress: Progress | None = None
    ) -> Evaluation:
        """Measure how well the model predicts a corpus. `mrr` adds the figures of rank."""
        return self._evaluate(corpus_of(corpus, progress), mrr, progress or silent)[0]

    def _evaluate(self, corpus: Corpus, mrr: bool, progress: Progress) -> tuple[Evaluation, Scores]:
        model, documents = self._saved.model, corpus._require("test")._documents
        scores = score(model, texts(documents, corpus._words), mrr, progress)
        is_seen = self._saved.origin.has_seen(documents)
        return summary(scores, len(model.vocabulary) - 1, is_seen), scores

    def dynamic(self, rate: float = DYNAMIC_RATE) -> "Model":
        """Return a model whose networks go on learning from each document as they read it."""
        model, origin = self._saved
        origin = replace(origin, description=f"dynamic {origin.description}")
        return Model(files.Saved(dynamic(model, rate), origin))

    def save(self, path: StrPath) -> None:
        """Write the model to one file, which `load` reads."""
        files.save(self._saved, Path(path))

    def save_arpa(self, path: StrPath) -> None:
        """Write an n-gram model in the ARPA format. A name that ends in .gz is compressed."""
        from codenat.lm.arpa import to_arpa
        from codenat.lm.plain_text import write_text

        if not isinstance(model := self._saved.model, Backoff):
            raise Error(
                f"ARPA cannot hold this model ({self.description}): "
                "export one trained with --model ngram, and without --cache"
            )
        write_text(Path(path), to_arpa(model))


def load(path: StrPath) -> Model:
    """Read a model that `Model.save` or `codenat lm train` wrote."""
    return Model(files.load(Path(path)))


def load_arpa(path: StrPath) -> Model:
    """Read an n-gram model from an ARPA file, which may be compressed with gzip."""
    from codenat.lm.arpa import from_arpa
    from codenat.lm.models.origin import Origin

    model = from_arpa(Path(path))
    return Model(files.Saved(model, Origin.of(f"imported {len(model.orders)}-gram", [], [])))
