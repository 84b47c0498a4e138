"""The mentions of files and folders that a change deletes or moves."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from codenat.detect.evidence import Clause
from codenat.references.changes.mentions import Certainty, Loss, Mention, Setting, Words
from codenat.references.changes.versions import Versions
from codenat.references.results import BrokenReference
from codenat.semantics.paths import ancestors, joined
from codenat.sources.exclusions import is_test

_MOST_FILES = 200  # With more, only their folders are looked for.
_PATH_CHARACTERS = r"\w./+@-"
_PLAIN_PATH = re.compile(f"[{_PATH_CHARACTERS}]+")
_BRANCH = re.compile(
    r"//(?:raw\.githubusercontent\.com/[^/]+/[^/]+(?:/refs/heads)?|.*?/(?:blob|tree|raw))"
    r"/(?:main|master|develop|dev|trunk|HEAD)/"
)
"""How the address of a file on a forge begins, unless it names a version that never changes."""
_DELETING = re.compile(r"(?i)(?<![\w/])(?:rm|rmdir|rmtree|del|delete|remove|unlink)[ (]")
_ELSEWHERE = re.compile(r"(?:HOME\}?|~|\w:)/$")
"""What stands before a path in a home folder, or in a container that a volume is mounted into."""
_VARIABLE = re.compile(r"(?:[})]|\$\w+)/$")
_CHANGES_FOLDER = re.compile(r"\b(?:cd|pushd) |working-directory|WORKDIR")


def _folders_of(paths: Iterable[str]) -> set[str]:
    parents = {posixpath.dirname(path) for path in paths}
    return {folder for parent in parents for folder in ancestors(parent)}


class _Written(NamedTuple):
    """A path as it is written, without a host or a variable before it."""

    path: Mention
    bases: list[str]  # The folders that it may start from, the nearest first.
    is_relative: bool = True  # If not, it followed a variable or a slash, and may lie anywhere.


def _in_project(path: Mention) -> _Written | None:
    """Cut off what a path has before its part in the project."""
    text, before = path.text, path.before[-1:]
    if text.startswith("//"):
        branch = _BRANCH.match(text)
        return _Written(path._replace(start=path.start + branch.end()), [""]) if branch else None
    bases = ancestors(posixpath.dirname(path.file.path))
    if not (text.startswith("/") or (before == "$" and "/" in text)):
        return _Written(path, bases)
    rest = path._replace(start=path.start + text.index("/") + 1)
    is_elsewhere = _ELSEWHERE.search(rest.before) or not (
        "/" in rest.text or _VARIABLE.search(rest.before)
    )
    return None if is_elsewhere else _Written(rest, bases, is_relative=False)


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
            if mention.setting is Setting.CODE or _DELETING.search(mention.line):
                continue
            whole = mention.widened(_PATH_CHARACTERS)
            # A path that goes on past a folder is reported for the file that it ends in.
            is_last = not mention.file.text[mention.end : whole.end].strip("./")
            if is_last and (written := _in_project(whole._replace(end=mention.end))):
                yield from self._judged(written, self._gone[word])

    def _judged(self, written: _Written, gone: list[str]) -> Iterator[BrokenReference]:
        """Judge a path by where it leads from each base or, like a template's, from any folder."""
        path = written.path
        targets = {joined(base, path.text): base for base in reversed(written.bases)}
        if not self._present.isdisjoint(targets):
            return
        may_be_tail = path.setting in (Setting.STRING, Setting.TEMPLATE) and written.is_relative
        may_be_tail &= path.before[-1:] in ("'", '"') and not is_test(path.file.path)
        for old in gone:
            is_tail = may_be_tail and old.endswith(f"/{path.text}")
            if (old in targets or is_tail) and self._means(path, old, is_based=old in targets):
                base = targets.get(old, old.removesuffix(f"/{path.text}"))
                yield from self._stale(written, old, base)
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
            return is_file or is_based
        # A name alone must look like a file's or a folder's, and stand near where that was.
        if path.setting is Setting.TEXT or path.is_in_prose:
            return False
        if path.file.text.startswith("/", path.end):
            return is_based and path.setting is not Setting.STRING
        folder = posixpath.dirname(old)
        is_named = folder and re.search(rf"\b{re.escape(posixpath.basename(folder))}\b", path.line)
        is_near = is_named or folder == posixpath.dirname(path.file.path)
        return bool(is_file and "." in path.text.strip(".") and is_near)

    def _stale(self, written: _Written, old: str, base: str) -> Iterator[BrokenReference]:
        path, certainty = written.path, _certainty(written, base)
        if not (move := self._versions.move_of(old)):
            yield path.stale(Loss(old, Clause("the change deletes it")), certainty)
            return
        if move.path in path.line:  # The line copies the new file to the old name.
            return
        loss = Loss(old, Clause("the change moves `{}` to `{}`", [old, move.path]))
        new = posixpath.relpath(f"/{move.path}", f"/{base}")
        is_outside, is_home = new.startswith("../"), base == posixpath.dirname(path.file.path)
        if _PLAIN_PATH.fullmatch(new) and (is_home or not is_outside):
            dot = "./" * (path.text.startswith("./") and not is_outside)
            doubt = "" if move.is_sure else f"`{move.path}` may be another file, and not the same"
            loss = loss._replace(successor=dot + new, doubt=doubt)
        yield path.stale(loss, certainty)


def _certainty(written: _Written, base: str) -> Certainty:
    """Say how sure it is that a path is of the project, and not of a container or a bucket."""
    path, resource = written.path, written.path.file.resource
    if _BRANCH.search(path.line_before):  # The address may be another repository's.
        return Certainty.POSSIBLE
    if path.setting is Setting.LINK and written.is_relative:
        return Certainty.SURE
    is_home = base == posixpath.dirname(path.file.path)
    if "/" not in path.text.removeprefix("./") and (path.setting is Setting.STRING or not is_home):
        return Certainty.POSSIBLE
    if resource and resource.name == "Docker":  # Only what is copied lies in the project.
        is_source = re.fullmatch(r"(?:COPY|ADD)(?: --(?!from)\S+)*\s+", path.line_before)
        return Certainty.LIKELY if is_source else Certainty.POSSIBLE
    if not written.is_relative:
        return Certainty.LIKELY if _VARIABLE.search(path.before) else Certainty.POSSIBLE
    if path.setting is Setting.STRING or "/" not in path.text:
        return Certainty.LIKELY
    if _CHANGES_FOLDER.search(path.line_before):
        return Certainty.POSSIBLE
    is_moving = _CHANGES_FOLDER.search(path.file.text, 0, path.start) and not path.is_in_docs
    return Certainty.LIKELY if is_moving else Certainty.SURE
