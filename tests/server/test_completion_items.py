"""What a completion's item shows, and what it writes."""

import asyncio

from lsprotocol import types as t
from support import SLIP, WITH_SLIP
from support.editor import edited, editor_in

POST = '''class Post:
    def send(self, parcel, *, express: bool = False) -> int:
        """Hand a parcel to the driver. It is weighed first."""
        return len(parcel) * express
'''
OPENING = "from post import Post\n\n\n"
WRITTEN = {
    # What is typed, with | for a cursor that is not at the end; the item; and the text after it.
    f"{OPENING}Post().send(1, exp": ("express", f"{OPENING}Post().send(1, express="),
    f"{OPENING}Post().send(1, exp|=True)": ("express", f"{OPENING}Post().send(1, express=True)"),
    f"{OPENING}parcel = 1\nPost().send(par": ("parcel", f"{OPENING}parcel = 1\nPost().send(parcel"),
    "sorted([], rev": ("reverse", "sorted([], reverse="),
    f"{OPENING}class Air(Post):\n    def se": (
        "send",
        f"{OPENING}class Air(Post):\n    def send(self, parcel, *, express: bool = False) -> int:",
    ),
    f"{OPENING}class Air(Post):\n    def se|(self):": (
        "send",
        f"{OPENING}class Air(Post):\n    def send(self):",
    ),
    "import os\n\nx = Pos": ("Post", "import os\nfrom post import Post\n\nx = Post"),
    f"{OPENING}x = Pos": ("Post", f"{OPENING}x = Post"),
}


async def items_at(editor, typed):
    before = typed.partition("|")[0]
    editor.change("new.py", typed.replace("|", ""))
    place = before.count("\n"), len(before.rpartition("\n")[2])
    letter = t.CompletionContext(t.CompletionTriggerKind.TriggerCharacter, before[-1])
    return {
        one.label: one for one in (await editor.complete("new.py", *place, context=letter)).items
    }


def test_items_have_their_details_and_write_what_surely_follows(shop):
    shop.commit("Add", {"post.py": POST})

    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("new.py", "")
            await editor.found("new.py", 0)
            items = await items_at(editor, f"{OPENING}Post().")
            assert items["send"].detail.startswith("send(self, parcel, *, express: bool = False)")
            assert items["send"].documentation == "Hand a parcel to the driver."
            own = await items_at(editor, 'def tally(rows):\n    """Count."""\n\n\nx = tal')
            assert (own["tally"].documentation, own["tally"].detail[:11]) == (
                "Count.",
                "tally(rows)",
            )
            for typed, (label, expected) in WRITTEN.items():
                item, text = (await items_at(editor, typed))[label], typed.replace("|", "")
                for edit in (item.text_edit, *(item.additional_text_edits or ())):
                    text = edited(text, edit)
                assert text == expected

    asyncio.run(session())


def test_a_later_item_gets_its_import_when_the_editor_asks(shop):
    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("new.py", "")
            await editor.found("new.py", 0)
            last = list((await items_at(editor, "import os\n\nx = Baske")).values())[-1]
            assert not last.additional_text_edits
            [edit] = (await editor.client.completion_item_resolve_async(last)).additional_text_edits
            assert edit.new_text == f"\nfrom {last.label.lower()} import {last.label}"
            await items_at(editor, "x = Baske")
            assert await editor.client.completion_item_resolve_async(last) == last

    asyncio.run(session())


def test_an_editor_that_can_ask_for_the_slow_parts_gets_them_only_then(shop):
    shop.commit("Add", {"post.py": POST})

    async def session():
        async with editor_in(
            shop.path, resolves=["documentation", "additionalTextEdits"]
        ) as editor:
            editor.open("new.py", "")
            await editor.found("new.py", 0)
            resolve = editor.client.completion_item_resolve_async
            send = (await items_at(editor, f"{OPENING}Post()."))["send"]
            assert send.detail.startswith("send(self, parcel") and not send.documentation
            assert (await resolve(send)).documentation == "Hand a parcel to the driver."
            post = (await items_at(editor, "x = Pos"))["Post"]
            assert not post.additional_text_edits
            [edit] = (await resolve(post)).additional_text_edits
            assert "from post import Post" in edit.new_text
            reverse = (await items_at(editor, "sorted([], rev"))["reverse"]
            assert reverse.text_edit.new_text == "reverse="

    asyncio.run(session())


def test_findings_come_at_a_pause_in_typing(shop):
    async def session():
        async with editor_in(shop.path) as editor:
            editor.open("basket0.py", WITH_SLIP.removesuffix(SLIP))
            await editor.found("basket0.py", 0)
            editor.change("basket0.py", WITH_SLIP)
            [finding] = await editor.found("basket0.py", 1)
            assert "shipping_cost" in finding.message

    asyncio.run(session())
