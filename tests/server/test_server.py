"""The language server, as an editor sees it."""

import asyncio
import subprocess
import sys

import pytest
from lsprotocol import types as t
from support import ROOT, SLIP_LINE, WITH_SLIP, Repo, baskets, write
from support.editor import UNITS, editor_in

from codenat.server.positions import Positions
from codenat.server.tracking import TrackedFinding, relocated
from codenat.sources.watching import Stamps, settings_stamps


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
            action, *_ = await editor.client.text_document_code_action_async(params)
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
            await editor.found("new/new.py", 1)  # `ze` is not defined.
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
            editor.open("new.py", "if a >")
            trigger = t.CompletionContext(t.CompletionTriggerKind.TriggerCharacter, ">")
            assert await editor.complete("new.py", 0, 6, context=trigger) is None
            while not any("colour" in each for each in editor.messages):
                await asyncio.sleep(0.02)
            shop.write({"codenat.toml": None})
            while "shipping_cost" not in await editor.labels("new.py", 99, 0):
                await asyncio.sleep(0.1)

    asyncio.run(session())


def test_quick_fixes_answer_only_a_request_for_their_kind(shop):
    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("basket0.py", WITH_SLIP)
            await editor.found("basket0.py", 1)
            for only in (None, [""], ["refactor", "quickfix"]):
                assert len(await editor.fixes("basket0.py", only)) == 3
            for only in (["source.fixAll"], ["quickfix.other"], ["quick"]):
                assert not await editor.fixes("basket0.py", only)

    asyncio.run(session())


def test_open_documents_follow_the_settings(shop):
    allowed = 'allow = ["shiping_cost"]\n'
    shop.write({"pyproject.toml": "[tool.codenat]\ncolour = 1\n", "src/a.py": WITH_SLIP})

    async def session():
        async with editor_in(shop.path) as editor:

            async def after(files, count, is_watched=True):
                shop.write(files)
                if is_watched:
                    events = [
                        t.FileEvent(editor.uri(each), t.FileChangeType.Changed) for each in files
                    ]
                    params = t.DidChangeWatchedFilesParams(events)
                    editor.client.workspace_did_change_watched_files(params)
                await editor.found("src/a.py", count)

            editor.open("src/a.py", WITH_SLIP)
            assert "colour" in await editor.told(1)
            await after({"pyproject.toml": "[tool.codenat]\n"}, 1, is_watched=False)
            await after({"codenat.toml": allowed}, 0, is_watched=False)
            await after({"codenat.toml": None}, 1)
            await after({"src/.gitattributes": "a.py linguist-generated\n"}, 0)
            await after({"src/.gitattributes": ""}, 1)
            assert len(editor.messages) == 1
            shop.write({"pyproject.toml": "[tool.codenat]\ncolour = 1\n"})
            assert "colour" in await editor.told(2)
            await after({"pyproject.toml": f"[tool.codenat]\n{allowed}"}, 0)

    asyncio.run(session())


def test_a_change_behind_a_link_to_settings_is_noticed(tmp_path):
    write(tmp_path, {"root/a.py": "", "elsewhere/one.toml": "", "elsewhere/two.toml": ""})
    root, target = tmp_path / "root", tmp_path / "elsewhere/current.toml"
    (root / "codenat.toml").symlink_to(target)
    for change in (
        lambda: target.symlink_to("one.toml"),
        lambda: target.write_text("allow = []"),
        lambda: (target.unlink(), target.symlink_to("two.toml")),
    ):
        stamps, before = Stamps(root, ["a.py"], ["a.py"]), settings_stamps(root, "a.py")
        assert not stamps.have_changed()
        change()
        assert stamps.have_changed()
        assert settings_stamps(root, "a.py") != before


@pytest.mark.parametrize(
    ("tail", "reason"),
    [("#" * 5_000_000, "larger than 4 MiB"), ("(" * 7000 + ")" * 7000, "levels deep")],
    ids=["size", "depth"],
)
def test_a_buffer_past_a_limit_gets_empty_answers_and_one_message(shop, tail, reason):
    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("basket0.py", WITH_SLIP)
            await editor.found("basket0.py", 1)
            editor.change("basket0.py", WITH_SLIP + tail)
            client, place = editor.client, editor.at("basket0.py", 9, 16)
            document = place["text_document"]
            client.text_document_did_save(t.DidSaveTextDocumentParams(document))
            await editor.found("basket0.py", 0)
            context = t.InlineCompletionContext(t.InlineCompletionTriggerKind.Invoked)
            inline = t.InlineCompletionParams(context, **place)
            assert await client.text_document_inline_completion_async(inline) is None
            assert await client.text_document_hover_async(t.HoverParams(**place)) is None
            assert await editor.complete("basket0.py", 9, 16) is None
            assert not await editor.fixes("basket0.py")
            assert [reason in each for each in editor.messages] == [True]
            editor.change("basket0.py", WITH_SLIP)
            assert "sum" in await editor.labels("basket0.py", 9, 16)

    asyncio.run(session())


def test_documents_that_are_no_files(shop):
    new, old = "untitled:Untitled-1", f"git:{shop.path}/basket0.py?HEAD"

    async def session():
        async with editor_in(shop.path) as editor:
            editor.open(old, WITH_SLIP)
            editor.open("untitled:Untitled-2", "ship", "plaintext")
            editor.open(new, "lambda self: self.ship", "python")
            await editor.found(new, 0)
            assert (await editor.labels(new, 0, 22))[0] == "shipping_cost"
            assert (await editor.labels(old, 9, 35))[0] == "shipping_cost"
            assert await editor.complete("untitled:Untitled-2", 0, 4) is None
            editor.change(new, WITH_SLIP)
            [diagnostic] = await editor.found(new, 1)
            known = {new, *map(editor.uri, baskets())}
            assert {each.location.uri for each in diagnostic.related_information} <= known
            assert [list(each.edit.changes) for each in await editor.fixes(new)] == [[new]] * 2
            assert (list(editor.diagnostics), editor.messages) == ([new], [])

    asyncio.run(session())
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize("in_git", [True, False])
def test_the_evidence_is_named_through_the_editors_links(tmp_path, in_git):
    real = Repo(tmp_path / "real").path if in_git else tmp_path / "real"
    slip = "def postage(self, parcels):\n    return len(parcels) * self.shiping_cost\n"
    write(real, {f"src/{name}": text for name, text in baskets().items()} | {"bin/a.py": slip})
    (link := tmp_path / "a link").symlink_to(real)
    (real / "tools").symlink_to("bin")
    (real / "b.py").symlink_to("bin/a.py")

    async def session():
        async with editor_in(link) as editor:
            for name in ("bin/a.py", "tools/a.py", "b.py", real / "bin/a.py"):
                editor.open(name, slip)
                [diagnostic] = await editor.found(name, 1)
                folder = link if isinstance(name, str) else real
                known = {(folder / "src" / each).as_uri() for each in baskets()}
                assert {each.location.uri for each in diagnostic.related_information} <= known

    asyncio.run(session())


def test_the_embedding_example(shop):
    command = [sys.executable, ROOT / "examples/completion.py", shop.path / "basket1.py", "10"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "shipping_cost" in output


def test_findings_on_lines_that_read_alike_stay_apart():
    found = [TrackedFinding(None, "bad", offset, (0, 3), "") for offset in (2, 8)]
    assert [each.offset for each in relocated(found, "import os\na\nbad\nb\nbad\n")] == [12, 18]
    assert [each.offset for each in relocated(found, "a\ngood\nb\nbad\n")] == [9]


@pytest.mark.parametrize("encoding", UNITS)
def test_a_cursor_between_two_emoji(encoding):
    codec, unit = UNITS[encoding]
    positions, between = (
        Positions("a\n😀😀b", encoding),
        t.Position(1, len("😀".encode(codec)) // unit),
    )
    assert (positions.offset(between), positions.range(3, 4).start) == (3, between)
