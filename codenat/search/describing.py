"""Find words for a piece of code, by borrowing the summary of other code where that is true."""

import re
from collections import Counter
from math import log
from typing import TYPE_CHECKING

import numpy as np

from codenat.detect.analyses.respelling import opposites
from codenat.search import ranking, rules
from codenat.search.files import IndexedProject
from codenat.search.index import IndexedSnippet, SnippetIndex
from codenat.search.ranking import ScoredSnippet
from codenat.search.results import Description, Descriptions
from codenat.search.similarity import likeness
from codenat.search.subjects import Subject
from codenat.search.term_models import BackgroundModel
from codenat.search.terms import content_words, term_of, terms
from codenat.search.vectors import shipped_vectors
from codenat.sources.languages import languages
from codenat.sources.places import Places
from codenat.syntax.grammar import grammar
from codenat.syntax.words import letters, subwords

if TYPE_CHECKING:
    from codenat.lm.models.bimodal import Bimodal

ITS_CLASS, BASE, NAMESAKE, ALIKE = "class", "base", "namesake", "alike"
"""The reasons to borrow a summary, which docs/search.md explains."""

_LIKENESS_POINTS = 16.0  # For a description whose own code has just the same terms.
_RELATION_POINTS = 4.0  # For that of the method that it overrides, or of the class that it makes.
_MOST_WORDS = 6
_SHORTEST_EXCERPT = 8  # Terms. Fewer may stand in any function.
_SHORTEST_SUMMARY = 2  # Terms.
_NEGATIONS = ("un", "de", "dis", "in")
_ONLY_POINTS = re.compile(r"(?:See|Same as|Alias (?:of|for|to)) ")
_TOPICAL = 10  # A file is about a term that is so many times as common there as elsewhere.


def describe(
    indexed: IndexedProject, subject: Subject, k: int, model: "Bimodal | None"
) -> Descriptions:
    """Return up to `k` summaries of other code that fit the subject, and its key words."""
    index, described = indexed.index, indexed.index.described()
    words = _key_words(index, subject)
    if not described:
        warning = "no function or class here has a docstring or a comment above it"
        return Descriptions([], [warning], words)
    code, background = ranking.without_documentation(subject.entry), BackgroundModel(index)
    entries = _candidates(index, code, described, max(2 * k, ranking.CANDIDATES // 2))
    background.fetch(" ".join(entry.body_terms for entry in (code, *entries.values())).split())
    # The code's own summary is never offered, wherever else it stands.
    taken = {entry.summary for entry in entries.values() if _is_same_code(subject.entry, entry)}
    relations = {
        entry: relation
        for entry in entries.values()
        if entry.summary not in taken and (relation := _relation(background, subject, entry))
    }
    fitting = {number: entry for number, entry in entries.items() if entry in relations}
    ranked = ranking.in_order(
        scored.plus(
            _LIKENESS_POINTS * likeness(background, code, scored.entry)
            + _RELATION_POINTS * (relations[scored.entry] in (BASE, ITS_CLASS))
            + rules.points_if_test(scored.entry)
        )
        for scored in ranking.rank_descriptions(background, code, fitting).values()
    )
    warnings = [] if ranked else ["no description of other code here fits it"]
    if model and ranked and subject.snippet and subject.family in model.families:
        from codenat.search.bimodal import rerank_descriptions

        ranked = rerank_descriptions(model, subject.snippet, ranked)
    elif model and ranked:
        warnings.append("the model was left out: the code is no definition in a language it knows")
    by_summary: dict[str, ScoredSnippet] = {}
    for scored in ranked:
        by_summary.setdefault(scored.entry.summary, scored)
    places, chosen = Places(indexed.snapshot.tree), list(by_summary.values())[:k]
    descriptions = [_description(scored, relations[scored.entry], places) for scored in chosen]
    return Descriptions(descriptions, warnings, words)


def _key_words(index: SnippetIndex, subject: Subject) -> list[str]:
    """Return the words that most set the code apart, as it spells them. Those of its name lead."""
    language = languages().get(subject.family)
    keywords = {*grammar(language).literals, *language.semantics.receivers} if language else ()
    spellings: dict[str, str] = {}  # By term.
    for word in content_words(f"{subject.entry.name} {subject.text}"):
        if len(word) > 2 and word.isalpha() and word not in keywords:
            spellings.setdefault(term_of(word), word)
    background, counts = BackgroundModel(index), Counter(subject.entry.body_terms.split())
    background.fetch(spellings)
    # A rare word is often only a local variable's name, and a vector's length says what it tells.
    lengths = np.linalg.norm(shipped_vectors().of(list(spellings)), axis=1)
    weight = {
        term: length * -log(background.probability(term)) * (1 + log(counts[term] or 1))
        for term, length in zip(spellings, lengths.tolist(), strict=True)
    }
    in_name = subject.entry.name_terms.split()
    ranked = sorted(spellings, key=lambda term: 0 if term in in_name else 1 / (weight[term] + 1e-9))
    return [spellings[term] for term in ranked[:_MOST_WORDS]]


def _candidates(
    index: SnippetIndex, code: IndexedSnippet, described: set[int], count: int
) -> dict[int, IndexedSnippet]:
    """Return the described snippets that have the code's name, its class's, or its key terms."""
    key_terms = ranking.key_terms(index, code)
    numbers = (index.named(code.name) | index.named(code.owner)) & described
    for fields in (ranking.DOC, ranking.CODE):
        bm25 = index.bm25(key_terms, fields)
        numbers |= ranking.best(bm25, count, among=described & bm25.keys())
    return index.entries(numbers)


def _is_same_code(code: IndexedSnippet, other: IndexedSnippet) -> bool:
    """Whether the code is that snippet, a copy or an excerpt of it, or has its very summary."""
    body, other_body = f" {code.body_terms} ", f" {other.body_terms} "
    if code.summary == other.summary or (code.name == other.name and other_body.endswith(body)):
        return True
    is_excerpt = body.count(" ") > _SHORTEST_EXCERPT and body in other_body
    quotes_documentation = not code.name and f" {other.doc_terms} " in body
    return not code.path and (is_excerpt or quotes_documentation)


def _relation(background: BackgroundModel, subject: Subject, other: IndexedSnippet) -> str | None:
    """Return why another snippet's summary is true of the subject too, or None if it may not be."""
    code, summary, vectors = subject.entry, other.summary_terms, shipped_vectors()
    if len(summary) < _SHORTEST_SUMMARY or _ONLY_POINTS.match(other.summary):
        return None
    if _is_constructor(subject) and (other.path, other.name) == (code.path, code.owner):
        return ITS_CLASS if other.kind == "class" else None
    if (code.kind == "class") != (other.kind == "class"):
        return None
    alike, misplaced = likeness(background, code, other), _misplaced(background, subject, other)
    covered = vectors.coverage(vectors.of(summary), code.body_terms.split())
    if code.name and letters(code.name) == letters(other.name) and not _is_constructor(subject):
        is_base = other.owner != code.owner and other.owner in re.findall(r"\w+", subject.heading)
        if is_base and alike >= 0.2 and misplaced <= 0.35:
            return BASE
        is_overload = (other.path, other.owner) == (code.path, code.owner)
        # Unrelated classes share a name such as `start`, and mean other things by it.
        least = 0.2 if is_overload or " " in code.name_terms else 0.6
        if alike >= least and alike + covered >= 0.92 - 0.2 * is_overload and misplaced <= 0.2:
            return NAMESAKE
    is_alike = alike >= 0.6 and alike + covered >= 1.35 and misplaced <= 0.05
    # Short functions differ in little but their names.
    has_name = set(code.name_terms.split()) <= set(f"{other.body_terms} {other.doc_terms}".split())
    return ALIKE if is_alike and has_name and not _are_opposites(code.name, other.name) else None


def _are_opposites(name: str, other: str) -> bool:
    """Whether two names differ as `get` and `set` do, or as `escape` and `unescape`."""
    words, other_words = set(subwords(name)), set(subwords(other))
    differing = words ^ other_words
    negated = {prefix + word for word in differing for prefix in _NEGATIONS}
    return other in opposites(name) or not negated.isdisjoint(differing)


def _is_constructor(subject: Subject) -> bool:
    code = subject.entry
    names = languages()[subject.family].semantics.constructors if subject.family else []
    return bool(code.owner) and code.name in (*names, code.owner, "init")


def _misplaced(background: BackgroundModel, subject: Subject, other: IndexedSnippet) -> float:
    """Return the share of a summary that is about its own code or file, and not about this code."""
    code, summary = subject.entry, other.summary_terms
    topics = {
        term
        for term in summary
        if background.in_file(term, other.path) > _TOPICAL * background.probability(term)
        and not background.in_file(term, code.path)
    }
    about_other = topics.union(other.body_terms.split())
    about_subject = {*code.body_terms.split(), *terms(subject.heading)}
    return background.share(summary, about_other - about_subject)


def _description(scored: ScoredSnippet, relation: str, places: Places) -> Description:
    entry = scored.entry
    place = places.of(entry.path, entry.line)
    return Description(
        text=entry.summary,
        path=place.path,
        line=place.line,
        name=entry.name,
        score=round(scored.score, 4),
        cell=place.cell,
        cell_line=place.cell_line,
        owner=entry.owner or None,
        relation=relation,
    )
