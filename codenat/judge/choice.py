"""Which judge a run has, if any, and on what terms."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codenat.sources.settings import Settings

if TYPE_CHECKING:
    from codenat.judge.client import Judge

OFF = "off"


class Terms(NamedTuple):
    """A judge, and the terms on which a run may ask it."""

    judge: "Judge"
    is_required: bool  # Otherwise its failure is a warning.
    seconds: float | None = None  # With 0, only stored answers are used.


class Judges:
    """Chooses the judge of each run, and keeps it for the next.

    The caller's choice comes before that of the settings, and only it may start a download.
    """

    def __init__(self, asked: str | None, root: Path) -> None:
        self._asked, self._root = asked and _located(asked, Path.cwd()), root
        self._judge: Judge | None = None
        self.is_required = bool(asked)

    def terms(self, settings: Settings) -> Terms | None:
        """Return the judge to ask under these settings, or None if there is none."""
        name = self._asked or _located(settings.judge, self._root)
        if name in ("", OFF):
            return None
        if not (judge := self._judge) or judge.name != name:
            from codenat.judge.client import Judge

            judge = self._judge = Judge(name, may_download=bool(self._asked))
        return Terms(judge, self.is_required)


def _located(name: str, start: Path) -> str:
    """Return a folder's full path, and any other name as it is."""
    folder = start / os.path.expanduser(name)
    return str(folder) if name not in ("", OFF) and os.path.isdir(folder) else name
