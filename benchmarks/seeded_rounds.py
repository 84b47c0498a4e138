"""Put seeded slips in a scratch repository, run `fix`, and see what has become of each."""

import random
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from seeded_slips import KINDS, Round, Slip, Sources

import codenat
from codenat.sources.languages import language_of

WEIGHTS = (2, 2, 1)  # Of `KINDS`.


class Outcome(NamedTuple):
    """What became of a slip, or of a file without one."""

    path: str
    slip: Slip | None
    verdict: str  # "mended", "untouched" or "wrong".
    note: str  # Why it was left, or what was done.


def _write(folder: Path, texts: Mapping[str, str]) -> None:
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


def _commit(folder: Path) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for command in (["init"], ["add", "-Af"], ["commit", "--allow-empty", "-nm", "Before"]):
        subprocess.run(["git", *identity, *command], cwd=folder, check=True, capture_output=True)


def one_round(sources: Sources, rng: random.Random, folder: Path, most: int) -> Iterator[Outcome]:
    """Make up to `most` slips in a folder, run `fix`, and read the files back."""
    made = Round(sources, rng)
    for path in rng.sample(sorted(sources.texts), len(sources.texts)):
        if len(made.slips) < most:
            made.add(path, rng.choices(KINDS, WEIGHTS)[0])
    _write(folder, made.committed())
    _commit(folder)
    slipped = {**sources.texts, **{path: slip.text for path, slip in made.slips.items()}}
    _write(folder, slipped)
    fixes = codenat.Project(folder, dependencies=False).fix()
    for path, before in slipped.items():
        slip, text = made.slips.get(path), (folder / path).read_bytes().decode()
        if text != before:
            done = [
                f"{n.line}: {[edit.text for edit in n.edits]}"
                for n in fixes.fixed
                if n.path == path
            ]
            is_right = slip and sources.is_right(path, slip, text)
            yield Outcome(path, slip, "mended" if is_right else "wrong", " ".join(done))
        elif slip:
            left = zip(fixes.left, fixes.reasons, strict=True)
            names = (slip.wrong or slip.right).lstrip("$")
            reasons = (f"{n.kind}: {why}" for n, why in left if n.path == path and names in n.found)
            yield Outcome(path, slip, "untouched", next(reasons, "no finding"))


def outcomes(texts: Mapping[str, str], rng: random.Random, slips: int) -> Iterator[Outcome]:
    """Run rounds on some files until enough slips are made."""
    languages = {path: language_of(path) for path in texts}
    code = {n: texts[n] for n, language in languages.items() if language and not language.container}
    sources = Sources(code)
    with tempfile.TemporaryDirectory() as scratch:
        _write(Path(scratch), texts)
        while slips > 0:
            results = list(one_round(sources, rng, Path(scratch), slips))
            slips -= max(sum(bool(outcome.slip) for outcome in results), 1)
            yield from results
