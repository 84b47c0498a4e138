"""Warm commands after an edit, beside the bare imports; and the first reading of history.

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
        figures["index_s"] = cost(repo, "search", QUERY)[1]
        first, again = (cost(repo, "scan")[1] for _ in range(2))
        figures |= {"first_history_s": first, "again_s": again}
        commands = {
            "scan_one_file": ("scan", str(file)),
            "search_after_an_edit": ("search", QUERY),
            "search": ("search", QUERY),
        }
        seconds: dict[str, list[float]] = {name: [] for name in ("imports", *commands)}
        try:
            for edit in range(1, 8):
                file.write_bytes(content + b"\n" * edit)
                for name, command in {"imports": ("-c", IMPORTS_ONLY), **commands}.items():
                    seconds[name].append(cost(repo, *command)[1])
        finally:
            file.write_bytes(content)
    finish(figures | {f"{name}_s": median(each) for name, each in seconds.items()})


if __name__ == "__main__":
    main()
