"""Keep what was used last, up to a total size, and make the rest again when it is asked for."""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

_Value = TypeVar("_Value")
_KEPT_ON_DEMAND = 32


class Recent(Generic[_Value]):
    """The values that were used last, up to a total size. Threads may share it."""

    def __init__(self, room: int) -> None:
        self._most, self._room, self._lock = room, room, threading.Lock()
        self._kept: dict[str, tuple[_Value, int]] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """A worker's copy starts empty."""
        return Recent, (self._most,)

    def get(self, key: str) -> _Value | None:
        """Return a value if it is still kept, which counts as a use."""
        with self._lock:
            if entry := self._kept.pop(key, None):
                self._kept[key] = entry
        return entry[0] if entry else None

    def put(self, key: str, value: _Value, size: int) -> None:
        """Keep a value, and drop the oldest to make room. The latest stays, however large."""
        with self._lock:
            self._room += self._kept.pop(key, (None, 0))[1] - size
            while self._room < 0 and self._kept:
                self._room += self._kept.pop(next(iter(self._kept)))[1]
            self._kept[key] = value, size


class OnDemand(Mapping[str, _Value]):
    """A mapping whose values are made when they are asked for. Only the last few are kept."""

    def __init__(self, keys: Collection[str], make: Callable[[str], _Value]) -> None:
        self._keys, self._make = keys, lru_cache(_KEPT_ON_DEMAND)(make)

    def __getitem__(self, key: str) -> _Value:
        if key not in self._keys:
            raise KeyError(key)
        return self._make(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
