"""Judge an editor's buffer."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from codenat.history.comparison import edited_lines, squeezed
from codenat.judge.choice import Terms
from codenat.pipeline.analysis import Analysis
from codenat.pipeline.baseline import baseline_of
from codenat.pipeline.hiding import unaccepted
from codenat.pipeline.opinions import judged
from codenat.pipeline.report import findings_of, report_of
from codenat.pipeline.results import Report
from codenat.pipeline.scanner import Scanner
from codenat.sources.drafts import Draft, DraftTree
from codenat.sources.embedded import lexed_text
from codenat.sources.location import StrPath
from codenat.sources.snapshot import Snapshot, read_texts
from codenat.sources.trees import revision_tree
from codenat.storage.cache import Cache
from codenat.syntax.loader import Streams


class CheckedDraft(NamedTuple):
    report: Report
    ask_judge: Callable[[], object] | None  # Stores the answers that the report had to do without.


def check_draft(scanner: Scanner, path: StrPath, text: str, waits: bool) -> CheckedDraft:
    """A line is old if the last commit's version has it or, outside git, the stored one."""
    location, progress = scanner.location, scanner.progress
    draft, (stored, _) = Draft(location.part(path), text), location.snapshot([], None)
    if (terms := scanner.judges.terms(stored.settings)) and not waits:
        terms = Terms(terms.judge, False, 0)
    snapshot = Snapshot(DraftTree(stored.tree, draft), stored.settings)
    corpus = Streams(snapshot, Cache(), progress)
    options = scanner.options(corpus, location.series(False), terms)
    analysis = Analysis.of(corpus, [draft.path], options, None)

    tree, repository = stored.tree, location.repository
    if repository and (head := repository.find_commit("HEAD")):
        tree = revision_tree(repository, head)
    before = squeezed(read_texts(tree, {draft.path}.intersection(tree.paths)).get(draft.path, ""))
    lines, old = squeezed(lexed_text(draft.path, draft.text)), set(before)
    new = {n + 1 for n in edited_lines(before, lines)[1] if lines[n] not in old}
    analysis, unanswered = judged(analysis, terms, {draft.path: new}, {})
    ask = partial(terms.judge.answers, unanswered, None, progress) if terms and unanswered else None
    known, findings = baseline_of(location, analysis), findings_of(analysis, {draft.path: new})
    findings = unaccepted(known, findings, location, analysis, {draft.path: new})
    return CheckedDraft(report_of(analysis, findings, None, "suspicion", with_history=False), ask)
