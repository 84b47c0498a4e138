"""Nearness in meaning, from a pretrained sentence encoder."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import groupby

import numpy as np
import xxhash

from codenat.arrays import Floats
from codenat.errors import Error
from codenat.search.files import IndexedProject
from codenat.storage.cache import Cache, Record, digest
from codenat.syntax.stream import token_id
from codenat.syntax.words import subwords

POINTS = 80.0
"""What a cosine of 1 is worth beside the default ranking's score."""
_NEAR = 0.3  # The least cosine of a hit that has no word of the query.
_MOST_CHARACTERS, _MOST_LINES, _BATCH, _SAVE_SECONDS = 400, 40, 64, 20


@contextmanager
def _quiet() -> Iterator[None]:
    """The library never prints."""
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


def _passages(indexed: IndexedProject, numbers: Collection[int]) -> dict[int, str]:
    """Return what the encoder reads of each snippet: its name in words, its summary, its start."""
    found, entries = {}, sorted(indexed.index.entries(numbers).items(), key=lambda each: each[1])
    for path, own in groupby(entries, lambda each: each[1].path):
        lines = indexed.text(path).split("\n")
        for number, entry in own:
            chosen = lines[entry.line - 1 : min(entry.last_line, entry.line + _MOST_LINES)]
            code = " ".join(" ".join(line[:_MOST_CHARACTERS] for line in chosen).split())
            above = entry.summary if entry.summary[:40] not in code else ""
            found[number] = f"{' '.join(subwords(entry.name))}: {above} {code}"[:_MOST_CHARACTERS]
    return found


class Encoder:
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
        for each in self._model.parameters():
            checksum.update(each.detach().float().cpu().numpy())
        self._identity = checksum.hexdigest()
        self._known: tuple[object, list[int], Floats] = None, [], np.zeros(0)

    def points(
        self, indexed: IndexedProject, query: str, allowed: set[int], matching: Collection[int]
    ) -> dict[int, float]:
        """Score the snippets that have a word of the query, or are near it in meaning."""
        if self._known[0] != (state := (indexed.snapshot, allowed)):
            passages = _passages(indexed, allowed)
            self._known = state, list(passages), self._vectors(indexed, list(passages.values()))
        asked = self._model.encode_query(query, normalize_embeddings=True, show_progress_bar=False)
        cosines = zip(self._known[1], (self._known[2] @ asked).tolist(), strict=True)
        return {n: POINTS * cosine for n, cosine in cosines if cosine >= _NEAR or n in matching}

    def _vectors(self, indexed: IndexedProject, passages: list[str]) -> Floats:
        """Vectors are kept by passage as they are made, so a run that is stopped loses little."""
        # The vectors depend on the encoder alone, so they outlive an upgrade of codenat.
        cache, name = Cache(digest(self._identity)), digest(indexed.location.series(False))
        stored: dict[int, Floats] = {}
        if record := cache.read(name):
            stored = dict(
                zip(record.arrays["keys"].tolist(), record.arrays["vectors"], strict=True)
            )
        keys = list(map(token_id, passages))
        new = sorted({p for p, key in zip(passages, keys, strict=True) if key not in stored})
        new.sort(key=len)
        room, saved_at = 2 * len(indexed.index.numbers()), time.monotonic()
        for start in range(0, len(new), _BATCH):
            batch, done = new[start : start + _BATCH], min(start + _BATCH, len(new))
            vectors = self._model.encode_document(
                batch, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )
            stored.update(zip(map(token_id, batch), vectors.astype(np.float16), strict=True))
            indexed.progress("Encoding", done, len(new))
            if done == len(new) or time.monotonic() > saved_at + _SAVE_SECONDS:
                current = set(keys)
                kept = sorted(stored, key=current.__contains__)[-room:]
                arrays = {
                    "keys": np.array(kept, np.uint64),
                    "vectors": np.array([stored[k] for k in kept]),
                }
                cache.write(name, Record({}, arrays))
                saved_at = time.monotonic()
        cache.trim()
        return np.array([stored[key] for key in keys], np.float32)
