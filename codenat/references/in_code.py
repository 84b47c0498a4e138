"""Find the occurrences in a file of code. The tokens around a string say which slot it is in."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

import numpy as np

from codenat.arrays import covered
from codenat.references.occurrences import (
    DOTTED_NAME,
    VARIABLE,
    Group,
    GroupKind,
    Occurrence,
    as_keys,
    as_use,
)
from codenat.semantics.modules import Module
from codenat.semantics.runtime_names import stem_of
from codenat.syntax.brackets import CLOSERS, OPENERS, enclosing_brackets
from codenat.syntax.stream import Kind, Role
from codenat.syntax.strings import string_value
from codenat.syntax.tables import ScopeKind
from codenat.syntax.words import bare, subwords

OPTION = re.compile(r"(?<![\w-])--([a-z][a-z\d]*(?:[-_][a-z\d]+)*)(?![\w-])")
_WORD, _PART = re.compile(r"\w\w+"), re.compile(r"\w+")
_BINDING = (":", "=>", "=", ":=", "to")  # What stands between a key or a variable and its value.
_COMPARING = ("==", "===", "!=", "!==")
_ENDING = {",", ";", ":", "?", "&&", "||", "and", "or", "else", "{", *CLOSERS}
_WRITING = {"set", "setdefault", "setenv", "put", "putenv", "define"}
_DECLARING = {"option", "argument", "flag", "flags", "switch", "opts", "parser"}
_FALLING_BACK = ("default", "fallback", "context")
_GO_FLAG = re.compile(r"(?i:flags?|fs) (?:Bool|String|U?[iI]nt|Float|Duration)\w*")
_WITH_DEFAULTS = {kind for kind in GroupKind if kind.is_lookup}
_MOST_ARGUMENTS = 3  # A later one is seldom a name.
_LOOSE, _ENVIRONMENT = Group(GroupKind.LOOSE), Group(GroupKind.ENVIRONMENT)
_READ = Group(GroupKind.ENVIRONMENT_READ)
_WORDS, _DOTTED = Group(GroupKind.WORD), Group(GroupKind.DOTTED)
_OF_ENVIRONMENT = {"env", "environ", "environment", "getenv", "setenv", "putenv"}


def words_in_code(module: Module) -> Iterator[Occurrence]:
    """Yield the words of a file's strings, and the first part of each dotted name among them."""
    stream = module.stream
    spellings = map(stream.words.__getitem__, set(stream.word[stream.kind == Kind.STRING].tolist()))
    texts = [*spellings, *stream.long_strings]
    yield from map(Occurrence, repeat(_WORDS), set(_WORD.findall(" ".join(texts))))
    firsts = {
        match[0]
        for text in texts
        if DOTTED_NAME.fullmatch(text[1:-1]) and (match := _PART.search(text))
    }
    yield from map(Occurrence, repeat(_DOTTED), firsts)


def occurrences_in_code(module: Module) -> Iterator[Occurrence]:
    """Yield the names that a file uses in slots, and those that it declares."""
    reader = _Reader(module)
    yield from reader.keys()
    yield from reader.strings()
    yield from reader.attributes()
    if module.is_broken and not module.language.compiled:  # Its keys may have been misread.
        yield from (Occurrence(Group(GroupKind.UNPARSED), bare(w)) for w in module.damage.names)
    if not module.rules.macros:
        yield from _definitions(module)


def _definitions(module: Module) -> Iterator[Occurrence]:
    """Yield the names that a file defines outside its functions."""
    stream, table = module.stream, module.stream.definitions
    is_shown = (table.scope >= 0) & (stream.scopes.kind[table.scope] <= ScopeKind.CLASS)
    stem = stem_of(module.path, module.rules.index)
    for row in np.flatnonzero(is_shown & (table.role != Role.IMPORT)).tolist():
        name, role = bare(stream.name(table.name.item(row))), table.role.item(row)
        scope, offset = table.scope.item(row), stream.start.item(table.token.item(row))
        is_variable = not scope and role in (Role.VARIABLE, Role.GLOBAL)
        kind = GroupKind.VARIABLES if is_variable else GroupKind.DEFINITIONS
        yield Occurrence(Group(kind, module.path), name, offset)
        if role in (Role.FUNCTION, Role.METHOD) and not module.language.compiled:
            owner = opener.name if (opener := module.opener(scope)) else stem
            for short in _names_of_owner(owner):
                yield Occurrence(Group(GroupKind.HANDLERS), f"{short}.{name}", offset)


@lru_cache(256)
def _names_of_owner(owner: str) -> list[str]:
    """Return the names by which a route may call a class: `UserPostsController` or `user_posts`."""
    return list(filter(None, (owner, "_".join(subwords(owner)[:-1]))))


@lru_cache(1 << 12)
def _is_writer(callee: str) -> bool:
    return not _WRITING.isdisjoint(subwords(callee)[:1])


@lru_cache(1 << 12)
def _declares_options(callee: str) -> bool:
    return not _DECLARING.isdisjoint(subwords(callee))


@lru_cache(1 << 12)
def _is_environment(name: str) -> bool:
    return not _OF_ENVIRONMENT.isdisjoint(subwords(name))


def _written_to(receiver: str) -> Group:
    return _ENVIRONMENT if _is_environment(receiver) else Group(GroupKind.WRITTEN, receiver)


def _for_name(group: Group, name: str) -> Group:
    """Return the group of a name. All ways of reading an environment variable are one slot."""
    is_lookup = group.kind <= GroupKind.ATTRIBUTE and not group.position
    return (
        _READ if is_lookup and _is_environment(group.name) and VARIABLE.fullmatch(name) else group
    )


class _Reader:
    """Reads one file. `token` is an index into its stream."""

    def __init__(self, module: Module) -> None:
        self._module, self._stream, self._spelling = module, module.stream, module.spelling
        stream, arguments, items = module.stream, module.stream.arguments, module.stream.items
        is_bracket = stream.kind != Kind.STRING
        opens, closes = (stream.among(list(b)) & is_bracket for b in (OPENERS, CLOSERS))
        self._opener = enclosing_brackets(opens, closes)  # Of the bracket that is open after each.

        is_key = stream.role == Role.KEY
        is_key[items.first[(items.is_key > 0) & (items.stop == items.first + 1)]] = True
        is_key &= ~np.roll(stream.among(["case", "when"]), 1)
        self._is_key = is_key & ((stream.role == Role.KEY) | (stream.kind == Kind.STRING))

        is_keyword = np.zeros(len(stream), bool)
        is_table = stream.spelled("dict")[stream.calls.callee_token[arguments.call]]
        is_keyword[arguments.first[~is_table]] = True
        self._is_keyword = is_keyword & (stream.role == Role.KEY)

        rows = np.flatnonzero(arguments.stop == arguments.first + 1)
        rows = rows[stream.kind[arguments.first[rows]] == Kind.STRING]
        calls = arguments.call[rows]
        places = stream.calls.callee_token[calls], rows - arguments.call.searchsorted(calls)
        self._arguments: dict[int, list[int]] = dict(
            zip(arguments.first[rows].tolist(), np.transpose(places).tolist(), strict=True)
        )
        """The callee and the position of each string that is a whole argument."""

    def _name_at(self, token: int) -> str:
        """Return a name or a string without its marks, or "" for any other token."""
        if self._module.is_word(token):
            return bare(self._spelling(token))
        value = string_value(self._stream, token) if token >= 0 else None
        return value[0] if value else ""

    def _receiver_of(self, token: int) -> str:
        """Return the last name of what a member is asked of: `b` in `a.b.c` and in `b().c`."""
        if not self._module.is_qualified(token):
            return ""
        last = token - 2
        return self._name_at(self._module.callee_before.get(last, last))

    def keys(self) -> Iterator[Occurrence]:
        """Yield the keys of literals, each with the keys around it. A keyword is in no table."""
        nested: dict[int, tuple[str, ...]] = {}  # By the bracket that opens a key's value.
        for token in np.flatnonzero(self._is_key).tolist():
            if not (name := self._name_at(token)) or " " in name:
                continue
            if self._is_keyword[token]:
                yield Occurrence(_LOOSE, name)
                continue
            opener = self._opener.item(token)
            keys = (*nested.get(opener, ()), name)
            nested[token + 2 + (self._spelling(token + 2) == "array")] = keys
            is_shared = self._stream.scope.item(token) == 0
            yield from as_keys(self._module.path, keys, self._stream.start.item(token), is_shared)

    def attributes(self) -> Iterator[Occurrence]:
        """Yield the members that are read, and not called, with their receivers."""
        stream, receivers = self._stream, self._module.language.semantics.receivers
        is_member = np.isin(stream.role, (Role.MEMBER, Role.FIELD))
        is_member &= ~np.roll(stream.spelled("("), -1)
        if self._module.language.compiled:  # Only those of `process.env` have no declaration.
            is_member &= np.roll(stream.spelled("env"), 2)
        is_target = covered(
            stream.assignments.left_first, stream.assignments.left_stop, len(stream)
        )
        for token in np.flatnonzero(is_member).tolist():
            if self._spelling(token - 2) not in receivers and (owner := self._receiver_of(token)):
                after = self._spelling(token + 1)  # A comma may part targets: `a.b, a.c = pair`.
                is_written = after == "=" or (after == "," and is_target[token])
                group = _written_to(owner) if is_written else Group(GroupKind.ATTRIBUTE, owner)
                name = self._spelling(token)
                offset, has_default = stream.start.item(token), self._has_default(token)
                group = _for_name(group, name) if name.isupper() else group
                yield Occurrence(group, name, offset, True, has_default)

    def strings(self) -> Iterator[Occurrence]:
        """Yield each whole string in the groups that its place gives it."""
        stream = self._stream
        is_string = (stream.kind == Kind.STRING) & (stream.role != Role.IMPORT) & ~self._is_key
        is_string[stream.definitions.token] = False  # One that defines a name is no use of it.
        for token in np.flatnonzero(is_string).tolist():
            if not (value := string_value(stream, token)) or len(text := value[0]) < 2:
                continue
            if text[0] == "-" or self._module.rules.imports == "folder":
                yield from self._options(token, *value)
            if not (use := as_use(*value)):
                continue
            groups = list(self._groups_of(token))
            if text.isupper() and any(_for_name(group, text) is _READ for group in groups):
                groups = [_READ]
            for group in groups or [_LOOSE]:
                has_default = group.kind in _WITH_DEFAULTS and self._has_default(token)
                yield Occurrence(group, *use, has_default)

    def _has_default(self, token: int) -> bool:
        """Whether a literal or an alternative follows a name, as in `get("a", 5)` or `a ?? b`."""
        after = token + 1 + (self._spelling(token + 1) in (")", "]"))
        if self._spelling(token + 1) != "," or token + 2 >= len(self._stream):
            return self._spelling(after) in ("??", "||", "or")
        is_literal = self._stream.kind.item(token + 2) in (Kind.NUMBER, Kind.STRING, Kind.KEYWORD)
        following = map(self._spelling, range(token + 2, token + 5))
        is_named = any(word.lower().startswith(_FALLING_BACK) for word in following)
        return token in self._arguments and (
            is_literal or is_named or self._spelling(token + 2) in ("[", "{")
        )

    def _callee_of(self, token: int) -> tuple[int, int]:
        """Return the callee and the position of a string that is a whole argument, or else -1."""
        if place := self._arguments.get(token):
            return place[0], place[1]
        # The table of calls has neither Rust's macros nor Java's annotations.
        if self._spelling(token - 1) != "(" or self._spelling(token + 1) not in (",", ")"):
            return -1, 0
        if self._spelling(token - 2) == "!":
            return token - 3, 0
        return token - 2 if self._spelling(token - 3) == "@" else -1, 0

    def _options(self, token: int, text: str, offset: int) -> Iterator[Occurrence]:
        """Yield a command-line option that a string declares, also as its attribute is spelled."""
        callee, _ = self._callee_of(token)
        if callee < 0:
            return
        call = f"{self._receiver_of(callee)} {self._spelling(callee)}"
        if _GO_FLAG.fullmatch(call) and self._arguments.get(token - 2) is None:
            text, offset = f"--{text}", offset - 2
        if text.startswith("-") and (_declares_options(call) or _GO_FLAG.fullmatch(call)):
            for match in OPTION.finditer(text):
                first, *others = re.split("[-_]", match[1])
                for name in (match[0], "_".join([first, *others]), first + "".join(others)):
                    yield Occurrence(Group(GroupKind.OPTIONS), name, offset + match.start())

    def _groups_of(self, token: int) -> Iterator[Group]:
        before, after = self._spelling(token - 1), self._spelling(token + 1)
        callee, position = self._callee_of(token)
        if callee >= 0:
            yield from self._as_argument(callee, position)
        elif after not in _ENDING and after[:1] not in ("", "<"):  # A layout token starts with `<`.
            return
        elif (before, after) == ("[", "]") and (receiver := self._subscripted(token - 1)):
            is_written = self._spelling(token + 2) == "="
            yield _written_to(receiver) if is_written else Group(GroupKind.SUBSCRIPT, receiver)
        elif before in _COMPARING and self._module.is_word(token - 2):
            yield Group(GroupKind.COMPARED, self._name_at(token - 2))
        elif before in (",", *OPENERS, *_BINDING):
            if before in _BINDING and (key := self._name_at(token - 2)):
                yield Group(GroupKind.VALUE, key)
            if collection := self._name_of_collection(self._opener.item(token)):
                yield Group(GroupKind.ITEM, collection)

    def _as_argument(self, callee: int, position: int) -> Iterator[Group]:
        name, receiver = self._name_at(callee), self._receiver_of(callee)
        if not name or position >= _MOST_ARGUMENTS:
            return
        if not position and _is_writer(name) and (receiver or name.lower() in _WRITING):
            yield _written_to(name if _is_environment(name) else receiver)
            return
        yield Group(GroupKind.ANY_RECEIVER, name, position)
        if receiver:
            yield Group(GroupKind.ARGUMENT, f"{receiver}.{name}", position)

    def _subscripted(self, bracket: int) -> str:
        """Return what a bracket subscripts, such as `cfg` or `cfg[…]`, or "" if it opens a list."""
        last, depth = bracket - 1 - (self._spelling(bracket - 1) == "?."), 0
        while self._spelling(last) == "]" and depth < _MOST_ARGUMENTS:
            last, depth = self._opener.item(last - 1) - 1, depth + 1
        is_name = last >= 0 and self._stream.kind.item(last) == Kind.NAME
        return self._name_at(last) + "[…]" * depth if is_name else ""

    def _name_of_collection(self, opener: int) -> str:
        """Return the variable or key that the literal in a bracket is given to, or ""."""
        start = opener - (self._spelling(opener - 1) == "array")
        return self._name_at(start - 2) if self._spelling(start - 1) in _BINDING else ""
