"""End the server with its editor, even if another process holds the server's input open."""

import os
import sys
import threading
import time

_POLL_SECONDS = 1.0


def is_running(process: int) -> bool:
    """Whether a process with this id exists, even if it is another user's."""
    try:
        if sys.platform == "win32":  # There, signal 0 is Ctrl-C.
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process)
            try:
                return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
            finally:
                _winapi.CloseHandle(handle)
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def exit_with(process: int) -> None:
    """Start a thread that ends this process once the other has ended."""

    def watch() -> None:
        while is_running(process):
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
