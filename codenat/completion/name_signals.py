"""The ranker's features that come from the semantic model, other people's code and comments."""

from collections.abc import Container

import numpy as np

from codenat.arrays import Array, Bools, Ints, find
from codenat.completion.candidates import CandidateTokens
from codenat.completion.context import CompletionContext
from codenat.completion.lexical import Category
from codenat.ngram.facts import Fact
from codenat.semantics.answers import Basis
from codenat.semantics.standard_library import standard_globals
from codenat.syntax.words import Words, bare, letters, subword_ids


def subword_share(words: Words, text: str) -> Array:
    """Return the share of each word's subwords that a text has."""
    if not text.strip():
        return np.zeros(len(words.ids))
    is_there = find(np.sort(np.array(subword_ids(text), np.int64)), words.subwords) >= 0
    share: Array = is_there.sum(axis=0) / np.maximum((words.subwords > 0).sum(axis=0), 1)
    return share


def resolved(context: CompletionContext, tokens: CandidateTokens, words: Words) -> dict[str, Array]:
    """Return, by feature, whether each candidate is a member or a parameter, or is in the text."""

    def among(names: Container[str]) -> Bools:
        return np.array([spelling in names for spelling in tokens.spellings], bool)

    resolution, is_name = context.resolution, tokens.category < Category.KEYWORD
    members = resolution.members if resolution else ()
    is_member = among(members)
    parameter, argument = _parameter_numbers(context.parameters, tokens.spellings), context.argument
    expected = "".join(context.parameters[argument : argument + 1])
    return {
        "member": is_member,
        "own_member": among(resolution.own_members if resolution else ()),
        "no_member": is_name & ~is_member & bool(members),
        "builtin": among(standard_globals(context.language.family).names()),
        "this_parameter": parameter == argument,
        "later_parameter": parameter > argument,
        "earlier_parameter": (parameter >= 0) & (parameter < argument),
        "parameter.subword_share": subword_share(words, expected),
        "comment.subword_share": subword_share(words, context.comment) * is_name,
        "statement_text.subword_share": subword_share(words, context.statement_text) * is_name,
    }


def _parameter_numbers(parameters: list[str], spellings: list[str]) -> Ints:
    """Return which parameter each spelling names, case and underscores aside, or -1."""
    if not parameters:
        return np.full(len(spellings), -1)
    names = [letters(bare(parameter)) for parameter in parameters]
    plain = (letters(bare(spelling)) for spelling in spellings)
    return np.array([names.index(name) if name in names else -1 for name in plain], int)


def in_prior(context: CompletionContext, tokens: CandidateTokens, words: Words) -> dict[str, Array]:
    """Return, by feature, how often other people's code uses each candidate in that way."""
    ids, callee = context.position.ids, context.callee
    previous, before_previous = ids[-1:], ids[-2:][:1]
    use = Fact.MEMBER if context.outline.is_member[-1] else Fact.FREE
    facts = {
        "prior.named": use.of(words.bare),
        "prior.defined": Fact.DEFINED.of(words.bare),
        "prior.parameter": Fact.ANY_PARAMETER.of(words.bare),
        "prior.imported": Fact.IMPORTED.of(words.bare),
        "prior.after": Fact.AFTER.of(before_previous, previous, tokens.ids),
        "prior.passed": Fact.PASSED.of(callee, context.argument, words.plain),
        "prior.keyword": Fact.KEYWORD.of(callee, words.bare),
    }
    counts = context.view.index.prior.count(np.array([*facts.values()]))
    return dict(zip(facts, counts, strict=True))


def situation(context: CompletionContext) -> dict[str, float]:
    """Return, by feature, what the semantic model says of the cursor and not of a candidate."""
    resolution = context.resolution
    basis = resolution.receiver.basis if resolution and resolution.receiver else None
    if resolution and resolution.usual_class:
        basis = Basis.DECLARED
    return {
        "members": np.log2(1 + len(resolution.members if resolution else ())) / 8,
        "of_module": basis == Basis.MODULE,
        "of_self": basis == Basis.SELF,
        "of_object": basis in (Basis.CONSTRUCTED, Basis.DECLARED),
        "may_override": bool(resolution and resolution.namespace and not basis),
        "parameters_left": min(len(context.parameters[context.argument :]), 4) / 2,
        "argument": min(context.argument, 4) / 2,
    }
