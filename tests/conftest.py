import os
import sys
from pathlib import Path

import pytest
from lm_support import documents, lines
from support import Repo, baskets, write

os.environ["OMP_NUM_THREADS"] = "1"  # The tests already run on every core.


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
