"""Learn how a repository's code is usually written, and point at what does not fit."""

from importlib import import_module
from typing import TYPE_CHECKING

from codenat.errors import Error

if TYPE_CHECKING:
    from codenat.backtest.hook import HookReplay
    from codenat.backtest.run import Backtest
    from codenat.completion.results import Completion
    from codenat.detect.results import Edit, Finding
    from codenat.fixes.fixer import Fixes
    from codenat.pipeline.explain import Explanation
    from codenat.pipeline.results import File, Function, Hunk, Line, Report, Review, Summary
    from codenat.project import Project
    from codenat.search.results import Description, Hit
    from codenat.sources.places import Place

__all__ = [
    "Backtest",
    "Completion",
    "Description",
    "Edit",
    "Error",
    "Explanation",
    "File",
    "Finding",
    "Fixes",
    "Function",
    "Hit",
    "HookReplay",
    "Hunk",
    "Line",
    "Place",
    "Project",
    "Report",
    "Review",
    "Summary",
]
__version__ = "0.1.0"
_MODULES = {
    "backtest.hook": ["HookReplay"],
    "backtest.run": ["Backtest"],
    "completion.results": ["Completion"],
    "detect.results": ["Edit", "Finding"],
    "fixes.fixer": ["Fixes"],
    "pipeline.explain": ["Explanation"],
    "pipeline.results": ["File", "Function", "Hunk", "Line", "Report", "Review", "Summary"],
    "project": ["Project"],
    "search.results": ["Description", "Hit"],
    "sources.places": ["Place"],
}
_HOMES = {name: f"codenat.{module}" for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> object:
    """Import on first use, so that each command pays only for what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'codenat' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
