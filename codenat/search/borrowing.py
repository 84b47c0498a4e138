"""Decide whether another definition's description is true of a piece of code too."""

import re

from codenat.search.index import IndexedSnippet
from codenat.search.similarity import likeness
from codenat.search.snippet_model import Background
from codenat.search.subjects import Subject
from codenat.search.terms import terms
from codenat.search.vectors import shipped_vectors
from codenat.sources.languages import languages
from codenat.syntax.words import letters

ITS_CLASS, BASE, NAMESAKE, ALIKE = "class", "base", "namesake", "alike"
_FEWEST_TERMS = 2
_TOPICAL = 10  # A file is about a term that is so many times as common there as elsewhere.


def _is_constructor(subject: Subject) -> bool:
    own = subject.entry
    names = languages()[subject.family].semantics.constructors if subject.family else []
    return bool(own.owner) and own.name in (*names, own.owner, "init")


def _misplaced(background: Background, subject: Subject, other: IndexedSnippet) -> float:
    """Return the share of a summary that is about its own code or file, and not about this code."""
    own, summary = subject.entry, other.words[1]
    theirs = set(other.body_terms.split()).union(
        term
        for term in summary
        if background.in_file(term, other.path) > _TOPICAL * background.probability(term)
        and not background.in_file(term, own.path)
    )
    return background.share(summary, theirs - {*own.body_terms.split(), *terms(subject.heading)})


def relation(background: Background, subject: Subject, other: IndexedSnippet) -> str | None:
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
