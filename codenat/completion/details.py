"""What an editor shows beside a completion, and what it writes with it."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from codenat.completion.context import CompletionContext
from codenat.completion.cursor import Cursor
from codenat.completion.lexical import Category, category_of
from codenat.completion.skeleton import STAND_IN
from codenat.detect.repairs.editor import import_edits
from codenat.detect.repairs.import_statements import (
    import_of,
    import_statement,
    is_plain_import,
    moved_import,
)
from codenat.detect.results import MissingImport
from codenat.semantics.answers import Absent, Answer, Namespace
from codenat.semantics.headings import heading_of
from codenat.semantics.modules import Definition, Import, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.visible_names import NamesAtCursor
from codenat.sources.exclusions import is_test
from codenat.sources.text import TextEdit
from codenat.syntax.lexer import lex
from codenat.syntax.stream import LONG_STRING, Role

_MOST_FILES = 4  # That are read to find one name's import.
_LONGEST_HEAD = 8000  # Characters. A file's imports stand within them.


class Details(NamedTuple):
    """What is known of one completion."""

    inserted: str  # The token, and what surely follows it.
    definition: Definition | None = None
    import_statement: str = ""
    import_edits: tuple[TextEdit, ...] = ()

    @property
    def signature(self) -> str:
        """The heading of the function that it names, if it names one."""
        is_function = self.definition and self.definition.is_function
        return heading_of(self.definition) if self.definition and is_function else ""


class Describer:
    """Works out the details of the completions at one cursor."""

    def __init__(self, context: CompletionContext, cursor: Cursor) -> None:
        self._context, self._cursor = context, cursor
        line_end = cursor.source.text.find("\n", cursor.start)
        after = cursor.source.text[cursor.start : line_end if line_end >= 0 else None]
        self._rest_of_line = after[len(cursor.typed + cursor.remainder) :].strip()

    def details(self, token: str, is_whole: bool) -> Details:
        """Describe a token that may stand at the cursor. The whole of that takes longer."""
        context = self._context
        if category_of(token, context.language) >= Category.KEYWORD:
            return Details(token)
        if (names := context.resolution) and names.namespace:
            member = _as_definition(names.namespace.member(token))
            if member and member.is_function and names.is_override and not self._rest_of_line:
                return Details(_override(member), member)
            return Details(token, member)
        may_be_keyword = context.begins_argument and names and token in names.keywords
        if context.outline.is_member[-1] or not (is_whole or may_be_keyword):
            return Details(token)
        if not (names := context.bare_resolution):
            return Details(token)
        meaning = names.bare_meaning(token)
        if self._is_keyword_argument(token, names, meaning):
            return Details(token + "=" * (not self._rest_of_line.startswith("=")))
        if is_whole and isinstance(meaning, Absent) and names.is_use:
            for missing, definition in self._imports(token, names):
                if statement := import_statement(missing, self._head):
                    edits = tuple(import_edits(missing, self._head, self._head_text))
                    return Details(token, definition, statement, edits)
        return Details(token, _as_definition(meaning))

    def _is_keyword_argument(self, token: str, names: NamesAtCursor, meaning: Answer) -> bool:
        """Whether a name opens a keyword argument."""
        context = self._context
        if not (context.begins_argument and names.model.rules.imports == "dotted"):
            return False
        # A variable that has the name of the next parameter is more likely passed in its place.
        is_next = context.parameters[context.argument :][:1] in ([token], [])
        is_passed = is_next and isinstance(meaning, Definition) and not names.follows_keyword
        return token in names.keywords and not is_passed

    @cached_property
    def _head_text(self) -> str:
        """The whole lines at the top of the buffer, before the cursor, and then a name."""
        text = self._cursor.source.text
        return text[: text.rfind("\n", 0, min(self._cursor.start, _LONGEST_HEAD)) + 1] + STAND_IN

    @cached_property
    def _head(self) -> Module:
        language = self._context.language
        return Module(self._context.view.path, lex(self._head_text, language), language)

    def _imports(
        self, name: str, names: NamesAtCursor
    ) -> Iterator[tuple[MissingImport, Definition | None]]:
        """Yield the ways to import a name: as the nearest files do, or from its one definition."""
        model, head = names.model, self._head

        def nearest(key: IndexKey) -> Iterator[Module]:
            paths = [path for path in model.files.paths(key, name) if path != head.path]
            paths = [path for path in paths if is_test(head.path) or not is_test(path)]
            paths.sort(key=lambda path: -len(posixpath.commonprefix([path, head.path])))
            return model.files.modules(paths[:_MOST_FILES])

        def is_there(missing: MissingImport) -> bool:
            source = model.imported_module(head, Import(missing.module, None, 0, 0, -1, -1))
            if isinstance(source, Namespace) and missing.member == name:
                source = source.member(name)
            return not isinstance(source, Absent)

        for other in nearest(IndexKey.USES):
            binding = other.member(0, name)
            missing = binding and is_plain_import(binding) and moved_import(binding, head)
            if binding and missing and is_there(missing):
                yield missing, _as_definition(model.follow(binding))
        definitions = [
            one for other in nearest(IndexKey.DECLARES) if (one := other.member(0, name))
        ]
        for one in definitions if len(definitions) == 1 else ():
            missing = one.role in (Role.CLASS, Role.FUNCTION) and import_of(one, head, model.files)
            if missing and is_there(missing):
                yield missing, one


def _as_definition(answer: Answer) -> Definition | None:
    return answer if isinstance(answer, Definition) else None


def _override(method: Definition) -> str:
    """Return the heading of a method that overrides another. Where overloads differ, its name."""
    headings = set(map(heading_of, method.split_rows()))
    if len(headings) > 1 or LONG_STRING in (heading := headings.pop()):
        return method.name
    return heading + ":" * (method.module.rules.imports == "dotted")
