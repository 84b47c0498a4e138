"""The disposable cache on disk: checksummed files of arrays, replaced atomically.

Nothing is locked. A file's name, which ends in codenat's version, fixes what it may hold. So of two
runs that write it at once either may win. A file that is missing, damaged or cannot be written only
costs time.

A small record is compressed. A large one is mapped into memory, and Windows refuses to replace a
mapped file. So each gets a file of its own, and only a small one that points to it is replaced.
"""

import json
import mmap
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash
import zstandard

from codenat.arrays import Array
from codenat.errors import Error
from codenat.storage.files import replace_file
from codenat.storage.version import program_stamp, program_version

DEFAULT_MEGABYTES = 2048
_ALIGNMENT = 8
_MAP_FROM_BYTES, TRUSTED_FROM_BYTES = 4 << 20, 32 << 20
_DAY = 24 * 3600
_LONGEST_LEDGER = 1000
_POINTER, _CHECKED, _KEY = "stored in", "checked as", "stored for"
_FOLDER = "codenat-2"  # All versions share it, and so share one limit.


class Record(NamedTuple):
    """What the cache holds under one name: facts that JSON can express, and arrays."""

    facts: dict[str, Any]
    arrays: Mapping[str, Array]


def _pack(record: Record) -> list[bytes | memoryview]:
    """Return a file's parts: a header's length, the JSON header, aligned arrays and a checksum."""
    shapes = {name: (array.dtype.str, array.shape) for name, array in record.arrays.items()}
    header = json.dumps([record.facts, shapes]).encode()
    raw = (np.ravel(array).view(np.uint8).data for array in record.arrays.values())
    content: list[bytes | memoryview] = [len(header).to_bytes(8, "little"), header, *raw]
    parts = [piece for part in content for piece in (part, bytes(-len(part) % _ALIGNMENT))]
    if sum(map(len, parts)) < _MAP_FROM_BYTES:
        parts = [zstandard.compress(b"".join(parts), level=1)]
    checksum = xxhash.xxh3_64()
    for part in parts:
        checksum.update(part)
    return [*parts, checksum.digest()]


def _unpack(data: bytes | mmap.mmap, is_trusted: bool = False) -> Record | None:
    """Return the record that `_pack` made, with views into the data, or None if it is damaged."""
    if not is_trusted and xxhash.xxh3_64_digest(memoryview(data)[:-8]) != data[-8:]:
        return None
    if data[:4] == zstandard.FRAME_HEADER:
        data = zstandard.decompress(data[:-8])
    offset = 8 + int.from_bytes(data[:8], "little")
    facts, shapes = json.loads(data[8:offset])
    arrays = {}
    for name, (dtype, shape) in shapes.items():
        offset += -offset % _ALIGNMENT
        arrays[name] = array = np.ndarray(shape, dtype, data, offset)
        offset += array.nbytes
    return Record(facts, arrays)


def digest(*parts: str) -> str:
    """Return a hash of some strings, which can serve as a name in the cache."""
    return xxhash.xxh3_128_hexdigest("\0".join(parts).encode(errors="surrogatepass"))


@cache
def _recalled_version() -> str:
    """Return `program_version`, which the hook has no time to work out at every commit."""
    stamped, name = Cache(program_stamp()), digest("version")
    if not (record := stamped.read(name)):
        stamped.write(name, record := Record({"version": program_version()}, {}))
    return str(record.facts["version"])


class Cache:
    """The records that this version of codenat has stored, by name. Workers get a pickled copy.

    A name need only say what a record was made from, and not by which code. A caller gives a
    `version` of its own only for what is too costly to lose at each upgrade: the work of a
    pretrained model.
    """

    def __init__(self, version: str | None = None) -> None:
        if not (folder := os.environ.get("CODENAT_CACHE_DIR")):
            import platformdirs

            folder = platformdirs.user_cache_dir("codenat", appauthor=False)
        megabytes = os.environ.get("CODENAT_CACHE_MB") or str(DEFAULT_MEGABYTES)
        if not megabytes.isdecimal():
            raise Error(f"CODENAT_CACHE_MB is {megabytes!r}: give a whole number of megabytes")
        self._limit = int(megabytes) << 20
        self.root = Path(folder).expanduser().absolute()
        self._folder = self.root / _FOLDER
        self._version = version or _recalled_version()
        self._written = self._holds = 0
        self.has_failed = False
        """Whether something could not be written, which workers would then not find."""

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_written": 0}

    def path(self, name: str) -> str:
        """Return the file that holds a record, or would."""
        return f"{self._folder}/{name[:2]}/{name}-{self._version}"

    def has(self, name: str) -> bool:
        """Whether there is a file for a name. It is not read, and may be damaged."""
        return os.path.exists(self.path(name))

    def read(self, name: str) -> Record | None:
        """Return a record, or None if it is missing or damaged."""
        record = self._read_file(name)
        if record and _POINTER in record.facts:
            large, checked = record.facts[_POINTER], record.facts.get(_CHECKED)
            if (record := self._read_file(large, checked)) and checked:
                with suppress(OSError):
                    if (pointer := self._pointer(large)).facts[_CHECKED] != checked:
                        replace_file(Path(self.path(name)), *_pack(pointer))
        return record

    def _pointer(self, large: str) -> Record:
        """Return the small record that leads to a large one.

        Checking a very large file would hold up the hook, so its pointer notes its size and time.
        """
        status = os.stat(self.path(large))
        checked = (
            [status.st_size, status.st_mtime_ns] if status.st_size >= TRUSTED_FROM_BYTES else None
        )
        return Record({_POINTER: large, _CHECKED: checked}, {})

    def _read_file(self, name: str, checked: list[int] | None = None) -> Record | None:
        """Read one file. One that still has the size and time in `checked` is trusted."""
        path = self.path(name)
        try:
            with open(path, "rb") as file:
                status = os.fstat(file.fileno())
                if status.st_size < _MAP_FROM_BYTES:
                    record = _unpack(file.read())
                else:
                    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                    record = _unpack(data, checked == [status.st_size, status.st_mtime_ns])
        except (OSError, ValueError):
            return None
        if status.st_mtime < time.time() - _DAY:
            with suppress(OSError):
                os.utime(path)  # Eviction goes by the day of last use.
        return record

    def read_if(self, name: str, key: str) -> Record | None:
        """Read what `write_for` stored, if that was for the same key."""
        record = self.read(name)
        return record if record and record.facts.get(_KEY) == key else None

    def write_for(self, name: str, key: str, record: Record) -> bool:
        """Store the result for one state of things in the place of that for another."""
        return self.write(name, Record(record.facts | {_KEY: key}, record.arrays))

    def read_or_make(self, name: str, key: str, make: Callable[[], Record]) -> Record:
        """Return the result for a key, and store it if it is new. An empty key stores nothing."""
        if not (record := key and self.read_if(name, key)):
            record = make()
            if key:
                self.write_for(name, key, record)
        return record

    def write(self, name: str, record: Record) -> bool:
        """Store a record in place of any of that name, and return whether that was done."""
        path, parts = Path(self.path(name)), _pack(record)
        former = self._read_file(name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if (size := sum(map(len, parts))) >= _MAP_FROM_BYTES:
                large = name[:2] + os.urandom(15).hex()
                self._written += replace_file(
                    Path(self.path(large)), *parts, durable=size >= TRUSTED_FROM_BYTES
                )
                parts = _pack(self._pointer(large))
            self._written += replace_file(path, *parts)
        except OSError:
            self.has_failed = True
            return False
        self._remove_target(former)
        return True

    def remove(self, name: str) -> None:
        """Delete a record, if it is there."""
        self._remove_target(self._read_file(name))
        with suppress(OSError):
            os.unlink(self.path(name))

    def _remove_target(self, pointer: Record | None) -> None:
        """Delete the large record that a pointer leads to."""
        if pointer and _POINTER in pointer.facts:
            with suppress(OSError):  # If it is still mapped, `trim` will take it.
                os.unlink(self.path(pointer.facts[_POINTER]))

    def note_writes(self) -> None:
        """Add what was written to the ledger, as a worker does after each task."""
        written, self._written = self._written, 0
        if written:
            with suppress(OSError), (self._folder / "ledger").open("ab") as file:
                file.write(b"%d\n" % written)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Put off trimming, since a run that outgrows the limit needs what it has written."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            self.trim()

    def trim(self) -> None:
        """Delete the files used longest ago, of any version, until the rest fits the limit.

        Listing the cache is too slow for every run. So each run appends what it wrote to a
        ledger, and the one that takes the ledger past the limit does the listing.
        """
        self.note_writes()
        if self._holds:
            return
        ledger = self._folder / "ledger"
        with suppress(OSError):
            rows = ledger.read_bytes().split()
            if not all(map(bytes.isdigit, rows)) or sum(map(int, rows)) > self._limit:
                ledger.write_bytes(b"%d\n" % self._evict(self._limit * 3 // 4))
            elif len(rows) > _LONGEST_LEDGER:
                ledger.write_bytes(b"%d\n" % sum(map(int, rows)))

    def _evict(self, room: int) -> int:
        """Keep the files used last that fit in some bytes, and return their size."""
        files = []
        for path in self.root.glob("codenat-[0-9]*/[0-9a-f][0-9a-f]/" + "[0-9a-f]" * 32 + "*"):
            with suppress(OSError):
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        kept = 0
        for _, size, path in sorted(files, reverse=True):
            if kept + size <= room:
                kept += size
            else:
                with suppress(OSError):
                    path.unlink()
        return kept
