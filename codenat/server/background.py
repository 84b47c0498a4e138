"""The server's slow work, on one thread of its own: indexing projects and checking buffers."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from codenat.executors.progress import Progress, silent
from codenat.project import Project
from codenat.server.documents import Documents, OpenDocument
from codenat.server.failures import Failures
from codenat.sources.stamps import Stamp
from codenat.sources.watching import settings_stamps

_POLL_SECONDS = _PAUSE_SECONDS = 1.0
_ANSWER_SECONDS = 5.0


class BackgroundWorker:
    def __init__(
        self,
        server: LanguageServer,
        documents: Documents,
        failures: Failures,
        check: Callable[[OpenDocument], Callable[[], object] | None],
    ) -> None:
        """`check` publishes the findings of a document, and may return what asks the judge."""
        self._server, self._documents = server, documents
        self._failures, self._check = failures, check
        self._due: dict[str, float] = {}  # By URI: from when on.
        self._settings: dict[str, list[Stamp]] = {}  # By URI: the files that it was checked under.
        self._wake, self._judging = threading.Event(), Judging(failures, self.ask)
        threading.Thread(target=self._work, daemon=True).start()

    def ask(self, uri: str) -> None:
        """Have a document checked, after its project's index is brought up to date."""
        self._due[uri] = 0
        self.wake()

    def ask_at_pause(self, uri: str) -> None:
        """Have a document checked once the typing has stopped."""
        self._due[uri] = time.monotonic() + _PAUSE_SECONDS

    def wake(self) -> None:
        """Look for changes on disk now."""
        self._wake.set()

    def _work(self) -> None:
        while True:
            self._wake.wait(_POLL_SECONDS)
            self._wake.clear()
            self._round()

    def _round(self) -> None:
        # These are taken first, so that each is among the documents.
        due = [uri for uri, start in self._due.copy().items() if start <= time.monotonic()]
        for uri in due:
            del self._due[uri]
        documents, before = self._documents.by_uri.copy(), self._settings
        self._settings = {
            uri: settings_stamps(each.project.root, each.path) for uri, each in documents.items()
        }
        due += [uri for uri, stamps in self._settings.items() if before.get(uri, stamps) != stamps]
        for project in dict.fromkeys(each.project for each in documents.values()):
            own = {uri: each for uri, each in documents.items() if each.project is project}
            with self._failures.shown("index", project):
                if self._refresh(project, own, is_asked=not own.keys().isdisjoint(due)):
                    due += own
        for uri in dict.fromkeys(due):
            if (document := self._documents.by_uri.get(uri)) and document.is_checked:
                with self._failures.shown("check", document):
                    text = document.text
                    if ask_judge := self._check(document):
                        self._judging.submit(document, text, ask_judge)

    def _refresh(
        self, project: Project, documents: dict[str, OpenDocument], is_asked: bool
    ) -> bool:
        """Return whether a change that the editor did not announce may affect all documents."""
        indexes, families = project._completer.indexes, {each.family for each in documents.values()}
        if not is_asked:
            return indexes.is_stale() and indexes.learn(families, silent)
        is_known = all(family in indexes for family in families)
        with nullcontext(silent) if is_known else self._progress() as progress:
            indexes.learn(families, progress)
        return False

    @contextmanager
    def _progress(self) -> Iterator[Progress]:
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


class Judging:
    def __init__(self, failures: Failures, recheck: Callable[[str], None]) -> None:
        """`recheck` takes the URI of a document whose answers have been stored."""
        self._failures, self._recheck = failures, recheck
        self._waiting: dict[OpenDocument, tuple[str, Callable[[], object]]] = {}
        self._wake = threading.Event()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, document: OpenDocument, text: str, ask: Callable[[], object]) -> None:
        """Questions about an earlier text of the document are dropped, if they still wait."""
        self._waiting[document] = text, ask
        self._wake.set()

    def _work(self) -> None:
        while self._wake.wait():
            self._wake.clear()
            for document in list(self._waiting):
                text, ask = self._waiting.pop(document)
                with self._failures.shown("judge", document.project):
                    ask()
                    if document.text == text:  # Otherwise the next save brings them.
                        self._recheck(document.uri)
