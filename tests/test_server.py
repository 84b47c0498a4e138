"""A client talks to a `codenat lsp` process."""

import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from lsprotocol import types as t
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient
from support import ROOT, SLIP_LINE, WITH_SLIP, baskets, write

from codenat.server.notes import Note, followed
from codenat.server.positions import Positions

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, root):
        self.root, self.client = root, LanguageClient("test", "1")
        self.diagnostics, self.progress, self.messages = {}, [], []
        self.may_index = asyncio.Event()
        self.may_index.set()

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
        return (self.root / name).as_uri()

    def open(self, name, text):
        item = t.TextDocumentItem(self.uri(name), "", 0, text)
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

    async def found(self, name, count):
        while len(self.diagnostics.get(self.uri(name), [None] * 99)) != count:
            await asyncio.sleep(0.02)
        return self.diagnostics[self.uri(name)]


@asynccontextmanager
async def editor_in(root, encoding="utf-16"):
    editor = Editor(root)
    client = editor.client
    await client.start_io(sys.executable, "-P", "-m", "codenat", "lsp", cwd=root)
    capabilities = t.ClientCapabilities(
        general=t.GeneralClientCapabilities(position_encodings=[encoding]),
        window=t.WindowClientCapabilities(work_done_progress=True),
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


@pytest.mark.parametrize("encoding", UNITS)
def test_positions_are_in_the_agreed_units_and_a_form_feed_ends_no_line(shop, encoding):
    codec, unit = UNITS[encoding]
    text = WITH_SLIP.replace("\n\n\n", "\n\f\n# \u2028\n").replace("\n", "\r\n")
    line, before = SLIP_LINE - 1, '        return "é😀", len(parcels) * self.'
    column = len(before.encode(codec)) // unit
    span = t.Range(t.Position(line, column), t.Position(line, column + len("shiping_cost")))

    async def session():
        async with editor_in(shop.path, encoding) as editor:
            assert editor.offers.position_encoding == encoding
            assert editor.offers.text_document_sync.change == t.TextDocumentSyncKind.Full
            editor.open("basket0.py", text)
            [diagnostic] = await editor.found("basket0.py", 1)
            assert (diagnostic.range, diagnostic.source) == (span, "codenat")
            assert (editor.progress[0], editor.progress[-1]) == ("begin", "end")

            document = t.TextDocumentIdentifier(editor.uri("basket0.py"))
            params = t.CodeActionParams(document, span, t.CodeActionContext([diagnostic]))
            [action] = await editor.client.text_document_code_action_async(params)
            assert list(action.edit.changes[document.uri]) == [t.TextEdit(span, "shipping_cost")]

            params = t.HoverParams(**editor.at("basket0.py", line, column))
            hover = await editor.client.text_document_hover_async(params)
            assert hover.range == span
            assert float(hover.contents.value.split()[0]) > 8
            assert "shipping_cost (" in hover.contents.value

            found = await editor.complete("basket0.py", line, column + 2)
            assert found.is_incomplete
            assert (found.items[0].label, found.items[0].text_edit.range.start) == (
                "shipping_cost",
                span.start,
            )
            order = [
                each.sort_text for each in (await editor.complete("basket0.py", line, 8)).items
            ]
            assert len(order) > 10
            assert order == sorted(set(order))

    asyncio.run(session())


def test_findings_follow_edits_saves_and_closing(shop):
    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("basket0.py", WITH_SLIP)
            await editor.found("basket0.py", 1)
            editor.change("basket0.py", f"import os\n{WITH_SLIP}")
            await editor.complete("basket0.py", 0, 0)
            assert (await editor.found("basket0.py", 1))[0].range.start.line == SLIP_LINE
            editor.change("basket0.py", WITH_SLIP.replace("shiping", "shipping"))
            await editor.found("basket0.py", 0)
            editor.change("basket0.py", WITH_SLIP)
            shop.write({"basket0.py": WITH_SLIP})
            document = t.TextDocumentIdentifier(editor.uri("basket0.py"))
            editor.client.text_document_did_save(t.DidSaveTextDocumentParams(document))
            await editor.found("basket0.py", 1)
            editor.client.text_document_did_close(t.DidCloseTextDocumentParams(document))
            await editor.found("basket0.py", 0)

    asyncio.run(session())


def test_it_answers_while_indexing_and_follows_a_branch_switch(shop):
    shop.git("switch", "-qc", "zoo")
    shop.commit("Add a zoo", {"zoo.py": "zebra_stored = 1\n"})

    async def session():
        async with editor_in(shop.path) as editor:
            editor.may_index.clear()
            editor.open("new/new.py", "zebra_here = 1\nze")
            assert await editor.labels("new/new.py", 1, 2) == ["zebra_here"]
            editor.may_index.set()
            await editor.found("new/new.py", 0)
            assert set(await editor.labels("new/new.py", 1, 2)) == {"zebra_here", "zebra_stored"}
            shop.git("switch", "-q", "main")
            while await editor.labels("new/new.py", 1, 2) != ["zebra_here"]:
                await asyncio.sleep(0.1)

    asyncio.run(session())


def test_inline_completion_outside_git(tmp_path):
    write(root := tmp_path / "plain", baskets())
    text = WITH_SLIP[: WITH_SLIP.index("sum(")]

    async def session():
        async with editor_in(root) as editor:
            assert editor.offers.inline_completion_provider
            editor.open("new.py", text)
            await editor.found("new.py", 0)
            context = t.InlineCompletionContext(t.InlineCompletionTriggerKind.Automatic)
            params = t.InlineCompletionParams(context, **editor.at("new.py", 9, 999))
            found = await editor.client.text_document_inline_completion_async(params)
            assert [each.insert_text for each in found.items] == [
                "sum(prices) + self.shipping_cost"
            ]

    asyncio.run(session())


def test_no_failure_ends_it(shop):
    shop.write({"codenat.toml": "colour = 1\n"})

    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("notes.txt", "se")
            assert await editor.complete("notes.txt", 0, 2) is None
            assert await editor.complete("never_opened.py", 0, 0) is None
            editor.open("large.py", " " * 5_000_000)
            with pytest.raises(JsonRpcException, match="larger than 4 MiB"):
                await editor.complete("large.py", 0, 0)
            editor.open("new.py", "if a >")
            trigger = t.CompletionContext(t.CompletionTriggerKind.TriggerCharacter, ">")
            assert await editor.complete("new.py", 0, 6, context=trigger) is None
            while not any("colour" in each for each in editor.messages):
                await asyncio.sleep(0.02)
            shop.write({"codenat.toml": None})
            while "shipping_cost" not in await editor.labels("new.py", 99, 0):
                await asyncio.sleep(0.1)

    asyncio.run(session())


def test_the_embedding_example(shop):
    command = [sys.executable, ROOT / "examples/completion.py", shop.path / "basket1.py", "10"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "shipping_cost" in output


def test_notes_on_lines_that_read_alike_stay_apart():
    notes = [Note(None, "bad", offset, (0, 3)) for offset in (2, 8)]
    assert [each.offset for each in followed(notes, "import os\na\nbad\nb\nbad\n")] == [12, 18]
    assert [each.offset for each in followed(notes, "a\ngood\nb\nbad\n")] == [9]


@pytest.mark.parametrize("encoding", UNITS)
def test_a_cursor_between_two_emoji(encoding):
    codec, unit = UNITS[encoding]
    positions, between = (
        Positions("a\n😀😀b", encoding),
        t.Position(1, len("😀".encode(codec)) // unit),
    )
    assert (positions.offset(between), positions.range(3, 4).start) == (3, between)
