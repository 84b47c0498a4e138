"""The source files of one state of a project."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property

from codenat.errors import Error
from codenat.sources.embedded import lexed_text
from codenat.sources.exclusions import Exclusions, is_test
from codenat.sources.languages import (
    Language,
    language_of,
    language_of_script,
    suffix_of,
    unread_language_of,
)
from codenat.sources.omissions import SYMLINK, Skipped
from codenat.sources.resources import SHELL, ResourceType, is_shell_script, resource_type
from codenat.sources.settings import (
    OWN_FILE,
    SETTINGS_FILES,
    Settings,
    idle_patterns,
    parse_settings,
)
from codenat.sources.text import decode
from codenat.sources.trees import Tree

_ATTRIBUTES = ".gitattributes"
_WORD = re.compile(r"\w+")
_MOST_COMPARED = 100


def read_texts(tree: Tree, paths: Iterable[str]) -> dict[str, str]:
    """Return the text of those files that can be read. For a notebook, that is its code alone."""
    contents = tree.read(paths)
    return {
        path: lexed_text(path, decode(data)) for path, data in contents if isinstance(data, bytes)
    }


def settings_of(tree: Tree) -> Settings:
    """Return the settings of the first settings file that exists. It may be a link."""
    contents: dict[str, str] = {}
    for name in SETTINGS_FILES:
        if name in tree.paths:
            if not isinstance(content := tree.follow(name), Skipped):
                contents[name] = decode(content)
            elif not contents:
                raise Error(f"the settings in {name} are {content.reason}: restore or remove it")
    return parse_settings(contents)


def paths_within(parts: Iterable[str], paths: Iterable[str]) -> list[str]:
    """Return the paths that are one of the parts, or lie in one. The part "" is everything."""
    named = set(parts)
    folders = tuple(f"{part}/" if part else "" for part in named)
    return [path for path in paths if path in named or path.startswith(folders)]


def _compiled_files(tree: Tree, languages: Mapping[str, Language]) -> set[str]:
    """Return the files that lie beside one that is compiled into them, and share its words."""
    paths = set(tree.paths)
    pairs = [
        (path, source)
        for path, language in languages.items()
        for suffix, others in language.compiled_from.items()
        if path.endswith(suffix)
        for other in others
        if (source := path.removesuffix(suffix) + other) in paths
    ]
    if len(pairs) > _MOST_COMPARED:  # So many are no accident.
        return {path for path, _ in pairs}
    read = read_texts(tree, {path for pair in pairs for path in pair})
    words = {path: set(_WORD.findall(text)) for path, text in read.items()}
    return {
        path
        for path, source in pairs
        if source.endswith(".map")
        or not (path in words and source in words)
        or 2 * len(words[path] & words[source]) >= min(len(words[path]), len(words[source]))
    }


class Snapshot:
    """The source files of one state of a project: the work tree, the index or a commit.

    `tree` reads them, `languages` lists those to read, and `skipped` those left out for their path.
    """

    def __init__(self, tree: Tree, settings: Settings) -> None:
        self.tree = tree
        self.settings = settings
        attribute_files = (path for path in tree.paths if f"/{path}".endswith(f"/{_ATTRIBUTES}"))
        texts = read_texts(tree, attribute_files)
        attributes = {path.removesuffix(_ATTRIBUTES): text for path, text in texts.items()}
        self.exclusions = Exclusions(settings, attributes)

        self.languages: dict[str, Language] = {}
        """The files to read, in order of path. Their content may still rule them out."""
        self.skipped: list[Skipped] = []
        self._shell_scripts: set[str] = set()  # Those that only their `#!` line shows.
        for path, language in self._guess_languages().items():
            if language and (reason := self.exclusions.reason(path)):
                self.skipped.append(Skipped(path, reason))
            elif language:
                self.languages[path] = language
        for path in sorted(_compiled_files(tree, self.languages)):
            if not self.exclusions.vouches_for(path):
                del self.languages[path]
                self.skipped.append(Skipped(path, "generated"))

    def _guess_languages(self) -> dict[str, Language | None]:
        """Return the language of each file, by its name or else by its `#!` line."""
        languages = {path: language_of(path) for path in self.tree.paths}
        scripts = [
            path
            for path, language in languages.items()
            if not (language or suffix_of(path) or self.exclusions.reason(path))
        ]
        for path, opening in self.tree.openings(scripts):
            languages[path] = language_of_script(text := decode(opening))
            if is_shell_script(text):
                self._shell_scripts.add(path)
        return languages

    def resource_type(self, path: str) -> ResourceType | None:
        """Return the type of a file that is read as a resource, or None."""
        kind = SHELL if path in self._shell_scripts else resource_type(path)
        return kind if kind and not self.exclusions.reason(path) else None

    @cached_property
    def resources(self) -> dict[str, ResourceType]:
        """The resources to read, in order of path."""
        return {path: kind for path in self.tree.paths if (kind := self.resource_type(path))}

    @cached_property
    def inputs(self) -> list[str]:
        """The files whose content any scan may depend on: code, resources and lists to ignore."""
        ignore_lists = (path for path in self.tree.paths if path.endswith(".gitignore"))
        return sorted({*self.languages, *self.resources, *ignore_lists})

    def settings_warnings(self) -> list[str]:
        """Return what a user should know about settings that have no effect."""
        sources = [*self.languages, *(file.path for file in self.skipped)]
        warnings = [*self.settings.warnings, *idle_patterns(self.settings, sources)]
        if self.settings == Settings() and OWN_FILE not in self.tree.paths:
            named = (path for path in self.tree.paths if path.lower().endswith(OWN_FILE))
            strays = (path for path in named if not (is_test(path) or self.exclusions.reason(path)))
            if stray := next(strays, None):
                warnings.append(f"{stray} is not read: only {OWN_FILE} at the project's root is")
        return warnings

    def of_tree(self, tree: Tree, languages: dict[str, Language]) -> "Snapshot":
        """Return some files of another state of the project, under these settings."""
        other = copy(self)
        other.tree, other.languages, other.skipped, other.resources = tree, languages, [], {}
        return other

    def unread(self, parts: Iterable[str]) -> Counter[str]:
        """Count the project's own source files in each language that is not read."""
        others = (
            path for path in paths_within(parts, self.tree.paths) if path not in self.languages
        )
        named = ((path, unread_language_of(path)) for path in others)
        return Counter(name for path, name in named if name and not self.exclusions.reason(path))

    def links(self, paths: Iterable[str]) -> list[Skipped]:
        """Return those of the paths that are symbolic links."""
        blobs = map(self.tree.blob, set(paths).intersection(self.tree.paths))
        return [blob for blob in blobs if isinstance(blob, Skipped) and blob.reason == SYMLINK]
