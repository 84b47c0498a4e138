"""Tell the user of failures, without repeating one at each keystroke."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from codenat.errors import Error


class Failures:
    """The failures that the user has been shown, and that have not been mended since."""

    def __init__(self, server: LanguageServer) -> None:
        self._server, self._lock = server, threading.Lock()
        # By subject and task. A document that is closed takes its failures with it.
        self._lasting: WeakKeyDictionary[Hashable, dict[str, str]] = WeakKeyDictionary()

    @contextmanager
    def shown(self, task: str, subject: Hashable) -> Iterator[None]:
        """Swallow a failure, and show it unless it was shown and has not been mended since."""
        message = ""
        try:
            yield
        except Exception as error:
            is_expected = isinstance(error, Error | OSError)
            message = f"codenat: {error if is_expected else f'internal error: {error!r}'}"
            message = message.replace("](", "] (")  # VS Code would make a link of `[a](b)`.
        with self._lock:
            is_new = not any(message in by_task.values() for by_task in self._lasting.values())
            self._lasting.setdefault(subject, {})[task] = message
        if message and is_new:
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Warning, message)
            )
