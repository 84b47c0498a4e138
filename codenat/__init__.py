"""Learn how a repository's code is usually written, and point at what does not fit."""

from importlib import import_module
from typing import TYPE_CHECKING

from codenat.errors import Error

if TYPE_CHECKING:
    from codenat.pipeline.results import Report
    from codenat.project import Project

__all__ = ["Error", "Project", "Report"]
__version__ = "0.1.0"
_HOMES = {"Project": "codenat.project", "Report": "codenat.pipeline.results"}


def __getattr__(name: str) -> object:
    """Import on first use, so that each command pays only for what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'codenat' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
