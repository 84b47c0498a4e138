"""For `variable`: what its rules share."""

from enum import IntEnum

from codenat.detect.analyses.context import DetectorContext
from codenat.detect.evidence import Clause, Evidence, verbatim
from codenat.detect.rules.violations import Violation


class VariableRule(IntEnum):
    """What stands in another's place."""

    COUNTER = 0  # `for (j = 0; j < m; i++)`
    COMPARATOR = 1  # `a.x == b.x && a.y == b.x`
    ERROR = 2  # `if closeErr != nil { return err }`
    FIELD = 3  # `this.size = size`, with no such parameter.
    BUILTIN = 4  # `f"no user {id}"`


def wrong_variable(
    context: DetectorContext,
    rule: VariableRule,
    position: int,
    meant: str,
    claim: str,
    reason: Clause,
) -> Violation:
    """Return the violation of one name. `meant` is empty if the right one is not known."""
    module, token = context.locate(position)
    evidence: list[Evidence] = [verbatim(claim), reason] if meant else [reason]
    return Violation(
        rule,
        position,
        range(position, position + 1),
        claim,
        evidence,
        edit=(meant,) if meant else None,
        guards={"not parsed": context.code.unparsed[position] or module.damage.doubtful[token]},
    )
