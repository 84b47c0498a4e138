"""Code inside other files: the scripts of a component or a page, and the cells of a notebook."""

import json
from contextlib import suppress

from codenat.sources.code import Code, Unreadable
from codenat.sources.languages import Language, containers, is_notebook, languages


def code_in(text: str, language: Language) -> Code:
    """Take a file's whole text. Raise `Unreadable` if it is a container without code to read."""
    if not (container := language.container):
        return Code(text, language)
    if container.syntax == "notebook":
        from codenat.sources.embedded.notebooks import code_of_notebook

        return code_of_notebook(text, languages()[container.family])
    from codenat.sources.embedded.markup import code_of_component, code_of_page

    return code_of_page(text) if container.syntax == "page" else code_of_component(text)


def notebook_code(text: str) -> Code | None:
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
