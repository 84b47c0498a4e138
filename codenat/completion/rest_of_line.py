"""Complete the rest of a line, by a beam search that gives up when it is unsure."""

from collections import defaultdict
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from codenat.completion.context import CompletionContext
from codenat.completion.cursor import Cursor, is_whole_string
from codenat.completion.lexical import Category, category_of, depths
from codenat.completion.next_token import match_tiers
from codenat.completion.ranking import predict
from codenat.completion.results import Completion
from codenat.completion.soundness import parses
from codenat.completion.spacing import Spacing, count_gaps
from codenat.syntax.brackets import CLOSER_OF
from codenat.syntax.stream import LONG_NUMBER, token_id

_LEAST_PROBABILITY = 0.3  # Of a line that is offered. So the beam holds three at most.
_MOST_TOKENS = 30
_SPACING_TOKENS = 1000  # The buffer's spacing is learned from so many before the cursor.


class _Hypothesis(NamedTuple):
    """One way in which the line may go on."""

    probability: float
    context: CompletionContext  # At its end.
    text: str
    closers: tuple[str, ...]  # Of the brackets that are open on this line, the innermost last.
    balanced: str  # The text up to the last point at which no bracket was open.

    @property
    def may_end(self) -> bool:
        """Whether no bracket is open, but for a block's, which the editor is left to write."""
        return not self.closers or self.text.removeprefix(self.balanced).strip() == "{"


def complete_line(context: CompletionContext, cursor: Cursor) -> Completion | None:
    """Return the likeliest rest of the line, if it is likely enough.

    It goes on to the line's end, or up to the token that already follows the cursor.
    """
    if cursor.remainder:
        return None
    near = slice(-_SPACING_TOKENS, None)
    buffer_gaps = count_gaps(context.before.at(near), *cursor.spans[:, near])
    spacing = Spacing(*context.view.gaps, buffer_gaps)
    beam = [_Hypothesis(1.0, context, "", _open_on_line(context), "")]
    ended = defaultdict[str, float](float)  # The probability of each whole text.
    contexts: dict[str, CompletionContext] = {}  # And where each ends.
    for _ in range(_MOST_TOKENS):
        longer = []
        for hypothesis in beam:
            end, extensions = _step(hypothesis, cursor, spacing)
            longer += extensions
            contexts.setdefault(hypothesis.text, hypothesis.context)
            if hypothesis.may_end:
                ended[hypothesis.balanced] += hypothesis.probability * end
        beam = longer
    # A bracket or a semicolon is typed as fast as an offer is accepted.
    with_words = (text for text in ended if any(map(str.isalnum, text)))
    best = max(with_words, key=ended.__getitem__, default="")
    if len(best) <= len(cursor.typed) or ended[best] < _LEAST_PROBABILITY:
        return None
    if not parses(contexts[best]):
        return None
    return Completion(best, cursor.start, cursor.start + len(cursor.typed), ended[best])


def _open_on_line(context: CompletionContext) -> tuple[str, ...]:
    """Return the closers of the brackets that the cursor's line has opened, the innermost last.

    If the text after the cursor closes any on this line, they are not the completion's to close.
    """
    if context.margin >= 0:
        return ()
    line_end = np.append(context.after.margin >= 0, True).argmax()
    if depths(context.after.category[:line_end]).min(initial=0) < 0:
        return ()
    line_start = int(np.flatnonzero(context.before.margin >= 0)[-1])
    brackets = takewhile(lambda bracket: bracket >= line_start, context.outline.open_brackets())
    openers = [context.spelling(int(context.before.ids[bracket])) for bracket in brackets]
    return tuple(CLOSER_OF[opener] for opener in reversed(openers))


def _step(
    hypothesis: _Hypothesis, cursor: Cursor, spacing: Spacing
) -> tuple[float, list[_Hypothesis]]:
    """Return the chance that the completion ends here, and the likely hypotheses a token longer."""
    context = hypothesis.context
    is_in_token = bool(cursor.typed) and not hypothesis.text
    if is_in_token:
        ranked = predict(context, next(match_tiers(context, cursor.typed)), len(cursor.typed))
    else:
        ranked = predict(context)
    following = list(map(context.spelling, context.next_on_line.tolist()))
    # In many languages no token ends a line, so the spacing says how likely that is.
    may_break = not following and context.margin < 0 and not is_in_token
    goes_on = 1 - spacing.line_end(context.before) if may_break else 1.0
    end, extensions = 0.0, []
    for spelling, probability in ranked:
        category = category_of(spelling, context.language)
        meets_text = spelling in following and not hypothesis.closers
        if meets_text or (category == Category.LAYOUT and not following):
            end += probability
        elif (chance := hypothesis.probability * goes_on * probability) >= _LEAST_PROBABILITY:
            longer = _extended(hypothesis, spelling, category, cursor, spacing)
            if longer:
                extensions.append(longer._replace(probability=chance))
    return 1 - goes_on + goes_on * end, extensions


def _extended(
    hypothesis: _Hypothesis, spelling: str, category: Category, cursor: Cursor, spacing: Spacing
) -> _Hypothesis | None:
    """Add a token to a hypothesis, unless it cannot be written or closes the wrong bracket."""
    context, closers = hypothesis.context, hypothesis.closers
    is_unwritable = category == Category.STRING and not is_whole_string(spelling)
    if is_unwritable or category == Category.LAYOUT or spelling == LONG_NUMBER:
        return None
    if category == Category.CLOSER:
        if closers[-1:] != (spelling,):
            return None
        closers = closers[:-1]
    elif spelling in CLOSER_OF:
        closers = (*closers, CLOSER_OF[spelling])
    token = token_id(spelling)
    code = context.before.plus(token, category, context.margin)
    touches_previous = not cursor.typed and cursor.spans[1, -1:].tolist() == [cursor.start]
    gap = spacing.gap(code) if hypothesis.text or touches_previous else ""
    text = hypothesis.text + gap + spelling
    words, source = {**context.words, token: spelling}, cursor.source._replace(written=text)
    context = replace(context, words=words, before=code, margin=-1, source=source)
    balanced = hypothesis.balanced if closers else text
    return _Hypothesis(hypothesis.probability, context, text, closers, balanced)
