"""Turn the candidates of a line into a question, with what a small model cannot know."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from codenat.detect.analyses.usages import Usages
from codenat.detect.candidates import Candidate
from codenat.detect.messages import clauses_of
from codenat.detect.thresholds import is_guess
from codenat.judge.questions import Question
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module
from codenat.sources.text import TextEdit

_MOST_EDITS = 3
_IN_VIEW = 8  # The lines before a candidate that the model reads anyway.
_LONGEST_LINE, _LONGEST_EDIT = 120, 400  # Characters.
_FILES_KEPT = 64
_WORD = re.compile(r"\W?\w{2,}\W?")  # With its sigil or its quotes.


def repairs_of(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the first few candidates that a judge can speak on: guesses that have an edit.

    Code that cannot be right needs no second opinion.
    """
    guesses = filter(is_guess, candidates)
    return [guess for guess in guesses if guess.edit is not None][:_MOST_EDITS]


class QuestionWriter:
    """Writes the questions about the files of one language family."""

    def __init__(self, model: SemanticModel, stats: RepositoryStats) -> None:
        self._model, self._stats = model, stats
        self._text = lru_cache(_FILES_KEPT)(model.files.text)

    def about(self, path: str, repairs: Sequence[Candidate]) -> Question | None:
        """Ask about the repairs of one line. Return None if an edit is too long to read in time."""
        module, source = self._model.files.module(path), self._text(path)
        assert module
        stream = module.stream
        edits = [
            TextEdit(
                int(stream.start[repair.span[0]]),
                int(stream.end[repair.span[-1]]),
                repair.replacement(source) or "",
            )
            for repair in repairs
        ]
        start = min(edit.start for edit in edits)
        if max(edit.end for edit in edits) - start > _LONGEST_EDIT or not source:
            return None
        line = stream.position(start)[0]
        in_view = [(path, number) for number in range(line - _IN_VIEW, line + 1)]
        places = dict.fromkeys(in_view)  # An ordered set of the lines that the model will see.
        for repair in repairs:
            places |= dict.fromkeys(self._places(module, repair, source))
        words = [word for edit in edits for word in (source[edit.start : edit.end], edit.text)]
        for word in dict.fromkeys(words):
            # Without a use in sight, a rare word looks wrong and a common one right.
            uses = stream.line[stream.spelled(word)].tolist() if _WORD.fullmatch(word) else []
            unseen = (use for use in uses if (path, use) not in places)
            if nearest := min(unseen, key=lambda use: abs(use - line), default=None):
                places[path, nearest] = None
        texts = dict.fromkeys(self._line(*place) for place in list(places)[len(in_view) :])
        related = "".join(f"{text}\n" for text in texts if text)
        return Question.about(source, start, edits, related)

    def _places(self, module: Module, repair: Candidate, source: str) -> Iterator[tuple[str, int]]:
        """Yield where both names are defined, and the line that the counts took as a pattern."""
        model, token, meant = self._model, repair.token, repair.replacement(source) or ""
        if len(repair.span) == 1 and module.is_word(token):
            answers = [model.lookup(module, token)]
            if receiver := model.receiver(module, token):
                answers.append(receiver.namespace.member(meant))
            elif not module.is_qualified(token):
                answers.append(model.lookup_bare(module, module.stream.scope.item(token), meant))
            for answer in answers:
                if isinstance(answer, Definition):
                    yield answer.module.path, answer.line
        usages = Usages(model.files, self._stats, module.path, module.stream)
        clauses = clauses_of(repair.evidence, usages)
        if place := next((clause.place for clause in clauses if clause.place), None):
            yield place.path, place.line

    def _line(self, path: str, number: int) -> str:
        """Return a line's text, cut short. That of a dependency is not at hand, and is empty."""
        module = self._model.files.module(path)
        if not module or path not in self._stats.lengths:
            return ""
        start = int(module.stream.line_start[number - 1])
        line = self._text(path)[start : start + 2 * _LONGEST_LINE].partition("\n")[0]
        return line.strip()[:_LONGEST_LINE]
