"""What surrounds a token, whichever word is to stand there."""

import numpy as np

from codenat.arrays import Ints
from codenat.detect.analyses.context import DetectorContext
from codenat.detect.networks import Features, scaled
from codenat.ngram.facts import Fact
from codenat.syntax.stream import Kind, Role
from codenat.syntax.tables import ScopeKind


def surroundings(context: DetectorContext, at: Ints) -> Features:
    """Return the features of each position's receiver, function, file and neighbours."""
    code, batch = context.code, context.batch
    document, receiver = code.document[at], code.around(at, -2)
    is_member = code.has_role(Role.MEMBER, Role.FIELD)
    on_self = is_member & np.roll(code.spelled(*code.semantics.receivers), 2)
    receiver_role = code.role[code.bindings.first[code.bindings.of[receiver]]]
    callee = Fact.DEFINED.of(code.words.bare[code.word[code.invocations.callee_around[at]]])
    defined = context.stats.count(Fact.DEFINED.of(code.words.bare))[code.word] > 0
    features: Features = {
        "on_self": on_self[at],
        "receiver_known": context.names.receiver[at] >= 0,
        "may_fail": context.may_fail[at],
        "on_import": is_member[at] & (receiver_role == Role.IMPORT),
        "on_variable": is_member[at]
        & ((receiver_role == Role.VARIABLE) | (receiver_role == Role.PARAMETER)),
        "on_defined": is_member[at] & defined[receiver],
        "callee_defined": scaled(context.stats.count(callee)),
        "argument": code.invocations.heads_argument[at] >= 0,
        "implicit_receiver": np.full(len(at), code.semantics.implicit_receiver),
        "compiled": context.compiled[document],
        "unparsed": code.unparsed[at],
        "in_function": code.scopes.kind[context.function_at(at)] == ScopeKind.FUNCTION,
        "function_size": scaled((code.scopes.stop - code.scopes.first)[context.function_at(at)]),
        "file_size": scaled(np.diff(code.starts)[document]),
        "repository_size": scaled(batch.rest[0].frequency[document]),
        "line_size": scaled(np.bincount(code.line)[code.line[at]]),
        "declaration": code.has_role(Role.VARIABLE, Role.PARAMETER, Role.KEY)[at - 1],
        "next_bits": context.bits[0, at + 1] / 8,
        "previous_bits": context.bits[1, at - 1] / 8,
    }
    for side, start, kinds in (
        ("left", receiver, batch.rest[2].followers),
        ("right", at + 1, batch.rest[2].precursors),
    ):
        gram = batch.levels[1].gram_at[start]
        for name, column in (
            ("rest", batch.rest[2].frequency),
            ("file", batch.in_file[2] - 1),
            ("kinds", kinds),
        ):
            features[f"{side}_{name}"] = scaled(column[gram] * (gram >= 0))
    for side, other in (("left", at - 1), ("right", at + 1)):
        for spelling in ("(", ")", ",", "=", "[", "."):
            features[f"{side}_{spelling}"] = code.spelled(spelling)[other]
        features[f"{side}_operator"] = code.role[other] == Role.BINARY
        features[f"{side}_keyword"] = code.kind[other] == Kind.KEYWORD
    return features


def expression(context: DetectorContext, at: Ints) -> Features:
    """Return the features that say what an operator should be: those nearest, and constants."""
    code = context.code
    features: Features = {}
    index = np.arange(code.size)
    words = code.keywords
    operators = {
        "equal": words.equal,
        "unequal": words.unequal,
        "less": ["<", "<="],
        "greater": [">", ">="],
        "and": words.conjunction,
        "or": words.disjunction,
    }
    constants = {"0": ["0"], "1": ["1"], "null": words.null}
    is_constant = (code.kind == Kind.NUMBER) | code.spelled(*words.null)
    for marks, groups in ((code.role == Role.BINARY, operators), (is_constant, constants)):
        before = np.maximum.accumulate(index * marks)[at - 1]
        after = np.minimum.accumulate(np.where(marks, index, code.size - 1)[::-1])[::-1][at + 1]
        for side, other in (("last", before), ("next", after)):
            on_line = code.line[other] == code.line[at]
            features |= {
                f"{side}_{name}": on_line & code.spelled(*spellings)[other]
                for name, spellings in groups.items()
            }
    earlier, _ = context.neighbours(at + 1, code.word[at + 1])
    in_loop = np.bincount(code.line, code.spelled(*words.loops))[code.line[at]] > 0
    return features | {
        "operand_again": (earlier >= 0)
        & (code.line[earlier] == code.line[at])
        & (code.kind[at + 1] == Kind.NAME),
        "operand_opened": code.role[code.around(at, 3)] == Role.MEMBER,
        "loop": in_loop,
        "condition": np.bincount(code.line, code.spelled(*words.tests))[code.line[at]] > 0,
        "in_brackets": code.spelled("(")[code.bracket[at]],
    }
