"""A trained model, as the library hands it out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from xxhash import xxh3_128_hexdigest

from codenat.arrays import Floats
from codenat.errors import Error
from codenat.executors.progress import Progress, silent
from codenat.lm.corpus import Corpus, Documents, StrPath, corpus_of, ids_of, resolved, texts
from codenat.lm.evaluation import Evaluation, Scores, score, summary
from codenat.lm.models import files
from codenat.lm.models.backoff import Backoff
from codenat.lm.models.mixture import Mixture
from codenat.lm.models.protocol import SpelledText, probabilities
from codenat.lm.models.variants import DYNAMIC_RATE, dynamic, networks, self_normalised
from codenat.lm.token_scores import TokenScore, token_scores
from codenat.ngram.grams import BOUNDARY
from codenat.storage.cache import Cache, Record, digest
from codenat.storage.files import write_file

Tokens = Iterable[str] | str
Source = Tokens | None
"""What the encoder of an encoder-decoder reads."""
_TIMES = "training-times"  # In place of the program's version, as they hold for any.


def _name_in_cache(content: bytes) -> str:
    """Return the name of the record that holds the training time of a model's file.

    The time is not in the file, so that training again gives the very same file.
    """
    return digest(xxh3_128_hexdigest(content))


class Model:
    """A trained language model, from `train`, `mix`, `load` or `load_arpa`.

    As a token, None stands for the end of a document.
    """

    def __init__(
        self, saved: files.Saved, notes: Sequence[str] = (), seconds: float | None = None
    ) -> None:
        self._saved, self._seconds = saved, seconds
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

    @property
    def weights(self) -> list[float] | None:
        """The weights of the parts, if it is a linear mixture."""
        model = self._saved.model
        is_linear = isinstance(model, Mixture) and isinstance(model.gate, np.ndarray)
        return model.layout().arrays["fixed"].astype(float).round(6).tolist() if is_linear else None

    @property
    def training_seconds(self) -> float | None:
        """How long it took to train, if that was on this machine and the cache still knows."""
        if self._seconds is None:
            record = Cache(_TIMES).read(_name_in_cache(files.as_bytes(self._saved)))
            self._seconds = record and record.facts["seconds"]
        return self._seconds

    def probability(
        self, token: str | None, context: Tokens = (), *, source: Source = None
    ) -> float:
        """Return the probability of a token in a document that begins with `context`."""
        before, asked = (
            self._beginning(context, source),
            Corpus.of([[] if token is None else [token]]),
        )
        document = np.append(before._documents[0], asked._documents[0])
        text = SpelledText([document], before._words | asked._words)
        return float(probabilities(self._saved.model, text)[len(before._targets[0]) + 1])

    def predict(
        self, context: Tokens = (), k: int | None = 10, *, source: Source = None
    ) -> list[tuple[str | None, float]]:
        """Return the `k` likeliest tokens after `context`, or all, with their probabilities."""
        if k is not None and k < 0:
            raise Error(f"k is {k}: give 0 or more, or None for every token")
        model, corpus = self._saved.model, self._beginning(context, source)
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

    def generate(self, context: Tokens = (), most: int = 50, *, source: Source = None) -> list[str]:
        """Go on from `context` with the likeliest token, until the end or for `most` tokens."""
        [before], following = Corpus.of([context]), list[str]()
        source = None if source is None else next(iter(Corpus.of([source])))
        while len(following) < most:
            [(token, _)] = self.predict(before + following, 1, source=source)
            if token is None:
                break
            following.append(token)
        return following

    def _beginning(self, context: Tokens, source: Source) -> Corpus:
        """Return the one document that is to be continued."""
        if source is None:
            return Corpus.of([context])
        if not any(network.net.encoder for network in networks(self._saved.model)):
            raise Error(f"this model ({self.description}) reads no source: leave it out")
        return Corpus.of_pairs([(source, context)])

    def score(self, corpus: Documents, *, normalised: bool = True) -> list[Floats]:
        """Return each document's probabilities: one a token, and one for its end.

        A network trained by NCE is several times faster, and nearly right, if not `normalised`.
        """
        model = self._saved.model if normalised else self_normalised(self._saved.model)
        if isinstance(model, Backoff) and not isinstance(corpus, Corpus):
            documents = targets = ids_of(resolved(corpus))
            words = None
        else:
            corpus = corpus_of(corpus)
            documents, targets, words = corpus._documents, corpus._targets, corpus._words
        if not documents:
            return []
        probability = score(model, texts(documents, words), False, silent).probability
        return np.split(probability, np.cumsum([len(ids) + 1 for ids in targets[:-1]], dtype=int))

    def log_probabilities(self, corpus: Documents) -> list[float]:
        """Return the natural log-probability of each document, its end included."""
        with np.errstate(divide="ignore"):
            return [float(np.log(tokens, dtype=float).sum()) for tokens in self.score(corpus)]

    def token_scores(self, corpus: Documents, *, mrr: bool = False) -> list[TokenScore]:
        """Return the rows of `lm eval --tokens`. `mrr` adds their ranks."""
        corpus = corpus_of(corpus)
        if not len(corpus):
            return []
        documents = texts(corpus._documents, corpus._words)
        return token_scores(corpus, score(self._saved.model, documents, mrr, silent))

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
        return Model(files.Saved(dynamic(model, rate), origin), seconds=self._seconds)

    def save(self, path: StrPath) -> None:
        """Write the model to one file, which `load` reads."""
        write_file(Path(path), content := files.as_bytes(self._saved))
        if self._seconds is not None:
            Cache(_TIMES).write(_name_in_cache(content), Record({"seconds": self._seconds}, {}))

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
