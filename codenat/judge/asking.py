"""Turn the candidates of a line into a question, with what a small model cannot know."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from codenat.detect.confidence import is_guess
from codenat.detect.evidence import Evidence
from codenat.detect.protocol import Candidate
from codenat.judge.questions import Question, Rewrite
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Module

LOWEST = -6.7
"""The suspicion from which a proposal may be judged. About 3% of lines reach it."""
_MOST_EDITS = 3
_IN_VIEW = 8  # The lines before a candidate that the model reads anyway.
_LONGEST_LINE, _LONGEST_EDIT = 120, 400  # Characters.
_FILES_KEPT = 64
_WORD = re.compile(r"\W?\w{2,}\W?")  # With its sigil or its quotes.


def repairs_of(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return those that a judge can speak on. What cannot be right needs no second opinion."""
    return [each for each in candidates if is_guess(each) and each.edit is not None][:_MOST_EDITS]


class Questions:
    """About the files of one family."""

    def __init__(self, model: SemanticModel, stats: RepositoryStats) -> None:
        self._model, self._stats = model, stats
        self._text = lru_cache(_FILES_KEPT)(model.files.text)

    def about(self, path: str, repairs: Sequence[Candidate]) -> Question | None:
        """Return None if an edit is too long to be read in good time."""
        module, source = self._model.files.module(path), self._text(path)
        assert module
        stream = module.stream
        edits = [
            Rewrite(
                int(stream.start[each.span[0]]),
                int(stream.end[each.span[-1]]),
                each.replacement(source) or "",
            )
            for each in repairs
        ]
        start = min(each.start for each in edits)
        if max(each.end for each in edits) - start > _LONGEST_EDIT or not source:
            return None
        line = stream.position(start)[0]
        in_view = [(path, each) for each in range(line - _IN_VIEW, line + 1)]
        places = dict.fromkeys(in_view)
        places |= dict.fromkeys(n for each in repairs for n in self._places(module, each, source))
        for word in dict.fromkeys(n for e in edits for n in (source[e.start : e.end], e.text)):
            # Without a use in sight, a rare word looks wrong and a common one right.
            uses = stream.line[stream.spelled(word)].tolist() if _WORD.fullmatch(word) else []
            unseen = (each for each in uses if (path, each) not in places)
            if nearest := min(unseen, key=lambda each: abs(each - line), default=None):
                places[path, nearest] = None
        related = dict.fromkeys(self._line(*each) for each in list(places)[len(in_view) :])
        return Question.about(source, start, edits, "".join(f"{n}\n" for n in related if n))

    def _places(self, module: Module, repair: Candidate, source: str) -> Iterator[tuple[str, int]]:
        """Yield where both names are defined, and the line that the counts took as a pattern."""
        model, token, meant = self._model, repair.token, repair.replacement(source) or ""
        if len(repair.span) == 1 and module.is_word(token):
            answers = [model.lookup(module, token)]
            if receiver := model.receiver(module, token):
                answers.append(receiver.namespace.member(meant))
            elif not module.is_qualified(token):
                answers.append(model.lookup_bare(module, module.stream.scope.item(token), meant))
            yield from ((n.module.path, n.line) for n in answers if isinstance(n, Definition))
        evidence = Evidence(model.files, self._stats, module.path, module.stream)
        if place := next((n.place for n in repair.explain(evidence) if n.place), None):
            yield place.path, place.line

    def _line(self, path: str, number: int) -> str:
        """A dependency's text is not at hand, so its lines are empty."""
        module = self._model.files.module(path)
        if not module or path not in self._stats.lengths:
            return ""
        start = int(module.stream.line_start[number - 1])
        line = self._text(path)[start : start + 2 * _LONGEST_LINE].partition("\n")[0]
        return line.strip()[:_LONGEST_LINE]
