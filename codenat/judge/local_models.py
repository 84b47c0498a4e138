"""Find a pretrained model on this machine, without loading it."""

import os
from importlib.util import find_spec
from pathlib import Path

from codenat.errors import Error
from codenat.storage.cache import digest

HUB_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # It would ask the hub to convert other weights.
}


def require_extra() -> None:
    """Raise unless the packages that a pretrained model needs are installed."""
    if not all(map(find_spec, ("torch", "transformers"))):
        raise Error(
            "a pretrained model needs torch and transformers: "
            "run `pip install '.[judge]'` in codenat's checkout"
        )


def folder_of(name: str) -> Path | None:
    """Return the folder that holds a model's files, if any are on this machine."""
    if os.path.isdir(name):
        return Path(name)
    from huggingface_hub import try_to_load_from_cache

    try:
        file = try_to_load_from_cache(name, "config.json")
    except ValueError:  # It is no name of the hub's.
        return None
    return Path(file).parent if isinstance(file, str) else None


def identity_of(name: str) -> str | None:
    """Return a name for the model's present files, or None if it has no weights here."""
    folder = folder_of(name)
    files = sorted(file for file in folder.iterdir() if file.is_file()) if folder else []
    if not any(file.suffix == ".safetensors" for file in files):
        return None
    return digest(
        *(f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files)
    )
