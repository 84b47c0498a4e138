"""What the semantic model, other people's code and the comments say of each candidate."""

import numpy as np

from codenat.arrays import Array, find
from codenat.completion.candidates import CandidateTokens
from codenat.completion.context import CompletionContext
from codenat.completion.lexical import Category
from codenat.ngram.facts import Fact
from codenat.semantics.answers import Basis
from codenat.semantics.standard_library import standard_globals
from codenat.syntax.words import Words, bare, letters, subword_ids


def _share(words: Words, text: str) -> Array:
    """Return the share of each word's subwords that a text has."""
    is_there = find(np.sort(np.array(subword_ids(text), np.int64)), words.subwords) >= 0
    share: Array = is_there.sum(axis=0) / np.maximum((words.subwords > 0).sum(axis=0), 1)
    return share


def resolved(context: CompletionContext, found: CandidateTokens, words: Words) -> dict[str, Array]:
    offer, spellings, is_name = context.offer, found.spellings, found.category < Category.KEYWORD
    members, own = (offer.members, offer.own_members) if offer else ((), ())
    builtins = standard_globals(context.language.family).names()
    is_member = np.array([each in members for each in spellings], bool)
    names = [letters(bare(each)) for each in context.parameters]
    index = [names.index(n) if (n := letters(bare(each))) in names else -1 for each in spellings]
    at, place = np.array(index, int), context.argument
    return {
        "member": is_member,
        "own_member": np.array([each in own for each in spellings], bool),
        "no_member": is_name & ~is_member & bool(members),
        "builtin": np.array([each in builtins for each in spellings], bool),
        "this_parameter": at == place,
        "later_parameter": at > place,
        "earlier_parameter": (at >= 0) & (at < place),
        "parameter.subword_share": _share(words, "".join(context.parameters[place : place + 1])),
        "comment.subword_share": _share(words, context.comment) * is_name,
        "statement_text.subword_share": _share(words, context.statement_text) * is_name,
    }


def in_prior(context: CompletionContext, found: CandidateTokens, words: Words) -> dict[str, Array]:
    """Return counts."""
    ids, callee = context.position.ids, context.callee
    last = ids[-1:], ids[max(len(ids) - 2, 0) :][:1]
    facts = {
        "prior.named": (Fact.MEMBER if context.outline.is_member[-1] else Fact.FREE).of(words.bare),
        "prior.defined": Fact.DEFINED.of(words.bare),
        "prior.parameter": Fact.ANY_PARAMETER.of(words.bare),
        "prior.imported": Fact.IMPORTED.of(words.bare),
        "prior.after": Fact.AFTER.of(last[1], last[0], found.ids),
        "prior.passed": Fact.PASSED.of(callee, context.argument, words.plain),
        "prior.keyword": Fact.KEYWORD.of(callee, words.bare),
    }
    return dict(
        zip(facts, context.view.index.prior.count(np.array([*facts.values()])), strict=True)
    )


def situation(context: CompletionContext) -> dict[str, float]:
    offer = context.offer
    basis = offer.receiver.basis if offer and offer.receiver else None
    return {
        "members": np.log2(1 + len(offer.members if offer else ())) / 8,
        "of_module": basis == Basis.MODULE,
        "of_self": basis == Basis.SELF,
        "of_object": basis in (Basis.CONSTRUCTED, Basis.DECLARED),
        "may_override": bool(offer and offer.namespace and not basis),
        "parameters_left": min(len(context.parameters[context.argument :]), 4) / 2,
        "argument": min(context.argument, 4) / 2,
    }
