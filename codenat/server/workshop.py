"""The server's slow work, on one thread of its own: indexing projects and checking buffers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from codenat.progress import Progress, silent
from codenat.project import Project
from codenat.sources.location import Location

_POLL_SECONDS = 1.0
_ANSWER_SECONDS = 5.0


class Home(NamedTuple):
    """An open document's place."""

    project: Project
    path: str
    family: str


class Workshop:
    def __init__(
        self, server: LanguageServer, model: Path | None, check: Callable[[str], None]
    ) -> None:
        """`check` publishes the findings of a document."""
        self._server, self._model, self._check = server, model, check
        self._projects: dict[Location, Project] = {}
        self.homes: dict[str, Home] = {}  # By URI.
        self._due: dict[str, None] = {}
        self._complaint = ""
        self._wake = threading.Event()
        threading.Thread(target=self._work, daemon=True).start()

    def open(self, uri: str, file: Path, folders: list[Path], family: str) -> None:
        """Outside git, the project is the workspace folder that holds the file, or it alone."""
        nearest = next(each for each in file.parents if each.is_dir())
        if (location := Location.of([nearest])).repository:
            location = Location(location.root, location.repository, ("",))
        else:
            holders = [each for each in folders if file.is_relative_to(each)]
            location = Location.of([max(holders, default=file if file.exists() else nearest)])
        key = Location(location.root, None, location.parts)
        if key not in self._projects:
            self._projects[key] = Project(location, self._model)
        self.homes[uri] = Home(self._projects[key], location.part(file), family)
        self.ask(uri)

    def ask(self, uri: str) -> None:
        """Have a document checked, after its project's index is brought up to date."""
        self._due[uri] = None
        self._wake.set()

    def _work(self) -> None:
        while True:
            self._wake.wait(_POLL_SECONDS)
            self._wake.clear()
            homes, asked = self.homes.copy(), self._due.copy()
            for project in dict.fromkeys(home.project for home in homes.values()):
                own = {uri: home for uri, home in homes.items() if home.project is project}
                with self._guarded():
                    self._refresh(project, own, is_asked=not asked.keys().isdisjoint(own))
            for uri in self._due.copy():
                del self._due[uri]
                with self._guarded():
                    self._check(uri)

    def _refresh(self, project: Project, homes: dict[str, Home], is_asked: bool) -> None:
        """A change that the editor did not announce, such as a branch switch, may affect all."""
        indexes, families = project._completer.indexes, {home.family for home in homes.values()}
        if is_asked and not all(family in indexes for family in families):
            with self._shown() as progress:
                indexes.learn(families, progress)
        elif is_asked:
            indexes.learn(families, silent)
        elif indexes.is_stale() and indexes.learn(families, silent):
            self._due.update(dict.fromkeys(homes))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Tell the user of a failure, once, and go on."""
        try:
            yield
        except Exception as error:
            if (message := f"codenat: {error}") != self._complaint:
                self._complaint = message
                self._server.window_show_message(
                    types.ShowMessageParams(types.MessageType.Warning, message)
                )

    @contextmanager
    def _shown(self) -> Iterator[Progress]:
        bar, token, window = (
            self._server.work_done_progress,
            str(uuid4()),
            self._server.client_capabilities.window,
        )
        is_created = False
        if window and window.work_done_progress:
            with suppress(Exception):  # A client may refuse.
                bar.create(token).result(_ANSWER_SECONDS)
                is_created = True
        if not is_created:
            yield silent
            return
        told = set[tuple[str, int]]()

        def report(stage: str, done: int, total: int) -> None:
            if (step := (stage, 10 * done // max(total, 1))) not in told:
                told.add(step)
                bar.report(token, types.WorkDoneProgressReport(message=f"{stage} {done}/{total}"))

        bar.begin(token, types.WorkDoneProgressBegin("Learning the project"))
        try:
            yield report
        finally:
            bar.end(token, types.WorkDoneProgressEnd())
