from pathlib import Path
from typing import Mapping


class Shelf:
    def __init__(self):
        self._folder = Path()

    @property
    def folder(self) -> Path:
        return self._folder

    @folder.setter
    def folder(self, value):
        self._folder = value


async def open_shelf() -> Shelf:
    return Shelf()


async def tidy(options: Mapping, text: str):
    shelf = await open_shelf()
    shelf.folder.wipe_clean()  # expect
    shelf.dust_off()  # expect
    if isinstance(text, Path):
        text.touch()
    return options.verbosity


class Window(Shelf if __debug__ else object):
    def __init__(self):
        self.pane = None

    def where(self):
        return self.folder
