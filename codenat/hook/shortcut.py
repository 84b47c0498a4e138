"""Tell that a commit has nothing to judge, without loading the pipeline or numpy.

That is so if it adds no code, script or data, and if no file spells a name that it deletes. Any
doubt leaves the commit to the pipeline.
"""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from pathlib import Path

from codenat.errors import Error
from codenat.history.changes import Changeset, choose_changeset
from codenat.semantics.language_rules import rules_of
from codenat.sources.git import Repository
from codenat.sources.languages import Language, language_of, may_be_source, unread_language_of
from codenat.sources.location import Location
from codenat.sources.resources import Purpose, resource_type
from codenat.sources.text import decode

_MOST_NAMES, _MOST_FILES = 200, 20
_WORD = re.compile(r"\w+")
_OF_PUSH = ("PRE_COMMIT_FROM_REF", "PRE_COMMIT_LOCAL_BRANCH")
_SHOWN = ("function", "method", "class", "field", "global", "name", "key", "item.key", "string")
"""The captures whose words other files may use. So may those of variables outside functions."""


def has_nothing_to_judge(location: Location, paths: Sequence[Path]) -> bool:
    """Whether the staged change surely has no finding. `paths` are those that were named."""
    repository = location.repository
    if not repository or repository.bare or any(map(os.environ.get, _OF_PUSH)):
        return False
    changeset = choose_changeset(repository, None, None, worktree=False)
    deleted = changeset.touched - changeset.tree.entries.keys()
    if len(changeset.parents) != 1 or not changeset.touched or len(deleted) > _MOST_FILES:
        return False
    if any(map(_may_hold_names, changeset.touched - deleted)):
        return False
    # A named file in which nothing is staged is judged whole.
    if any(location.part(path, changeset.touched) not in changeset.touched for path in paths):
        return False
    try:
        names = set(_deleted_names(changeset, sorted(deleted)))
        return len(names) <= _MOST_NAMES and not _spells_any(repository, names)
    except Error:  # A file is past a limit, or missing from the clone.
        return False


def _may_hold_names(path: str) -> bool:
    """Whether a file may be code, or a resource other than docs."""
    kind = resource_type(path)
    is_resource = kind is not None and kind.purpose is not Purpose.DOCS
    return is_resource or may_be_source(path) or bool(unread_language_of(path))


def _spells_any(repository: Repository, names: set[str]) -> bool:
    """Whether any file of the index has one of some names, in any case."""
    patterns = [argument for name in sorted(names) for argument in ("-e", name)]
    return bool(names) and repository.optional("grep", "--cached", "-qFi", *patterns) is not None


def _deleted_names(changeset: Changeset, deleted: list[str]) -> Iterator[str]:
    """Yield the names of some deleted files, of the folders that go too, and of their code."""
    for path in deleted:
        folder, name = posixpath.split(path)
        stem, language = name.lstrip(".").partition(".")[0], language_of(path)
        is_index = language and stem == rules_of(language.family).index
        yield posixpath.basename(folder) if is_index else stem
        while folder and not any(
            other.startswith(f"{folder}/") for other in changeset.tree.entries
        ):
            folder, name = posixpath.split(folder)
            yield name
    for path, content in changeset.parents[0].read(filter(_may_hold_names, deleted)):
        if not isinstance(content, bytes):
            raise Error(f"{path} is {content.reason}")
        language = language_of(path)
        is_plain_code = language and not (language.container or rules_of(language.family).macros)
        text = decode(content)
        yield from _WORD.findall(
            _shown_text(text, language) if language and is_plain_code else text
        )


def _shown_text(text: str, language: Language) -> str:
    """Return the parts of some code that other files can name: definitions, keys and strings."""
    from tree_sitter import Node, QueryCursor

    from codenat.syntax.limits import WorkLimit
    from codenat.syntax.parser import parse, query_of

    source, work = text.encode(), WorkLimit()
    if (root := parse(language, source).root_node).has_error:
        return text
    query = query_of(language, [*language.queries, *language.definitions])
    captured = QueryCursor(query).captures(root, progress_callback=work.is_spent)
    work.require(len(source))
    functions, docstrings = (
        set(captured.get(name, ())) for name in ("scope.function", "docstring")
    )

    def is_local(node: Node | None) -> bool:
        while node and node not in functions:
            node = node.parent
        return node is not None

    nodes = [node for name in _SHOWN for node in captured.get(name, ())]
    nodes = [node for node in nodes if node.parent not in docstrings]
    nodes += filterfalse(is_local, captured.get("variable", ()))
    return " ".join(source[node.start_byte : node.end_byte].decode() for node in nodes)
