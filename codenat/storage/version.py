"""Name this build of codenat, so that the cache never hands it what another build stored."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import xxhash

_LIBRARY = re.compile(r"(numpy|pystemmer|rapidfuzz|tree_sitter\w*|webencodings)-.*\.dist-info")
"""The folder that gives the version of a library or a parser on which stored records depend."""


@cache
def program_version() -> str:
    """Return a hash of all of codenat's code and data, and of the versions of its libraries."""
    return _hash(*map(folder_version, _program_folders()), *_libraries())


def program_stamp() -> str:
    """Return a hash that changes whenever `program_version` may have changed.

    It reads no file, only their sizes and times, and so takes a fraction of the time. But it
    differs between two installations of one build.
    """
    stamps = []
    for folder in _program_folders():
        for file in _files(folder):
            status = file.stat()
            stamps.append(f"{file.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
    return _hash(*stamps, *_libraries())


@cache
def folder_version(folder: Path) -> str:
    """Return a hash of the contents of the files under one of codenat's own folders."""
    checksum = xxhash.xxh3_128()
    for entry in _files(folder):
        with open(entry, "rb") as file:
            checksum.update(file.read())
    return checksum.hexdigest()


def _hash(*parts: str) -> str:
    return xxhash.xxh3_64_hexdigest(os.fsencode("\0".join(parts)))


def _program_folders() -> tuple[Path, Path]:
    return Path(__file__).parents[1], Path(import_module("codenat.grammars").__path__[0])


def _files(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    """Yield the files under a folder in a fixed order.

    The grammars lie inside the package only in a wheel, so they count as a folder of their own.
    """
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in ("__pycache__", "grammars"):
            continue
        if entry.is_dir():
            yield from _files(entry.path)
        else:
            yield entry


def _libraries() -> list[str]:
    """Return the installed libraries that matter, with their versions. None is imported."""
    installed: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            installed.update(name.lower() for name in os.listdir(folder))
    return sorted(filter(_LIBRARY.fullmatch, installed))
