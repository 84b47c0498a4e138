"""Load a sentence encoder: from this machine if it is here, and otherwise after one download."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from huggingface_hub import get_cached_repo_tree, snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import CachedRepoTreeNotFoundError
from sentence_transformers import SentenceTransformer

from codenat.errors import Error, first_line
from codenat.judge.local_models import folder_of
from codenat.judge.model_folders import require_plain_data

_MODULES = "modules.json"
_WANTED = ["*.json", "*.txt", "*.model", "*.jinja", "*.safetensors"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def load_encoder(name: str) -> SentenceTransformer:
    """Load the encoder in a folder, or the one with a name on Hugging Face.

    Only data is downloaded, and only data is read.
    """
    failure: Exception | None = None
    try:
        for folder in _folders(name):
            try:
                return _loaded(folder)
            except (OSError, ValueError, TypeError) as error:  # A download may have been cut short.
                failure = error
    except Exception as error:  # The loaders raise many kinds for a model that they cannot use.
        failure = error
    raise Error(
        f"cannot load the encoder {name!r}: give a model with safetensors weights, "
        f"as a folder or by its name on Hugging Face ({first_line(failure)})"
    )


def _folders(name: str) -> Iterator[Path]:
    """Yield the model's folder as it is now, and then as it is after a download."""
    if os.path.isdir(name or "."):
        yield Path(name)
        return
    # Sentence Transformers lets the names of its own models go without their owner.
    official = [] if "/" in name else [f"sentence-transformers/{name}"]
    yield from filter(None, map(_cached, [*official, name]))
    for repository in official:
        with suppress(OSError):
            yield _downloaded(repository)
            return
    yield _downloaded(name)


def _cached(repository: str) -> Path | None:
    """Return a model's folder in the hub's cache, unless its list of modules is yet to come.

    Without that list, Sentence Transformers would quietly pool in its default way.
    """
    modules = try_to_load_from_cache(repository, _MODULES)
    if isinstance(modules, str):
        return Path(modules).parent
    has_none = modules is not None  # The hub has said so.
    with suppress(CachedRepoTreeNotFoundError):
        has_none = all(file.path != _MODULES for file in get_cached_repo_tree(repository))
    return folder_of(repository) if has_none else None


def _downloaded(repository: str) -> Path:
    return Path(
        snapshot_download(repository, allow_patterns=_WANTED, ignore_patterns=_OTHER_RUNTIMES)
    )


def _loaded(folder: Path) -> SentenceTransformer:
    require_plain_data(folder)
    # A configuration could name a kernel for attention, which is code.
    options = {"use_safetensors": True, "attn_implementation": None}
    return SentenceTransformer(
        str(folder), local_files_only=True, trust_remote_code=False, model_kwargs=options
    )
