"""What the tests share.

This module has real repositories, and the small programs that most tests put in them. Beside it,
`processes` runs the command, `editor` talks to the language server, and the other modules make
the data for one subject each.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import codenat
from support.processes import run

ROOT = Path(__file__).parents[2]
SAMPLES = sorted((ROOT / "tests/samples").iterdir())
DAY = 24 * 3600
EPOCH = 1_600_000_000

BASKET = '''"""Basket number {n}."""


class Basket{n}:
    def __init__(self, owner, shipping_cost):
        self.owner = owner
        self.shipping_cost = shipping_cost

    def total(self, prices):
        return sum(prices) + self.shipping_cost

    def label(self):
        return "café", self.owner, self.shipping_cost
'''
SLIP = """
    def postage(self, parcels):
        return "é😀", len(parcels) * self.shiping_cost
"""
SLIP_LINE, SLIP_COLUMN = 16, 42
WITH_SLIP = BASKET.format(n=0) + SLIP
# Only a guess speaks against the second line, so `scan` lets it pass and `check` does not.
HALF_EDITED = """
def box(shape, scale):
    outer_width = shape.width * scale + shape.margin_width
    outer_height = shape.height * scale + shape.margin_width
    return outer_width, outer_height, shape.margin_height
"""

# The ways in which people save a text.
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 3).encode(),
    "marked": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "unended": lambda text: text.rstrip().encode(),
    "padded": lambda text: text.replace("\n", " \t\n").encode() + b"\n\n",
}

# The comment on a line of the corpus that must be found.
MARKER = re.compile(r" +(?:#|//) expect(?:: (.*))?$", re.MULTILINE)


def baskets(count=12):
    return {f"basket{n}.py": BASKET.format(n=n) for n in range(count)}


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def assert_covered(text, stream):
    """Every visible character is in exactly one token or comment."""
    claims = np.zeros(len(text) + 1, int)
    for start, end in [*zip(stream.start, stream.end, strict=True), *stream.comments]:
        claims[start:end] += 1
    assert claims.max() <= 1
    assert all(claims[n] for n, each in enumerate(text) if each > " " and not each.isspace())
    assert np.all(np.diff(stream.start) >= 0)
    assert all("\n" not in word and word for word in stream.words)


def cached_files():
    return [path for path in Path(os.environ["CODENAT_CACHE_DIR"]).rglob("*") if path.is_file()]


def large_files():
    """Enough text for worker processes to be started."""
    body = "def f{n}(rows):\n    # {pad}\n    return sum(len(row) for row in rows) + {n}\n"
    return {
        f"m{m}.py": "".join(body.format(n=n + m, pad="x" * 1100) for n in range(120))
        for m in range(6)
    }


def places(report):
    return [(finding.path, finding.line) for finding in report.findings]


def isolate(monkeypatch, folder):
    """Put the cache in `folder`, and let git know nothing of this machine."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "CODENAT_", "PRE_COMMIT")) or name in (
            "FORCE_COLOR",
            "COLUMNS",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(folder / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@contextmanager
def isolated_repo(folder):
    """Yield a new repository, for a fixture that several tests share and so none isolates."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        isolate(monkeypatch, folder)
        yield Repo(folder / "repo")


class Repo:
    """A git repository whose commits have fixed dates."""

    def __init__(self, path, *init_options):
        self.path = path
        self.day = 0
        if not path.exists():
            path.mkdir()
            self.git("init", "-q", "-b", "main", *init_options)

    def attempt(self, *args):
        date = f"{EPOCH + self.day * DAY} +0000"
        env = os.environ | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        return subprocess.run(
            ["git", *args], cwd=self.path, env=env, capture_output=True, text=True
        )

    def git(self, *args):
        done = self.attempt(*args)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        write(self.path, files)

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, message, files=None, days=1):
        self.day += days
        self.stage(files or {})
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def copy(self, path):
        copied = Repo(shutil.copytree(self.path, path, symlinks=True))
        copied.day = self.day
        copied.git("update-index", "-q", "--refresh")  # The index knows the files by their inodes.
        return copied

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(self.path.parent / name))
        return Repo(self.path.parent / name)

    @property
    def project(self):
        return codenat.Project(self.path)

    def run(self, *args, **options):
        return run(self.path, *args, **options)

    def json(self, *args, **options):
        done = self.run(*args, "--format", "json", **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)
