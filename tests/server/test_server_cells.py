"""Notebook cells, which VS Code sends as documents of their own."""

import asyncio

from support.editor import editor_in


def test_a_cell_is_completed_from_its_notebooks_repository(shop, tmp_path):
    shop.write({"notes/my costs.ipynb": '{"cells": [], "nbformat": 4}'})
    (workspace := tmp_path / "elsewhere").mkdir()
    notebook = (shop.path / "notes/my costs.ipynb").as_uri().removeprefix("file://")
    first, second = (f"vscode-notebook-cell:{notebook}#W{n}sZmlsZQ%3D%3D" for n in (0, 1))
    unsaved = "vscode-notebook-cell:Untitled-1.ipynb?jupyter-notebook#W0sdW50aXRsZWQ%3D"

    async def session():
        async with editor_in(workspace) as editor:
            editor.open(first, "%matplotlib inline\nlambda self: self.ship", "python")
            editor.open(second, "print(from_the_first_cell)", "python")
            editor.open(unsaved, "zebra = 1\nprint(ze", "python")
            while (await editor.labels(first, 1, 22))[:1] != ["shipping_cost"]:
                await asyncio.sleep(0.05)
            editor.change(second, "zebu = 1\nprint(ze")
            assert await editor.labels(second, 1, 8) == ["zebu"]
            assert await editor.labels(unsaved, 1, 8) == ["zebra"]
            # A cell alone lacks the names of the others, so it is not checked.
            assert (editor.diagnostics, editor.messages) == ({}, [])

    asyncio.run(session())
