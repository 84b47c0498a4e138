"""The mentions of files and folders that a change deletes or moves."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from codenat.detect.evidence import Clause
from codenat.references.changes.mentions import Loss, Mention, Setting, Words
from codenat.references.changes.versions import Versions
from codenat.references.results import BrokenReference
from codenat.semantics.paths import ancestors, joined

_MOST_FILES = 200  # With more, only their folders are looked for.
_PATH_CHARACTERS = r"\w./+@-"
_PLAIN_PATH = re.compile(f"[{_PATH_CHARACTERS}]+")
_BRANCH = re.compile(
    r"//(?:raw\.githubusercontent\.com/[^/]+/[^/]+(?:/refs/heads)?|.*?/(?:blob|tree|raw))"
    r"/(?:main|master|develop|dev|trunk|HEAD)/"
)
"""How the address of a file on a forge begins, unless it names a version that never changes."""
_DELETING = re.compile(r"(?i)(?<![\w/])(?:rm|rmdir|rmtree|del|delete|remove|unlink)[ (]")


def _folders_of(paths: Iterable[str]) -> set[str]:
    parents = {posixpath.dirname(path) for path in paths}
    return {folder for parent in parents for folder in ancestors(parent)}


def _in_project(path: Mention) -> tuple[Mention, list[str]] | None:
    """Cut off what a path has before its part in the project, such as a host or a variable.

    Return the rest, with the folders that it may start from, the nearest first.
    """
    text, before = path.text, path.file.text[path.start - 1 : path.start]
    if text.startswith("//"):
        branch = _BRANCH.match(text)
        return (path._replace(start=path.start + branch.end()), [""]) if branch else None
    if text.startswith("/") or (before == "$" and "/" in text):
        path = path._replace(start=path.start + text.index("/") + 1)
    return path, ancestors(posixpath.dirname(path.file.path))


class RemovedPaths:
    """The files and folders that are gone."""

    def __init__(self, versions: Versions) -> None:
        self._versions, self._files = versions, versions.files

    @cached_property
    def _present(self) -> set[str]:
        return self._files.paths | _folders_of(self._files.paths)

    @cached_property
    def _gone(self) -> dict[str, list[str]]:
        """The removed paths, by their last part."""
        if not (removed := self._versions.removed):
            return {}
        folders = sorted(_folders_of(removed) - self._present)
        paths = [*folders, *removed] if len(removed) <= _MOST_FILES else folders[:_MOST_FILES]
        by_name: dict[str, list[str]] = {}
        for path in paths:
            if path not in self._present:
                by_name.setdefault(posixpath.basename(path), []).append(path)
        return by_name

    @property
    def words(self) -> Words:
        """The names of the files and folders."""
        return dict.fromkeys(self._gone, ())

    def leftovers(self, word: str, mentions: list[Mention]) -> Iterator[BrokenReference]:
        """Yield the paths that end in a word, and led to something that is gone."""
        for mention in mentions:
            whole = mention.widened(_PATH_CHARACTERS)
            rest = mention.file.text[mention.end : whole.end]
            is_last = not rest.strip("./")
            # A folder is reported where the file that follows it is not.
            is_folder = rest[:1] == "/" and posixpath.basename(rest).rstrip(".") not in self._gone
            if mention.setting is Setting.CODE or _DELETING.search(mention.line):
                continue
            if (is_last or is_folder) and (found := _in_project(whole._replace(end=mention.end))):
                yield from self._judged(*found, self._gone[word])

    def _judged(
        self, path: Mention, bases: list[str], gone: list[str]
    ) -> Iterator[BrokenReference]:
        """Judge a path by where it leads from each base or, as a template's, from any folder."""
        targets = {joined(base, path.text): base for base in reversed(bases)}
        if not self._present.isdisjoint(targets):
            return
        for old in gone:
            is_tail = old.endswith(f"/{path.text}") and not _BRANCH.search(path.before)
            if (old in targets or is_tail) and self._means(path, old, is_based=old in targets):
                base = targets.get(old, old.removesuffix(f"/{path.text}"))
                yield self._stale(path, old, base, is_based=old in targets)
                return

    def _means(self, path: Mention, old: str, is_based: bool) -> bool:
        """Whether a path that fits a removed one can be taken for it."""
        is_file, has_folder = old in self._versions.old_paths, "/" in path.text
        if self._files.is_ignored(old if is_file else f"{old}/"):  # A build now makes it.
            return False
        tail = f"/{path.text}"
        if not (has_folder and is_based) and any(other.endswith(tail) for other in self._present):
            return False
        if has_folder:
            return True
        # A name alone must look like a file's or a folder's, and stand near where that was.
        if path.setting is Setting.TEXT or path.is_in_prose:
            return False
        if path.file.text.startswith("/", path.end):
            return is_based
        folder = posixpath.dirname(old)
        is_named = folder and re.search(rf"\b{re.escape(posixpath.basename(folder))}\b", path.line)
        is_near = is_named or folder == posixpath.dirname(path.file.path)
        return bool(is_file and "." in path.text.strip(".") and is_near)

    def _stale(self, path: Mention, old: str, base: str, is_based: bool) -> BrokenReference:
        is_home = base == posixpath.dirname(path.file.path)
        is_sure = "/" in path.text or (is_home and path.setting is not Setting.STRING)
        if not (move := self._versions.move_of(old)):
            return path.stale(Loss(old, Clause("the change deletes it")), is_sure and is_based)
        loss = Loss(old, Clause("the change moves `{}` to `{}`", [old, move.path]))
        new = posixpath.relpath(f"/{move.path}", f"/{base}")
        is_outside = new.startswith("../")
        if _PLAIN_PATH.fullmatch(new) and (is_home or not is_outside):
            dot = "./" * (path.text.startswith("./") and not is_outside)
            doubt = "" if move.is_sure else f"`{move.path}` may be another file, and not the same"
            loss = loss._replace(successor=dot + new, doubt=doubt)
        return path.stale(loss, is_sure)
