"""Judge an editor's buffer."""

from typing import TYPE_CHECKING

from codenat.bugs.findings import threshold
from codenat.bugs.report import findings_of, report_of
from codenat.bugs.results import Report
from codenat.bugs.survey import Survey
from codenat.cache import Cache
from codenat.history.comparison import edited_lines, squeezed
from codenat.lexing.corpus import Corpus
from codenat.progress import Progress
from codenat.sources.drafts import Draft, DraftTree
from codenat.sources.location import Location
from codenat.sources.snapshot import Snapshot, texts
from codenat.sources.trees import revision_tree

if TYPE_CHECKING:
    from codenat.models.files import Saved


def check_draft(
    location: Location, draft: Draft, saved: "Saved | None", progress: Progress
) -> Report:
    """A line is old if the last commit's version has it or, outside git, the stored one."""
    stored, _ = location.snapshot([], None)
    snapshot = Snapshot(DraftTree(stored.tree, draft), stored.settings)
    corpus = Corpus(snapshot, Cache(), progress)
    survey = Survey.of(corpus, [draft.path], location.shelf(False), None, saved)

    tree, repository = stored.tree, location.repository
    if repository and (head := repository.find_commit("HEAD")):
        tree = revision_tree(repository, head)
    before = squeezed(texts(tree, {draft.path}.intersection(tree.paths)).get(draft.path, ""))
    lines, old = squeezed(draft.text), set(before)
    new = {n + 1 for n in edited_lines(before, lines)[1] if lines[n] not in old}
    findings = [
        each
        for each in findings_of(survey, [draft.path])
        if each.line in new
        or each.suspicion >= threshold(snapshot.settings, each.kind, is_new=False)
    ]
    return report_of(survey, findings, None, "suspicion", with_history=False)
