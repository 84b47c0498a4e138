"""The keywords and results of standard functions. training/standard.py has the format."""

from functools import cache

from codenat.semantics.answers import Standard
from codenat.semantics.standard_library import StandardNamespace, lines_of, standard_namespace

SELF = "self"
"""The result of a method that returns an object of its receiver's class."""
_ANY_KEYWORD, _RESULT, _VALUE = "**", ">", "="
_CONSTRUCTORS = ("__init__", "__new__")


@cache
def _entries(family: str, owner: str, name: str) -> list[list[str]]:
    """Return the items of a member's line, and then of those in the owner's bases."""
    lines, namespace = lines_of(family, "signatures.txt"), standard_namespace(family, owner)
    keys = (f"{key.rstrip('.')}.{name}" for key in (namespace.lineage if namespace else ()))
    return [lines[key].split() for key in keys if key in lines]


def is_imported_module(family: str, member: Standard) -> bool:
    """Whether a member is a module that its own only imports, as `codecs` is in `json`."""
    is_namesake = member.name == member.owner.rpartition(".")[2]  # As `random.random` is.
    is_described = bool(_entries(family, member.owner, member.name))  # As `os.stat` is.
    return bool(standard_namespace(family, member.name)) and not (is_namesake or is_described)


def standard_keywords(family: str, callee: Standard | StandardNamespace) -> set[str] | None:
    """Return the keywords that a function or a class takes in any version, or None for any."""
    if isinstance(callee, Standard):
        entries = _entries(family, callee.owner, callee.name)
    elif callee.is_open:
        return None
    else:
        entries = [items for name in _CONSTRUCTORS for items in _entries(family, callee.key, name)]
    if not entries or any(_ANY_KEYWORD in items for items in entries):
        return None
    return {item for items in entries for item in items if item.isidentifier()}


def standard_type(family: str, member: Standard, is_call: bool) -> str | None:
    """Return the key of the class of a variable, or of a function's result, if its bases agree."""
    mark = _RESULT if is_call else _VALUE
    classes = {
        next((item[1:] for item in items if item[0] == mark), None)
        for items in _entries(family, member.owner, member.name)
    }
    return classes.pop() if len(classes) == 1 else None
