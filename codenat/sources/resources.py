"""The files that are not code but hold names: data, scripts, templates and docs.

Such a *resource* has no tokens and takes no part in the n-gram model. It is a source of keys, and a
place where a name may be left behind.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from codenat.sources.languages import suffix_of
from codenat.sources.text import decode
from codenat.sources.trees import Tree

_OPENING = 2000  # Characters in which a file shows that a tool wrote it.


class Purpose(Enum):
    """What a resource is for, which decides where in it a name counts as a mention."""

    DATA = "data"
    SCRIPT = "script"
    TEMPLATE = "template"
    DOCS = "docs"


class ResourceType(NamedTuple):
    """One syntax of resources."""

    name: str
    purpose: Purpose
    comment: str  # The form of a comment, with `{}` for its words. Empty if there is none.


_MARKUP_COMMENT = "<!-- {} -->"
SHELL = ResourceType("shell", Purpose.SCRIPT, "# {}")
_DOTENV = ResourceType("dotenv", Purpose.DATA, "# {}")
_BLADE = ResourceType("Blade", Purpose.TEMPLATE, "{{-- {} --}}")
_RST = ResourceType("reStructuredText", Purpose.DOCS, ".. {}")
_NAMES = {
    ResourceType("JSON", Purpose.DATA, ""): ".json .arb",
    ResourceType("YAML", Purpose.DATA, "# {}"): ".yaml .yml",
    ResourceType("TOML", Purpose.DATA, "# {}"): ".toml",
    ResourceType("INI", Purpose.DATA, "# {}"): ".ini .cfg .coveragerc .flake8",
    _DOTENV: ".env",
    ResourceType("properties", Purpose.DATA, "# {}"): ".properties",
    ResourceType("PO", Purpose.DATA, "# {}"): ".po .pot",
    ResourceType("XML", Purpose.DATA, _MARKUP_COMMENT): ".xml .resx .csproj .props",
    SHELL: ".sh .bash .zsh Procfile CODEOWNERS MANIFEST.in",
    ResourceType("Make", Purpose.SCRIPT, "# {}"): (
        ".mk .cmake Makefile makefile GNUmakefile Makefile.am Makefile.in CMakeLists.txt justfile"
    ),
    ResourceType("Docker", Purpose.SCRIPT, "# {}"): ".dockerfile Dockerfile Containerfile",
    ResourceType("Jinja", Purpose.TEMPLATE, "{# {} #}"): ".jinja .jinja2 .j2 .twig .njk",
    ResourceType("ERB", Purpose.TEMPLATE, "<%# {} %>"): ".erb",
    ResourceType("HTML", Purpose.TEMPLATE, _MARKUP_COMMENT): ".html .htm .vue .svelte",
    ResourceType("Razor", Purpose.TEMPLATE, "@* {} *@"): ".cshtml .razor",
    ResourceType("template", Purpose.TEMPLATE, ""): ".tmpl .tpl .hbs .liquid",
    ResourceType("Markdown", Purpose.DOCS, _MARKUP_COMMENT): ".md .mdx .markdown",
    _RST: ".rst",
}
"""The suffixes and the file names of each type."""
_BY_NAME = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_LOCK_FILE = re.compile(r"[-.]lock\.\w+$|^npm-shrinkwrap\.json$")
_SHELL_LINE = re.compile(r"\ufeff?#!\s*\S*/(?:env\s+)?(?:ba|z|k|da)?sh\b")
_OWN_REPORT = re.compile(
    r'\A\{\s*"schema": ?\d+,\s*"(?:summary|findings|fixed|commits)"|\A### codenat: '
    r'|"name": ?"codenat"\s*(?:\}|,\s*"version": ?"[^"]*",\s*"rules")|"check_name": ?"codenat/'
    r'|<meta name="generator" content="codenat'
)


def resource_type(path: str) -> ResourceType | None:
    """Return the type of resource that a file's name says, or None. A lock file is none."""
    name = path.rpartition("/")[2]
    if name.endswith(".blade.php"):
        return _BLADE
    if known := _BY_NAME.get(name) or _BY_NAME.get(suffix_of(name)):
        return None if _LOCK_FILE.search(name) else known
    if name.startswith((".env.", "Dockerfile.")):
        return _DOTENV if name[0] == "." else _BY_NAME["Dockerfile"]
    return _RST if name.endswith(".txt") and path.startswith(("doc/", "docs/")) else None


def is_shell_script(opening: str) -> bool:
    """Whether a file begins with the `#!` line of a shell."""
    return bool(_SHELL_LINE.match(opening))


def read_resources(tree: Tree, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the path and text of those files that can be read, one at a time.

    codenat's own reports and baselines quote the names that they complain of, and are left out.
    """
    for path, content in tree.read(paths):
        if isinstance(content, bytes):
            text = decode(content)
            if "\0" not in text[:_OPENING] and not _OWN_REPORT.search(text, 0, _OPENING):
                yield path, text
