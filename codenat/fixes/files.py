"""A file in the work tree that is being edited."""

import os
from pathlib import Path

from codenat.errors import Error
from codenat.fixes.silencing import allowing
from codenat.sources.checkout import escape_of
from codenat.sources.documents import Document
from codenat.sources.edits import TextEdit
from codenat.sources.settings import SETTINGS_FILES
from codenat.sources.trees import DiskTree, Skipped
from codenat.storage.files import write_file


class WorkingFile:
    """Edits are made in memory, until they are saved."""

    def __init__(self, root: Path, path: str, may_be_new: bool = False) -> None:
        self._root, self._path, self._may_be_new = root, path, may_be_new
        self.saved = self._on_disk()
        self.document = Document(self.saved)

    def _on_disk(self) -> bytes:
        if escape_of(self._root / self._path, self._root):
            raise Error(f"{self._path} is a link out of the project: edit it yourself")
        if self._may_be_new and not os.path.lexists(self._root / self._path):
            return b""
        if isinstance(content := DiskTree(self._root, []).follow(self._path), Skipped):
            raise Error(f"{self._path} is {content.reason} in the work tree, so it is not edited")
        return content

    def edit(self, edit: TextEdit) -> None:
        self.document = Document(self.document.replaced(*edit))

    def save(self) -> None:
        """Write the edits, and change nothing else about the file. If that fails, drop them."""
        path, content = self._root / self._path, self.document.content
        self.document = Document(self.saved)
        if self._on_disk() != self.saved:
            raise Error(f"{self._path} has changed since it was read, so it stays: try again")
        if path.exists() and not os.access(path, os.W_OK):
            raise Error(f"{self._path} is read-only: allow writing, and try again")
        if path.exists() and path.stat().st_nlink > 1:
            # Its other names may be in another project, or in a package manager's store.
            raise Error(f"{self._path} has other hard links, so it stays: edit it yourself")
        write_file(path, content, needs_owner=True)
        self.saved, self.document = content, Document(content)


def allow(root: Path, name: str) -> str:
    """Add a name to the settings on disk, where it takes effect. Return the file that holds it."""
    present = [each for each in SETTINGS_FILES if os.path.lexists(root / each)]
    files = {each: WorkingFile(root, each) for each in present}
    path, edit = allowing({each: file.document.text for each, file in files.items()}, name)
    file = files.get(path) or WorkingFile(root, path, may_be_new=True)
    file.edit(edit)
    file.save()
    return path
