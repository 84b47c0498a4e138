"""Install `codenat check` as a repository's pre-commit hook."""

import shlex
import sys
from pathlib import Path

from codenat.errors import Error
from codenat.files import replace_file
from codenat.sources.git import Repository

_MARK = "# Written by `codenat hook install`. `codenat hook uninstall` removes it."
_SCRIPT = """\
#!/bin/sh
{mark}
python={python}
if [ -x "$python" ]; then "$python" -P -m codenat check; else codenat check; fi
{ending}
"""
_ADVISORY = "exit 0"
_STRICT = """\
status=$?
[ $status = 0 ] || echo "codenat stopped this commit. To commit anyway: git commit --no-verify" >&2
exit $status"""


def _path(repository: Repository) -> Path:
    return repository.root / repository.text("rev-parse", "--git-path", "hooks") / "pre-commit"


def _is_ours(path: Path) -> bool:
    """A hook that someone has added to since is theirs too."""
    if path.is_symlink() or not path.is_file():
        return False
    lines = path.read_text("utf-8", "replace").split("\n")
    lines[2:3] = ["python="] if lines[2:] and lines[2].startswith("python=") else lines[2:3]
    return any(
        "\n".join(lines) == _SCRIPT.format(mark=_MARK, python="", ending=end)
        for end in (_ADVISORY, _STRICT)
    )


def install(repository: Repository, strict: bool) -> Path:
    if repository.bare:
        raise Error(f"{repository.root} is bare, so nobody commits in it: use a clone")
    path = _path(repository)
    if (path.exists() or path.is_symlink()) and not _is_ours(path):
        line = "codenat check || exit 1" if strict else "codenat check --advisory"
        raise Error(
            f"{path} exists and was left as it is: "
            f"add the line `{line}` to it, or to the tool that manages it"
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    python = shlex.quote(Path(sys.executable).as_posix())
    script = _SCRIPT.format(mark=_MARK, python=python, ending=_STRICT if strict else _ADVISORY)
    replace_file(path, script.encode(errors="surrogateescape"))
    path.chmod(0o755)
    return path


def uninstall(repository: Repository) -> Path | None:
    """Return the hook that was removed, if there was one."""
    if not (path := _path(repository)).exists():
        return None
    if not _is_ours(path):
        raise Error(f"{path} is not as codenat wrote it, and was left: edit or remove it yourself")
    path.unlink()
    return path
