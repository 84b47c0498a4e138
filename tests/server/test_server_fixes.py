"""The language server's quick fixes, and its own request for surprisal."""

import asyncio
import os

import pytest
from lsprotocol import types as t
from support import SLIP_LINE, WITH_SLIP, write
from support.editor import UNITS, edited, editor_in


def test_the_comment_follows_unsaved_edits_and_silences_the_finding(shop):
    text = WITH_SLIP.replace("\n", "\r\n")

    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("basket0.py", text)
            await editor.found("basket0.py", 1)
            editor.change("basket0.py", moved := f"# One.\r\n{text}")
            repair, ignore, _ = await editor.fixes("basket0.py")
            assert (repair.is_preferred, ignore.is_preferred) == (True, False)
            [edit] = ignore.edit.changes[editor.uri("basket0.py")]
            silenced = edited(moved, edit)
            assert silenced == f"{moved.rstrip()}  # codenat: ignore[name]\r\n"
            editor.open("basket1.py", silenced)
            await editor.found("basket1.py", 0)

    asyncio.run(session())


def test_a_missing_import_is_added_where_the_imports_are_by_now(shop):
    text = "import os\r\n\r\nprint(json.dumps(os.name))\r\n"

    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("new.py", text)
            await editor.found("new.py", 1)
            editor.change("new.py", moved := f"# One.\r\n{text}")
            repair, *_ = await editor.fixes("new.py")
            [edit] = repair.edit.changes[editor.uri("new.py")]
            assert repair.title == "Import `json`"
            assert edited(moved, edit) == moved.replace("os\r\n", "os\r\nimport json\r\n")

    asyncio.run(session())


@pytest.mark.parametrize("applies_edits", [True, False])
def test_a_client_that_takes_no_code_action_literals_gets_commands(shop, applies_edits):
    async def session():
        async with editor_in(
            shop.path, takes_literals=False, applies_edits=applies_edits
        ) as editor:
            assert editor.offers.code_action_provider is True
            editor.open("basket0.py", WITH_SLIP)
            await editor.found("basket0.py", 1)
            commands = await editor.fixes("basket0.py")
            assert {type(command) for command in commands} == {t.Command}
            assert len(commands) == (3 if applies_edits else 1)
            if applies_edits:
                await editor.execute(commands[0])
                [edit] = (await editor.edits.get()).changes[editor.uri("basket0.py")]
                assert edited(WITH_SLIP, edit) == WITH_SLIP.replace("shiping", "shipping")

    asyncio.run(session())


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        ("codenat.toml", None, b'allow = ["shiping_cost"]\n'),
        (
            "pyproject.toml",
            b'[tool.codenat]\r\nallow = ["a"]  # caf\xe9\r\n',
            b'[tool.codenat]\r\nallow = ["a", "shiping_cost"]  # caf\xe9\r\n',
        ),
    ],
)
def test_allowing_a_name_writes_the_settings_and_clears_every_file(shop, file, before, after):
    shop.write({file: before} if before else {})

    async def session():
        async with editor_in(shop.path) as editor:
            assert list(editor.offers.execute_command_provider.commands) == ["codenat.allow"]
            for name in ("basket0.py", "basket1.py"):
                editor.open(name, WITH_SLIP)
                await editor.found(name, 1)
            await editor.execute((await editor.fixes("basket0.py"))[-1].command)
            assert (shop.path / file).read_bytes() == after
            for name in ("basket0.py", "basket1.py"):
                await editor.found(name, 0)

    asyncio.run(session())


def test_settings_outside_the_project_are_not_written_and_messages_hold_no_link(shop, tmp_path):
    write(tmp_path, {"shared.toml": ""})
    (shop.path / "codenat.toml").symlink_to(tmp_path / "shared.toml")

    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("basket0.py", WITH_SLIP)
            await editor.found("basket0.py", 1)
            await editor.execute((await editor.fixes("basket0.py"))[-1].command)
            assert "a link out of the project" in await editor.told(1)
            assert (tmp_path / "shared.toml").read_text() == ""
            write(tmp_path, {"shared.toml": '"[a](b)" = 1\n'})
            assert "[a] (b)" in await editor.told(2)

    asyncio.run(session())


def test_only_a_name_can_be_allowed(shop):
    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("new.py", "def f(n):\n    return n == 1 and n == 2\n")
            await editor.found("new.py", 1)
            actions = await editor.fixes("new.py")
            assert actions[-1].title.startswith("Ignore")

    asyncio.run(session())


@pytest.mark.parametrize("encoding", UNITS)
def test_surprisal_is_that_of_a_scan_in_the_agreed_units(shop, encoding):
    text = WITH_SLIP.replace("\n", "\r\n")
    shop.write({"basket0.py": text})
    explained = shop.project.explain("basket0.py", SLIP_LINE).tokens
    shop.git("restore", ".")  # The buffer is scored, and not the file.

    async def session():
        async with editor_in(shop.path, encoding) as editor:
            editor.open("basket0.py", text)
            tokens = (await editor.surprisal("basket0.py")).tokens
            last = [each for each in tokens if each.range.start.line == SLIP_LINE - 1]
            assert [each.bits for each in last] == pytest.approx(
                [each.bits for each in explained], abs=0.01
            )
            most = max(last, key=lambda each: each.range.start.character)
            marked = edited(text, t.TextEdit(most.range, "?"), encoding)
            assert marked == text.replace("shiping_cost", "?")
            editor.change("basket0.py", "# No code.")
            assert not (await editor.surprisal("basket0.py")).tokens
            assert await editor.surprisal("never_opened.py") is None

    asyncio.run(session())


def test_a_request_for_surprisal_holds_up_no_other(shop, tmp_path):
    """Learning stands still while git waits for its configuration to come through a pipe."""
    os.mkfifo(pipe := tmp_path / "pipe")

    async def session():
        async with editor_in(shop.path) as editor:
            editor.may_index.clear()
            editor.open("new.py", "zebra = 1\nze")
            assert await editor.labels("new.py", 1, 2) == ["zebra"]
            held = os.open(pipe, os.O_RDWR)
            (tmp_path / "gitconfig").symlink_to(pipe)
            waiting = editor.surprisal("new.py")
            assert await editor.labels("new.py", 1, 2) == ["zebra"]
            assert not waiting.done()
            (tmp_path / "gitconfig").unlink()
            os.close(held)
            editor.may_index.set()
            assert len((await waiting).tokens) == 4

    asyncio.run(session())


def test_an_untitled_document_may_name_its_language_by_a_suffix(shop):
    async def session():
        async with editor_in(shop.path) as editor:
            for name in ("cs", "jsx"):
                editor.open(f"untitled:{name}", "var zebra = ze", name)
                assert await editor.labels(f"untitled:{name}", 0, 14) == ["zebra"]

    asyncio.run(session())


def test_only_the_script_of_a_component_is_scored(shop):
    text = "<template><p>Hello</p></template>\n<script>\nlet a = 1;\n</script>\n"

    async def session():
        async with editor_in(shop.path) as editor:
            for name in ("a.vue", "untitled:a"):
                editor.open(name, text, "vue")
                tokens = (await editor.surprisal(name)).tokens
                assert [each.range.start.line for each in tokens] == [2] * 5

    asyncio.run(session())
