"""A cold scan and the warm hook on a large tree, and on a tenth of its files.

Give a folder of source, such as the unpacked src.zip of Debian's openjdk-17-source.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import zlib
from pathlib import Path
from statistics import median

from harness import Json, codenat, finish, git
from speed import IMPORTS_ONLY, clocks, cost, watched_scan

EDITED_BYTES = 40_000


def repository(tree: Path, repo: Path, one_in: int) -> Path:
    for file in tree.rglob("*"):
        name = file.relative_to(tree)
        if file.is_file() and ".git" not in name.parts and zlib.crc32(bytes(name)) % one_in == 0:
            (repo / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, repo / name)
    git(repo, "init", "-q")
    git(repo, "add", "-A")
    git(repo, "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "All")
    return repo


def hook(repo: Path, files: list[Json]) -> Json:
    """Stage one more copy of some lines of a file of middling size, again and again."""
    sizes = {each["path"]: (repo / each["path"]).stat().st_size for each in files}
    file = repo / min(sizes, key=lambda path: abs(sizes[path] - EDITED_BYTES))
    lines, times = file.read_bytes().split(b"\n"), []
    for edit in range(7):
        at = len(lines) - 12 * (edit + 1)
        lines[at:at] = lines[at - 10 : at]
        file.write_bytes(b"\n".join(lines))
        git(repo, "add", "-u")
        times.append((cost(repo, "check")[1], cost(repo, "-c", IMPORTS_ONLY)[1]))
    assert codenat(repo, "check")["lines"], "the hook had nothing to judge"
    return {
        "hook_s": median(a for a, _ in times),
        "hook_over_imports": median(a / b for a, b in times),
    }


def measure(tree: Path, one_in: int) -> Json:
    with tempfile.TemporaryDirectory() as scratch:
        repo = repository(tree, Path(scratch, "repo"), one_in)
        os.environ["CODENAT_CACHE_DIR"] = f"{scratch}/cache"
        os.environ["CODENAT_CACHE_MB"] = "10000"
        before = clocks()
        report, peak = watched_scan(repo, pause=0.25)
        cpu, wall = (now - then for now, then in zip(clocks(), before, strict=True))
        cached = subprocess.check_output(["du", "-sm", f"{scratch}/cache"]).split()[0]
        return {
            **{key: report["summary"][key] for key in ("files", "lines", "tokens")},
            "cpu_s": cpu,
            "wall_s": wall,
            "peak_mb": peak,
            "cache_mb": int(cached),
            "again_s": cost(repo, "scan")[1],
            **hook(repo, report["files"]),
            "after_edit_s": cost(repo, "scan")[1],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    tree = parser.parse_args().tree
    finish(tenth := measure(tree, 10))
    whole = measure(tree, 1)
    grown = ("tokens", "cpu_s", "wall_s", "peak_mb")
    finish(whole | {f"{key}_growth": whole[key] / tenth[key] for key in grown})


if __name__ == "__main__":
    main()
