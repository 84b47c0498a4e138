"""Add a negation to a condition, or take one away."""

import numpy as np

from codenat.arrays import Ints
from codenat.bugs.repairs.scene import Features, Scene, confusions, scaled
from codenat.counts.facts import Fact
from codenat.lexing.stream import Kind, Role, token_id

_OPERAND_TOKENS = 4
_LOOKAHEAD = 12


class Negations:
    """`position` is where the negation stands or would stand, and `operand` what it applies to."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        sheet = scene.sheet
        opens = sheet.spelled(*confusions().conditions) & (sheet.kind != Kind.STRING)
        opens |= np.roll(opens, 1) & sheet.spelled("(")
        negates = (sheet.role == Role.NEGATION) & sheet.spelled(sheet.semantics.negation)
        is_operand = (sheet.role == Role.USE) | sheet.spelled(*sheet.semantics.receivers)
        is_site = np.roll(opens, 1) & (is_operand | (negates & np.roll(is_operand, -1)))
        self.position: Ints = np.flatnonzero(is_site & scene.open & ~sheet.unparsed)
        self.present = negates[self.position]
        self.operand: Ints = self.position + self.present
        self.symbols = 2 * scene.compiled[sheet.document[self.position]] + self.present

    def features(self) -> Features:
        scene, sheet, at = self.scene, self.scene.sheet, self.position
        plain = scene.following(self.operand, range(_OPERAND_TOKENS))
        ids = np.append(sheet.words.ids, np.uint64(token_id(sheet.semantics.negation)))
        negation = np.full(len(at), len(ids) - 1)
        before = sheet.ids[at - 1]
        features: Features = {}
        for name, tokens, is_there in (
            ("plain", plain, ~self.present),
            ("negated", np.vstack((negation, plain)), self.present),
        ):
            for left in (0, 1):
                rest, own = scene.batch.spanning(at, left, ids, tokens)
                for length in range(1, _OPERAND_TOKENS + 1):
                    row = len(tokens) - 1 - _OPERAND_TOKENS + length
                    itself = is_there | (name == "plain" and not left)
                    features[f"{name}_rest_{left}_{length}"] = scaled(rest[row])
                    features[f"{name}_file_{left}_{length}"] = scaled(own[row] - itself)
            features[f"{name}_prior"] = scaled(
                scene.prior.stated(Fact.AFTER.of(before, *ids[tokens[:2]]))
            )

        # A guard leaves early, or sets what it tested. Other conditions go on to use it.
        ahead = sheet.around(self.operand, np.arange(1, _LOOKAHEAD + 1)[:, None])
        _, again = scene.neighbours(self.operand, sheet.word[self.operand])
        soon = (again >= 0) & (again - self.operand <= _LOOKAHEAD)
        for spelling in ("(", ")", ".", "->", ":", "{", "&&", "||", "and", "or"):
            features[f"then_{spelling}"] = sheet.spelled(spelling)[self.operand + 1]
            features[f"after_{spelling}"] = sheet.spelled(spelling)[at - 1]
        return features | {
            "returned": sheet.spelled("return")[at - 1],
            "compared": (sheet.role == Role.BINARY)[ahead[:_OPERAND_TOKENS]].any(axis=0),
            "exits_at_once": sheet.spelled(*confusions().exits)[ahead[:_OPERAND_TOKENS]].any(
                axis=0
            ),
            "exits": sheet.spelled(*confusions().exits)[ahead].any(axis=0),
            "used_soon": soon,
            "opened_soon": soon & sheet.has_role(Role.MEMBER)[sheet.around(again, 2)],
            "set_soon": soon & sheet.spelled("=")[sheet.around(again, 1)],
            "forward_bits": scene.bits[0, at] / 8,
            "backward_bits": scene.bits[1, at] / 8,
        }
