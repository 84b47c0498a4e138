"""Add a negation to a condition, or take one away."""

import numpy as np

from codenat.arrays import Ints
from codenat.counts.facts import Fact
from codenat.detect.context import DetectorContext, Features, confusions, scaled
from codenat.syntax.stream import Kind, Role, token_id

_OPERAND_TOKENS = 4
_LOOKAHEAD = 12


class Negations:
    """`position` is where the negation stands or would stand, and `operand` what it applies to."""

    def __init__(self, context: DetectorContext) -> None:
        self.context = context
        code = context.code
        opens = code.spelled(*confusions().conditions) & (code.kind != Kind.STRING)
        opens |= np.roll(opens, 1) & code.spelled("(")
        negates = (code.role == Role.NEGATION) & code.spelled(code.semantics.negation)
        is_operand = (code.role == Role.USE) | code.spelled(*code.semantics.receivers)
        is_site = np.roll(opens, 1) & (is_operand | (negates & np.roll(is_operand, -1)))
        self.position: Ints = np.flatnonzero(is_site & context.open & ~code.unparsed)
        self.present = negates[self.position]
        self.operand: Ints = self.position + self.present
        self.symbols = 2 * context.compiled[code.document[self.position]] + self.present

    def features(self) -> Features:
        context, code, at = self.context, self.context.code, self.position
        plain = context.following(self.operand, range(_OPERAND_TOKENS))
        ids = np.append(code.words.ids, np.uint64(token_id(code.semantics.negation)))
        negation = np.full(len(at), len(ids) - 1)
        before = code.ids[at - 1]
        features: Features = {}
        for name, tokens, is_there in (
            ("plain", plain, ~self.present),
            ("negated", np.vstack((negation, plain)), self.present),
        ):
            for left in (0, 1):
                rest, own = context.batch.spanning(at, left, ids, tokens)
                for length in range(1, _OPERAND_TOKENS + 1):
                    row = len(tokens) - 1 - _OPERAND_TOKENS + length
                    itself = is_there | (name == "plain" and not left)
                    features[f"{name}_rest_{left}_{length}"] = scaled(rest[row])
                    features[f"{name}_file_{left}_{length}"] = scaled(own[row] - itself)
            features[f"{name}_prior"] = scaled(
                context.prior.count(Fact.AFTER.of(before, *ids[tokens[:2]]))
            )

        # A guard leaves early, or sets what it tested. Other conditions go on to use it.
        ahead = code.around(self.operand, np.arange(1, _LOOKAHEAD + 1)[:, None])
        _, again = context.neighbours(self.operand, code.word[self.operand])
        soon = (again >= 0) & (again - self.operand <= _LOOKAHEAD)
        for spelling in ("(", ")", ".", "->", ":", "{", "&&", "||", "and", "or"):
            features[f"then_{spelling}"] = code.spelled(spelling)[self.operand + 1]
            features[f"after_{spelling}"] = code.spelled(spelling)[at - 1]
        return features | {
            "returned": code.spelled("return")[at - 1],
            "compared": (code.role == Role.BINARY)[ahead[:_OPERAND_TOKENS]].any(axis=0),
            "exits_at_once": code.spelled(*confusions().exits)[ahead[:_OPERAND_TOKENS]].any(axis=0),
            "exits": code.spelled(*confusions().exits)[ahead].any(axis=0),
            "used_soon": soon,
            "opened_soon": soon & code.has_role(Role.MEMBER)[code.around(again, 2)],
            "set_soon": soon & code.spelled("=")[code.around(again, 1)],
            "forward_bits": context.bits[0, at] / 8,
            "backward_bits": context.bits[1, at] / 8,
        }
