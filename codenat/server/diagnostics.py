"""Findings as diagnostics."""

import threading
from collections.abc import Callable

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from codenat.errors import Error
from codenat.pipeline.results import is_note
from codenat.server.open_documents import Documents, OpenDocument
from codenat.server.positions import Positions
from codenat.server.quick_fixes import QUICK_FIX, quick_fixes
from codenat.server.tracking import TrackedFinding, relocated, tracked
from codenat.sources.drafts import DraftText


class Diagnostics:
    """The findings of the open documents, which it publishes and keeps in place through edits."""

    def __init__(self, server: LanguageServer, documents: Documents) -> None:
        self._server, self._documents = server, documents
        self._findings: dict[str, list[TrackedFinding]] = {}  # By URI.
        self._publishing = threading.Lock()

    def check(self, document: OpenDocument) -> Callable[[], object] | None:
        """Publish a document's findings. Return what asks the judge, if there is a question."""
        try:
            draft = DraftText(document.path, text := document.text)
        except Error:
            self.publish(document.uri, [])
            raise
        report, ask_judge = document.project._check_text(document.path, text, waits=False)
        for skipped in report.skipped:
            message = f"codenat: {skipped.path} is not checked: {skipped.reason}"
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))
        self.publish(document.uri, list(tracked(report.findings, draft, text)))
        return ask_judge

    def follow_edit(self, uri: str) -> None:
        """Publish a document's findings again, at the places to which an edit has moved them."""
        with self._publishing:  # A check may be publishing the first ones.
            has_findings = bool(self._findings.get(uri))
        if has_findings:
            self.publish(uri)

    def publish(self, uri: str, findings: list[TrackedFinding] | None = None) -> None:
        """Publish new findings, or the present ones, where they are in the document by now."""
        with self._publishing:
            old, diagnostics = self._findings.pop(uri, []), []
            if document := self._documents.by_uri.get(uri):
                positions = Positions.of(text := document.text, self._server)
                current = list(relocated(old if findings is None else findings, text))
                diagnostics = [
                    self._diagnostic(document, finding, positions) for finding in current
                ]
                self._findings[uri] = current
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics)
            )

    def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """Return the quick fixes for the findings on the lines that the editor asks about."""
        uri, asked = params.text_document.uri, params.range
        with self._publishing:
            document, findings = self._documents.by_uri.get(uri), self._findings.get(uri)
        # Kinds are hierarchical, and those that hold ours are itself and the empty one.
        if not (document and findings and {QUICK_FIX, ""} & set(params.context.only or [""])):
            return []
        positions = Positions.of(text := document.text, self._server)
        actions: list[types.CodeAction] = []
        for finding in relocated(findings, text):  # The text may have changed on another thread.
            place = positions.range(finding.start, finding.end)
            if place.start.line <= asked.end.line and asked.start.line <= place.end.line:
                diagnostic = self._diagnostic(document, finding, positions)
                actions += quick_fixes(document, text, positions, finding, diagnostic)
        return actions

    def _diagnostic(
        self, document: OpenDocument, tracked_finding: TrackedFinding, positions: Positions
    ) -> types.Diagnostic:
        evidence = []
        for place in tracked_finding.finding.evidence:
            start = types.Position(place.line - 1, 0)
            uri = self._documents.uri_of(place.path, document)
            location = types.Location(uri, types.Range(start, start))
            evidence.append(types.DiagnosticRelatedInformation(location, "The evidence"))
        severity = types.DiagnosticSeverity
        return types.Diagnostic(
            positions.range(tracked_finding.start, tracked_finding.end),
            tracked_finding.finding.message,
            severity.Information if is_note(tracked_finding.finding) else severity.Warning,
            code=tracked_finding.finding.kind,
            source="codenat",
            related_information=evidence or None,
        )
