"""Warm commands after an edit, over the bare imports; and what history adds to a scan.

Give a file in a clone with its history. It is edited, and put back.
"""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median

from harness import finish, git
from speed import IMPORTS_ONLY, cost

QUERY = "release the buffer when the connection is closed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    file = parser.parse_args().file.absolute()
    repo, content = (
        Path(git(file.parent, "rev-parse", "--show-toplevel").strip()),
        file.read_bytes(),
    )
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CODENAT_CACHE_DIR"] = cache
        figures = {"cold_scan_cpu_s": cost(repo, "scan", "--no-history")[0]}
        first, bare, again = (cost(repo, "scan", *more)[0] for more in ([], ["--no-history"], []))
        figures |= {"warm_scan_cpu_s": bare, "history_first_cpu_s": first - bare}
        figures |= {"history_again_cpu_s": again - bare, "index_s": cost(repo, "search", QUERY)[1]}
        commands = {
            "scan_one_file": ("scan", str(file)),
            "search_after_an_edit": ("search", QUERY),
            "search": ("search", QUERY),
        }
        ratios: dict[str, list[float]] = {name: [] for name in commands}
        try:
            for edit in range(1, 8):
                file.write_bytes(content + b"\n" * edit)
                floor = cost(repo, "-c", IMPORTS_ONLY)[1]
                for name, command in commands.items():
                    ratios[name].append(cost(repo, *command)[1] / floor)
        finally:
            file.write_bytes(content)
    finish(figures | {f"{name}_over_imports": median(each) for name, each in ratios.items()})


if __name__ == "__main__":
    main()
