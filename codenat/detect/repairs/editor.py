"""Turn a candidate into the edits that repair it.

Most repairs replace the marked text. One may also add an import, or rename the uses of an imported
name. None changes a key that a shorthand takes from a name.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from codenat.detect.analyses.respelling import is_captured
from codenat.detect.candidates import Candidate
from codenat.detect.repairs.import_statements import import_statement, imports_of, is_plain_import
from codenat.detect.repairs.tied_names import Shorthands, Tags
from codenat.detect.results import Cause, MissingImport
from codenat.semantics.module_namespaces import DEFAULT, EXPORT_LIST
from codenat.semantics.modules import Module
from codenat.semantics.spans import chain_start
from codenat.sources.code import Code
from codenat.sources.embedded import code_in
from codenat.sources.languages import containers, is_notebook
from codenat.sources.text import TextEdit
from codenat.syntax.parser import parse
from codenat.syntax.stream import IMPORT_LINE, REFERRING, Kind, Role
from codenat.syntax.tokens import Offsets

_HEADING = re.compile(r"""package\b|#!\[|["']use \w+["']|[rRuU]?["']""")
"""What must stay above a file's imports: its package, attributes, directives and docstring."""


class Repair(NamedTuple):
    """The edits that answer a candidate. Offsets are those of the file's stream."""

    edits: list[TextEdit]
    suggestion: str | None = None  # What takes the place of the marked text.
    obstacle: str = ""  # Why the candidate's edit cannot be made.


class _Editor:
    """Makes the repairs of one file, which it parses only if it must."""

    def __init__(self, module: Module, text: str) -> None:
        self._module, self._stream, self._text = module, module.stream, text

    @cached_property
    def _code(self) -> Code:
        module = self._module
        if not module.container or is_notebook(module.path):
            return Code(self._text, module.language)
        return code_in(self._text, containers()[module.container.name])

    @cached_property
    def _shorthands(self) -> Shorthands:
        return Shorthands(self._code)

    @cached_property
    def _tags(self) -> Tags:
        return Tags(self._code)

    def _with_tags(self, edits: list[TextEdit]) -> list[TextEdit]:
        """Return some edits in order, and with one of a JSX tag the same edit of its partner."""
        return sorted({mirrored for edit in edits for mirrored in self._tags.mirrored(edit)})

    def _replacing(self, tokens: range, text: str, is_same_value: bool) -> TextEdit | None:
        """Return the edit that replaces some tokens, or None if that would change a key too.

        A key is spelled out only if it is surely right: it may be as misspelt as its value.
        """
        start, end = self._stream.start.item(tokens[0]), self._stream.end.item(tokens[-1])
        if not (shorthand := self._shorthands.around(start, end)):
            return TextEdit(start, end, text)
        if not (shorthand.form and is_same_value):
            return None
        return TextEdit(start, end, shorthand.form.format(key=self._text[start:end], value=text))

    def repair(self, candidate: Candidate) -> Repair:
        diagnosis = candidate.diagnosis
        if diagnosis and diagnosis.missing_import:
            return Repair(list(self.importing(diagnosis.missing_import, candidate.token)))
        if not (text := candidate.replacement(self._text)):
            return Repair([], text)
        name, token = self._module.spelling(candidate.token), candidate.token
        binding = self._stream.binding.item(token)
        is_import = self._stream.role.item(token) == Role.IMPORT and len(candidate.span) == 1
        is_rename = diagnosis is not None and diagnosis.cause == Cause.RENAME
        if is_import and binding >= 0 and token in self._module.import_at:
            return self._rebinding(token, binding, text, is_rename)
        is_same_value = is_rename or text.endswith(f".{name}")
        twins = self._twins(token) if diagnosis and len(candidate.span) == 1 else []
        spans = [candidate.span, *(range(twin, twin + 1) for twin in twins)]
        edits = list(filter(None, (self._replacing(span, text, is_same_value) for span in spans)))
        if len(edits) < len(spans):
            return Repair([], obstacle=f"`{text}` may be meant, but that would change a key too")
        return Repair(self._with_tags(edits), edits[0].text)

    def _twins(self, token: int) -> list[int]:
        """Return the other uses of an undefined name on its line, which get no finding."""
        module, stream = self._module, self._stream

        def reference(use: int) -> list[str] | None:
            is_free = stream.role.item(use) in (*REFERRING, Role.MEMBER) and stream.binding[use] < 0
            first = chain_start(module, use) if is_free else -1
            return list(map(module.spelling, range(first, use + 1))) if first >= 0 else None

        line, chain = stream.on_line(stream.line.item(token)), reference(token)
        return [use for use in line if chain and use != token and reference(use) == chain]

    def _rebinding(self, token: int, binding: int, new: str, is_rename: bool) -> Repair:
        """Change an imported name, and with it each of its uses."""
        module, stream, old = self._module, self._stream, self._module.spelling(token)
        edits = [TextEdit(stream.start.item(token), stream.end.item(token), new)]
        mentions = stream.mentions.token[stream.mentions.binding == binding]
        is_mentioned = (stream.binding[mentions] != binding).any() or old in stream.read_outside
        is_quoted = stream.among([quote + old + quote for quote in "'\""])
        if is_rename and (exports := module.member(0, EXPORT_LIST)):
            is_quoted[exports.value] = False  # That item is a leftover with a repair of its own.
        if is_mentioned or is_quoted.any():
            return Repair([], obstacle=f"`{new}` may be meant, but text here names `{old}` too")
        home = stream.definitions.scope.item(binding)
        for use in np.flatnonzero(stream.binding == binding).tolist():
            if use == token:
                continue
            if is_captured(module, use, new, home):
                return Repair([], obstacle=f"`{new}` may be meant, but a variable has that name")
            if not (edit := self._replacing(range(use, use + 1), new, True)):
                return Repair([], obstacle=f"`{new}` may be meant, but that would change a key too")
            edits.append(edit)
        return Repair(self._with_tags(edits), new)

    def importing(self, missing: MissingImport, token: int) -> Iterator[TextEdit]:
        """Extend the list of names from that module, or else add a statement."""
        if edit := self._listing(missing, token):
            yield edit
        elif text := import_statement(missing, self._module):
            yield self._adding(text, token)

    def _listing(self, missing: MissingImport, token: int) -> TextEdit | None:
        """Add a name to the file's import from the same module, in order, if there is one."""
        module, stream = self._module, self._stream
        if missing.member != missing.name or module.rules.imports not in ("dotted", "path"):
            return None
        siblings = [
            named.member_token
            for named in imports_of(module)
            if named.module == missing.module and named.member not in (None, "*", DEFAULT)
            if named.member_token < token and (row := stream.binding.item(named.member_token)) >= 0
            if is_plain_import(module.bound(row))
        ]
        if not siblings:
            return None
        later = [sibling for sibling in siblings if module.spelling(sibling) > missing.name]
        neighbour = later[0] if later else siblings[-1]
        start, end = stream.start.item(neighbour), stream.end.item(neighbour)
        margin = self._text[stream.line_start[stream.line[neighbour] - 1] : start]
        is_wrapped = margin.isspace() and "\\" not in self._text[: start - len(margin)][-3:]
        gap = f",\n{margin}" if is_wrapped else ", "
        if later:
            return TextEdit(start, start, missing.name + gap)
        return TextEdit(end, end, gap + missing.name)

    def _adding(self, text: str, token: int) -> TextEdit:
        """Put a statement after the first block of imports, or else above all the code."""
        stream, code = self._stream, self._code.blanked
        source = self._code.parsable
        nodes = parse(self._code.language, source).root_node.named_children
        spans = np.array([node.byte_range for node in nodes if not node.is_extra], np.int64)
        heading = last = None
        for start, end in Offsets(code.encode()).characters(spans.reshape(-1, 2)).tolist():
            if end > stream.start[token]:
                break
            if stream.line_types[stream.line_type[stream.position(start)[0] - 1]] == IMPORT_LINE:
                last = start, end
            elif last:
                break
            elif _HEADING.match(code, start):
                heading = start, end
        if last and code[last[0] : last[1]].startswith("import (") and code[last[1] - 2] == "\n":
            return TextEdit(last[1] - 2, last[1] - 2, f"\n\t{text.removeprefix('import ')}")
        if anchor := last or heading:
            end = self._line_end(anchor[1])
            return TextEdit(end, end, "\n" * (1 if last else 2) + self._margin(anchor[0]) + text)
        start = stream.start.item(int((stream.kind != Kind.LAYOUT).argmax()))
        # A comment that touches the first statement is about that, unless it must open the file.
        for first, stop in stream.comments[stream.comments[:, 1] <= start][::-1].tolist():
            is_fixed = re.match(r"#!|//!|///\s*<|.*(coding[:=]|@ts-|@flow|@jsx)", code[first:stop])
            if is_fixed or code[first:start].count("\n\n"):
                break
            start = first
        gap = "\n\n\n" if code.startswith(("def ", "class ", "@"), start) else "\n\n"
        return TextEdit(start, start, text + gap + self._margin(start))

    def _margin(self, offset: int) -> str:
        """Return the indentation before an offset, unless code stands before it."""
        before = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return before if before.isspace() else ""

    def _line_end(self, offset: int) -> int:
        """Return the offset past a comment that ends the line, and not past any code."""
        code = self._code.blanked
        rest = re.compile(r"[ \t]*(?:#|//).*").match(code, offset)
        return offset + len(rest[0].rstrip()) if rest else offset


_editor = lru_cache(1)(_Editor)


def repair_of(candidate: Candidate, module: Module, text: str) -> Repair:
    """Return the repair of a candidate in a file, whose stream was lexed from `text`."""
    return _editor(module, text).repair(candidate)


def import_edits(missing: MissingImport, module: Module, text: str) -> list[TextEdit]:
    """Return the edits that add an import, for a name that is used at the end of a text."""
    last = int(np.flatnonzero(module.stream.kind != Kind.LAYOUT)[-1])
    return list(_editor(module, text).importing(missing, last))
