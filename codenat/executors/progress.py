"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes the stage's name, the work done and the work in all."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
