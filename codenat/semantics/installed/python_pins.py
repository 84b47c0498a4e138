"""What a Python project's manifests and lock files ask of one distribution."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codenat.semantics.installed.manifests import Manifests, as_list, table_at
from codenat.semantics.paths import joined

MANIFEST = re.compile(
    r"(?:[\w.-]*(?:requirements|constraints)[\w.-]*|requirements/[\w.-]+)\.(?:txt|in|pip|lock)"
    r"|(?:pyproject|pixi|hatch|uv)\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile(?:\.lock)?"
    r"|(?:uv|poetry|pdm)\.lock|pylock(?:\.[\w-]+)?\.toml|environment[\w.-]*\.ya?ml"
)
"""Matches a manifest's path from the folder that it speaks for."""
_LOCK = re.compile(r"(?:uv|poetry|pdm)\.lock|pylock.*")
_INCLUDE = re.compile(r"(?m)(?:^\s*(?:-[rc]|--requirement|--constraint)[\s=]*|file:\s+)([^\s,]+)")
_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([^;]*)(;.*)?")
_LOCATION = re.compile(r"-e\b|--editable|\.\.?/|/|[a-z+]+://|file:")
_LISTS = re.compile(r"depend|require|constraint|override|packages|sources")
_ORIGINS = ("git", "url", "path", "file", "workspace", "editable", "directory", "vcs", "virtual")


class Pin(NamedTuple):
    """One thing that a manifest asks of a distribution."""

    versions: str  # A range, as pip, Poetry or conda write it.
    origin: str = ""  # What it says of a folder, a URL or a repository, if it is from no index.
    is_alternative: bool = False  # It holds only for some platforms or versions of Python.


def normalized(name: object) -> str:
    """Return the spelling by which distributions' names are compared."""
    return re.sub(r"[-_.]+", "_", str(name)).lower()


def with_included(manifests: Manifests, paths: Iterable[str]) -> list[str]:
    """Return some manifests, and the requirements files that they include."""
    queue = list(manifests.texts(paths))
    for path in queue:
        if path.endswith("pyproject.toml"):
            dynamic = table_at(
                manifests.table(path, tomllib.loads), "tool", "setuptools", "dynamic"
            )
            names = as_list(table_at(dynamic, "dependencies").get("file"))
        else:
            names = [] if path.endswith(".lock") else _INCLUDE.findall(_text_of(manifests, path))
        included = (joined(posixpath.dirname(path), str(name)) for name in names)
        queue += [other for other in dict.fromkeys(included) if other not in queue]
    return queue


def pins_in(manifests: Manifests, path: str, distribution: str) -> list[Pin]:
    """Return what one manifest asks of a distribution, whose name is normalized."""
    text, file = _text_of(manifests, path), posixpath.basename(path)
    spelled = "[-_.]+".join(map(re.escape, distribution.split("_")))
    if not re.search(spelled, text, re.IGNORECASE):
        return []
    if _LOCK.fullmatch(file):
        return list(_in_lock_file(text, spelled))
    if file.endswith(".toml") or file.startswith("Pipfile"):
        table = manifests.table(path, json.loads if file.endswith(".lock") else tomllib.loads)
        if not table:  # It names the distribution, and who knows what it says.
            return [Pin("", origin=path)]
        return list(_in_table(table, distribution, file == "Pipfile.lock"))
    if file == "setup.py":
        lines = [match[2] for match in re.finditer(r"""(["'])(.*?)\1""", text)]
    elif file.endswith((".cfg", ".ini")):  # A value may follow its key, or a condition of tox.
        lines = re.sub(r"(?m)^(?:[\w.-]+ *=(?!=)|\s*[\w,{}!-]+: )", "", text).split("\n")
    else:
        lines = re.sub(r"(?m)^\s*- +(?:[\w-]+::)?", "", text).split("\n")  # A list of YAML.
    return [pin for line in lines for pin in _in_line(line, distribution)]


def _text_of(manifests: Manifests, path: str) -> str:
    """Return a manifest's text. The named environments of tox try other versions, and are cut."""
    text = manifests.text(path)
    if posixpath.basename(path) != "tox.ini":
        return text
    return "".join(re.findall(r"(?ms)^\[testenv\].*?(?=^\[|\Z)", text))


def _in_lock_file(text: str, spelled: str) -> Iterator[Pin]:
    """Yield a TOML lock file's entries for a distribution. It is large, so it is not parsed."""
    pattern = rf'(?s)\[\[packages?\]\]\s+name = "(?i:{spelled})"(.*?)(?=\n\[\[packages?\]\]|\Z)'
    for entry in re.findall(pattern, text):
        version = re.search(r'(?m)^version = "(.*)"', entry)
        origin = re.search(
            r"(?m)^(?:source = \{ (?!registry)|\[packages\.(?:vcs|directory)|(?:git|path|vcs) = "
            r'|directory = |type = "(?:git|directory|url|file)")',
            entry,
        )
        yield Pin(f"=={version[1]}" if version else "", entry if origin else "", True)


def _in_line(line: str, distribution: str) -> Iterator[Pin]:
    """Read a requirement as PEP 508 has it, or a line of pip's that gives only a location."""
    line = re.split(r"(?:^|\s)#|\s--hash|\\$", line.strip())[0].strip()
    if _LOCATION.match(line):
        if distribution in map(normalized, re.split(r"\.git\b|-\d|[^\w.-]", line)):
            yield Pin("", origin=line)
    elif (match := _REQUIREMENT.fullmatch(line)) and normalized(match[1]) == distribution:
        rest = match[2].strip("() ")
        if rest.startswith("@"):
            yield Pin("", origin=rest)
        elif re.match(r"[<>=!~^\d]", rest):
            yield Pin(rest, is_alternative=bool(match[3]))


def _in_table(value: object, distribution: str, is_listed: bool) -> Iterator[Pin]:
    """Yield what a part of a parsed manifest asks of a distribution.

    Tools agree on little, but that requirements stand below a key such as `dependencies`.
    `is_listed` says that the part lies below such a key.
    """
    if isinstance(value, str) and is_listed:
        yield from _in_line(value, distribution)
    for item in value if isinstance(value, list) else ():
        yield from _in_table(item, distribution, is_listed)
    for key, item in table_at(value).items():
        entries = as_list(item)
        # A group of requirements may have the name of the distribution too.
        is_group = isinstance(item, list) and all(isinstance(entry, str) for entry in item)
        if is_listed and normalized(key) == distribution and not is_group:
            for entry in entries:
                fields = table_at(entry) or {"version": entry}
                origin = str(fields) if fields.keys() & _ORIGINS else ""
                yield Pin(str(fields.get("version", "")), origin, len(entries) > 1)
        else:
            yield from _in_table(item, distribution, is_listed or bool(_LISTS.search(key)))


def allows(versions: str, version: str) -> bool:
    """Whether a range surely holds a version. It does not if either cannot be understood."""
    if versions.strip() in ("", "*", f"=={version}"):
        return True
    from packaging.specifiers import SpecifierSet

    for alternative in re.split(r"\|+", versions):
        clauses = re.findall(r"([<>=!~^]*)\s*([^\s,<>=~^]+)", alternative)
        try:
            specifiers = SpecifierSet(",".join(_as_pep_440(*clause) for clause in clauses))
            if clauses and specifiers.contains(version, prereleases=True):
                return True
        except ValueError:
            continue
    return False


def all_allow(pins: list[Pin], version: str) -> bool:
    """Whether the pins of one manifest allow a version. Of its alternatives, one is enough."""
    required = [allows(pin.versions, version) for pin in pins if not pin.is_alternative]
    alternatives = [allows(pin.versions, version) for pin in pins if pin.is_alternative]
    return all(required) and (not alternatives or any(alternatives))


def _as_pep_440(operator: str, version: str) -> str:
    """Translate a clause of Poetry or conda into one of PEP 440."""
    parts = version.split(".")
    if operator == "^":
        fixed = next((place + 1 for place, part in enumerate(parts) if part != "0"), len(parts))
        return f">={version},=={'.'.join(parts[:fixed])}.*"
    if operator == "~":
        return f">={version},=={'.'.join(parts[:2])}.*"
    if operator == "=":
        return f"=={version.removesuffix('.*')}.*"
    return f"{operator or '=='}{version}"
