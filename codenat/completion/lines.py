"""Complete the rest of a line, by a beam search that gives up when it is unsure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from codenat.completion.code import Mark, depths, mark_of
from codenat.completion.cursor import Cursor, is_whole_string
from codenat.completion.ranking import predict
from codenat.completion.results import Completion
from codenat.completion.scene import Scene
from codenat.completion.spacing import Spacing, gaps_of
from codenat.completion.tokens import matches
from codenat.syntax.brackets import CLOSER_OF
from codenat.syntax.stream import LONG_NUMBER, token_id

SURE = 0.3
"""The least probability of a line that is offered. So the beam holds three at most."""
_MOST_TOKENS = 30
_SPACING_TOKENS = 1000


class _Draft(NamedTuple):
    probability: float
    scene: Scene
    text: str
    closers: tuple[str, ...]  # Of the brackets that are open on this line, the innermost last.
    balanced: str  # The text, as far as none was.


def complete_line(scene: Scene, cursor: Cursor) -> Completion | None:
    """The line goes on to its end, or up to the token that already follows the cursor."""
    if cursor.remainder:
        return None
    near = slice(-_SPACING_TOKENS, None)
    spacing = Spacing(*scene.view.gaps, gaps_of(scene.before.at(near), *cursor.spans[:, near]))
    beam, ended = [_Draft(1.0, scene, "", _open_on_line(scene), "")], dict[str, float]()
    for _ in range(_MOST_TOKENS):
        longer = []
        for draft in beam:
            end, sequels = _step(draft, cursor, spacing)
            longer += sequels
            # A line may end by opening a block, which is left to the editor, as it closes it too.
            if not draft.closers or draft.text.removeprefix(draft.balanced).strip() == "{":
                ended[draft.balanced] = ended.get(draft.balanced, 0) + draft.probability * end
        beam = [each for each in longer if each.probability >= SURE]
    text = max(ended, key=ended.__getitem__, default="")
    if len(text) <= len(cursor.typed) or ended[text] < SURE:
        return None
    return Completion(text, cursor.start, cursor.start + len(cursor.typed), ended[text])


def _open_on_line(scene: Scene) -> tuple[str, ...]:
    """Brackets that the rest of the line closes are not the completion's to close."""
    if scene.margin >= 0:
        return ()
    first = int(np.flatnonzero(scene.before.margin >= 0)[-1])
    bracket, closers = int(scene.outline.bracket[-1]), list[str]()
    while bracket >= first:
        closers.insert(0, CLOSER_OF[scene.spelling(int(scene.before.ids[bracket]))])
        bracket = int(scene.outline.bracket[bracket])
    mark = scene.after.mark[: np.append(scene.after.margin >= 0, True).argmax()]
    return () if depths(mark).min(initial=0) < 0 else tuple(closers)


def _step(draft: _Draft, cursor: Cursor, spacing: Spacing) -> tuple[float, list[_Draft]]:
    """Return the chance that the completion ends here, and the drafts that are a token longer."""
    scene, end = draft.scene, 0.0
    if not draft.text and cursor.typed:
        ranked = predict(scene, next(matches(scene, cursor.typed)), len(cursor.typed))
    else:
        ranked = predict(scene)
    following = [scene.spelling(key) for key in scene.next_on_line.tolist()]
    is_free = not following and scene.margin < 0 and bool(draft.text or not cursor.typed)
    goes_on = 1 - spacing.line_end(scene.before) if is_free else 1.0
    sequels: list[_Draft] = []
    for spelling, probability in ranked:
        mark = mark_of(spelling, scene.language)
        if (spelling in following and not draft.closers) or (mark == Mark.LAYOUT and not following):
            end += probability
        elif (chance := draft.probability * goes_on * probability) >= SURE:
            sequels += _extended(
                draft._replace(probability=chance), spelling, mark, cursor, spacing
            )
    return 1 - goes_on + goes_on * end, sequels


def _extended(
    draft: _Draft, spelling: str, mark: Mark, cursor: Cursor, spacing: Spacing
) -> Iterator[_Draft]:
    """Yield nothing for a token that cannot be written, or that closes the wrong bracket."""
    scene, closers = draft.scene, draft.closers
    is_unwritable = mark == Mark.STRING and not is_whole_string(spelling)
    if is_unwritable or mark == Mark.LAYOUT or spelling == LONG_NUMBER:
        return
    if mark == Mark.CLOSER:
        if closers[-1:] != (spelling,):
            return
        closers = closers[:-1]
    elif spelling in CLOSER_OF:
        closers = (*closers, CLOSER_OF[spelling])
    code = scene.before.plus(token_id(spelling), mark, scene.margin)
    touches = not cursor.typed and cursor.spans[1, -1:].tolist() == [cursor.start]
    text = draft.text + (spacing.gap(code) if draft.text or touches else "") + spelling
    scene = replace(scene, before=code, margin=-1)
    yield _Draft(draft.probability, scene, text, closers, draft.balanced if closers else text)
