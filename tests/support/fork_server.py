"""Import the modules that the arguments name, and then fork one `codenat` command for each request.

A request is a line of JSON on standard input, and its answer is a line with the exit status.
"""

import gc
import json
import os
import signal
import sys
from importlib import import_module

from codenat.cli import main
from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex


def become_command(arguments, cwd, environment, streams, seconds):
    """Turn this fork into the command. `streams` names the files for its input and its outputs."""
    status = 1
    try:
        signal.alarm(seconds)
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(environment)
        for descriptor, path in enumerate(streams):
            os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
        sys.argv = ["codenat", *arguments]
        main()
    except SystemExit as stop:
        status = stop.code or 0
        sys.stdout.flush()
        sys.stderr.flush()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(status)


def serve(modules):
    # These have their own descriptors, so that no fork finds anything in the standard buffers.
    with open(os.dup(0)) as requests, open(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        for module in modules:
            import_module(module)
        lex("x = 1\n", language_of("a.py"))  # Compiles the queries that nearly every run needs.
        gc.freeze()
        for request in requests:
            if not (child := os.fork()):
                become_command(**json.loads(request))
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file=answers, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1:])
