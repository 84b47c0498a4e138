"""The one exception that the library raises, and how others are kept from ending a run."""

import os
from collections.abc import Callable


class Error(Exception):
    """A failure that the user can mend. The message names the cause and the remedy."""


def first_line(error: BaseException | None) -> str:
    """Return the first line of another library's error, to be quoted as a cause."""
    return (str(error).strip() or repr(error)).splitlines()[0]


def isolated(work: Callable[[list[str]], None], paths: list[str]) -> list[tuple[str, str]]:
    """Work on some files together or, if that fails, on each alone.

    Return the files on which it fails alone, each with the cause. An `Error` is always raised,
    and with CODENAT_DEBUG so is any other exception.
    """
    try:
        work(paths)
    except Error:
        raise
    except Exception as error:
        if os.environ.get("CODENAT_DEBUG"):
            raise
        cause = "out of memory" if isinstance(error, MemoryError) else repr(error)
    else:
        return []
    if len(paths) == 1:
        return [(paths[0], cause)]
    return [failure for path in paths for failure in isolated(work, [path])]
