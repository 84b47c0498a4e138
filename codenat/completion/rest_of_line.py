"""Complete the rest of a line, by a beam search that gives up when it is unsure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from codenat.completion.context import CompletionContext
from codenat.completion.cursor import Cursor, is_whole_string
from codenat.completion.lexical import Category, category_of, depths
from codenat.completion.next_token import match_tiers
from codenat.completion.ranking import predict
from codenat.completion.results import Completion
from codenat.completion.spacing import Spacing, gaps_of
from codenat.syntax.brackets import CLOSER_OF
from codenat.syntax.stream import LONG_NUMBER, token_id

SURE = 0.3
"""The least probability of a line that is offered. So the beam holds three at most."""
_MOST_TOKENS = 30
_SPACING_TOKENS = 1000


class _Hypothesis(NamedTuple):
    probability: float
    context: CompletionContext
    text: str
    closers: tuple[str, ...]  # Of the brackets that are open on this line, the innermost last.
    balanced: str  # The text, as far as none was.


def complete_line(context: CompletionContext, cursor: Cursor) -> Completion | None:
    """The line goes on to its end, or up to the token that already follows the cursor."""
    if cursor.remainder:
        return None
    near = slice(-_SPACING_TOKENS, None)
    spacing = Spacing(*context.view.gaps, gaps_of(context.before.at(near), *cursor.spans[:, near]))
    beam, ended = [_Hypothesis(1.0, context, "", _open_on_line(context), "")], dict[str, float]()
    for _ in range(_MOST_TOKENS):
        longer = []
        for hypothesis in beam:
            end, extensions = _step(hypothesis, cursor, spacing)
            longer += extensions
            # A line may end by opening a block, which is left to the editor, as it closes it too.
            if (
                not hypothesis.closers
                or hypothesis.text.removeprefix(hypothesis.balanced).strip() == "{"
            ):
                ended[hypothesis.balanced] = (
                    ended.get(hypothesis.balanced, 0) + hypothesis.probability * end
                )
        beam = [each for each in longer if each.probability >= SURE]
    # A bracket or a semicolon is typed as fast as an offer is accepted.
    text = max((n for n in ended if any(map(str.isalnum, n))), key=ended.__getitem__, default="")
    if len(text) <= len(cursor.typed) or ended[text] < SURE:
        return None
    return Completion(text, cursor.start, cursor.start + len(cursor.typed), ended[text])


def _open_on_line(context: CompletionContext) -> tuple[str, ...]:
    """Brackets that the rest of the line closes are not the completion's to close."""
    if context.margin >= 0:
        return ()
    first = int(np.flatnonzero(context.before.margin >= 0)[-1])
    bracket, closers = int(context.outline.bracket[-1]), list[str]()
    while bracket >= first:
        closers.insert(0, CLOSER_OF[context.spelling(int(context.before.ids[bracket]))])
        bracket = int(context.outline.bracket[bracket])
    category = context.after.category[: np.append(context.after.margin >= 0, True).argmax()]
    return () if depths(category).min(initial=0) < 0 else tuple(closers)


def _step(
    hypothesis: _Hypothesis, cursor: Cursor, spacing: Spacing
) -> tuple[float, list[_Hypothesis]]:
    """Return the chance that the completion ends here, and the hypotheses one token longer."""
    context, end = hypothesis.context, 0.0
    if not hypothesis.text and cursor.typed:
        ranked = predict(context, next(match_tiers(context, cursor.typed)), len(cursor.typed))
    else:
        ranked = predict(context)
    following = [context.spelling(key) for key in context.next_on_line.tolist()]
    is_free = not following and context.margin < 0 and bool(hypothesis.text or not cursor.typed)
    goes_on = 1 - spacing.line_end(context.before) if is_free else 1.0
    extensions: list[_Hypothesis] = []
    for spelling, probability in ranked:
        category = category_of(spelling, context.language)
        if (spelling in following and not hypothesis.closers) or (
            category == Category.LAYOUT and not following
        ):
            end += probability
        elif (chance := hypothesis.probability * goes_on * probability) >= SURE:
            extensions += _extended(
                hypothesis._replace(probability=chance), spelling, category, cursor, spacing
            )
    return 1 - goes_on + goes_on * end, extensions


def _extended(
    hypothesis: _Hypothesis, spelling: str, category: Category, cursor: Cursor, spacing: Spacing
) -> Iterator[_Hypothesis]:
    """Yield nothing for a token that cannot be written, or that closes the wrong bracket."""
    context, closers = hypothesis.context, hypothesis.closers
    is_unwritable = category == Category.STRING and not is_whole_string(spelling)
    if is_unwritable or category == Category.LAYOUT or spelling == LONG_NUMBER:
        return
    if category == Category.CLOSER:
        if closers[-1:] != (spelling,):
            return
        closers = closers[:-1]
    elif spelling in CLOSER_OF:
        closers = (*closers, CLOSER_OF[spelling])
    code = context.before.plus(key := token_id(spelling), category, context.margin)
    touches = not cursor.typed and cursor.spans[1, -1:].tolist() == [cursor.start]
    text = hypothesis.text + (spacing.gap(code) if hypothesis.text or touches else "") + spelling
    words, source = {**context.words, key: spelling}, cursor.source._replace(written=text)
    context = replace(context, words=words, before=code, margin=-1, source=source)
    yield _Hypothesis(
        hypothesis.probability, context, text, closers, hypothesis.balanced if closers else text
    )
