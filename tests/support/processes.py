"""Run the command in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

_SECONDS = 120


class ForkServer:
    """A process that has done the imports, so that a command forked from it starts at once.

    It is started by its first run, with the environment that the session began with.
    """

    def __init__(self, *modules):
        script = Path(__file__).with_name("fork_server.py")
        self._command = [sys.executable, "-P", script, *modules]
        self._environment = dict(os.environ)
        self._process = None

    def run(self, cwd, arguments, typed):
        """Run the command with the text `typed` as its input."""
        with tempfile.TemporaryDirectory() as folder:
            streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
            streams[0].write_text(typed, "utf-8")
            status = self._ask(
                arguments=arguments,
                cwd=str(Path(cwd).absolute()),
                environment=dict(os.environ),
                streams=list(map(str, streams)),
                seconds=_SECONDS,
            )
            texts = [path.read_text("utf-8") for path in streams[1:]]
        return subprocess.CompletedProcess(arguments, status, *texts)

    def _ask(self, **request):
        self._process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=self._environment,
            process_group=0,
        )
        try:
            print(json.dumps(request), file=self._process.stdin, flush=True)
            return int(self._process.stdout.readline())
        except BaseException:
            self.stop()  # Or the next run would get this one's answer.
            raise

    def stop(self):
        if self._process:
            with self._process:
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process = None


_USUAL = ("codenat.cli.commands", "codenat.cli.lm", "codenat.project", "git", "rich.console")
PLAIN = ForkServer(*_USUAL)
WITH_TORCH = ForkServer(*_USUAL, "torch", "torch._dynamo", "transformers.modeling_utils")
"""This takes seconds to start, and is slower to fork. The fixture `with_torch` selects it."""
fork_server = PLAIN


def run(cwd, *args, fresh=False, **options):
    """Run `codenat` with some arguments, and return its status and its outputs.

    The process is forked, which is quicker. It is a new interpreter only with `fresh`, or with any
    option of `subprocess.run` other than `input`.
    """
    args = list(map(str, args))
    if not fresh and options.keys() <= {"input"}:
        return fork_server.run(cwd, args, options.get("input", ""))
    options["env"] = os.environ | options.get("env", {})
    options = {"capture_output": True, "encoding": "utf-8", "timeout": _SECONDS} | options
    return subprocess.run([sys.executable, "-P", "-m", "codenat", *args], cwd=cwd, **options)


def children():
    """The processes that this one has started, where /proc lists them."""
    return {
        pid
        for file in Path("/proc/self/task").glob("*/children")
        for pid in file.read_text().split()
    }
