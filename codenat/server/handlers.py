"""The server, and what it does with each message from the editor."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from codenat import __version__
from codenat.fixes.allow_list import allow
from codenat.server import predictions
from codenat.server.background import BackgroundWorker
from codenat.server.completion_items import CompletionItems
from codenat.server.diagnostics import Diagnostics
from codenat.server.failures import Failures
from codenat.server.open_documents import Documents
from codenat.server.positions import Positions
from codenat.server.protocol import SURPRISAL, StrictProtocol
from codenat.server.quick_fixes import ALLOW, EDIT, QUICK_FIX, as_commands
from codenat.sources.drafts import Draft
from codenat.sources.languages import accessors
from codenat.sources.snapshot import read_texts
from codenat.sources.text import with_line_feeds
from codenat.sources.trees import DiskTree

_THREADED = (types.TEXT_DOCUMENT_CODE_ACTION, SURPRISAL)
"""These read the whole buffer, so completion does not wait for them."""
_CursorParams = types.CompletionParams | types.InlineCompletionParams | types.HoverParams


class Handlers:
    """The server's parts, with a handler for each method of the protocol that it supports."""

    def __init__(self, model: Path | None, judge: str | None) -> None:
        self._server = server = LanguageServer(
            "codenat", __version__, types.TextDocumentSyncKind.Full, protocol_cls=StrictProtocol
        )
        self._documents, self._failures = Documents(model, judge), Failures(server)
        self._diagnostics = diagnostics = Diagnostics(server, self._documents)
        self._worker = BackgroundWorker(server, self._documents, self._failures, diagnostics.check)
        self._register_features()
        self._register_commands()

    def _register_features(self) -> None:
        server = self._server
        triggers = sorted({accessor[-1] for accessor in accessors()})
        items = CompletionItems(lambda: server.client_capabilities)
        handler: Callable[[Any], object]
        for method, options, handler in (
            (types.INITIALIZE, None, self._initialize),
            (types.TEXT_DOCUMENT_DID_OPEN, None, self._opened),
            (types.TEXT_DOCUMENT_DID_CHANGE, None, self._changed),
            (types.TEXT_DOCUMENT_DID_SAVE, None, self._saved),
            (types.TEXT_DOCUMENT_DID_CLOSE, None, self._closed),
            (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, None, self._files_changed),
            (
                types.TEXT_DOCUMENT_COMPLETION,
                types.CompletionOptions(triggers, resolve_provider=True),
                self._at_cursor(partial(predictions.completions, items)),
            ),
            (types.COMPLETION_ITEM_RESOLVE, None, items.resolved),
            (
                types.TEXT_DOCUMENT_INLINE_COMPLETION,
                types.InlineCompletionOptions(),
                self._at_cursor(predictions.inline_completions),
            ),
            (types.TEXT_DOCUMENT_HOVER, None, self._at_cursor(predictions.hover)),
            (
                types.TEXT_DOCUMENT_CODE_ACTION,
                types.CodeActionOptions([QUICK_FIX]),
                self._code_actions,
            ),
            (SURPRISAL, None, self._surprisal),
        ):
            # Pygls sets attributes on a handler, which a bound method does not take.
            feature = server.feature(method, options)(lambda params, call=handler: call(params))
            if method in _THREADED:
                server.thread()(feature)

    def _register_commands(self) -> None:
        @self._server.command(ALLOW)
        def allow_name(uri: str, name: str) -> None:
            if not (document := self._documents.by_uri.get(uri)):
                raise JsonRpcInvalidParams(f"{uri} is not open: send didOpen first")
            with self._failures.shown(f"allow {name}", document):
                allow(document.project.root, name)
            self._worker.wake()

    def serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> bool:
        """Answer the client until it leaves. Return whether it shut the server down first."""
        return cast(StrictProtocol, self._server.protocol).serve(incoming, outgoing)

    @property
    def _takes_action_literals(self) -> bool:
        documents = self._server.client_capabilities.text_document
        actions = documents.code_action if documents else None
        return bool(actions and actions.code_action_literal_support)

    def _initialize(self, _: types.InitializeParams) -> None:
        """Offer commands in place of code actions, and no options, if the client needs that."""
        server = self._server
        if not self._takes_action_literals:
            del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]

            @server.command(EDIT)
            def apply_edit(edit: types.WorkspaceEdit) -> None:
                server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit))

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        self._open(params.text_document.uri)

    def _open(self, uri: str) -> None:
        workspace = self._server.workspace
        roots = [workspace.root_uri, *(folder.uri for folder in workspace.folders.values())]
        folders = [Path(path) for root in roots if root and (path := to_fs_path(root))]
        item = workspace.get_text_document(uri)
        with self._failures.shown("open", item):
            if self._documents.open(uri, item.language_id or "", item.source, folders):
                self._worker.request_check(uri)

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        if not (document := self._documents.by_uri.get(uri := params.text_document.uri)):
            self._open(uri)  # A script's `#!` line may have been typed.
            return
        document.text = self._server.workspace.get_text_document(uri).source
        self._diagnostics.follow_edit(uri)
        stored = read_texts(DiskTree(document.project.root, []), [document.path]).get(document.path)
        if stored == with_line_feeds(document.text):
            self._worker.request_check(uri)  # The editor has read the file again.
        else:
            self._worker.request_check_at_pause(uri)

    def _saved(self, params: types.DidSaveTextDocumentParams) -> None:
        """Check a document. A resource may hold the keys of any other in its project."""
        documents = self._documents.by_uri.copy()
        saved = documents.get(params.text_document.uri)
        for uri, document in documents.items():
            if document is saved or (
                saved and not saved.family and document.project is saved.project
            ):
                self._worker.request_check(uri)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if self._documents.by_uri.pop(uri := params.text_document.uri, None):
            self._diagnostics.publish(uri)

    def _files_changed(self, _: types.DidChangeWatchedFilesParams) -> None:
        self._worker.wake()

    def _code_actions(
        self, params: types.CodeActionParams
    ) -> Sequence[types.CodeAction | types.Command]:
        if document := self._documents.by_uri.get(params.text_document.uri):
            with self._failures.shown("quick fix", document):
                actions = self._diagnostics.code_actions(params)
                if self._takes_action_literals:
                    return actions
                workspace = self._server.client_capabilities.workspace
                return as_commands(actions, bool(workspace and workspace.apply_edit))
        return []

    def _surprisal(self, params: types.SemanticTokensParams) -> dict[str, object] | None:
        if (document := self._documents.by_uri.get(params.text_document.uri)) and document.family:
            with self._failures.shown("surprisal", document):
                positions = Positions.of(text := document.text, self._server)
                return {"tokens": predictions.token_bits(document, text, positions)}
        return None

    def _at_cursor(
        self, answer: Callable[[predictions.CursorRequest, Any], object]
    ) -> Callable[[_CursorParams], object]:
        """Return a handler that finds a request's cursor, and passes it to `answer`.

        A document that is not open, is no code, or is past a limit, gets the empty answer.
        """

        def handler(params: _CursorParams) -> object:
            document = self._documents.by_uri.get(params.text_document.uri)
            if document and document.family:
                with self._failures.shown("request", document):
                    draft = Draft(document.path, text := document.text)
                    positions = Positions.of(text, self._server)
                    completer = document.project._completer
                    offset = positions.offset(params.position)
                    return answer(
                        predictions.CursorRequest(completer, draft, text, positions, offset), params
                    )
            return None

        return handler
