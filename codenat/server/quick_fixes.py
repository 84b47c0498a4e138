"""What can be done about a finding: repair it, ignore its line, or allow its name."""

from collections.abc import Iterator
from functools import lru_cache

from lsprotocol import types

from codenat.fixes.allow_list import name_to_allow
from codenat.fixes.ignore_comments import ignore_edit
from codenat.fixes.working_files import LineTracker
from codenat.server.open_documents import OpenDocument
from codenat.server.positions import Positions
from codenat.server.tracking import TrackedFinding
from codenat.sources import documents
from codenat.sources.drafts import DraftText
from codenat.sources.text import TextEdit

QUICK_FIX = types.CodeActionKind.QuickFix
ALLOW, EDIT = "codenat.allow", "codenat.edit"

# An editor asks again whenever the cursor moves, and each answer parses the file several times.
_cached_ignore_edit = lru_cache(16)(ignore_edit)


def _repair(tracked: TrackedFinding, draft: DraftText, text: str) -> list[TextEdit]:
    """Return a finding's repair as edits of the editor's text, or none if a line of it changed."""
    finding = tracked.finding
    if finding.suggestion is not None and len(finding.edits) == 1:
        edits = [TextEdit(tracked.start, tracked.end, finding.edits[0].text)]
    else:
        tracker = LineTracker(tracked.judged, documents.Document(draft.content))
        followed = list(filter(None, map(tracker.edit, finding.edits)))
        edits = [TextEdit(draft.outward(a), draft.outward(b), new) for a, b, new in followed]
    if len(edits) != len(finding.edits):
        return []
    return [
        edit._replace(text=edit.text.replace("\n", documents.line_ending(text, edit.start)))
        for edit in edits
    ]


def as_commands(actions: list[types.CodeAction], applies_edits: bool) -> list[types.Command]:
    """Return code actions as commands, for a client that takes no literals.

    An edit becomes a command that asks the client to make it, if the client can do that.
    """
    return [
        action.command or types.Command(action.title, command=EDIT, arguments=[action.edit])
        for action in actions
        if action.command or applies_edits
    ]


def quick_fixes(
    document: OpenDocument,
    text: str,
    positions: Positions,
    tracked: TrackedFinding,
    diagnostic: types.Diagnostic,
) -> Iterator[types.CodeAction]:
    """Yield the code actions for one finding of a document, whose text is now `text`."""

    def editing(title: str, edits: list[TextEdit], is_preferred: bool = False) -> types.CodeAction:
        placed = [types.TextEdit(positions.range(start, end), new) for start, end, new in edits]
        changes = types.WorkspaceEdit({document.uri: placed})
        return types.CodeAction(
            title, QUICK_FIX, [diagnostic], is_preferred=is_preferred, edit=changes
        )

    finding, draft = tracked.finding, DraftText(document.path, text)
    if repair := _repair(tracked, draft, text):
        title = f"Import `{finding.found}`"
        if finding.suggestion is not None:
            title = f"Change to `{' '.join(finding.suggestion.split())}`"
        elif finding._diagnosis and (missing := finding._diagnosis.missing_import):
            title += f" from `{missing.module}`" * (missing.module != missing.name)
        yield editing(title, repair, is_preferred=True)
    line = draft.text.count("\n", 0, draft.inward(tracked.start)) + 1
    if (comment := _cached_ignore_edit(document.path, text, line, finding.kind)) and comment.text:
        yield editing(f"Ignore this `{finding.kind}` finding with a comment", [comment])
    has_project = document.uri.startswith("file:")
    if has_project and (name := name_to_allow(finding)):
        title = f"Allow `{name}` in this project"
        command = types.Command(title, command=ALLOW, arguments=[document.uri, name])
        yield types.CodeAction(title, QUICK_FIX, [diagnostic], command=command)
