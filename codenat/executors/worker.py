"""A child process that performs tasks until its input ends. An exception ends it too."""

import os
import pickle
import signal
import sys

from codenat.executors.cores import tune_memory
from codenat.executors.executor import perform
from codenat.executors.processes import receive, send


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
    tune_memory()
    with open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What a library prints must not be taken for a reply.
        send(replies, b"")
        while (request := receive(sys.stdin.buffer)) is not None:
            send(replies, pickle.dumps(perform(*pickle.loads(request)), pickle.HIGHEST_PROTOCOL))


if __name__ == "__main__":
    _serve()
