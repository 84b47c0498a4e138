"""The options, the isolation and the fixtures that all tests share."""

import os
import random
import sys

# The tests already run on every core. And OpenBLAS, which reads this when numpy is imported, rounds
# its sums otherwise with more threads, so that the library's figures would not be the command's.
os.environ["OMP_NUM_THREADS"] = "1"

import pytest
from support import ROOT, Repo, baskets, isolate, isolated_repo, processes, write
from support.models import documents, lines

# `--quick` leaves out these folders, and whatever is marked `slow` in the others. It does not even
# import them, since some need torch or a browser.
SLOW_FOLDERS = {
    ROOT / "tests" / name
    for name in (
        "backtest",
        "baselines",
        "cli",
        "completion",
        "executors",
        "hook",
        "judge",
        "lm/neural",
        "reports/pages",
        "search",
        "server",
        "storage",
    )
}

PLAIN = "def f{n}(rows):\n    total = len(rows)\n    return total\n"
ODD = "def f{n}(rows):\n    total = {a}.{b}({c}) % {d}(rows)\n    return total\n"


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=1, help="Run each fuzzing test with N seeds.")
    parser.addoption("--quick", action="store_true", help="Leave out what is slow or needs torch.")


def pytest_configure(config):
    if config.getoption("quick"):
        sys.modules["torch"] = None  # Importing it fails, even where it is installed.


def pytest_unconfigure():
    processes.PLAIN.stop()
    processes.WITH_TORCH.stop()


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path in SLOW_FOLDERS) or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_generate_tests(metafunc):
    if "rng" in metafunc.fixturenames:
        metafunc.parametrize("rng", range(metafunc.config.getoption("seeds")), indirect=True)


@pytest.fixture
def rng(request):
    return random.Random(request.param)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own cache, and a git that knows nothing of this machine."""
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def with_torch(monkeypatch):
    """Fork the commands from a process that has already imported torch."""
    monkeypatch.setattr(processes, "fork_server", processes.WITH_TORCH)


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
def planted(planted_original, tmp_path):
    """Sixty odd lines, fixed one at a time over two years. `origin` is the commit that has all."""
    repo = planted_original.copy(tmp_path / "repo")
    repo.origin = repo.git("rev-list", "--max-parents=0", "HEAD")
    return repo


@pytest.fixture(scope="session")
def planted_original(tmp_path_factory):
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

    with isolated_repo(tmp_path_factory.mktemp("planted")) as repo:
        repo.commit("Start", files())
        for n in rng.sample(range(0, 600, 10), 60):
            functions[n] = PLAIN.format(n=n)
            repo.commit("Fix the total", files(), days=10)
    return repo
