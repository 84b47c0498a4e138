"""A client that talks to a `codenat lsp` process."""

import asyncio
import sys
from contextlib import asynccontextmanager

from lsprotocol import types as t
from pygls.lsp.client import LanguageClient

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def edited(text, edit, encoding="utf-16"):
    """Apply an edit as an editor would, to a text whose lines end in a line feed."""
    (codec, unit), lines = UNITS[encoding], text.split("\n")

    def offset(place):
        before = lines[place.line].encode(codec)[: place.character * unit].decode(codec)
        return sum(len(each) + 1 for each in lines[: place.line]) + len(before)

    return text[: offset(edit.range.start)] + edit.new_text + text[offset(edit.range.end) :]


class Editor:
    def __init__(self, root):
        self.root, self.client = root, LanguageClient("test", "1")
        self.diagnostics, self.progress, self.messages = {}, [], []
        self.may_index = asyncio.Event()
        self.may_index.set()
        # Lsprotocol takes an action that has a command for a bare command.
        converter = self.client.protocol._converter
        converter.register_structure_hook(
            t.Command | t.CodeAction,
            lambda data, _: converter.structure(
                data, t.Command if isinstance(data.get("command"), str) else t.CodeAction
            ),
        )
        self.edits = asyncio.Queue()

        @self.client.feature(t.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.edits.put_nowait(params.edit)
            return t.ApplyWorkspaceEditResult(True)

        @self.client.feature(t.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.diagnostics[params.uri] = params.diagnostics

        @self.client.feature(t.WINDOW_WORK_DONE_PROGRESS_CREATE)
        async def create(params):
            await self.may_index.wait()

        self.client.feature(t.PROGRESS)(lambda params: self.progress.append(params.value["kind"]))
        self.client.feature(t.WINDOW_SHOW_MESSAGE)(
            lambda params: self.messages.append(params.message)
        )

    def uri(self, name):
        return name if ":" in str(name) else (self.root / name).as_uri()

    def open(self, name, text, language=""):
        item = t.TextDocumentItem(self.uri(name), language, 0, text)
        self.client.text_document_did_open(t.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        changes = [t.TextDocumentContentChangeWholeDocument(text)]
        document = t.VersionedTextDocumentIdentifier(1, self.uri(name))
        self.client.text_document_did_change(t.DidChangeTextDocumentParams(document, changes))

    def at(self, name, line, character):
        document = t.TextDocumentIdentifier(self.uri(name))
        return {"text_document": document, "position": t.Position(line, character)}

    async def complete(self, *place, **more):
        params = t.CompletionParams(**self.at(*place), **more)
        return await self.client.text_document_completion_async(params)

    async def labels(self, *place):
        return [each.label for each in (await self.complete(*place)).items]

    async def fixes(self, name, only=None):
        everything = t.Range(t.Position(0, 0), t.Position(99, 0))
        document, context = t.TextDocumentIdentifier(self.uri(name)), t.CodeActionContext([], only)
        params = t.CodeActionParams(document, everything, context)
        return await self.client.text_document_code_action_async(params)

    async def execute(self, command):
        params = t.ExecuteCommandParams(command.command, command.arguments)
        await self.client.workspace_execute_command_async(params)

    def surprisal(self, name):
        """The request is sent at once, and the answer can be awaited later."""
        params = {"textDocument": {"uri": self.uri(name)}}
        return self.client.protocol.send_request_async("codenat/surprisal", params)

    async def told(self, count):
        while len(self.messages) < count:
            await asyncio.sleep(0.02)
        return self.messages[count - 1]

    async def found(self, name, count):
        while len(self.diagnostics.get(self.uri(name), [None] * 99)) != count:
            await asyncio.sleep(0.02)
        return self.diagnostics[self.uri(name)]


@asynccontextmanager
async def editor_in(root, encoding="utf-16", takes_literals=True, applies_edits=True, resolves=()):
    editor = Editor(root)
    client = editor.client
    await client.start_io(sys.executable, "-P", "-m", "codenat", "lsp", cwd=root)
    literals = t.ClientCodeActionLiteralOptions(t.ClientCodeActionKindOptions(["quickfix"]))
    item = t.ClientCompletionItemOptions(
        resolve_support=t.ClientCompletionItemResolveOptions([*resolves])
    )
    capabilities = t.ClientCapabilities(
        general=t.GeneralClientCapabilities(position_encodings=[encoding]),
        window=t.WindowClientCapabilities(work_done_progress=True),
        workspace=t.WorkspaceClientCapabilities(apply_edit=applies_edits),
        text_document=t.TextDocumentClientCapabilities(
            code_action=t.CodeActionClientCapabilities(
                code_action_literal_support=literals if takes_literals else None
            ),
            completion=t.CompletionClientCapabilities(completion_item=item),
        ),
    )
    try:
        async with asyncio.timeout(60):
            params = t.InitializeParams(capabilities, root_uri=root.as_uri())
            editor.offers = (await client.initialize_async(params)).capabilities
            client.initialized(t.InitializedParams())
            yield editor
            await client.shutdown_async(None)
            client.exit(None)
            assert await client._server.wait() == 0
    finally:
        if client._server.returncode is None:
            client._server.kill()
        await client.stop()
