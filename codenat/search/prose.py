"""Take the prose out of a comment or a docstring, and find its first sentence."""

import re

# A docstring, and the marks that open, continue and close a comment.
_QUOTED = re.compile(r"""[rRuU]?("{3}|'{3}|"|')(.*)\1""", re.DOTALL)
_MARKER = re.compile(
    r"^[ \t]*(?:/\*+!?<?|//+!?|#+(?!\[)|\*+(?!/)|=begin|=end)[ \t]?|(?<!\*)\*+/\s*\Z", re.M
)
# A line that is meant for a tool, or that is only a ruler.
_DIRECTIVE = re.compile(
    r"^[^\w\n]*(?:go:|nolint|noqa|type:|pylint|eslint-|prettier-|@ts-|istanbul |rubocop:|codenat:"
    r"|\+build|:nodoc:|frozen_string_literal|TODO\b|FIXME\b|XXX\b).*$|^[^\w\n]{4,}$",
    re.M,
)
_LICENCE = re.compile(
    r"\bCopyright\b(?! [a-z]+s )|SPDX-License|\bLicensed (?:to|under)\b|\bMIT License\b"
)
"""`Copyright returns ...` is how Go documents a function of that name."""
# The markup of Javadoc, C# and Doxygen.
_INLINE_TAG = re.compile(r"\{@(?:code|link|linkplain|literal|value)\s++#?([^{}]*)\}")
_REFERENCE = re.compile(r"""<(?:see|paramref|typeparamref) \w+="([^"<>]*)"\s*/>""")
_ELEMENT = re.compile(
    r"</?(?:summary|code|c|b|i|em|strong|tt|a)\b[^<>]*>|[@\\]brief\s|\{@inheritDoc\}"
)
_PARAGRAPH_END = re.compile(
    r"\n\s*\n|</?(?:p|para|pre|ul|remarks|param|returns|inheritdoc)\b[^<>]*>"
    r"|^[ \t]*(?:@\w|\\(?:param|return)|:\w[^:\n]*:(?!`)|>>>|```|(?:Args|Parameters|Returns):?$)",
    re.M,
)
_ROLE = re.compile(r":[a-z:]{2,12}:`[~!.]*([^`<]*?)(?: ?<[^`]*>)?`")  # Sphinx's.
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)\.(?=\s|$)|。")
_LONGEST_SUMMARY = 240


def documentation(raw: str) -> str:
    """Return a comment's or a docstring's text, without its markers and its markup.

    That is "" for what documents nothing, such as a licence or a linter's directive.
    """
    quoted = _QUOTED.fullmatch(raw)
    if not quoted and _LICENCE.search(raw):
        return ""
    text = _DIRECTIVE.sub("", quoted[2] if quoted else _MARKER.sub("", raw))
    for reference in (_INLINE_TAG, _REFERENCE, _ROLE):
        text = reference.sub(r"\1", text)
    return _ELEMENT.sub("", text).strip()


def summary(text: str) -> str:
    """Return the first sentence, if the text opens with prose and not with a tag."""
    paragraph = _PARAGRAPH_END.split(text.removeprefix("<p>").lstrip(), maxsplit=1)[0]
    sentence = " ".join(paragraph.split()).replace("``", "`")
    if end := _SENTENCE_END.search(sentence):
        sentence = sentence[: end.end()]
    if len(sentence) > _LONGEST_SUMMARY:
        sentence = sentence[:_LONGEST_SUMMARY].rsplit(" ", 1)[0] + "…"
    return sentence if any(map(str.isalpha, sentence)) else ""
