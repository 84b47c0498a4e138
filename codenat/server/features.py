"""What the server answers, and what it tells."""

import threading
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from codenat import __version__
from codenat.completion.code import Mark, mark_of
from codenat.completion.completer import Completer
from codenat.lexing.syntax import ACCESSORS
from codenat.server.notes import Note, followed, notes_of
from codenat.server.positions import Positions
from codenat.server.workshop import Workshop
from codenat.sources.drafts import Draft, language_of_draft
from codenat.sources.snapshot import texts
from codenat.sources.text import with_line_feeds
from codenat.sources.trees import DiskTree

OFFERED = 20
_Place = types.CompletionParams | types.InlineCompletionParams | types.HoverParams


class _Question(NamedTuple):
    completer: Completer
    draft: Draft
    text: str
    positions: Positions
    offset: int


class Features:
    def __init__(self, model: Path | None) -> None:
        self.server = server = LanguageServer(
            "codenat", __version__, types.TextDocumentSyncKind.Full
        )
        self.was_shut_down = False
        self._workshop = Workshop(server, model, self._check)
        self._notes: dict[str, list[Note]] = {}
        self._publishing = threading.Lock()
        triggers = sorted({each[-1] for each in ACCESSORS})
        for method, options, handler in (
            (types.TEXT_DOCUMENT_DID_OPEN, None, self._opened),
            (types.TEXT_DOCUMENT_DID_CHANGE, None, self._changed),
            (types.TEXT_DOCUMENT_DID_SAVE, None, self._saved),
            (types.TEXT_DOCUMENT_DID_CLOSE, None, self._closed),
            (types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(triggers), self._complete),
            (types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions(), self._inline),
            (types.TEXT_DOCUMENT_HOVER, None, self._hover),
            (
                types.TEXT_DOCUMENT_CODE_ACTION,
                types.CodeActionOptions([types.CodeActionKind.QuickFix]),
                self._repairs,
            ),
            (types.SHUTDOWN, None, self._shut_down),
        ):
            # Pygls sets attributes on a handler, which a bound method does not take.
            server.feature(method, options)(lambda params, handler=handler: handler(params))

    def _text(self, uri: str) -> str:
        return self.server.workspace.get_text_document(uri).source

    def _positions(self, text: str) -> Positions:
        encoding = self.server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        return Positions(text, types.PositionEncodingKind(encoding).value)

    def _shut_down(self, _: None) -> None:
        self.was_shut_down = True

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        """A document that is no file, or in no known language, is passed over."""
        uri, workspace = params.text_document.uri, self.server.workspace
        if (name := to_fs_path(uri)) and (
            language := language_of_draft(Path(name).name, self._text(uri))
        ):
            roots = map(to_fs_path, filter(None, [workspace.root_uri, *workspace.folders]))
            folders = [Path(each) for each in roots if each]
            self._workshop.open(uri, Path(name), folders, language.family)

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if self._notes.get(uri := params.text_document.uri):
            self._publish(uri)
        if home := self._workshop.homes.get(uri):
            text = with_line_feeds(self._text(uri))
            if texts(DiskTree(home.project.root, []), [home.path]).get(home.path) == text:
                self._workshop.ask(uri)  # The editor has read the file again.

    def _saved(self, params: types.DidSaveTextDocumentParams) -> None:
        self._workshop.ask(params.text_document.uri)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if self._workshop.homes.pop(uri := params.text_document.uri, None):
            self._publish(uri)

    def _check(self, uri: str) -> None:
        if home := self._workshop.homes.get(uri):
            findings = home.project.check_text(home.path, text := self._text(uri)).findings
            self._publish(uri, list(notes_of(findings, Draft(home.path, text), text)))

    def _publish(self, uri: str, notes: list[Note] | None = None) -> None:
        """Publish new notes, or the present ones, at their places in the document as it is now."""
        with self._publishing:
            old, diagnostics = self._notes.pop(uri, []), []
            if uri in self._workshop.homes:
                positions = self._positions(text := self._text(uri))
                self._notes[uri] = list(followed(old if notes is None else notes, text))
                diagnostics = [self._diagnostic(uri, each, positions) for each in self._notes[uri]]
            self.server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics)
            )

    def _diagnostic(self, uri: str, note: Note, positions: Positions) -> types.Diagnostic:
        root, evidence = self._workshop.homes[uri].project.root, []
        for place in note.finding.evidence:
            start = types.Position(place.line - 1, 0)
            location = types.Location(
                from_fs_path(str(root / place.path)) or uri, types.Range(start, start)
            )
            evidence.append(types.DiagnosticRelatedInformation(location, "The evidence"))
        return types.Diagnostic(
            positions.range(note.start, note.end),
            note.finding.message,
            types.DiagnosticSeverity.Warning,
            code=note.finding.kind,
            source="codenat",
            related_information=evidence or None,
        )

    def _repairs(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        if not (notes := self._notes.get(uri := params.text_document.uri)):
            return []
        positions, actions = self._positions(self._text(uri)), []
        for note in notes:
            diagnostic, meant = (
                self._diagnostic(uri, note, positions),
                note.finding.suggestion or "",
            )
            place = diagnostic.range
            if (
                place.start.line <= params.range.end.line
                and params.range.start.line <= place.end.line
            ):
                edit = types.TextEdit(
                    place, meant.replace("\n", "\r\n") if "\r\n" in note.lines else meant
                )
                actions.append(
                    types.CodeAction(
                        f"Change to `{' '.join(meant.split())}`",
                        types.CodeActionKind.QuickFix,
                        [diagnostic],
                        edit=types.WorkspaceEdit({uri: [edit]}),
                    )
                )
        return actions

    def _question(self, params: _Place) -> _Question | None:
        if not (home := self._workshop.homes.get(uri := params.text_document.uri)):
            return None
        positions = self._positions(text := self._text(uri))
        offset = positions.offset(params.position)
        return _Question(home.project._completer, Draft(home.path, text), text, positions, offset)

    def _complete(self, params: types.CompletionParams) -> types.CompletionList | None:
        if not (question := self._question(params)):
            return None
        completer, draft, text, positions, offset = question
        is_triggered = params.context and params.context.trigger_character
        if is_triggered and not text.endswith(tuple(ACCESSORS), 0, offset):
            return None
        items = []
        for rank, each in enumerate(completer.complete(draft, offset, OFFERED)):
            typed, is_keyword = (
                text[each.start : offset],
                mark_of(each.text, draft.language) == Mark.KEYWORD,
            )
            items.append(
                types.CompletionItem(
                    each.text,
                    kind=types.CompletionItemKind.Keyword
                    if is_keyword
                    else types.CompletionItemKind.Text,
                    detail=f"{each.probability:.0%}",
                    sort_text=f"{rank:03}",
                    filter_text=each.text if each.text.startswith(typed) else typed,
                    text_edit=types.TextEdit(positions.range(each.start, each.end), each.text),
                )
            )
        return types.CompletionList(True, items)

    def _inline(self, params: types.InlineCompletionParams) -> types.InlineCompletionList:
        items = []
        if (asked := self._question(params)) and (
            line := asked.completer.complete_line(asked.draft, asked.offset)
        ):
            items = [
                types.InlineCompletionItem(
                    line.text, range=asked.positions.range(line.start, line.end)
                )
            ]
        return types.InlineCompletionList(items)

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if not (asked := self._question(params)) or not (
            found := asked.completer.surprise(asked.draft, asked.offset)
        ):
            return None
        forward, backward = found.forward_bits, found.backward_bits
        expected = ", ".join(f"{each} ({probability:.0%})" for each, probability in found.expected)
        text = (
            f"{(forward + backward) / 2:.1f} bits "
            f"({forward:.1f} forwards, {backward:.1f} backwards)\n"
            f"Expected: {expected}"
        )
        content = types.MarkupContent(types.MarkupKind.PlainText, text)
        return types.Hover(content, asked.positions.range(found.start, found.end))
