"""Refuse a pretrained model whose loading would unpickle a file, or run code that it chooses.

`use_safetensors` and `trust_remote_code` do not see to that: a model's own configuration can name
other weights, and each module of a sentence encoder falls back on a pickle.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from codenat.errors import Error

CONFIGURATION_FILES = ("config.json", "model.safetensors.index.json", "adapter_config.json")
"""The files that tell where a transformer's weights are."""
_PLAIN_ARGUMENTS = {"dtype", "torch_dtype", "add_pooling_layer"}
_OVERRIDDEN_ARGUMENTS = {"attn_implementation", "trust_remote_code", "use_safetensors"}
_MOST_NESTED = 8


def require_plain_data(folder: Path, depth: int = 0) -> None:
    """Raise unless a model, and each of its modules, is only safetensors and configuration."""
    if fault := next(_faults(folder), None):
        raise Error(f"{fault}, and codenat loads only safetensors and runs no code of a model")
    for name, kind in _modules(folder):
        if not kind.startswith("sentence_transformers."):
            raise Error(f"its module {kind} is code of its own, which codenat never runs")
        if ".." in Path(name).parts or Path(name).is_absolute() or depth > _MOST_NESTED:
            raise Error(f"its module {name} lies outside its folder")
        if Path(name).parts:
            require_plain_data(folder / name, depth + 1)


def _loaded(file: Path) -> Any:
    """Return what a JSON file holds, or an empty table if there is no such file."""
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _modules(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the folder and the class of each module of a sentence encoder, or of its router."""
    yield from ((module["path"], module["type"]) for module in _loaded(folder / "modules.json"))
    for name in ("router_config.json", "config.json"):
        if isinstance(kinds := _loaded(folder / name).get("types"), dict):
            yield from kinds.items()


def _faults(folder: Path) -> Iterator[str]:
    """Yield what would make a loader read more than tensors in one folder."""
    if (folder / "adapter_config.json").exists():
        yield "it is an adapter, whose base model may be anything"
    # Only a transformer's loader knows shards. The others would pass over them.
    is_transformer = "model_type" in _loaded(folder / "config.json")
    safe_names = ["model.safetensors", *["model.safetensors.index.json"] * is_transformer]
    has_tensors = any((folder / name).is_file() for name in safe_names)
    if (folder / "pytorch_model.bin").exists() and not has_tensors:
        yield "its weights are a pickle, pytorch_model.bin"
    for file in folder.glob("*.safetensors.index*.json"):
        yield from _other_weights(file, _loaded(file)["weight_map"].values())
    for file in [folder / "config.json", *folder.glob("sentence_*_config.json")]:
        config = _loaded(file)
        tables = config, config.get("config_args", {}), config.get("config_kwargs", {})
        yield from _other_weights(file, (table.get("transformers_weights") for table in tables))
        arguments = {*config.get("model_args", ()), *config.get("model_kwargs", ())}
        unknown = arguments - _PLAIN_ARGUMENTS - _OVERRIDDEN_ARGUMENTS
        for argument in sorted(unknown) if file.name != "config.json" else ():
            yield f"{file.name} would have it loaded with `{argument}`"


def _other_weights(file: Path, names: Iterable[str | None]) -> Iterator[str]:
    """Yield a fault for each file of weights that is named, and is not safetensors."""
    others = (name for name in names if name and not name.endswith(".safetensors"))
    return (f"{file.name} names the weights {name}" for name in others)
