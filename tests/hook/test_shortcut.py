"""A commit that has nothing to judge ends before numpy is loaded."""

import subprocess
import sys

import pytest

PROJECT = {
    "README.md": "# Shop\n\n![The till](docs/till.png)\n",
    "docs/till.png": b"\x89PNG\0",
    "docs/spare.png": b"\x89PNG\0\0",
    "main.py": "from shop.tools import ring_bell\n\nring_bell()\n",
    "shop/__init__.py": "",
    "shop/till.py": "",
    "shop/tools.py": "def ring_bell():\n    return 1\n",
    "legacy.py": '"""The old shop."""\n\nimport os\n\n\ndef sweep(main):\n    bell = os.sep\n',
    "go.mod": "module example.org/shop\n",
    "one.go": "package shop\n\nfunc pay() {}\n",
    "two.go": "package shop\n\nfunc Buy() { pay() }\n",
}


def check(repo, *arguments):
    """Return the exit status of `check`, and whether it loaded numpy."""
    command = [sys.executable, "-X", "importtime", "-m", "codenat", "check", *arguments]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    return done.returncode, " numpy\n" in done.stderr


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "# The shop\n", "docs/new.png": b"\0"},
        {"docs/spare.png": None},
        {"legacy.py": None},
    ],
    ids=["docs", "image", "code"],
)
def test_nothing_to_judge(repo, files):
    repo.commit("Start", PROJECT)
    repo.stage(files)
    assert check(repo) == (0, False)
    assert not repo.project.check().findings


@pytest.mark.parametrize("deleted", ["docs/till.png", "shop/tools.py", "one.go"])
def test_a_deletion_of_what_is_named_elsewhere_is_judged(repo, deleted):
    repo.commit("Start", PROJECT)
    repo.stage({deleted: None})
    assert check(repo, "--fail-on", "possible") == (1, True)


def test_a_named_file_in_which_nothing_is_staged_is_judged(repo):
    repo.commit("Start", PROJECT | {"main.py": PROJECT["main.py"].replace("bell()", "bel()")})
    repo.stage({"README.md": "# The shop\n"})
    assert check(repo, "README.md") == (0, False)
    assert check(repo, "main.py") == (1, True)
