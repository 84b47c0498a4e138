"""Completions as the protocol's items, each with what is known of its name."""

from functools import lru_cache

from lsprotocol import types

from codenat.completion.details import Details
from codenat.completion.lexical import Category, category_of
from codenat.completion.results import Completion
from codenat.search.prose import summary
from codenat.search.snippets import snippets_of_code
from codenat.semantics.files import Files
from codenat.semantics.modules import Definition
from codenat.server.positions import Positions
from codenat.sources.code import Code
from codenat.sources.drafts import Draft
from codenat.sources.languages import Language
from codenat.syntax.limits import Refusal
from codenat.syntax.stream import Role

_Kind = types.CompletionItemKind
_KINDS = {
    Role.FUNCTION: _Kind.Function,
    Role.METHOD: _Kind.Method,
    Role.CLASS: _Kind.Class,
    Role.FIELD: _Kind.Field,
    Role.VARIABLE: _Kind.Variable,
    Role.PARAMETER: _Kind.Variable,
}
_FILES_KEPT = 64


@lru_cache(_FILES_KEPT)
def _summaries(text: str, language: Language) -> dict[tuple[str, str], str]:
    """Return the summary of each definition in some code, by its class and its name."""
    try:
        snippets = snippets_of_code(Code(text, language))
    except Refusal:
        return {}
    return {(one.owner, one.name): summary(one.doc) for one in reversed(snippets) if one.doc}


class ItemWriter:
    """Writes the items of one request. `typed` is the part of the token that is there."""

    def __init__(self, draft: Draft, positions: Positions, files: Files | None, typed: str) -> None:
        self._draft, self._positions, self._files, self._typed = draft, positions, files, typed

    def item(self, rank: int, completion: Completion, details: Details) -> types.CompletionItem:
        """Return one item. Its rank keeps the editor from sorting by name."""
        token, draft, definition = completion.text, self._draft, details.definition
        kind = _KINDS.get(Role(definition.role), _Kind.Text) if definition else _Kind.Text
        is_keyword = category_of(token, draft.language) == Category.KEYWORD
        imports = [
            types.TextEdit(self._positions.range(draft.outward(start), draft.outward(end)), text)
            for start, end, text in details.import_edits
        ]
        about = details.signature, details.import_statement, f"{completion.probability:.0%}"
        place = self._positions.range(completion.start, completion.end)
        return types.CompletionItem(
            token,
            kind=_Kind.Keyword if is_keyword else kind,
            detail="  ".join(filter(None, about)),
            documentation=self._summary(definition, completion.start) if definition else None,
            sort_text=f"{rank:03}",
            filter_text=token if token.startswith(self._typed) else self._typed,
            text_edit=types.TextEdit(place, details.inserted),
            additional_text_edits=imports or None,
        )

    def _summary(self, definition: Definition, offset: int) -> str | None:
        """Return the first sentence of a function's or a class's documentation."""
        module = definition.module
        if not (self._files and (definition.is_function or definition.role == Role.CLASS)):
            return None
        if module.path == self._draft.path:  # Without the cursor's line, it stays the same.
            code, at = self._draft.code.blanked, self._draft.inward(offset)
            text = code[: code.rfind("\n", 0, at) + 1] + code[at:].partition("\n")[2]
        else:
            text = "" if module.container else self._files.text(module.path)
        owner = module.opener(definition.scope) if module.is_class(definition.scope) else None
        names = [owner.name] if owner else list(map(module.spelling, definition.owner))
        summaries = _summaries(text, module.language)
        found = (summaries.get((name, definition.name)) for name in (*names, ""))
        return next(filter(None, found), None)
