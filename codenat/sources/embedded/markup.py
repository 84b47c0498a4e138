"""The scripts of an HTML page, and of a Vue or Svelte component."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codenat.sources.code import Code, Span, Unreadable
from codenat.sources.languages import Language, languages
from codenat.sources.omissions import NO_CODE

# What is never closed ends with the file, so that no match is tried twice.
_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(?P<closes>/?)(?P<name>[a-zA-Z][^\s/<>]*+)"""
    r"""(?P<attributes>(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+)>?""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_RAW_TEXT = ("script", "style", "textarea", "title")
_JAVASCRIPT = re.compile(r"(?:module|(?:text|application)/(?:x-)?(?:java|ecma)script)?")
_DIALECTS = {
    **dict.fromkeys(["js", "jsx", "javascript", "babel"], "javascript"),
    **dict.fromkeys(["ts", "typescript"], "typescript"),
    "tsx": "tsx",
}
"""By `lang`. Each reads the code of those before it."""
_DATA = re.compile(r".*json|importmap|speculationrules")
_TEMPLATE_TAG = re.compile(
    r"(?<![\w$])(?:[\w$]*+(?:\{\{.{1,500}?\}\}\}?|\[\[\$\{.{1,500}?\}\]\]"
    r"|(?s:\{%.{1,500}?%\}|\{#.{1,500}?#\}|<%.{1,500}?%>|<\?.{1,500}?\?>)))++[\w$]*+"
)
_ID = re.compile(r"""\s(?:id|name)\s*=\s*["']?([\w$]+)""")
_SNIPPET = re.compile(r"\{#snippet\s+([\w$]+)")
_WORD = re.compile(r"\w+")
_HYPHENATED = re.compile(r"(?<![\w-])\w++(?:-\w++)+")


class _Script(NamedTuple):
    attributes: dict[str, str]
    body: Span

    @property
    def type(self) -> str:
        return self.attributes.get("type", "").partition(";")[0].strip().lower()


def _scripts(text: str, top_level: bool) -> tuple[list[_Script], list[Span]]:
    """Also return the comments that speak to codenat, which JavaScript takes for its own."""
    scripts, comments, at = list[_Script](), list[Span](), 0
    opened = defaultdict[str, list[int]](list)  # By name: the scripts before each open element.
    while tag := _TAG.search(text, at):
        # A component's `<Title>` is not HTML's.
        name, at = (tag["name"] or "") if top_level else (tag["name"] or "").lower(), tag.end()
        if not name:
            if "codenat" in tag[0].lower() and "\n" not in tag[0] and text[at : at + 1] in "\n":
                comments.append(Span(*tag.span()))
        elif tag["closes"]:
            if top_level and opened[name]:
                del scripts[opened[name].pop() :]
        elif top_level and (tag[0].endswith("/>") or _is_quoted(text, tag.start())):
            continue
        elif name in _RAW_TEXT:
            closer = re.compile(rf"</{name}(?![^\s/>])|\Z", re.IGNORECASE)
            body = Span(at, next(closer.finditer(text, at)).start())
            if name == "script":
                pairs = _ATTRIBUTE.findall(tag["attributes"])
                scripts.append(_Script({key.lower(): "".join(rest) for key, *rest in pairs}, body))
            at = body.end
        else:
            opened[name].append(len(scripts))
    return scripts, comments


def _is_quoted(text: str, at: int) -> bool:
    return text.endswith(("'", '"', "`"), 0, at)


def _with_code(text: str, scripts: Sequence[_Script]) -> list[_Script]:
    own = (each for each in scripts if "src" not in each.attributes)
    return [each for each in own if text[slice(*each.body)].strip()]


def _around(text: str, segments: Sequence[Span]) -> str:
    """Return all that is in no segment. With none, there is nothing to read."""
    if not segments:
        raise Unreadable(NO_CODE)
    starts, ends = zip(*segments, strict=True)
    return " ".join(map(text.__getitem__, map(slice, (0, *ends), (*starts, None))))


def _names(markup: str) -> Iterator[str]:
    """A template may write `userCard` or `UserCard` as `user-card`."""
    yield from _WORD.findall(markup)
    for each in set(_HYPHENATED.findall(markup)):
        joined = "".join(part[0].upper() + part[1:] for part in each.split("-"))
        yield from (joined, each[0] + joined[1:])


def _dialect(scripts: Sequence[_Script]) -> Language:
    named = (n.attributes.get("lang") or n.type.partition("/")[2] or "js" for n in scripts)
    found = set(map(str.lower, named))
    if others := found - _DIALECTS.keys():
        raise Unreadable(f"codenat does not read scripts in {min(others)}")
    return languages()[_DIALECTS[max(found, key=list(_DIALECTS).index)]]


def code_of_component(text: str) -> Code:
    """Only a script at the top level is the component's own."""
    scripts, comments = _scripts(text, top_level=True)
    scripts = [each for each in _with_code(text, scripts) if not _DATA.fullmatch(each.type)]
    bodies = [each.body for each in scripts]
    markup = _around(text, bodies)
    read, defined = frozenset(_names(markup)), frozenset(_SNIPPET.findall(markup))
    return Code(text, _dialect(scripts), sorted(bodies + comments), (), read, defined)


def code_of_page(text: str) -> Code:
    """All the scripts of a page share their globals, and an element's `id` is one too."""
    scripts, comments = (
        _scripts(text, top_level=False) if re.search("(?i)<script", text) else ([], [])
    )
    scripts = [each for each in scripts if not _DATA.fullmatch(each.type)]
    bodies = [each.body for each in _with_code(text, scripts) if _JAVASCRIPT.fullmatch(each.type)]
    markup = _around(text, bodies)
    tags = [Span(*tag.span()) for body in bodies for tag in _TEMPLATE_TAG.finditer(text, *body)]
    is_whole = re.search(r"(?i)<(?:!doctype|html)\b", markup) and not _TEMPLATE_TAG.search(markup)
    return Code(
        text,
        languages()["javascript"],
        sorted(bodies + comments),
        tags,
        frozenset(_WORD.findall(markup)),
        frozenset(_ID.findall(markup)),
        is_open=bool(tags) or len(bodies) < len(scripts) or not is_whole,
    )
