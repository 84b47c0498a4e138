"""Tell the parts of a resource apart: comments, a template's tags, and the code in docs."""

import re
from collections.abc import Iterator

from codenat.sources.code import Span
from codenat.sources.resources import Purpose, ResourceType

# No pattern reads on without a bound, so that many openers without a closer stay cheap.
_MARKUP_COMMENT = re.compile(
    r"(?s)<!--.{0,5000}?-->|\{#.{0,2000}?#\}|\{\{--.{0,2000}?--\}\}|<%#.{0,2000}?%>"
    r"|\{%-? comment\b.{0,5000}?endcomment -?%\}"
)
_LINE_COMMENT = re.compile(r"(?m)^[ \t]*[#;!].*|(?<=\s)# .*")
_TAG = re.compile(
    r"(?s)\{\{.{0,500}?\}\}|\{%.{0,500}?%\}|<%.{0,500}?%>|\{!!.{0,500}?!!\}"
    r"|(?<!\w)@\w+[(\[][^\n]{0,500}"  # Blade's directives, and Razor's.
    r'|(?<=\s)(?::|v-)[\w:.-]{1,50}="[^"]{0,500}"'  # Vue's.
)
_FENCED = re.compile(r"(?ms)^[ \t>]*(`{3,}|~{3,}).*?(?:^[ \t>]*\1|\Z)")
_CODE_IN_DOCS = re.compile(
    r"(?m)(`+)[^`\n]+\1|<code>[^<\n]+"
    r"|^(?:\t| {4}|[ \t]*(?:\.\. [\w:-]+::|:::|\[\[autodoc\]\]|>>>)).*"
)
_LINK = re.compile(r"""(?m)\]\([^)\n]{1,500}|^\[[^\]\n]+\]: *\S+|\b(?:src|href)=["'][^"'\n]+""")
_DATED = re.compile(r"(?<!\d)20\d\d[-_/.]?[01]\d[-_/.]?[0-3]\d")
_HISTORICAL = re.compile(
    r"(?i)(?:^|/)(?:\w*migrat\w*|alembic|snapshots?|__snapshots__|\.changeset)/"
)
_HISTORICAL_DOCS = re.compile(
    r"(?i)(?<![a-z])(?:change(?:s|logs?)?|history|news(?:fragments)?|whats[-_]?new|releases?"
    r"|release[-_]?notes?|relnotes|migrat\w*|upgrad\w*|deprecat\w*|breaking|blog|posts|adrs?|rfcs?"
    r"|decisions|proposals|archived?|versioned_docs)(?![a-z])|\d\.(?:\d|x)"
)


def is_historical(path: str, is_docs: bool) -> bool:
    """Whether a file rightly keeps old names, as a changelog, a migration or a dated note does."""
    is_record = _HISTORICAL.search(path) or is_dated(path)
    return bool(is_record or (is_docs and _HISTORICAL_DOCS.search(path)))


def is_dated(text: str) -> bool:
    """Whether a path or a line has a date in it."""
    return bool(_DATED.search(text))


def without_comments(text: str, kind: ResourceType) -> str:
    """Return a text with spaces for its comments, so that every offset stays."""
    if kind.name == "JSON":
        return text
    is_markup = kind.name == "XML" or kind.purpose in (Purpose.TEMPLATE, Purpose.DOCS)
    pattern = _MARKUP_COMMENT if is_markup else _LINE_COMMENT
    return pattern.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), text)


def template_tags(text: str) -> Iterator[Span]:
    """Yield the tags of a template, in which it runs code."""
    return (Span(*match.span()) for match in _TAG.finditer(text))


def fenced_blocks(text: str) -> Iterator[Span]:
    """Yield the fenced blocks of a page of Markdown."""
    return (Span(*match.span()) for match in _FENCED.finditer(text))


def code_in_docs(text: str) -> Iterator[Span]:
    """Yield the code spans, the blocks of code and the directives of a page of docs."""
    yield from fenced_blocks(text)
    yield from (Span(*match.span()) for match in _CODE_IN_DOCS.finditer(text))


def links_in_docs(text: str) -> Iterator[Span]:
    """Yield the targets of the links of a page of docs."""
    return (Span(*match.span()) for match in _LINK.finditer(text))


def line_around(text: str, offset: int) -> Span:
    """Return the line that holds an offset, without its line feed."""
    end = text.find("\n", offset)
    return Span(text.rfind("\n", 0, offset) + 1, end if end >= 0 else len(text))


def find_word(text: str, word: str, start: int = 0) -> int:
    """Return where a word first stands in a text, and is no part of a longer one, or -1."""
    match = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])").search(text, start)
    return match.start() if match else -1
