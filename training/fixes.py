"""Find the one-token fixes between the releases of each PyPI and npm package, up to the pinned one.

Needs pip and npm. Without a commit message a fix is known only by its shape: one token changes
on a line whose neighbours stay, and the same change is made in few other places.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from packages import Package, download, packages, unpack
from rapidfuzz.distance import Indel
from slips import Slip

from codenat.detect.analyses.context import DetectorContext
from codenat.syntax.stream import Role

MOST_RELEASES, MOST_ALIKE, LARGEST_FILE = 8, 2, 300_000
SUFFIXES = (".py", ".js", ".ts", ".tsx")
TOKEN = re.compile(r""""[^"]*"|'[^']*'|[\w$]+|[-+*/<>=!&|]+|\S""")
COMMENT = re.compile(r"\s*(#|//|\*|/\*|>>>|import |from )")


def releases(package: Package) -> list[str]:
    """Return some releases spread over the package's life, of which the pinned one is the last."""
    name, pinned = re.split("==|(?<=.)@", package.release)
    if package.registry == "pypi":
        command = [sys.executable, "-m", "pip", "index", "versions", "--only-binary=:all:", name]
    else:
        command = ["npm", "view", name, "versions"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def order(version: str) -> tuple[int, ...]:
        return tuple(map(int, version.split(".")))

    found = re.findall(r"(?<=[ '])\d+(?:\.\d+)+(?=[,'\n])", listed)
    earlier = sorted({n for n in found if order(n) <= order(pinned)}, key=order)
    chosen = np.unique(np.linspace(0, len(earlier) - 1, MOST_RELEASES).astype(int))
    return [package.release.removesuffix(pinned) + earlier[n] for n in chosen]


def sources(package: Package, release: str) -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "unpacked")
        try:
            unpack(download(package._replace(release=release), "", Path(scratch)), root)
        except subprocess.CalledProcessError:
            print(release, "is not to be had", flush=True)
        return {
            path.relative_to(root).as_posix(): path.read_text(errors="replace").splitlines()
            for path in sorted(root.rglob("*"))
            if path.suffix in SUFFIXES and path.is_file() and path.stat().st_size < LARGEST_FILE
        }


def changes(old: list[str], new: list[str]) -> Iterator[tuple[str, int, str, str]]:
    """Yield a changed line, the offset of its one changed token, and that token's two spellings."""
    for one, other in pairwise(Indel.opcodes(old, new).as_matching_blocks()):
        before, after = one.a + one.size, one.b + one.size
        if other.a - before == other.b - after == 1 and not COMMENT.match(line := new[after]):
            tokens = list(TOKEN.finditer(old[before])), list(TOKEN.finditer(line))
            pairs = [(a, b) for a, b in zip(*tokens, strict=False) if a[0] != b[0]]
            if len(tokens[0]) == len(tokens[1]) and len(pairs) == 1:
                [(wrong, right)] = pairs
                yield line, right.start(), wrong[0], right[0]


def fixes_of(folder: Path, package: Package) -> None:
    found: dict[str, list[tuple[str, int, str, str]]] = {}
    for old, new in pairwise(sources(package, each) for each in releases(package)):
        made = [(n, each) for n in new if n in old for each in changes(old[n], new[n])]
        alike = Counter(each[2:] for _, each in made)
        known = {word for lines in old.values() for word in re.findall(r"[\w$]+", " ".join(lines))}
        for path, each in made:
            # A name that the old release lacks came with a rename or a feature.
            is_known = each[3].strip("\"'") in known or not re.search(r"\w", each[3])
            if alike[each[2:]] <= MOST_ALIKE and is_known:
                found.setdefault(path, []).append(each)
    (folder / f"{package.name}.fixes").write_text(json.dumps(found))
    print(package.name, sum(map(len, found.values())), "changes", flush=True)


def reverted(context: DetectorContext, texts: list[str], fixes: Path) -> Iterator[Slip]:
    """Yield the slips that undo those fixes whose lines still stand."""
    found, code = json.loads(fixes.read_text()), context.code
    # Changes of literals, types, declarations and strictness are seldom fixes.
    is_used = code.has_role(Role.USE, Role.MEMBER, Role.ASSIGNED, Role.FIELD, Role.BINARY)
    for module, text, start in zip(context.modules, texts, code.starts, strict=False):
        for line, column, wrong, right in found[module.path]:
            if text.count(f"\n{line}\n") == 1:
                offset = text.index(f"\n{line}\n") + 1 + column
                token = int(module.stream.start.searchsorted(offset, "right")) - 1
                position = int(start) + 1 + token
                is_there = text[module.stream.start[token] : module.stream.end[token]] == right
                if is_there and is_used[position] and right not in ("===", "!=="):
                    yield Slip("real", position, position + 1, wrong, code.spelling(position))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where packages.py put the packages")
    folder = parser.parse_args().folder
    every = (each for each in packages(for_detectors=True) if each.registry != "debian")
    due = [each for each in every if not (folder / f"{each.name}.fixes").exists()]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(fixes_of, folder), due))


if __name__ == "__main__":
    main()
