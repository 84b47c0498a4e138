"""The editor's open documents: the project that each belongs to, and its name there."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pygls.uris import to_fs_path

from codenat.project import Project
from codenat.sources.drafts import is_resource, language_of_draft
from codenat.sources.languages import Language, language_of, languages
from codenat.sources.location import Location, absolute

_LANGUAGE_IDS = {"javascriptreact": "javascript", "typescriptreact": "tsx"}
"""Those of the editors' names for languages that are not ours."""
_CELL_SCHEME = "vscode-notebook-cell"


@dataclass(eq=False)
class OpenDocument:
    """A buffer of the editor's, with its present text and its place in a project."""

    uri: str
    project: Project
    path: str  # In the project. A document that is no file gets one that is free.
    family: str | None  # None for a resource, which gets findings and no completions.
    text: str
    routes: dict[Path, Path]  # From the real paths of some folders, to the editor's for them.

    @property
    def is_checked(self) -> bool:
        """Whether it gets findings. Other schemes show an old revision, a library or a piece."""
        return self.uri.startswith(("file:", "untitled:"))


class Documents:
    """The open documents by URI. Those of one project share a `Project`."""

    def __init__(self, model: Path | None, judge: str | None) -> None:
        self.by_uri: dict[str, OpenDocument] = {}
        self._model, self._judge = model, judge
        self._projects = dict[Location, Project]()

    def open(
        self, uri: str, language_id: str, text: str, folders: list[Path]
    ) -> OpenDocument | None:
        """Add a document and return it, or return None if it is neither code nor a resource.

        `folders` are the workspace's.
        """
        if name := to_fs_path(uri):
            file = Path(os.path.realpath(name))
            # A link may be better named than its target.
            if not language_of_draft(file.name, text) and not is_resource(file.name, text):
                file = absolute(name)
            language = language_of_draft(file.name, text)
            if not (language or is_resource(file.name, text)):
                return None
            location = _location_of(file, folders)
            path, folders = location.part(file), [*Path(name).parents, *folders]
        else:
            name = unquote(urlsplit(uri).path).rpartition("/")[2]
            by_id = languages().get(_LANGUAGE_IDS.get(language_id, language_id))
            if not by_id and language_of(f"{name}.{language_id}"):
                name += f".{language_id}"  # Some are named after their suffix, as `vue` is.
            if not (language := by_id or language_of_draft(name, text)):
                return None
            if notebook := _notebook_of(uri):
                location = _location_of(notebook, folders)
                folder = notebook.parent
            else:
                location = _whole(folders[0]) if folders else Location(Path.cwd(), None, ())
                folder = location.root
            path = (
                (folder / _free_name(folder, name, language)).relative_to(location.root).as_posix()
            )
        if (key := Location(location.root, None, location.parts)) not in self._projects:
            self._projects[key] = Project(location, self._model, judge=self._judge)
        routes = {Path(os.path.realpath(folder)): folder for folder in reversed(folders)}
        self.by_uri[uri] = OpenDocument(
            uri, self._projects[key], path, language.family if language else None, text, routes
        )
        return self.by_uri[uri]

    def uri_of(self, path: str, beside: OpenDocument) -> str:
        """Name a file of a document's project as the editor does, through the same links."""
        for document in (beside, *self.by_uri.copy().values()):
            if document.project is beside.project and document.path == path:
                return document.uri
        file = beside.project.root / path
        if real := next((folder for folder in file.parents if folder in beside.routes), None):
            file = beside.routes[real] / file.relative_to(real)
        return file.as_uri()


def _whole(folder: Path) -> Location:
    """Return the location of all of the project that a folder lies in."""
    location = Location.of([folder])
    return Location(location.root, location.repository, ("",))


def _location_of(file: Path, folders: list[Path]) -> Location:
    """Return a file's project. Outside git, that is its workspace folder, or the file alone."""
    nearest = next(folder for folder in file.parents if folder.is_dir())
    if (location := _whole(nearest)).repository:
        return location
    holders = filter(file.is_relative_to, map(absolute, folders))
    return Location.of([max(holders, default=file if file.exists() else nearest)])


def _notebook_of(uri: str) -> Path | None:
    """Return the saved notebook that a cell's URI names, if it is one."""
    parts = urlsplit(uri)
    name = to_fs_path(f"file://{parts.path}") if parts.scheme == _CELL_SCHEME else None
    return Path(os.path.realpath(name)) if name and os.path.isfile(name) else None


def _free_name(folder: Path, name: str, language: Language) -> str:
    """Return a file name like `name`, in the language, that nothing in the folder has."""
    path = re.sub(r"[^\w.-]", "_", name[-100:]) or "untitled"
    if language_of(path) is not language:
        path += language.suffixes[0]
    while os.path.lexists(folder / path):
        path = f"_{path}"
    return path
