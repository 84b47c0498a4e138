"""What a keystroke costs in a long buffer, and whether memory stays flat.

Lines of the file are deleted and typed in again, a character at a time, with a completion after
each. No bracket or quote is closed ahead of time, so the buffer seldom parses.
"""

import argparse
import random
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import psutil
from harness import finish

import codenat


def keystrokes(text: str) -> Iterator[tuple[str, int]]:
    rng, lines = random.Random(0), text.splitlines(keepends=True)
    while True:
        number = rng.randrange(len(lines))
        before, line, after = "".join(lines[:number]), lines[number], "".join(lines[number + 1 :])
        for typed in range(len(line) - len(line.lstrip()), len(line)):
            yield f"{before}{line[:typed]}\n{after}", len(before) + typed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a long file in a work tree")
    parser.add_argument("--edits", type=int, default=10_000)
    args = parser.parse_args()
    project, text = codenat.Project(args.file), args.file.read_text()
    path, seconds, megabytes = args.file.absolute(), [], []
    project.complete(path, text, 0)
    for buffer, offset in islice(keystrokes(text), args.edits):
        started = time.perf_counter()
        project.complete(path, buffer, offset)
        seconds.append(time.perf_counter() - started)
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    finish(
        {"lines": text.count("\n"), "median_ms": 1000 * median(seconds)}
        | {"p95_ms": 1000 * quantiles(seconds, n=20)[-1], "worst_ms": 1000 * max(seconds)}
        | {"mb_after_a_tenth": megabytes[len(megabytes) // 10], "mb_at_the_end": megabytes[-1]}
    )


if __name__ == "__main__":
    main()
