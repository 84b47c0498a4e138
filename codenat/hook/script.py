"""Install `codenat check` as a repository's pre-commit hook."""

import shlex
import sys
from pathlib import Path

from codenat.errors import Error
from codenat.hook.advice import advice
from codenat.sources.git import Repository
from codenat.storage.files import replace_file

_MARK = "# Written by `codenat hook install`. `codenat hook uninstall` removes it."
_SCRIPT = """\
#!/bin/sh
{mark}
python={python}
if [ -x "$python" ]; then "$python" -P -m codenat check; else codenat check; fi
{ending}
"""
_ADVISORY = "exit 0"
_VERDICT = """\
[ $status = 0 ] || echo "codenat stopped this commit. To commit anyway: git commit --no-verify" >&2
exit $status"""
_STRICT = f"status=$?\n{_VERDICT}"
_SWITCH = "codenat.hook"
_SHARED = f"""\
#!/bin/sh
{{mark}}
python={{python}}
# Other repositories may use this folder too. Each says in its own configuration if it takes part.
mode=$(git config --local {_SWITCH}) || exit 0
if [ -x "$python" ]; then "$python" -P -m codenat check; else codenat check; fi
status=$?
[ "$mode" = strict ] || exit 0
{_VERDICT}
"""


def _hook_path(repository: Repository) -> Path:
    return repository.root / repository.text("rev-parse", "--git-path", "hooks") / "pre-commit"


def _is_shared(repository: Repository, path: Path) -> bool:
    """Whether the hooks' folder is the user's, or otherwise lies outside the repository."""
    setting = repository.optional("config", "--show-scope", "--type=path", "core.hooksPath") or ""
    scope, _, named = setting.partition("\t")
    if scope in ("global", "system") and Path(named).is_absolute():
        return True
    common = repository.root / repository.text("rev-parse", "--git-common-dir")
    folder = path.parent.resolve()
    return not any(folder.is_relative_to(root.resolve()) for root in (repository.root, common))


def _template_of(path: Path) -> str | None:
    """Return which of our scripts a hook is, or None. One that someone has added to is not ours."""
    if path.is_symlink() or not path.is_file():
        return None
    lines = path.read_text("utf-8", "replace").split("\n")
    if len(lines) > 2 and lines[2].startswith("python="):
        lines[2] = "python="  # The interpreter differs from one install to the next.
    templates = (_SHARED, *(_SCRIPT.replace("{ending}", end) for end in (_ADVISORY, _STRICT)))
    text = "\n".join(lines)
    for template in templates:
        if text == template.format(mark=_MARK, python=""):
            return template
    return None


def install(repository: Repository, strict: bool) -> str:
    """Write the pre-commit hook, and return a message that says what was done.

    Only a `strict` hook stops a commit. A hook that codenat did not write is never replaced.
    """
    if repository.bare:
        raise Error(f"{repository.root} is bare, so nobody commits in it: use a clone")
    path, mode = _hook_path(repository), "strict" if strict else "advisory"
    former = _template_of(path)
    if (path.exists() or path.is_symlink()) and not former:
        shared = ", which other repositories may share," * _is_shared(repository, path)
        raise Error(
            f"{path}{shared} exists and was left as it is: {advice(path, repository.root, strict)}"
        )
    effect = "A failed check stops" if strict else "It never stops"
    message = f"Installed the {mode} hook at {path}. {effect} a commit."
    template = _SCRIPT.replace("{ending}", _STRICT if strict else _ADVISORY)
    if _is_shared(repository, path):
        repository.run("config", "--local", _SWITCH, mode)
        template = _SHARED
        message += " That folder is shared: the hook runs only in repositories where you install it"
        message += ", no longer in all." if former and former != _SHARED else "."
    path.parent.mkdir(parents=True, exist_ok=True)
    script = template.format(mark=_MARK, python=shlex.quote(Path(sys.executable).as_posix()))
    replace_file(path, script.encode(errors="surrogateescape"))
    path.chmod(0o755)
    return message


def uninstall(repository: Repository) -> str:
    """Remove our hook, and return a message that says what was done.

    One in a folder that other repositories share stays there, and is only turned off for this one.
    """
    template = _template_of(path := _hook_path(repository))
    if template == _SHARED and repository.optional("config", "--local", _SWITCH) is not None:
        repository.run("config", "--local", "--unset-all", _SWITCH)
        return f"Turned the hook off here. {path} stays, as other repositories may use it."
    if template == _SHARED or not path.exists():
        return "No hook is installed"
    if not template:
        raise Error(f"{path} is not as codenat wrote it, and was left: edit or remove it yourself")
    path.unlink()
    return f"Removed {path}"
