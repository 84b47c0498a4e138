"""A cold scan of Django on one core and on all, the same scan again, and a scan after ten edits.

With `--beside`, another release's command takes turns with this one.
"""

import argparse
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from corpus import reference_corpus
from harness import finish, git
from speed import EDIT, IMPORTS_ONLY, clocks, cost

ROUNDS, EDITED = 3, 10


def run(repo: Path, *command: str, on_one_core: bool = False) -> tuple[float, float]:
    """Return the CPU and wall seconds."""
    cores, before = os.sched_getaffinity(0), clocks()
    os.sched_setaffinity(0, {min(cores)} if on_one_core else cores)
    try:
        subprocess.run(command, cwd=repo, check=True, stdout=subprocess.DEVNULL)
    finally:
        os.sched_setaffinity(0, cores)
    return clocks()[0] - before[0], clocks()[1] - before[1]


def measure(command: str, scratch: Path, has_findings_only: bool) -> Iterator[tuple[str, float]]:
    git(scratch, "clone", "-q", str(reference_corpus() / "repo"))
    repo = scratch / "repo"
    for name in ("one_core", "cold"):
        os.environ["CODENAT_CACHE_DIR"] = str(scratch / name)
        cpu, wall = run(repo, command, "scan", "--format", "json", on_one_core=name == "one_core")
        yield from ((f"{name}_cpu_s", cpu), (f"{name}_s", wall))

    def timed(name: str, *arguments: str) -> Iterator[tuple[str, float]]:
        wall, floor = run(repo, command, *arguments)[1], cost(repo, "-c", IMPORTS_ONLY)[1]
        yield from ((f"{name}_s", wall), (f"{name}_over_imports", wall / floor))

    for form in ("json", "text", "sarif", "html") if has_findings_only else ("json",):
        if form == "html":
            yield from timed("first_html", "scan", "--format", form)
        yield from timed(f"again_{form}", "scan", "--format", form)

    for form in ("json", "text") * 3:
        with (repo / "django/db/models/query.py").open("a") as file:
            file.write(EDIT.format(n=file.tell()))
        git(repo, "add", "-u")
        yield from timed(f"hook_{form}", "check", "--exit-zero", "--format", form)

    for name in git(repo, "ls-files").split("\n")[5::60][:EDITED]:
        with (repo / name).open("a") as file:
            file.write(EDIT.format(n=0))
    cpu, wall = run(repo, command, "scan", *["--findings-only"] * has_findings_only)
    yield from (("after_edits_cpu_s", cpu), ("after_edits_s", wall))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", help="the `codenat` of another environment")
    commands = [*filter(None, [parser.parse_args().beside]), os.environ.get("CODENAT", "codenat")]
    figures = {command: defaultdict(list) for command in commands}
    for command in commands * ROUNDS:
        usage = subprocess.check_output([command, "scan", "--help"], text=True)
        with tempfile.TemporaryDirectory() as scratch:
            for name, value in measure(command, Path(scratch), "--findings-only" in usage):
                figures[command][name].append(value)
    for own in figures.values():
        finish({name: median(values) for name, values in own.items()})


if __name__ == "__main__":
    main()
