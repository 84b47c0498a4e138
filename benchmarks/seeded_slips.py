"""Make slips in real code, at most one in a file, and say whether a file is right again.

Only the lexer chooses where a slip goes, so that what the resolver can see has no say in it.
"""

import posixpath
import random
import re
import string
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from codenat.semantics.modules import Module
from codenat.semantics.standard_library import standard_words
from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex
from codenat.syntax.stream import IMPORT_LINE, REFERRING, Kind, Role
from codenat.syntax.tables import ScopeKind
from codenat.syntax.words import subwords

KINDS = ("typo", "rename", "import")
SHORTEST = 4  # Letters of a name that gets a typo or is renamed.
WORDS = ("amber", "birch", "cedar", "ember", "fjord", "grove", "heron", "islet", "lotus", "maple")
_TRIES = 30


class Slip(NamedTuple):
    """One mistake in a file."""

    kind: str
    is_member: bool  # Whether the name follows a dot or the like.
    right: str
    wrong: str
    line: int
    text: str  # Of the file with the slip.


def module_of(path: str, text: str) -> Module:
    """Lex a file."""
    language = language_of(path)
    assert language
    return Module(path, lex(text, language), language)


def mistyped(name: str, rng: random.Random) -> str:
    """Drop, add or change a letter, or swap two."""
    at = rng.choice([index for index, letter in enumerate(name) if letter.isalpha()])
    letter = rng.choice(string.ascii_uppercase if name[at].isupper() else string.ascii_lowercase)
    before, own, after = name[:at], name[at], name[at + 1 :]
    swapped = after[:1] + own + after[1:] if after[:1].isalpha() else after
    return before + rng.choice([after, own + letter + after, letter + after, swapped])


def former_name(name: str, rng: random.Random) -> str:
    """Invent a name in the same style. Half keep a word of the other."""
    prefix, core, suffix = re.split(r"([A-Za-z](?:\w*[A-Za-z0-9])?)", name, maxsplit=1)
    words = [*rng.sample(WORDS, 2), *subwords(core)[-1:] * rng.randrange(2)]
    if core.isupper() or "_" in core:
        text = "_".join(words).upper() if core.isupper() else "_".join(words)
    else:
        text = "".join(map(str.capitalize, words))
        text = text if core[0].isupper() else text[0].lower() + text[1:]
    return prefix + text + suffix


class Sources:
    """Some files without slips."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self.modules = {path: module_of(path, text) for path, text in texts.items()}
        self.homes = defaultdict[str, list[str]](list)
        """By name: the files that define it outside any function."""
        for path, module in self.modules.items():
            table, stream = module.stream.definitions, module.stream
            is_shared = (stream.scopes.kind[table.scope] <= ScopeKind.CLASS) & (table.scope >= 0)
            for number in set(table.name[is_shared & (table.role != Role.IMPORT)].tolist()):
                self.homes[stream.name(number).lstrip("$")].append(path)

    def respelled(self, path: str, names: Mapping[int, str]) -> str:
        """Return a file's text with other names at some tokens."""
        stream, text = self.modules[path].stream, self.texts[path]
        for token in sorted(names, reverse=True):
            text = text[: stream.start[token]] + names[token] + text[stream.end[token] :]
        return text

    def is_right(self, path: str, slip: Slip, text: str) -> bool:
        """Whether a text means what the file did. A shorthand may have kept its former key."""
        if slip.kind == "import":
            return self._has_same_imports(self.modules[path], module_of(path, text))
        for form in ("{wrong}: {right}", "{wrong} = {right}", "{right} as {wrong}"):
            if slip.kind == "rename":
                text = text.replace(form.format(wrong=slip.wrong, right=slip.right), slip.right)
        return text == self.texts[path]

    def _has_same_imports(self, old: Module, new: Module) -> bool:
        def code(module: Module) -> list[str]:
            stream = module.stream
            lines = np.array(stream.line_types)[stream.line_type[stream.line - 1]]
            tokens = np.flatnonzero((lines != IMPORT_LINE) & (stream.kind != Kind.LAYOUT))
            return list(map(module.spelling, tokens.tolist()))

        return code(old) == code(new) and self._imported(old) == self._imported(new)

    def _imported(self, module: Module) -> set[tuple[str, str | None, str]]:
        """A name that only one file defines is the same, whichever module passes it on."""
        imported = set()
        for row, imports in module.imports.items():
            name = module.stream.name(module.stream.definitions.name[row]) if row >= 0 else ""
            for named in imports:
                source = named.module.removeprefix("node:")
                roots = ("", "crate", "super", *module.path.split("/"))
                is_own = re.split(r"\W", source)[0] in roots
                if is_own and len(self.homes.get(named.member or "", ())) == 1:
                    source = self.homes[named.member or ""][0]
                imported.add((name, named.member, posixpath.normpath(source)))
        return imported


class Round:
    """Slips that do not touch each other, and the commit that came before them."""

    def __init__(self, sources: Sources, rng: random.Random) -> None:
        self._sources, self._rng = sources, rng
        self.slips: dict[str, Slip] = {}
        self._former = defaultdict[str, dict[int, str]](dict)  # By path and token.
        self._committed: dict[str, str] = {}
        self._homes: set[str] = set()  # The files with a renamed definition.
        self._near_slips: set[str] = set()  # The words on the lines of slips.
        self._renamed: set[str] = set()

    def committed(self) -> dict[str, str]:
        """Return the files as they were before the slips."""
        renamed = {path: self._sources.respelled(path, n) for path, n in self._former.items()}
        return {**self._sources.texts, **renamed, **self._committed}

    def add(self, path: str, kind: str) -> None:
        """Put a slip in a file, if it has a place for one."""
        module = self._sources.modules[path]
        stream = module.stream
        is_long = np.array([len(word.strip("$@_")) >= SHORTEST for word in stream.words], bool)
        is_use = np.isin(stream.role, [*REFERRING, Role.MEMBER]) & (stream.kind == Kind.NAME)
        uses = np.flatnonzero(is_use & is_long[stream.word]).tolist()
        make = {"typo": self._typo, "rename": self._rename, "import": self._import}[kind]
        for token in self._rng.sample(uses, min(len(uses), _TRIES)):
            line = stream.line.item(token)
            words = {module.spelling(n).lstrip("$") for n in stream.on_line(line)}
            if words.isdisjoint(self._renamed) and (made := make(module, token)):
                is_member = stream.role.item(token) == Role.MEMBER
                self.slips[path] = Slip(
                    kind, is_member, module.spelling(token), made[0], line, made[1]
                )
                self._near_slips |= words
                return

    def _typo(self, module: Module, token: int) -> tuple[str, str] | None:
        wrong = mistyped(module.spelling(token), self._rng)
        if wrong.lower() in map(str.lower, module.stream.words) or wrong.lstrip("$")[0].isdigit():
            return None
        return wrong, self._sources.respelled(module.path, {token: wrong})

    def _rename(self, module: Module, token: int) -> tuple[str, str] | None:
        """The commit has a former name, which stays on one line, or in all of an importing file."""
        stream, name = module.stream, module.spelling(token)
        wrong, binding = former_name(name, self._rng), stream.binding.item(token)
        definition = module.bound(binding) if binding >= 0 else None
        is_imported = definition is not None and definition.role == Role.IMPORT
        if is_imported and any(named.member != name for named in module.imports.get(binding, ())):
            return None  # The file has chosen that name itself, so it could keep it.
        is_left = (stream.line == stream.line[token]) | is_imported
        if (
            definition
            and stream.scopes.kind[definition.scope] > ScopeKind.CLASS
            and not is_imported
        ):
            home, renamed = module.path, {module.path: stream.binding == binding}
        else:
            bare, homes = name.lstrip("$"), self._sources.homes.get(name.lstrip("$"), [])
            is_own = len(homes) == 1 and bare not in standard_words(module.language.family)
            if not is_own or bare in self._near_slips:
                return None
            home, renamed = homes[0], dict(self._spelled(bare))
        is_left &= renamed[module.path]
        is_defined_there = is_left[stream.definitions.token].any() and not is_imported
        if home in self._homes or is_defined_there:
            return None
        self._homes.add(home)
        self._renamed |= {name.lstrip("$")} if len(renamed) > 1 else set()
        for path, marks in renamed.items():
            spelling = self._sources.modules[path].spelling
            for n in np.flatnonzero(marks).tolist():
                self._former[path][n] = spelling(n).replace(name.lstrip("$"), wrong.lstrip("$"))
        left = {n: self._former[module.path][n] for n in np.flatnonzero(is_left).tolist()}
        return wrong, self._sources.respelled(module.path, left)

    def _spelled(self, name: str) -> Iterable[tuple[str, np.ndarray]]:
        for path, module in self._sources.modules.items():
            stream = module.stream
            if name in stream.words or f"${name}" in stream.words:
                yield path, stream.among([name, f"${name}"]) & (stream.kind == Kind.NAME)

    def _import(self, module: Module, token: int) -> tuple[str, str] | None:
        """Drop a name from a list, or its whole line. Half of these slips are committed."""
        stream, text = module.stream, self._sources.texts[module.path]
        binding = stream.binding.item(token)
        if binding < 0 or binding not in module.imports or len(module.bound(binding).rows) > 1:
            return None
        at = module.bound(binding).token
        start, end, line = stream.start.item(at), stream.end.item(at), stream.line.item(at)
        if module.spelling(at + 1) == "," and module.spelling(at - 1) in ("import", "(", "{", ","):
            end = stream.start.item(at + 2)
        elif module.spelling(at - 1) == ",":
            start = stream.start.item(at - 1)
        elif (stream.line[stream.definitions.token] == line).sum() == 1 and not stream.scope[at]:
            start, end = stream.line_start.item(line - 1), text.find("\n", end) + 1
        else:
            return None
        # The import that is put back must not hold the former name of another slip.
        words = set(map(module.spelling, stream.on_line(line)))
        if not words.isdisjoint(self._renamed):
            return None
        self._near_slips |= words
        slipped = text[:start] + text[end:]
        if module_of(module.path, slipped).stream.unparsed.sum() > stream.unparsed.sum():
            return None
        if self._rng.randrange(2) and module.path not in self._homes:
            self._committed[module.path] = slipped
            self._homes.add(module.path)
        return "", slipped
