"""Ask the judge on a thread of its own, so that nothing else waits for it."""

import threading
from collections.abc import Callable

from codenat.server.documents import OpenDocument
from codenat.server.failures import Failures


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
