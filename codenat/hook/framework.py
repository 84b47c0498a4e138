"""What `check` judges when the pre-commit framework calls it.

The framework passes the changed files that its filters let through, but only those that exist in
the work tree. So a call with no names may mean that all were excluded, and a push of another branch
lacks the files that the branch adds. Its configuration tells these cases apart.
"""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from codenat.history.changes import Changeset
from codenat.pipeline.reading import ChangeTarget, Extent, change_to_check
from codenat.sources.git import Repository
from codenat.sources.location import Location
from codenat.sources.trees import revision_tree

_CONFIGURATIONS = (".pre-commit-config.yaml", ".pre-commit-config.yml")
_SHIPPED = {"codenat": "codenat check --advisory", "codenat-strict": "codenat check"}
"""The entries of .pre-commit-hooks.yaml, by id."""


class _ConfiguredHook(NamedTuple):
    """An entry of the configuration that runs codenat."""

    filters: tuple[dict[str, Any], ...]  # The tables whose `files` and `exclude` apply to it.
    gets_names: bool

    def admits(self, path: str) -> bool:
        """Whether the entry's filters let a path through."""
        return all(
            _matches(table.get("files"), path, True)
            and not _matches(table.get("exclude"), path, False)
            for table in self.filters
        )


def _matches(pattern: object, path: str, otherwise: bool) -> bool:
    """Whether a pattern matches a path, or `otherwise` if it is absent or not valid in Python."""
    try:
        return bool(re.search(pattern, path)) if isinstance(pattern, str) else otherwise
    except re.error:
        return otherwise


def _configured_hooks(root: Path, advisory: bool) -> list[_ConfiguredHook]:
    """Return the entries that this call may come from: none, if the configuration is elsewhere."""
    import yaml

    file = next((root / name for name in _CONFIGURATIONS if (root / name).is_file()), None)
    hooks = []
    try:
        configuration = yaml.safe_load(file.read_bytes()) if file else {"repos": []}
        for hook in (hook for source in configuration["repos"] for hook in source["hooks"]):
            entry = hook.get("entry") or _SHIPPED.get(hook["id"], "")
            words = [PurePath(word).name for word in (*shlex.split(entry), *hook.get("args", ()))]
            command = " ".join(words)
            if "codenat check" in command and ("--advisory" in command) == advisory:
                # In `sh -c 'codenat check'`, the names go to the shell.
                gets_names = "codenat" in words and hook.get("pass_filenames", True)
                hooks.append(_ConfiguredHook((configuration, hook), gets_names))
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError):
        return []  # The framework refuses such a file, so it was started with another.
    return hooks


def request_from(location: Location, paths: Sequence[Path], advisory: bool) -> ChangeTarget:
    """Return what a `check` that names no change is to judge: by default, what is staged."""
    base = os.environ.get("PRE_COMMIT_FROM_REF") or None
    commit = base and (os.environ.get("PRE_COMMIT_TO_REF") or None)
    request = change_to_check(location, paths, base, commit, worktree=False)
    if not os.environ.get("PRE_COMMIT"):
        return request
    repository = location.git("`check`")
    has_names = bool(request.named)
    request, unseen = _with_unseen(request, repository)
    if has_names and request.named and not unseen:
        return request
    hooks = _configured_hooks(repository.root, advisory)
    if not has_names and not (hooks and all(hook.gets_names for hook in hooks)):
        return request
    admitted = [path for path in unseen if not hooks or any(hook.admits(path) for hook in hooks)]
    named = [*request.named, *admitted]
    return request._replace(named=named) if named else request._replace(extent=Extent.NO_LINES)


def _with_unseen(request: ChangeTarget, repository: Repository) -> tuple[ChangeTarget, list[str]]:
    """Return the request for what is pushed, and the files of it that the framework cannot see."""

    def is_unseen(path: str) -> bool:
        return not os.path.isfile(file := repository.root / path) or os.path.islink(file)

    changeset = request.changeset
    if not request.is_staged:
        present = changeset.touched & changeset.tree.entries.keys()
        return request, sorted(filter(is_unseen, present))
    branch = os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    if not (commit := branch and repository.find_commit(branch)):
        return request, []
    # A repository's first push has no base, so the framework names all the files of the index.
    pushed = revision_tree(repository, commit)
    named = [path for path in request.named if path in pushed.entries]
    unseen = [
        path for path in pushed.paths if path not in changeset.tree.entries or is_unseen(path)
    ]
    return ChangeTarget(Changeset(pushed, [pushed]), named, Extent.WHOLE_FILES, False, True), unseen
