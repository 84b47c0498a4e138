"""codenat beside mypy, pyright, ty and ruff on Django: cold, and after ten files are edited.

Each runs with its defaults, and with a cache of its own where it has one. They must be on the PATH.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from corpus import reference_corpus
from harness import finish, git
from speed import EDIT, clocks

COMMANDS = {
    "codenat": ["codenat", "scan"],
    "mypy": ["mypy", "django"],
    "pyright": ["pyright", "django"],
    "ty": ["ty", "check", "django"],
    "ruff": ["ruff", "check", "django"],
}


def cost(repo: Path, command: list[str]) -> tuple[float, float]:
    """Return the CPU and wall seconds of a command, which may have findings but must not fail."""
    before = clocks()
    done = subprocess.run(command, cwd=repo, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return clocks()[0] - before[0], clocks()[1] - before[1]


def main() -> None:
    figures = {}
    for name, command in COMMANDS.items():
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["CODENAT_CACHE_DIR"] = f"{scratch}/cache"
            git(Path(scratch), "clone", "-q", str(reference_corpus() / "repo"))
            repo = Path(scratch) / "repo"
            figures[f"{name}_cold_cpu_s"], figures[f"{name}_cold_s"] = cost(repo, command)
            for path in sorted((repo / "django/db/models").glob("*.py"))[:10]:
                with path.open("a") as file:
                    file.write(EDIT.format(n=9))
            figures[f"{name}_edited_cpu_s"], figures[f"{name}_edited_s"] = cost(repo, command)
    finish(figures)


if __name__ == "__main__":
    main()
