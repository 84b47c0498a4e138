"""Find the words for a piece of code, among the descriptions of other code."""

import re
from collections import Counter
from math import log
from typing import TYPE_CHECKING

import numpy as np

from codenat.search import ranking, rules
from codenat.search.cache_model import BackgroundModel
from codenat.search.files import IndexedProject
from codenat.search.index import IndexedSnippet, SnippetIndex
from codenat.search.results import Description, Descriptions
from codenat.search.similarity import likeness
from codenat.search.subjects import Subject
from codenat.search.terms import content_words, term_of, terms
from codenat.search.vectors import shipped_vectors
from codenat.sources.languages import languages
from codenat.sources.places import Places
from codenat.syntax.grammar import grammar
from codenat.syntax.words import letters

if TYPE_CHECKING:
    from codenat.lm.models.bimodal import Bimodal

_LIKENESS = 16.0  # The points for a description whose own code has just the same terms.
_RELATED = 4.0  # And for that of the method that it overrides, or of the class that it makes.
_MOST_WORDS = 6
_SHORTEST_EXCERPT = 8  # Terms. Fewer may stand in any function.


def _is_own(code: IndexedSnippet, other: IndexedSnippet) -> bool:
    """Whether the code is that snippet, a copy or an excerpt of it, or has its very summary."""
    ours, theirs = f" {code.body_terms} ", f" {other.body_terms} "
    if code.summary == other.summary or (code.name == other.name and theirs.endswith(ours)):
        return True
    is_excerpt = ours.count(" ") > _SHORTEST_EXCERPT and ours in theirs
    return not code.path and (is_excerpt or (not code.name and f" {other.doc_terms} " in ours))


def telling(index: SnippetIndex, subject: Subject) -> list[str]:
    """Return the words that most set the code apart, as it spells them. Those of its name lead."""
    language, spelled = languages().get(subject.family), dict[str, str]()
    keywords = {*grammar(language).literals, *language.semantics.receivers} if language else ()
    for word in content_words(f"{subject.entry.name} {subject.text}"):
        if len(word) > 2 and word.isalpha() and word not in keywords:
            spelled.setdefault(term_of(word), word)
    code = ranking.without_documentation(subject.entry)
    # A rare word is often only a local variable's name, and a vector's length says what it tells.
    background, own = BackgroundModel(index), Counter(code.body_terms.split())
    background.fetch(spelled)
    lengths = np.linalg.norm(shipped_vectors().of(list(spelled)), axis=1)
    weight = {
        term: length * -log(background.probability(term)) * (1 + log(own[term] or 1))
        for term, length in zip(spelled, lengths.tolist(), strict=True)
    }
    named = code.name_terms.split()
    ranked = sorted(spelled, key=lambda term: 0 if term in named else 1 / (weight[term] + 1e-9))
    return [spelled[term] for term in ranked[:_MOST_WORDS]]


def describe(
    indexed: IndexedProject, subject: Subject, k: int, model: "Bimodal | None"
) -> Descriptions:
    index, described = indexed.index, indexed.index.described()
    words = telling(index, subject)
    if not described:
        warning = "no function or class here has a docstring or a comment above it"
        return Descriptions([], [warning], words)
    code = ranking.without_documentation(subject.entry)
    asked, count = ranking.key_terms(index, code), max(2 * k, ranking.CANDIDATES // 2)
    numbers = (index.named(code.name) | index.named(code.owner)) & described
    for fields in (ranking.DOC, ranking.CODE):
        bm25 = index.bm25(asked, fields)
        numbers |= ranking.best({n: bm25[n] for n in described & bm25.keys()}, count)
    entries, background = index.entries(numbers), BackgroundModel(index)
    own = {each.summary for each in entries.values() if _is_own(subject.entry, each)}
    background.fetch(" ".join(each.body_terms for each in (code, *entries.values())).split())
    relations = {
        each: relation(background, subject, each)
        for each in entries.values()
        if each.summary not in own
    }
    entries = {number: each for number, each in entries.items() if relations.get(each)}
    fits = ranking.in_order(
        fit.plus(
            _LIKENESS * likeness(background, code, fit.entry)
            + _RELATED * (relations[fit.entry] in (BASE, ITS_CLASS))
            + rules.test_points(fit.entry)
        )
        for fit in ranking.rank_descriptions(background, code, entries).values()
    )
    warnings = [] if fits else ["no description of other code here fits it"]
    if model and fits and subject.snippet and subject.family in model.families:
        from codenat.search.bimodal import rerank_descriptions

        fits = rerank_descriptions(model, subject.snippet, fits)
    elif model and fits:
        warnings.append("the model was left out: the code is no definition in a language it knows")
    best: dict[str, ranking.ScoredSnippet] = {}
    for fit in fits:
        best.setdefault(fit.entry.summary, fit)
    places, chosen = Places(indexed.snapshot.tree), list(best.values())[:k]
    found = [_description(fit, relations[fit.entry] or "", places) for fit in chosen]
    return Descriptions(found, warnings, words)


def _description(fit: ranking.ScoredSnippet, why: str, places: Places) -> Description:
    entry, at = fit.entry, places.of(fit.entry.path, fit.entry.line)
    about = entry.name, round(fit.score, 4), at.cell, at.cell_line, entry.owner or None, why
    return Description(entry.summary, at.path, at.line, *about)


ITS_CLASS, BASE, NAMESAKE, ALIKE = "class", "base", "namesake", "alike"
_FEWEST_TERMS = 2
_TOPICAL = 10  # A file is about a term that is so many times as common there as elsewhere.


def _is_constructor(subject: Subject) -> bool:
    own = subject.entry
    names = languages()[subject.family].semantics.constructors if subject.family else []
    return bool(own.owner) and own.name in (*names, own.owner, "init")


def _misplaced(background: BackgroundModel, subject: Subject, other: IndexedSnippet) -> float:
    """Return the share of a summary that is about its own code or file, and not about this code."""
    own, summary = subject.entry, other.words[1]
    theirs = set(other.body_terms.split()).union(
        term
        for term in summary
        if background.in_file(term, other.path) > _TOPICAL * background.probability(term)
        and not background.in_file(term, own.path)
    )
    return background.share(summary, theirs - {*own.body_terms.split(), *terms(subject.heading)})


def relation(background: BackgroundModel, subject: Subject, other: IndexedSnippet) -> str | None:
    """Return why the description fits, or None if it may not."""
    own, summary, vectors = subject.entry, other.words[1], shipped_vectors()
    if len(summary) < _FEWEST_TERMS:
        return None
    if _is_constructor(subject) and (other.path, other.name) == (own.path, own.owner):
        return ITS_CLASS if other.kind == "class" else None
    if (own.kind == "class") != (other.kind == "class"):
        return None
    alike, misplaced = likeness(background, own, other), _misplaced(background, subject, other)
    said = vectors.coverage(vectors.of(summary), own.body_terms.split())
    if own.name and letters(own.name) == letters(other.name) and not _is_constructor(subject):
        is_base = other.owner != own.owner and other.owner in re.findall(r"\w+", subject.heading)
        if is_base and alike >= 0.2 and misplaced <= 0.35:
            return BASE
        is_overload = (other.path, other.owner) == (own.path, own.owner)
        if alike >= 0.2 and alike + said >= 0.92 - 0.2 * is_overload and misplaced <= 0.2:
            return NAMESAKE
    is_alike = alike >= 0.6 and alike + said >= 1.35 and misplaced <= 0.05
    # Short functions differ in little but their names.
    is_named = set(own.name_terms.split()) <= set(f"{other.body_terms} {other.doc_terms}".split())
    return ALIKE if is_alike and is_named else None
