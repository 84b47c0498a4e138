"""Run the command in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from codenat.cli import main

_FORKS = multiprocessing.get_context("forkserver")
_SECONDS = 120


def preload(*, torch):
    """Say what is imported once for all the runs that are forked."""
    modules = ["codenat.cli.lm", "codenat.project", "git", "rich.console"]
    _FORKS.set_forkserver_preload([*modules, "torch", "torch._dynamo"] if torch else modules)


def run(cwd, *args, **options):
    """Without options it is forked from a process that has done the imports, which is quicker."""
    args = list(map(str, args))
    if options:
        options["env"] = os.environ | options.get("env", {})
        options = {"capture_output": True, "encoding": "utf-8", "timeout": _SECONDS} | options
        return subprocess.run([sys.executable, "-P", "-m", "codenat", *args], cwd=cwd, **options)
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        child = _FORKS.Process(target=_main, args=(cwd, args, dict(os.environ), outputs))
        child.start()
        child.join(_SECONDS)
        child.kill()
        texts = (each.read_text("utf-8") for each in outputs)
        return subprocess.CompletedProcess(args, child.exitcode, *texts)


def _main(cwd, args, environment, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["codenat", *args]
    main()


def children():
    """The processes that this one has started, where /proc lists them."""
    return {
        pid
        for file in Path("/proc/self/task").glob("*/children")
        for pid in file.read_text().split()
    }
