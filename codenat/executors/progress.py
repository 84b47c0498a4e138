"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes the stage's name, the work done and the work in all."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


def labelled(progress: Progress, label: str) -> Progress:
    """Return a function that reports each stage as part of a larger one, such as "Fold 1 of 5"."""
    return lambda stage, done, total: progress(f"{label}: {stage.lower()}", done, total)
