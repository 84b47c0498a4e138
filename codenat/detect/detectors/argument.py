"""A name or a placeholder whose counterpart is missing, where no compiler pairs the two."""

from collections.abc import Iterator
from itertools import chain

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.protocol import Page, Proposals
from codenat.detect.rules.decorator_strings import unmatched_decorator_strings
from codenat.detect.rules.handed_keywords import missed_keywords
from codenat.detect.rules.pairings import PairRule, Unpaired
from codenat.detect.rules.placeholders import unfilled_placeholders
from codenat.detect.rules.violations import Violation, proposals_of

KIND, NETWORK, IS_DEFAULT = "argument", None, True
PAGE = Page(
    "Unpaired argument",
    "A placeholder, a keyword or a decorator's string does not meet its counterpart.",
    'GREETING = "Hello, {name}"\nprint(GREETING.format(user=user))',
)
OFFSETS: dict[int, float] = {
    PairRule.PLACEHOLDER: 2.5,
    PairRule.KEYWORD: 2.0,
    PairRule.KEYWORD_HANDED_ON: 0.0,
    PairRule.DECORATOR: 2.0,
}
"""Log-odds for each rule. With no network, they are the whole suspicion."""


def propose(context: DetectorContext) -> Proposals:
    """Propose the placeholders, keywords and strings of decorators that lack a counterpart."""
    unpaired = chain(
        unfilled_placeholders(context),
        missed_keywords(context),
        unmatched_decorator_strings(context),
    )
    return proposals_of(context, KIND, _violations(context, unpaired), OFFSETS)


def _violations(context: DetectorContext, unpaired: Iterator[Unpaired]) -> Iterator[Violation]:
    for rule, position, claim, evidence, meant in unpaired:
        guards = {"meant to fail": context.may_fail[position]}
        guards["not parsed"] = context.code.unparsed[position]
        edit = (meant,) if meant else None
        yield Violation(
            rule, position, range(position, position + 1), claim, evidence, edit, guards=guards
        )
