"""Model files: one safetensors file a model, laid out as docs/models.md says."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash
from safetensors import SafetensorError
from safetensors import numpy as tensors

from codenat.arrays import Array, under_prefix
from codenat.errors import Error
from codenat.lm.models.bimodal import Bimodal
from codenat.lm.models.origin import Origin
from codenat.lm.models.protocol import Layout, TokenModel
from codenat.lm.models.vocabulary import Vocabulary
from codenat.storage.files import read_file, write_file

FORMAT = 1
_KINDS = {
    "backoff": "backoff.Backoff",
    "cache": "caches.CacheModel",
    "closed": "closed.Closed",
    "file-cache": "caches.FileCache",
    "folds": "folds.Folds",
    "mixture": "mixture.Mixture",
    "neural": "neural.model.Neural",
}
"""Each kind's name in the files, and its class in this package."""
_HEADER, _CHECKSUM, _BIMODAL = "codenat", "checksum", "bimodal"
_PROBE = 1000  # The first bytes of a file, which tell what it is.


class Saved(NamedTuple):
    """A model of tokens, with what its file says of its origin."""

    model: TokenModel
    origin: Origin


def checksum_of(arrays: dict[str, Array]) -> bytes:
    """Hash the names, types, shapes and contents of some arrays."""
    checksum = xxhash.xxh3_128()
    for name, array in sorted(arrays.items()):
        checksum.update(f"{name} {array.dtype} {array.shape}".encode())
        checksum.update(array.tobytes())
    return checksum.digest()


def _flatten(model: TokenModel, prefix: str, arrays: dict[str, Array]) -> dict[str, Any]:
    """Add the arrays of a model and its parts to `arrays`, and return its tree for the header."""
    facts, model_arrays, parts = model.layout()
    if not parts:
        model_arrays = model_arrays | {
            "ids": model.vocabulary.ids,
            "spellings": model.vocabulary.spellings,
        }
    arrays |= {prefix + name: np.ascontiguousarray(array) for name, array in model_arrays.items()}
    name = f"{type(model).__module__}.{type(model).__name__}".removeprefix(f"{__package__}.")
    return {
        "kind": next(kind for kind in _KINDS if _KINDS[kind] == name),
        "facts": facts,
        "parts": [_flatten(part, f"{prefix}{n}/", arrays) for n, part in enumerate(parts)],
    }


def _rebuild(tree: dict[str, Any], arrays: dict[str, Array]) -> TokenModel:
    """Undo `_flatten`. A kind's module is imported only now, since a network needs torch."""
    parts = tuple(
        _rebuild(part, under_prefix(f"{n}/", arrays)) for n, part in enumerate(tree["parts"])
    )
    model_arrays = {name: array for name, array in arrays.items() if "/" not in name}
    vocabulary = (
        parts[0].vocabulary
        if parts
        else Vocabulary(model_arrays.pop("ids"), model_arrays.pop("spellings"))
    )
    module, _, name = _KINDS[tree["kind"]].rpartition(".")
    kind: type[TokenModel] = getattr(import_module(f"{__package__}.{module}"), name)
    return kind.from_layout(Layout(tree["facts"], model_arrays, parts), vocabulary)


def save(saved: Saved | Bimodal, path: Path) -> None:
    """Write a model's file."""
    write_file(path, as_bytes(saved))


def as_bytes(saved: Saved | Bimodal) -> bytes:
    """Return a model's file: its arrays, a header in JSON, and a checksum of both."""
    arrays: dict[str, Array] = {}
    if isinstance(saved, Bimodal):
        origin, (facts, model_arrays, _) = (
            Origin.of(saved.description, saved.families, []),
            saved.layout(),
        )
        tree = {"kind": _BIMODAL, "facts": facts, "parts": []}
        arrays |= {
            f"model/{name}": np.ascontiguousarray(array) for name, array in model_arrays.items()
        }
    else:
        origin, tree = saved.origin, _flatten(saved.model, "model/", arrays)
    header = {
        "format": FORMAT,
        "description": origin.description,
        "families": origin.families,
        "model": tree,
    }
    arrays |= {"marks": origin.marks, _HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8)}
    arrays[_CHECKSUM] = np.frombuffer(checksum_of(arrays), np.uint8)
    return tensors.save(arrays, {"producer": _HEADER})


def of_tokens(saved: Saved | Bimodal, path: Path) -> Saved:
    """Return the model that was read from `path`, or raise if it is a bimodal one."""
    if isinstance(saved, Bimodal):
        raise Error(
            f"{path} is a bimodal model: use it with `codenat search` or `codenat describe`"
        )
    return saved


def of_trees(saved: Saved | Bimodal, path: Path) -> Bimodal:
    """Return the model that was read from `path`, or raise unless it is a bimodal one."""
    if isinstance(saved, Saved):
        raise Error(f"{path} is a model of tokens: train one for search with --model bimodal")
    return saved


def load(path: Path) -> Saved:
    """Read a model of tokens."""
    return of_tokens(load_any(path), path)


def load_any(path: Path) -> Saved | Bimodal:
    """Read a model of either sort. Raise if the file is no model, is damaged or is too new."""
    if path.is_dir():
        raise Error(f"{path} is a folder, where a model's file is expected: check the arguments")
    data = read_file(path)
    if f'"producer":"{_HEADER}"'.encode() not in data[:_PROBE]:
        is_arpa = b"\\data\\" in data[:_PROBE] or ".arpa" in path.name.lower()
        raise Error(
            f"{path} is not a codenat model: "
            + (
                "convert it with `codenat lm import`"
                if is_arpa
                else "make one with `codenat lm train`"
            )
        )
    newer = Error(f"{path} was saved by a newer codenat: upgrade to read it")
    try:
        arrays = tensors.load(data)
        header = json.loads(arrays[_HEADER].tobytes())
        checksum = arrays.pop(_CHECKSUM, np.zeros(0)).tobytes()
        if header["format"] > FORMAT:
            raise newer
        if checksum != checksum_of(arrays):
            raise ValueError
        if header["model"]["kind"] == _BIMODAL:
            layout = Layout(header["model"]["facts"], under_prefix("model/", arrays))
            return Bimodal.from_layout(layout, header["families"])
        if not _is_readable(header["model"]):
            raise newer
        origin = Origin(header["description"], header["families"], arrays["marks"])
        return Saved(_rebuild(header["model"], under_prefix("model/", arrays)), origin)
    except (SafetensorError, LookupError, TypeError, ValueError):
        raise Error(f"{path} is truncated or damaged: copy it or train it again") from None


def _is_readable(tree: dict[str, Any]) -> bool:
    """Whether this codenat knows every kind of model in the tree."""
    return tree["kind"] in _KINDS and all(map(_is_readable, tree["parts"]))
