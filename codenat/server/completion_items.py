"""Completions as the protocol's items, each with what is known of its name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from lsprotocol import types

from codenat.completion.details import Describer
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
_SLOW_PARTS = {"documentation", "additionalTextEdits"}
_WHOLE_AT_ONCE = 3  # Items, for an editor that cannot ask for those parts of the chosen one.


@lru_cache(_FILES_KEPT)
def _summaries(text: str, language: Language) -> dict[tuple[str, str], str]:
    """Return the summary of each definition in some code, by its class and its name."""
    try:
        snippets = snippets_of_code(Code(text, language))
    except Refusal:
        return {}
    return {(one.owner, one.name): summary(one.doc) for one in reversed(snippets) if one.doc}


@dataclass(frozen=True)
class ItemWriter:
    """Writes the items of one request. `typed` is the part of the token that is there."""

    draft: Draft
    positions: Positions
    files: Files | None
    typed: str
    completions: list[Completion]
    describer: Describer

    def item(self, rank: int, is_whole: bool) -> types.CompletionItem:
        """Return one item. Only a whole one has its summary and its import."""
        completion = self.completions[rank]
        details = self.describer.details(completion.text, is_whole)
        token, draft, definition = completion.text, self.draft, details.definition
        kind = _KINDS.get(Role(definition.role), _Kind.Text) if definition else _Kind.Text
        is_keyword = category_of(token, draft.language) == Category.KEYWORD
        imports = [
            types.TextEdit(self.positions.range(draft.outward(start), draft.outward(end)), text)
            for start, end, text in details.import_edits
        ]
        about = details.signature, details.import_statement, f"{completion.probability:.0%}"
        place = self.positions.range(completion.start, completion.end)
        return types.CompletionItem(
            token,
            kind=_Kind.Keyword if is_keyword else kind,
            detail="  ".join(filter(None, about)),
            documentation=self._summary(definition, completion.start) if is_whole else None,
            sort_text=f"{rank:03}",
            filter_text=token if token.startswith(self.typed) else self.typed,
            text_edit=types.TextEdit(place, details.inserted),
            additional_text_edits=imports or None,
        )

    def _summary(self, definition: Definition | None, offset: int) -> str | None:
        """Return the first sentence of a function's or a class's documentation."""
        if not (self.files and definition and definition.body > 0):
            return None
        module = definition.module
        if module.path == self.draft.path:  # Without the cursor's line, it stays the same.
            code, at = self.draft.code.blanked, self.draft.inward(offset)
            text = code[: code.rfind("\n", 0, at) + 1] + code[at:].partition("\n")[2]
        else:
            text = "" if module.container else self.files.text(module.path)
        owner = module.opener(definition.scope) if module.is_class(definition.scope) else None
        names = [owner.name] if owner else list(map(module.spelling, definition.owner))
        summaries = _summaries(text, module.language)
        found = (summaries.get((name, definition.name)) for name in (*names, ""))
        return next(filter(None, found), None)


class CompletionItems:
    """The items of the latest request, which the editor may ask to have made whole."""

    def __init__(self, capabilities: Callable[[], types.ClientCapabilities]) -> None:
        self._capabilities = capabilities
        self._writer: ItemWriter | None = None
        self._request = 0

    @property
    def _resolves_slow_parts(self) -> bool:
        documents = self._capabilities().text_document
        item = documents.completion.completion_item if documents and documents.completion else None
        return bool(
            item and item.resolve_support and {*item.resolve_support.properties} >= _SLOW_PARTS
        )

    def listed(self, writer: ItemWriter) -> list[types.CompletionItem]:
        """Return the items of a new request."""
        self._writer, self._request = writer, self._request + 1
        ranks = range(len(writer.completions))
        whole = 0 if self._resolves_slow_parts else _WHOLE_AT_ONCE
        items = [writer.item(rank, rank < whole) for rank in ranks]
        for item in items:
            item.data = self._request
        return items

    def resolved(self, item: types.CompletionItem) -> types.CompletionItem:
        """Return the whole of an item. One of an earlier request stays as it is."""
        labels = [one.text for one in self._writer.completions] if self._writer else []
        if not (self._writer and item.data == self._request and item.label in labels):
            return item
        return self._writer.item(labels.index(item.label), is_whole=True)
