"""The downloaded packages as lexed projects."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from packages import Package, packages

from codenat.sources.settings import Settings
from codenat.sources.snapshot import Snapshot
from codenat.sources.trees import folder_tree
from codenat.storage.cache import Cache
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream

# What packages ship besides their sources: builds, and test inputs that are wrong on purpose.
NOT_SOURCES = (
    "*.html", "*.htm", "*.vue", "*.svelte", "*.ipynb",
    "testdata/", "fixtures/", "Fixtures/", "/package/build/", "/package/umd/", "/go/test/",
    "/package/lib/cjs/", "/package/lib/esm/", "/package/lib/module/", "/package/lib/commonjs/",
    "/package/lib/**/*.d.ts", "/package/mocha.js", "/package/examples/jsm/libs/",
    "/go/src/cmd/", "/go/src/syscall/", "/go/src/runtime/", "lib2to3/tests/", "encodings/",
    "/package/lib/codemirror.js",
)  # fmt: skip
# Of two toolchains only some libraries are read, as a compiler is unlike most code.
TOOLCHAINS = (
    "/kotlin-1*/*/", "!/kotlin-1*/libraries/",
    "/swiftlang-*/*/", "!/swiftlang-*/swift-argument-parser/", "!/swiftlang-*/swift-nio/",
    "!/swiftlang-*/swift-corelibs-foundation/", "!/swiftlang-*/swift-tools-support-core/",
)  # fmt: skip


class Sample(NamedTuple):
    package: Package
    corpus: Streams
    streams: dict[str, Stream]


def snapshot_of(folder: Path, package: Package) -> Snapshot:
    settings = Settings((*TOOLCHAINS, *NOT_SOURCES))
    return Snapshot(folder_tree(folder / package.name, [""]), settings)


def load(folder: Path, package: Package) -> Sample:
    corpus = Streams(snapshot_of(folder, package), Cache())
    return Sample(package, corpus, corpus.load(corpus.family(package.family))[0])


def samples(folder: Path) -> Iterator[Sample]:
    return (load(folder, each) for each in packages())


def stretch(streams: dict[str, Stream], tokens: int, rng: random.Random) -> dict[str, Stream]:
    """Return files that are neighbours by path, about `tokens` long in all: a smaller project."""
    paths = list(streams)
    first = rng.randrange(len(paths))
    chosen = {}
    for path in paths[first:] + paths[:first][::-1]:
        if tokens > 0:
            chosen[path] = streams[path]
            tokens -= len(streams[path])
    return dict(sorted(chosen.items()))
