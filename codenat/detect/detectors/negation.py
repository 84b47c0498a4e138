"""Add a negation to a condition, or take one away."""

import numpy as np

from codenat.arrays import Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.candidates import Candidate
from codenat.detect.evidence import Clause, EditUsage
from codenat.detect.networks import Features, scaled
from codenat.detect.protocol import Page, Proposals
from codenat.ngram.facts import Fact
from codenat.syntax.stream import Kind, Role, token_id

KIND, NETWORK, IS_DEFAULT = "negation", "negation", False
PAGE = Page(
    "Lost or extra negation",
    "This condition usually goes the other way.",
    'if options:\n    raise ValueError("no options")',
)
_OPERAND_TOKENS = 4
_LOOKAHEAD = 12  # Tokens.


def propose(context: DetectorContext) -> Proposals:
    """Propose to turn round each simple condition."""
    negations = Negations(context)
    return Proposals(
        negations.position,
        negations.features(),
        negations.symbols,
        negations.candidate,
        answers=lambda: np.full(len(negations.position), ""),
    )


class Negations:
    """The places where a negation stands, or could stand. Arrays have an element for each.

    `position` is that place, `present` whether it has one, and `operand` what it applies to.
    """

    def __init__(self, context: DetectorContext) -> None:
        self.context = context
        code = context.code
        words = code.keywords
        self._openers = {
            "test": words.tests,
            "loop": words.loops[-1:],
            "and": words.conjunction,
            "or": words.disjunction,
            "return": words.returns,
        }
        opens = code.spelled(*(word for group in self._openers.values() for word in group))
        opens = opens & (code.kind != Kind.STRING)
        opens |= np.roll(opens, 1) & code.spelled("(")
        negates = (code.role == Role.NEGATION) & code.spelled(code.keywords.negation)
        is_operand = (code.role == Role.USE) | code.spelled(*code.semantics.receivers)
        is_site = np.roll(opens, 1) & (is_operand | (negates & np.roll(is_operand, -1)))
        self.position: Ints = np.flatnonzero(is_site & context.replaceable & ~code.unparsed)
        self.present = negates[self.position]
        self.operand: Ints = self.position + self.present
        self.symbols = 2 * context.compiled[code.document[self.position]] + self.present

    def features(self) -> Features:
        """Return how usual each operand is with and without a negation, and what is around it."""
        return self._counts() | self._surroundings()

    def _counts(self) -> Features:
        context, code, at = self.context, self.context.code, self.position
        plain = context.following(self.operand, range(_OPERAND_TOKENS))
        ids = np.append(code.words.ids, np.uint64(token_id(code.keywords.negation)))
        negation = np.full(len(at), len(ids) - 1)
        before = code.ids[at - 1]
        features: Features = {}
        for name, tokens, is_there in (
            ("plain", plain, ~self.present),
            ("negated", np.vstack((negation, plain)), self.present),
        ):
            for left in (0, 1):
                rest, in_file = context.batch.spanning(at, left, ids, tokens)
                for length in range(1, _OPERAND_TOKENS + 1):
                    row = len(tokens) - 1 - _OPERAND_TOKENS + length
                    itself = is_there | (name == "plain" and not left)
                    features[f"{name}_rest_{left}_{length}"] = scaled(rest[row])
                    features[f"{name}_file_{left}_{length}"] = scaled(in_file[row] - itself)
            features[f"{name}_prior"] = scaled(
                context.prior.count(Fact.AFTER.of(before, *ids[tokens[:2]]))
            )
        return features

    def _surroundings(self) -> Features:
        context, code, at = self.context, self.context.code, self.position
        features: Features = {}
        # A guard leaves early, or sets what it tested. Other conditions go on to use it.
        ahead = code.around(self.operand, np.arange(1, _LOOKAHEAD + 1)[:, None])
        _, again = context.neighbours(self.operand, code.word[self.operand])
        soon = (again >= 0) & (again - self.operand <= _LOOKAHEAD)
        following = {bracket: [bracket] for bracket in "():{"} | {
            "member": code.semantics.accessors
        }
        for name, spellings in (following | self._openers).items():
            features[f"then_{name}"] = code.spelled(*spellings)[self.operand + 1]
        opener = at - 1 - code.spelled("(")[at - 1]
        for name, spellings in self._openers.items():
            features[f"after_{name}"] = code.spelled(*spellings)[opener]
        exits = code.spelled(*code.keywords.exits)[ahead]
        return features | {
            "compared": (code.role == Role.BINARY)[ahead[:_OPERAND_TOKENS]].any(axis=0),
            "exits_at_once": exits[:_OPERAND_TOKENS].any(axis=0),
            "exits": exits.any(axis=0),
            "used_soon": soon,
            "opened_soon": soon & code.has_role(Role.MEMBER)[code.around(again, 2)],
            "set_soon": soon & code.spelled("=")[code.around(again, 1)],
            "forward_bits": context.bits[0, at] / 8,
            "backward_bits": context.bits[1, at] / 8,
        }

    def candidate(self, row: int) -> Candidate:
        """Describe the edit that adds one negation, or takes it away."""
        code = self.context.code
        token, present = code.locate(int(self.position[row]))[1], int(self.present[row])
        word = "" if present else code.keywords.negation
        edit = word + " " * word.isalpha() + code.spelling(int(self.operand[row]))
        usage = EditUsage(
            range(token, token + present),
            [word] if word else [],
            is_replacement=False,
            otherwise=Clause("conditions like this one usually go the other way"),
        )
        span = range(token, token + present + 1)
        return Candidate(KIND, token, span, (edit,), "a negation may be lost or extra", [usage])
