"""Findings as diagnostics."""

import threading
from collections.abc import Callable

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from codenat.errors import Error
from codenat.pipeline.verdict import is_note
from codenat.server.documents import Documents, OpenDocument
from codenat.server.positions import Positions
from codenat.server.quick_fixes import QUICK_FIX, quick_fixes
from codenat.server.tracking import TrackedFinding, relocated, tracked
from codenat.sources.drafts import Draft


class Diagnostics:
    def __init__(self, server: LanguageServer, documents: Documents) -> None:
        self._server, self._documents = server, documents
        self._findings: dict[str, list[TrackedFinding]] = {}  # By URI.
        self._publishing = threading.Lock()

    def check(self, document: OpenDocument) -> Callable[[], object] | None:
        """Publish its findings. Return what asks the judge, if there is something to ask."""
        try:
            draft = Draft(document.path, text := document.text)
        except Error:
            self.publish(document.uri, [])
            raise
        report, ask_judge = document.project._check_text(document.path, text, waits=False)
        for each in report.skipped:
            message = f"codenat: {each.path} is not checked: {each.reason}"
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))
        self.publish(document.uri, list(tracked(report.findings, draft, text)))
        return ask_judge

    def follow_edit(self, uri: str) -> None:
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
                own = list(relocated(old if findings is None else findings, text))
                diagnostics = [self._diagnostic(document, each, positions) for each in own]
                self._findings[uri] = own
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics)
            )

    def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, asked = params.text_document.uri, params.range
        with self._publishing:
            document, findings = self._documents.by_uri.get(uri), self._findings.get(uri)
        # Kinds are hierarchical, and those that hold ours are itself and the empty one.
        if not (document and findings and {QUICK_FIX, ""} & set(params.context.only or [""])):
            return []
        positions = Positions.of(text := document.text, self._server)
        actions: list[types.CodeAction] = []
        for each in relocated(findings, text):  # The text may have changed on another thread.
            place = positions.range(each.start, each.end)
            if place.start.line <= asked.end.line and asked.start.line <= place.end.line:
                diagnostic = self._diagnostic(document, each, positions)
                actions += quick_fixes(document, text, positions, each, diagnostic)
        return actions

    def _diagnostic(
        self, document: OpenDocument, at: TrackedFinding, positions: Positions
    ) -> types.Diagnostic:
        evidence = []
        for place in at.finding.evidence:
            start = types.Position(place.line - 1, 0)
            uri = self._documents.uri_of(place.path, document)
            location = types.Location(uri, types.Range(start, start))
            evidence.append(types.DiagnosticRelatedInformation(location, "The evidence"))
        severity = types.DiagnosticSeverity
        return types.Diagnostic(
            positions.range(at.start, at.end),
            at.finding.message,
            severity.Information if is_note(at.finding) else severity.Warning,
            code=at.finding.kind,
            source="codenat",
            related_information=evidence or None,
        )
