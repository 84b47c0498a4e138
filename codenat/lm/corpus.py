"""Documents to train or test on."""

import os
import re
import reprlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

import numpy as np
from xxhash import xxh3_64_intdigest

from codenat.arrays import Bools, Hashes, Ints, combine
from codenat.errors import Error
from codenat.executors.processes import executor_for
from codenat.executors.progress import Progress, silent
from codenat.lm.models.origin import digests
from codenat.lm.models.pairs import SEPARATOR, SEPARATOR_WORD, paired, sides_of
from codenat.lm.models.protocol import SpelledText
from codenat.lm.plain_text import read_lines, unescape
from codenat.ngram.batch import batches
from codenat.syntax.stream import Kind, token_id

if TYPE_CHECKING:
    from codenat.lm.sources import LexedFile

StrPath = str | os.PathLike[str]
_Word = TypeVar("_Word", bound=Hashable)
_Tokens = TypeVar("_Tokens", Hashes, SpelledText)
_PARTS = 10
_WORD = re.compile(r"[^ \t\r\n]+")
"""As in a text file, any other white space is part of a token."""


class _Ids(dict[_Word, int]):
    """Hashes each distinct word once, and keeps its spelling."""

    def __init__(self, spell: Callable[[_Word], str]) -> None:
        self._spell = spell
        self.words: dict[int, str] = {}

    def __missing__(self, word: _Word) -> int:
        spelling = self._spell(word)
        self[word] = key = token_id(spelling)
        self.words[key] = spelling
        return key

    def of(self, words: Iterable[_Word]) -> Hashes:
        return np.fromiter(map(self.__getitem__, words), np.uint64)


class Source(NamedTuple):
    """A document's text, and where each token lies in it."""

    text: str
    start: Ints
    end: Ints


class Split(NamedTuple):
    """A corpus cut into parts for training, for fitting weights, and for testing."""

    train: "Corpus"
    dev: "Corpus"
    test: "Corpus"


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Documents, each a list of tokens. Make one with `read`, `of`, `of_code` or `of_pairs`."""

    names: list[str]
    _documents: list[Hashes]
    _words: dict[int, str]
    _families: list[str]
    warnings: list[str] = field(default_factory=list)  # Of files that were left out, or misread.
    _files: Mapping[str, Callable[[], "LexedFile"]] = field(default_factory=dict)
    _columns: Mapping[str, list[int]] | None = None
    """For a text file, by name: where the tokens start, unless one space parts them."""

    @classmethod
    def of(cls, documents: Iterable[Iterable[str] | str]) -> Self:
        """Take each document as its tokens, or as a string of them separated by spaces or tabs."""
        ids = _Ids[str](_checked)
        hashed = [ids.of(_tokens_in(document)) for document in _listed(documents)]
        return cls([str(n + 1) for n in range(len(hashed))], hashed, ids.words, [])

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[Iterable[str] | str, Iterable[str] | str]]) -> Self:
        """Take each document as a source and a target. Models predict the targets alone."""
        ids = _Ids[str](_checked)
        hashed = [paired(*(ids.of(_tokens_in(side)) for side in _two(pair))) for pair in pairs]
        words = ids.words | {int(SEPARATOR): SEPARATOR_WORD}
        return cls([str(n + 1) for n in range(len(hashed))], hashed, words, [])

    @classmethod
    def of_code(cls, text: str, path: StrPath = "", *, language: str | None = None) -> Self:
        """Lex a string or an editor's buffer. The file `path` need not exist, and is not read."""
        from codenat.lm.sources import read_code

        return cls(*read_code(text, os.fspath(path), language))

    @classmethod
    def read(
        cls,
        paths: StrPath | Iterable[StrPath],
        *,
        text: bool = False,
        pairs: bool = False,
        language: str | None = None,
        progress: Progress | None = None,
        cluster: str | None = None,
    ) -> Self:
        """Lex the source files in `paths` or, with `text`, take each line for a document.

        With `pairs`, each line is a source and a target, with `|||` between them.
        `cluster` is the address of a dask scheduler, whose workers then do the lexing.
        """
        named = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
        if not (text or pairs):
            from codenat.lm.sources import read_sources

            return cls(*read_sources(named, language, progress or silent, executor_for(cluster)))
        if language:
            raise Error("plain text has no language: give either --text or --language")
        if cluster is not None:
            raise Error("plain text needs no lexing: read it without a cluster")
        ids, names, documents, columns = _Ids(unescape), [], list[Hashes](), {}
        if pairs:
            ids[SEPARATOR_WORD.encode()], ids.words[int(SEPARATOR)] = int(SEPARATOR), SEPARATOR_WORD
        for path in named:
            if os.path.isdir(path):
                raise Error(
                    f"{path} is a folder: name its text files, or leave out --text to lex it"
                )
            before = len(documents)
            for number, line in enumerate(read_lines(path), 1):
                if words := line.split():
                    names.append(f"{path}:{number}")
                    documents.append(ids.of(words))
                    if b"  " in line or b"\t" in line or line[0] == ord(" "):
                        starts = _WORD.finditer(line.decode(errors="surrogateescape"))
                        columns[names[-1]] = [word.start() + 1 for word in starts]
                    if pairs and words.count(SEPARATOR_WORD.encode()) != 1:
                        raise Error(f"{names[-1]} is no pair: give SOURCE ||| TARGET")
            if len(documents) == before:
                raise Error(
                    f"{path} is empty: give tokens separated by white space, a document a line"
                )
        return cls(names, documents, ids.words, [], _columns=columns)

    def __len__(self) -> int:
        return len(self._documents)

    def __iter__(self) -> Iterator[list[str]]:
        return ([self._words[key] for key in ids.tolist()] for ids in self._documents)

    def split(self, seed: int = 0) -> Split:
        """Cut about 8:1:1 by a hash of each document's tokens, so duplicates stay together."""
        part = combine(seed % 2**63, digests(self._documents)) % np.uint64(_PARTS)
        return Split(self._where(part > 1), self._where(part == 1), self._where(part == 0))

    @property
    def _has_pairs(self) -> bool:
        return int(SEPARATOR) in self._words

    @cached_property
    def _targets(self) -> list[Hashes]:
        """The tokens of each document that a model predicts."""
        return sides_of(self._documents)[1] if self._has_pairs else self._documents

    def _unfinished(self) -> list[str]:
        """Return the tokens of `of_code`, without those that only say that its last line ends."""
        [words], stream = self, self._files[self.names[0]]().stream
        return words[: int(np.flatnonzero(stream.kind != Kind.LAYOUT).max(initial=-1)) + 1]

    def _sources(self) -> Iterator[Source]:
        """Yield each document's text. That of one which is no file is its tokens, with spaces."""
        for name, words in zip(self.names, self, strict=True):
            if name in self._files:
                text, stream, _ = self._files[name]()
                yield Source(text, stream.start, stream.end)
            else:
                lengths = np.array(list(map(len, words)), int)
                end = np.cumsum(lengths + 1) - 1
                yield Source(" ".join(words), end - lengths, end)

    def _where(self, marks: Bools) -> Self:
        """Return the corpus of the marked documents."""
        rows = np.flatnonzero(marks).tolist()
        return replace(
            self, names=[self.names[n] for n in rows], _documents=[self._documents[n] for n in rows]
        )

    def _require(self, name: str) -> Self:
        """Return the corpus, or raise if it has no token. `name` says what it is for."""
        if not any(map(len, self._documents)):
            raise Error(f"the {name} corpus is empty: give more documents")
        return self


def _tokens_in(document: Iterable[str] | str) -> Iterable[str]:
    return _WORD.findall(document) if isinstance(document, str) else document


def _two(pair: Sequence[Iterable[str] | str]) -> Sequence[Iterable[str] | str]:
    if isinstance(pair, str) or len(pair) != 2:
        raise Error(f"{reprlib.repr(pair)} is no pair: give a source and a target")
    return pair


def _listed(documents: Iterable[Iterable[str] | str]) -> Iterable[Iterable[str] | str]:
    """Return the documents, or raise if they are one string or path in place of a list."""
    if isinstance(documents, str | os.PathLike):
        raise Error(
            "a corpus is a list of documents, not one string: "
            "put a document in a list, or give a path to `Corpus.read`"
        )
    return documents


Documents = Corpus | StrPath | Iterable[os.PathLike[str]] | Iterable[Iterable[str] | str]
"""A corpus, its documents, or the paths of its source code."""


def resolved(
    given: Documents, progress: Progress | None = None
) -> Corpus | list[Iterable[str] | str]:
    """Return the corpus or the documents that a caller means. Paths are read as source code."""
    if isinstance(given, Corpus):
        return given
    if isinstance(given, str) and not os.path.exists(given):
        raise Error(
            f"{reprlib.repr(given)} is no file or folder: "
            "give the path of source code, or a list of documents"
        )
    items: list[Any] = [Path(given)] if isinstance(given, str | os.PathLike) else list(given)
    kinds = set(map(type, items))
    if any(issubclass(kind, Corpus) for kind in kinds):
        raise Error("these are several corpora: give one, such as the `train` part of a split")
    if any(issubclass(kind, os.PathLike) for kind in kinds):
        return Corpus.read(items, progress=progress)
    if kinds == {str} and all(map(os.path.exists, items)):
        raise Error(
            f"{reprlib.repr(items)} names files or folders, and would be read as tokens: "
            "give it to `Corpus.read` for their content, or to `Corpus.of` for the tokens"
        )
    return items


def corpus_of(given: Documents, progress: Progress | None = None) -> Corpus:
    """Return the corpus that a caller means."""
    documents = resolved(given, progress)
    return documents if isinstance(documents, Corpus) else Corpus.of(documents)


def ids_of(documents: Corpus | Iterable[Iterable[str] | str]) -> list[Hashes]:
    """Return the documents' token ids without their spellings, at half the cost of `Corpus.of`."""
    if isinstance(documents, Corpus):
        return documents._documents
    ids = _Ids[str](_checked)
    return [
        _hashed(document) if isinstance(document, str) else ids.of(document)
        for document in _listed(documents)
    ]


def _hashed(document: str) -> Hashes:
    """Return the ids of a string's tokens."""
    if "\f" in document or "\v" in document:  # `bytes.split` would cut at these too.
        return np.fromiter(map(token_id, _WORD.findall(document)), np.uint64)
    words = document.encode(errors="surrogatepass").split()
    return np.fromiter(map(xxh3_64_intdigest, words), np.uint64)


def _checked(spelling: str) -> str:
    if not isinstance(spelling, str) or not spelling:
        raise Error(f"{spelling!r} is not a token: give strings that are not empty")
    return spelling


def texts(documents: Sequence[Hashes], words: Mapping[int, str] | None = None) -> list[SpelledText]:
    """Cut documents into texts that are read one at a time, so that memory stays bounded."""
    return [
        SpelledText(documents[part], words) for part in batches([len(ids) for ids in documents])
    ]


def sample(documents: Sequence[_Tokens], seed: int, tokens: int) -> list[_Tokens]:
    """Draw whole documents, or whole texts, until they hold that many tokens."""
    order = np.random.default_rng(seed).permutation(len(documents))
    lengths = np.array([len(documents[n]) for n in order])
    return [documents[n] for n in order[np.cumsum(lengths) - lengths < tokens]]


def held_out(
    documents: Sequence[Hashes], seed: int, most: int
) -> tuple[list[Hashes], list[Hashes]]:
    """Split documents into those to train on and those to set aside.

    About a tenth of the tokens are set aside, and `most` at most. Duplicates stay on one side.
    """
    keys = combine(seed % 2**63, 1, digests(documents))
    _, group = np.unique(keys, return_inverse=True)
    sizes = np.bincount(group, [len(ids) + 1 for ids in documents])
    wanted = min(sizes.sum() / _PARTS, most)
    fits = sizes <= 3 * wanted
    is_dev = (fits & (np.cumsum(sizes * fits) - sizes < wanted))[group]
    if not is_dev.any():  # A few long documents give their ends.
        cuts = [len(ids) - max(int(wanted * len(ids) / sizes.sum()), 1) for ids in documents]
        pairs = list(zip(documents, cuts, strict=True))
        return [ids[:cut] for ids, cut in pairs], [ids[cut:] for ids, cut in pairs]
    return (
        [ids for ids, dev in zip(documents, is_dev, strict=True) if not dev],
        [ids for ids, dev in zip(documents, is_dev, strict=True) if dev],
    )
