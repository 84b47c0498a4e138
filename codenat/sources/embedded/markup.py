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
"""The language for each value of `lang`. Each can read the code of those before it."""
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
    """Return the scripts, and the comments that speak to codenat.

    JavaScript reads such a comment as one of its own. With `top_level`, the scripts inside other
    elements are dropped.
    """
    scripts, comments, at = list[_Script](), list[Span](), 0
    opened = defaultdict[str, list[int]](list)  # By name: the scripts before each open element.
    while tag := _TAG.search(text, at):
        name, at = tag["name"] or "", tag.end()
        name = name if top_level else name.lower()  # A component's `<Title>` is not HTML's.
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
    """Return the scripts that are written in the file itself, and are not empty."""
    inline = (script for script in scripts if "src" not in script.attributes)
    return [script for script in inline if text[slice(*script.body)].strip()]


def _markup_around(text: str, segments: Sequence[Span]) -> str:
    """Return all text that is in no segment. Raise `Unreadable` if there are no segments."""
    if not segments:
        raise Unreadable(NO_CODE)
    starts, ends = zip(*segments, strict=True)
    gaps = zip((0, *ends), (*starts, len(text)), strict=True)
    return " ".join(text[first:stop] for first, stop in gaps)


def _names(markup: str) -> Iterator[str]:
    """Yield the names that markup may read. `user-card` may mean `userCard` or `UserCard`."""
    yield from _WORD.findall(markup)
    for name in set(_HYPHENATED.findall(markup)):
        joined = "".join(part[0].upper() + part[1:] for part in name.split("-"))
        yield from (joined, name[0] + joined[1:])


def _dialect(scripts: Sequence[_Script]) -> Language:
    """Return the language that can read all the scripts."""
    named = (
        script.attributes.get("lang") or script.type.partition("/")[2] or "js" for script in scripts
    )
    dialects = set(map(str.lower, named))
    if others := dialects - _DIALECTS.keys():
        raise Unreadable(f"codenat does not read scripts in {min(others)}")
    return languages()[_DIALECTS[max(dialects, key=list(_DIALECTS).index)]]


def code_of_component(text: str) -> Code:
    """Return the code of a Vue or Svelte component: the scripts at its top level."""
    scripts, comments = _scripts(text, top_level=True)
    scripts = [script for script in _with_code(text, scripts) if not _DATA.fullmatch(script.type)]
    bodies = [script.body for script in scripts]
    markup = _markup_around(text, bodies)
    read, defined = frozenset(_names(markup)), frozenset(_SNIPPET.findall(markup))
    return Code(text, _dialect(scripts), sorted(bodies + comments), read=read, defined=defined)


def code_of_page(text: str) -> Code:
    """Return the code of an HTML page.

    All its scripts share their globals, and an element's `id` is one too.
    """
    if not re.search("(?i)<script", text):
        raise Unreadable(NO_CODE)
    scripts, comments = _scripts(text, top_level=False)
    scripts = [script for script in scripts if not _DATA.fullmatch(script.type)]
    bodies = [
        script.body for script in _with_code(text, scripts) if _JAVASCRIPT.fullmatch(script.type)
    ]
    markup = _markup_around(text, bodies)
    tags = [Span(*tag.span()) for body in bodies for tag in _TEMPLATE_TAG.finditer(text, *body)]
    is_whole = re.search(r"(?i)<(?:!doctype|html)\b", markup) and not _TEMPLATE_TAG.search(markup)
    return Code(
        text,
        languages()["javascript"],
        segments=sorted(bodies + comments),
        opaque=tags,
        read=frozenset(_WORD.findall(markup)),
        defined=frozenset(_ID.findall(markup)),
        is_open=bool(tags) or len(bodies) < len(scripts) or not is_whole,
    )
