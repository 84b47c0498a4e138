"""Score nearness in meaning with a pretrained sentence encoder."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import groupby
from typing import NamedTuple

import numpy as np
import xxhash

from codenat.arrays import Floats
from codenat.errors import Error
from codenat.search.files import IndexedProject
from codenat.storage.cache import Cache, Record, digest
from codenat.syntax.stream import token_id
from codenat.syntax.words import subwords

_POINTS = 80.0  # What a cosine of 1 is worth beside the default ranking's score.
_NEAR = 0.3  # The least cosine of a hit that has no word of the query.
_MOST_CHARACTERS, _MOST_LINES = 400, 40  # Of a passage.
_BATCH, _SAVE_SECONDS = 64, 20


class _EncodedSnippets(NamedTuple):
    """The vectors of the snippets that the last search was allowed to find."""

    state: object  # The snapshot, and the allowed snippets.
    numbers: list[int]
    vectors: Floats


class Encoder:
    """A Sentence Transformers model, given as a folder or by its name on Hugging Face."""

    def __init__(self, name: str) -> None:
        if not find_spec("sentence_transformers"):
            raise Error(
                "an encoder needs Sentence Transformers: "
                "run `pip install '.[encoder]'` in codenat's checkout"
            )
        from codenat.search.pretrained import load_encoder

        with _quiet():
            self._model = load_encoder(name)
        checksum = xxhash.xxh3_128(repr(self._model).encode())
        for weights in self._model.parameters():
            checksum.update(weights.detach().float().cpu().numpy())
        self._identity = checksum.hexdigest()
        self._encoded = _EncodedSnippets(None, [], np.zeros(0))

    def points(
        self, indexed: IndexedProject, query: str, allowed: set[int], matching: Collection[int]
    ) -> dict[int, float]:
        """Score the allowed snippets that are `matching` the query's words, or near in meaning."""
        state = indexed.snapshot, allowed
        if self._encoded.state != state:
            passages = _passages(indexed, allowed)
            vectors = self._vectors(indexed, list(passages.values()))
            self._encoded = _EncodedSnippets(state, list(passages), vectors)
        asked = self._model.encode_query(query, normalize_embeddings=True, show_progress_bar=False)
        cosines = (self._encoded.vectors @ asked).tolist()
        return {
            number: _POINTS * cosine
            for number, cosine in zip(self._encoded.numbers, cosines, strict=True)
            if cosine >= _NEAR or number in matching
        }

    def _vectors(self, indexed: IndexedProject, passages: list[str]) -> Floats:
        """Return a vector for each passage, and encode only those that the cache lacks.

        The cache is written as the work goes on, so a run that is stopped loses little.
        """
        # The vectors depend on the encoder alone, so they outlive an upgrade of codenat.
        cache, name = Cache(digest(self._identity)), digest(indexed.location.series(False))
        stored: dict[int, Floats] = {}  # By the passage's hash.
        if record := cache.read(name):
            stored.update(
                zip(record.arrays["keys"].tolist(), record.arrays["vectors"], strict=True)
            )
        keys = list(map(token_id, passages))
        new = sorted({passage for passage in passages if token_id(passage) not in stored})
        new.sort(key=len)  # A batch is padded to its longest passage.
        room, saved_at = 2 * len(indexed.index.numbers()), time.monotonic()
        for start in range(0, len(new), _BATCH):
            batch, done = new[start : start + _BATCH], min(start + _BATCH, len(new))
            vectors = self._model.encode_document(
                batch, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )
            stored.update(zip(map(token_id, batch), vectors.astype(np.float16), strict=True))
            indexed.progress("Encoding", done, len(new))
            if done == len(new) or time.monotonic() > saved_at + _SAVE_SECONDS:
                cache.write(name, _record(stored, set(keys), room))
                saved_at = time.monotonic()
        cache.trim()
        return np.array([stored[key] for key in keys], np.float32)


def _record(vectors: dict[int, Floats], in_use: set[int], room: int) -> Record:
    """Return at most `room` vectors for the cache. Those in use are the last to be dropped."""
    keys = sorted(vectors, key=in_use.__contains__)[-room:]
    table = np.array([vectors[key] for key in keys])
    return Record({}, {"keys": np.array(keys, np.uint64), "vectors": table})


def _passages(indexed: IndexedProject, numbers: Collection[int]) -> dict[int, str]:
    """Return what the encoder reads of each snippet: its name in words, its summary, its start."""
    entries, passages = indexed.index.entries(numbers), {}
    in_order = sorted(entries, key=entries.__getitem__)
    for path, in_file in groupby(in_order, lambda number: entries[number].path):
        lines = indexed.text(path).split("\n")
        for number in in_file:
            entry = entries[number]
            head = lines[entry.line - 1 : min(entry.last_line, entry.line + _MOST_LINES)]
            code = " ".join(" ".join(line[:_MOST_CHARACTERS] for line in head).split())
            summary = entry.summary if entry.summary[:40] not in code else ""
            name = " ".join(subwords(entry.name))
            passages[number] = f"{name}: {summary} {code}"[:_MOST_CHARACTERS]
    return passages


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the logs and progress bars of Transformers, since codenat's library never prints."""
    from transformers.utils import logging

    level, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if has_bars:
            logging.enable_progress_bar()
