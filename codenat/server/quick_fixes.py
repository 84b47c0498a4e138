"""What can be done about a finding: take its suggestion, ignore its line, or allow its name."""

from collections.abc import Iterator
from functools import lru_cache

from lsprotocol import types

from codenat.fixes.silencing import allowable, ignoring
from codenat.server.documents import Document
from codenat.server.positions import Positions
from codenat.server.tracking import TrackedFinding
from codenat.sources.documents import line_ending
from codenat.sources.drafts import Draft
from codenat.sources.edits import TextEdit
from codenat.sources.embedded import as_written

QUICK_FIX = types.CodeActionKind.QuickFix
ALLOW = "codenat.allow"

# An editor asks again whenever the cursor moves, and each answer parses the file several times.
_ignoring = lru_cache(16)(ignoring)


def quick_fixes(
    document: Document,
    text: str,
    positions: Positions,
    at: TrackedFinding,
    diagnostic: types.Diagnostic,
) -> Iterator[types.CodeAction]:
    def editing(title: str, edit: TextEdit, is_preferred: bool = False) -> types.CodeAction:
        change = types.TextEdit(positions.range(edit.start, edit.end), edit.text)
        changes = types.WorkspaceEdit({document.uri: [change]})
        return types.CodeAction(
            title, QUICK_FIX, [diagnostic], is_preferred=is_preferred, edit=changes
        )

    finding, draft = at.finding, Draft(document.path, text)
    if (meant := finding.suggestion) is not None:
        written = as_written(document.path, meant).replace("\n", line_ending(text, at.start))
        repair = TextEdit(at.start, at.end, written)
        yield editing(f"Change to `{' '.join(meant.split())}`", repair, is_preferred=True)
    line = draft.text.count("\n", 0, draft.inward(at.start)) + 1
    if (comment := _ignoring(document.path, text, line, finding.kind)) and comment.text:
        yield editing(f"Ignore this `{finding.kind}` finding with a comment", comment)
    if (name := allowable(finding)) and document.uri.startswith("file:"):  # Or it has no project.
        title = f"Allow `{name}` in this project"
        command = types.Command(title, command=ALLOW, arguments=[document.uri, name])
        yield types.CodeAction(title, QUICK_FIX, [diagnostic], command=command)
