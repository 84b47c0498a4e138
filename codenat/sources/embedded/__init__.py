"""Find the code inside other files: the scripts of a component or a page, and a notebook's cells.

In go a file's text and its language, and out comes its `Code`. Take a notebook whose second cell
holds `%time total = add(rows)`:

1. `code_in` hands it to `notebooks`, which joins its Python cells into one text.
2. `magics` marks that line as no Python, and notes that it may read or define `total` and `rows`.
3. `cells` maps the joined text back to the JSON, so that a finding can name cell 2, line 1.

`markup` finds the scripts of HTML, Vue and Svelte. They keep their offsets, so they need no map.
These modules are imported only when such a file is met.
"""

import json
from contextlib import suppress

from codenat.sources.code import Code, Unreadable
from codenat.sources.languages import Language, containers, is_notebook, languages


def code_in(text: str, language: Language) -> Code:
    """Return the code in a file's whole text. Raise `Unreadable` if it holds none to read."""
    if not (container := language.container):
        return Code(text, language)
    if container.syntax == "notebook":
        from codenat.sources.embedded.notebooks import code_of_notebook

        return code_of_notebook(text, languages()[container.family])
    from codenat.sources.embedded.markup import code_of_component, code_of_page

    return code_of_page(text) if container.syntax == "page" else code_of_component(text)


def notebook_code(text: str) -> Code | None:
    """Return the code of a notebook's JSON, or None if it cannot be read."""
    with suppress(Unreadable):
        return code_in(text, containers()["notebook"])
    return None


def lexed_text(path: str, text: str) -> str:
    """Return the text that a stream's offsets count in. It differs only for a notebook."""
    if not is_notebook(path):
        return text
    return code.text if (code := notebook_code(text)) else ""


def in_cell(cell: int | None, line: int | None) -> str:
    """Return what follows a place in a notebook, as people are shown it."""
    return f" (cell {cell}, line {line})" if cell else ""


def as_written(path: str, code: str) -> str:
    """Return code as it must be written inside a file: in a notebook, as part of a JSON string."""
    return json.dumps(code, ensure_ascii=False)[1:-1] if is_notebook(path) else code
