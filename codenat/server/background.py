"""The server's slow work, on threads of its own: indexing, checking, and asking the judge."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from codenat.executors.progress import Progress, silent
from codenat.project import Project
from codenat.server.failures import Failures
from codenat.server.open_documents import Documents, OpenDocument
from codenat.sources.stamps import Stamp
from codenat.sources.watching import settings_stamps

_POLL_SECONDS, _PAUSE_SECONDS = 1.0, 0.7
_ANSWER_SECONDS = 5.0


class BackgroundWorker:
    """A thread that keeps the projects' indexes up to date, and checks documents that are due."""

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
        self._wake = threading.Event()
        self._judge_worker = _JudgeWorker(failures, self.request_check)
        threading.Thread(target=self._work, daemon=True).start()

    def request_check(self, uri: str) -> None:
        """Have a document checked, after its project's index is brought up to date."""
        self._due[uri] = 0
        self.wake()

    def request_check_at_pause(self, uri: str) -> None:
        """Have a document checked once the typing has stopped."""
        self._due[uri] = time.monotonic() + _PAUSE_SECONDS

    def wake(self) -> None:
        """Look for changes on disk now."""
        self._wake.set()

    def _work(self) -> None:
        while True:
            waits = (start - time.monotonic() for start in self._due.copy().values())
            self._wake.wait(min((_POLL_SECONDS, *waits)))
            self._wake.clear()
            self._round()

    def _round(self) -> None:
        """Update the indexes, and check each document that is due or that a change may affect."""
        # These are taken first, so that each is among the documents.
        due = [uri for uri, start in self._due.copy().items() if start <= time.monotonic()]
        for uri in due:
            del self._due[uri]
        documents, before = self._documents.by_uri.copy(), self._settings
        self._settings = {
            uri: settings_stamps(document.project.root, document.path)
            for uri, document in documents.items()
        }
        due += [uri for uri, stamps in self._settings.items() if before.get(uri, stamps) != stamps]
        for project in dict.fromkeys(document.project for document in documents.values()):
            of_project = {
                uri: document for uri, document in documents.items() if document.project is project
            }
            with self._failures.shown("index", project):
                if self._refresh(
                    project, of_project, is_asked=not of_project.keys().isdisjoint(due)
                ):
                    due += of_project
        for uri in dict.fromkeys(due):
            if (document := self._documents.by_uri.get(uri)) and document.is_checked:
                with self._failures.shown("check", document):
                    text = document.text
                    if ask_judge := self._check(document):
                        self._judge_worker.submit(document, text, ask_judge)

    def _refresh(
        self, project: Project, documents: dict[str, OpenDocument], is_asked: bool
    ) -> bool:
        """Update a project's index, if a check is asked for or its files have changed.

        Return whether a change that the editor did not announce may affect all documents.
        """
        indexes, families = (
            project._completer.indexes,
            {document.family for document in documents.values() if document.family},
        )
        if not is_asked:
            return indexes.is_stale() and indexes.learn(families, silent)
        is_known = all(family in indexes for family in families)
        with nullcontext(silent) if is_known else self._progress() as progress:
            indexes.learn(families, progress)
        return False

    @contextmanager
    def _progress(self) -> Iterator[Progress]:
        """Yield a function that shows progress in the editor, if the editor can do that."""
        bar, token = self._server.work_done_progress, str(uuid4())
        window = self._server.client_capabilities.window
        is_created = False
        if window and window.work_done_progress:
            with suppress(Exception):  # A client may refuse.
                bar.create(token).result(_ANSWER_SECONDS)
                is_created = True
        if not is_created:
            yield silent
            return
        reported = set[tuple[str, int]]()

        def report(stage: str, done: int, total: int) -> None:
            if (step := (stage, 10 * done // max(total, 1))) not in reported:
                reported.add(step)
                bar.report(token, types.WorkDoneProgressReport(message=f"{stage} {done}/{total}"))

        bar.begin(token, types.WorkDoneProgressBegin("Learning the project"))
        try:
            yield report
        finally:
            bar.end(token, types.WorkDoneProgressEnd())


class _JudgeWorker:
    """A thread that asks the judge, so that nothing else waits for it."""

    def __init__(self, failures: Failures, recheck: Callable[[str], None]) -> None:
        """`recheck` takes the URI of a document whose answers have been stored."""
        self._failures, self._recheck = failures, recheck
        self._waiting: dict[OpenDocument, tuple[str, Callable[[], object]]] = {}
        self._wake = threading.Event()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, document: OpenDocument, text: str, ask: Callable[[], object]) -> None:
        """Queue the questions about a text, in place of any that wait about an earlier one."""
        self._waiting[document] = text, ask
        self._wake.set()

    def _work(self) -> None:
        while self._wake.wait():
            self._wake.clear()
            for document in list(self._waiting):
                text, ask = self._waiting.pop(document)
                with self._failures.shown("judge", document.project):
                    ask()
                    if document.text == text:  # Otherwise the next check brings them.
                        self._recheck(document.uri)
