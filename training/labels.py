"""The benchmarks' labels, and the clones that they speak of."""

import json
from collections.abc import Iterable
from pathlib import Path


def rows_in(files: Iterable[Path]) -> list[dict]:
    return [json.loads(row) for file in files for row in file.read_text().splitlines()]


def clone_of(row: dict, repos: Path) -> Path:
    folder = repos / row["repo"].replace("/", "+")
    return folder / "repo" if (folder / "repo").is_dir() else folder
