"""Completion in any repository: tokens with 0, 1 and 2 letters typed, and whole lines.

As in completion.py, the text ends at the cursor, and the project is a copy without the tenth of
the files that the places come from.
"""

import argparse
import random
import shutil
import tempfile
import time
import zlib
from pathlib import Path
from statistics import fmean, quantiles

from harness import Json, finish

import codenat
from codenat.sources.location import Location
from codenat.sources.text import decode
from codenat.storage.cache import Cache
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Kind, Stream

PLACES = 800
Place = tuple[str, str, Stream, int]  # Path, text, its tokens, and one of those.


def held_out(root: Path, suffix: str) -> list[Place]:
    snapshot, _ = Location.of([root]).snapshot([""], None)
    paths = (
        n for n in snapshot.languages if n.endswith(suffix) and zlib.crc32(n.encode()) % 10 == 0
    )
    places = []
    for path, stream in Streams(snapshot, Cache()).load(sorted(paths))[0].items():
        text = decode((root / path).read_bytes())
        places += [(path, text, stream, token) for token in range(len(stream))]
        (root / path).unlink()
    return places


def sample(places: list[Place], *kinds: Kind) -> list[Place]:
    wanted = [place for place in places if place[2].kind[place[3]] in kinds]
    return [wanted[n] for n in sorted(random.Random(0).sample(range(len(wanted)), PLACES))]


def tokens(project: codenat.Project, places: list[Place], letters: int) -> float:
    """Return the MRR over the names that are longer than what is typed."""
    ranks = []
    for path, text, stream, token in places:
        if len(name := stream.spelling(token)) > letters:
            cursor = int(stream.start[token]) + letters
            offered = [each.text for each in project.complete(path, text[:cursor], cursor)]
            ranks.append(1 / (offered.index(name) + 1) if name in offered else 0)
    return fmean(ranks)


def lines(project: codenat.Project, places: list[Place]) -> Json:
    """An offer is right if it is the rest of the line, a comment or a final `{` aside."""
    right, tokens_offered, seconds = [], [], []
    for path, text, stream, token in places:
        cursor, started = int(stream.start[token]), time.perf_counter()
        line = project.complete_line(path, text[:cursor], cursor)
        seconds.append(time.perf_counter() - started)
        if line:
            rest = [each for each in stream.on_line(int(stream.line[token])) if each >= token]
            truth = text[line.start : stream.end[rest[-1]]].removesuffix("{").rstrip()
            right.append(line.text == truth)
            tokens_offered += [len(rest)] * right[-1]
    return {
        "lines_offered": len(right) / len(places),
        "lines_right": fmean(right),
        "tokens_in_a_right_line": fmean(tokens_offered),
        "line_p95_ms": 1000 * quantiles(seconds, n=20)[-1],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a work tree")
    parser.add_argument("suffix", help="of the files to complete in, such as .java")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "project"
        shutil.copytree(args.source, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        places, project = held_out(root, args.suffix), codenat.Project(root)
        names = sample(places, Kind.NAME)
        figures = {f"mrr_{letters}": tokens(project, names, letters) for letters in range(3)}
        finish(figures | lines(project, sample(places, Kind.NAME, Kind.KEYWORD)))


if __name__ == "__main__":
    main()
