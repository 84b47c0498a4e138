"""The source files of one state of a project."""

from collections.abc import Iterable

from codenat.languages import Language, language_of, language_of_script, suffix_of
from codenat.settings import SETTINGS_FILES, Settings, parse_settings
from codenat.sources.exclusions import Exclusions
from codenat.sources.text import decode
from codenat.sources.trees import Skipped, Tree

_ATTRIBUTES = ".gitattributes"


def texts(tree: Tree, paths: Iterable[str]) -> dict[str, str]:
    """Return the text of those files that can be read."""
    return {path: decode(data) for path, data in tree.read(paths) if isinstance(data, bytes)}


def settings_of(tree: Tree) -> Settings:
    return parse_settings(texts(tree, (name for name in SETTINGS_FILES if name in tree.paths)))


def covered(parts: Iterable[str], paths: Iterable[str]) -> list[str]:
    """Return the paths that are one of the parts, or lie in one. The part "" is everything."""
    named = set(parts)
    folders = tuple(f"{part}/" if part else "" for part in named)
    return [path for path in paths if path in named or path.startswith(folders)]


class Snapshot:
    def __init__(self, tree: Tree, settings: Settings) -> None:
        self.tree = tree
        self.settings = settings
        marks = texts(tree, (path for path in tree.paths if f"/{path}".endswith(f"/{_ATTRIBUTES}")))
        attributes = {path.removesuffix(_ATTRIBUTES): text for path, text in marks.items()}
        self.exclusions = Exclusions(settings, attributes)

        found = {path: language_of(path) for path in tree.paths}
        scripts = (path for path in found if not found[path] and not suffix_of(path))
        for path, opening in tree.openings(
            [path for path in scripts if not self.exclusions.reason(path)]
        ):
            found[path] = language_of_script(decode(opening))

        self.languages: dict[str, Language] = {}
        """The files to read, in order of path. Their content may still rule them out."""
        self.skipped: list[Skipped] = []
        for path, language in found.items():
            if language and (reason := self.exclusions.reason(path)):
                self.skipped.append(Skipped(path, reason))
            elif language:
                self.languages[path] = language
