"""Two strings of a list that a missing comma has joined, in Python, C, C++ and Ruby."""

import re
from collections.abc import Iterator

import numpy as np

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, Evidence, WordUsage, verbatim
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules.violations import Violation, proposals_of
from codenat.syntax.stream import LONG_STRING, Kind
from codenat.syntax.strings import string_value

KIND, NETWORK, IS_DEFAULT = "comma", None, True
PAGE = Page(
    "Missing comma",
    "Two strings of a list stand side by side, and so are one.",
    'STATES = ["placed", "packed" "shipped", "delivered"]',
)
_IN_LIST, _USED_APART = range(2)
OFFSETS = {_IN_LIST: 1.0, _USED_APART: 2.5}
"""Log-odds for each rule. With no network, they are the whole suspicion."""

_WORD = re.compile(r"[-.]{0,2}\w(?:[\w.:/-]*[^\W_])?|__\w+__")
_FEWEST_OTHERS, _MOST_JOINED = 1, 0.34  # Items beside the two; their share that is joined too.


def propose(context: DetectorContext) -> Proposals:
    """Propose a comma between two names that stand among others of their sort."""
    return proposals_of(context, KIND, _joined(context), OFFSETS)


def _text(context: DetectorContext, position: int) -> str:
    module, token = context.locate(position)
    value = string_value(module.stream, token)
    return value[0] if value else ""


def _joined(context: DetectorContext) -> Iterator[Violation]:
    code = context.code
    if not code.keywords.joins_strings:
        return
    is_string = code.kind == Kind.STRING
    opens = np.roll(code.spelled(",", "[", "(", "{"), 1)
    ends = np.roll(code.spelled(",", "]", ")", "}"), -1)
    is_pair = is_string & opens & np.roll(is_string & ends, -1) & ~code.unparsed
    is_single = is_string & opens & ends
    is_wanted = context.wanted | np.roll(context.wanted, -1)
    for position in np.flatnonzero(is_pair & is_wanted).tolist():
        texts, opener = (
            [_text(context, position), _text(context, position + 1)],
            code.bracket[position],
        )
        if opener < 0 or not all(map(_WORD.fullmatch, texts)):
            continue
        inside = slice(opener, code.starts[code.document[position] + 1])
        is_item = code.bracket[inside] == opener
        others = opener + np.flatnonzero(is_single[inside] & is_item)
        is_call = code.invocations.is_callee[opener - 1]
        if len(others) < _FEWEST_OTHERS + is_call:
            continue
        if np.count_nonzero(is_pair[inside] & is_item) - 1 <= _MOST_JOINED * len(others):
            yield from _violation(context, position, texts, [_text(context, at) for at in others])


def _violation(
    context: DetectorContext, position: int, texts: list[str], others: list[str]
) -> Iterator[Violation]:
    """Judge two joined strings, given the other strings of their list."""
    code, joined = context.code, "".join(texts)
    spellings = code.spelling(position), code.spelling(position + 1)
    if any(context.frequency(quote + joined + quote) for quote in "'\""):
        return
    # A long string is cut in two to fit its line, unless both halves are whole dotted names.
    if LONG_STRING in spellings and not all("." in text and "/" not in text for text in texts):
        return
    if texts[1][0] in ".-" and not any(other[:1] == texts[1][0] for other in others):
        return
    claim = f"these two strings are one, `{joined}`"
    used = [word for word in spellings if word != LONG_STRING and context.frequency(word) > 1]
    token = context.locate(position)[1]
    evidence: list[Evidence] = [verbatim(claim), Clause("the others in the list have commas")]
    if used:
        evidence[1] = WordUsage(used[0], token + (used[0] != spellings[0]))
    blamed = position if context.wanted[position] else position + 1
    first, second = (context.source_of(range(at, at + 1)) for at in (position, position + 1))
    edit = (first, ",") if blamed == position else (", ", second)
    rule = _USED_APART if used else _IN_LIST
    yield Violation(rule, blamed, range(blamed, blamed + 1), claim, evidence, edit)
