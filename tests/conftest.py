import os
import random
import sys
from pathlib import Path

import pytest
from lm_support import documents, lines
from support import Repo, baskets, write

os.environ["OMP_NUM_THREADS"] = "1"  # The tests already run on every core.

PLAIN = "def f{n}(rows):\n    total = len(rows)\n    return total\n"
ODD = "def f{n}(rows):\n    total = {a}.{b}({c}) % {d}(rows)\n    return total\n"


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=1, help="Run each fuzzing test with N seeds.")


def pytest_generate_tests(metafunc):
    if "rng" in metafunc.fixturenames:
        metafunc.parametrize("rng", range(metafunc.config.getoption("seeds")), indirect=True)


@pytest.fixture
def rng(request):
    return random.Random(request.param)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own cache, and a git that knows nothing of this machine."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "CODENAT_", "PRE_COMMIT")) or name in (
            "FORCE_COLOR",
            "COLUMNS",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def shop(repo):
    """A committed project of twelve small, similar modules."""
    repo.commit("Add the baskets", baskets())
    return repo


@pytest.fixture
def folder(tmp_path):
    """Three small text corpora."""
    write(
        tmp_path,
        {f"{name}.txt": lines(documents(n)) for n, name in enumerate(["train", "dev", "test"])},
    )
    return tmp_path


@pytest.fixture
def planted(repo):
    """Sixty odd lines, fixed one at a time over two years."""
    rng = random.Random(0)
    names = [f"name{n}" for n in range(400)]
    functions = [
        ODD.format(n=n, **dict(zip("abcd", rng.sample(names, 4), strict=True)))
        if n % 10 == 0
        else PLAIN.format(n=n)
        for n in range(600)
    ]

    def files():
        return {f"m{m}.py": "".join(functions[m * 50 : m * 50 + 50]) for m in range(12)}

    repo.origin = repo.commit("Start", files())
    for n in rng.sample(range(0, 600, 10), 60):
        functions[n] = PLAIN.format(n=n)
        repo.commit("Fix the total", files(), days=10)
    return repo
