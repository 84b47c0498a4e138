"""Read an editor's buffer, for the pipeline to judge it in place of the stored file."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from codenat.history.comparison import edited_lines, squeezed
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.environment import Environment
from codenat.pipeline.reading import Sources
from codenat.pipeline.results import Report
from codenat.sources.drafts import DraftText, DraftTree
from codenat.sources.embedded import lexed_text
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.trees import Tree, revision_tree


class DraftTarget(NamedTuple):
    """An editor's buffer. Unless it `waits` for the judge, only stored answers are used."""

    draft: DraftText
    waits: bool

    def read(self, environment: Environment) -> Sources:
        """Take a snapshot of the work tree with the buffer in it.

        A line is old if the last commit's version has it or, outside git, the stored one.
        """
        stored, _ = environment.location.snapshot([], None)
        before, repository = stored.tree, environment.location.repository
        if repository and (head := repository.find_commit("HEAD")):
            before = revision_tree(repository, head)
        return Sources(
            Snapshot(DraftTree(stored.tree, self.draft), stored.settings),
            [self.draft.path],
            new={self.draft.path: _new_lines(self.draft, before)},
            judge_seconds=None if self.waits else 0,
        )


def _new_lines(draft: DraftText, before: Tree) -> set[int]:
    texts = read_texts(before, {draft.path}.intersection(before.paths))
    old_lines = squeezed(texts.get(draft.path, ""))
    lines, known = squeezed(lexed_text(draft.path, draft.text)), set(old_lines)
    _, edited = edited_lines(old_lines, lines)
    return {index + 1 for index in edited if lines[index] not in known}


class CheckedDraft(NamedTuple):
    """The report on a buffer, and the judge's work that is left for later."""

    report: Report
    ask_judge: Callable[[], object] | None  # Stores the answers that the report had to do without.


def unanswered(analysis: Analysis, environment: Environment) -> Callable[[], object] | None:
    """Return a function that puts the open questions to the judge, or None if there are none."""
    opinions, terms = analysis.scores.opinions, environment.judge_terms(analysis.snapshot)
    if not (terms and opinions and opinions.unanswered):
        return None
    return partial(terms.judge.answers, opinions.unanswered, None, environment.progress)
