"""Say what members, parameters or keys a name has."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from rapidfuzz import fuzz

from codenat.agents.replies import Listing
from codenat.errors import Error
from codenat.pipeline.environment import Environment
from codenat.pipeline.families import count, resolve
from codenat.pipeline.parsing import parse
from codenat.pipeline.reading import FilesTarget
from codenat.references.data_files import entries_of
from codenat.references.index import Indexes
from codenat.references.occurrences import Group, GroupKind, group_id
from codenat.references.project_files import ProjectFiles
from codenat.references.slots import Slots
from codenat.references.tables import read_entry
from codenat.reports.escaping import printable
from codenat.semantics.answers import Absent, Answer, Basis, Namespace, Receiver, is_found
from codenat.semantics.headings import heading_of
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Definition, Import, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.spans import value_of, with_depths
from codenat.semantics.standard_library import StandardNamespace, root_classes
from codenat.semantics.visible_names import own_members
from codenat.sources.exclusions import is_test
from codenat.sources.places import Places
from codenat.sources.resources import Purpose
from codenat.syntax.strings import string_value
from codenat.syntax.words import bare

MOST_NAMES, _MOST_LIKE, _MOST_LISTINGS, _MOST_FILES = 60, 10, 3, 40
_LONGEST_NAME = 300  # Characters, with a function's parameters.
_ACCESSOR = re.compile(r"\??\.|::|\??->|\\")
_NO_MEMBER = "zq_"


class MemberLister:
    """Answers one question about the work tree. With `like`, only the nearest names are listed."""

    def __init__(self, environment: Environment, like: str) -> None:
        sources = FilesTarget([""]).read(environment)
        self._parsed, self._like = parse(sources, environment), like
        self._files = ProjectFiles(self._parsed.streams, self._parsed.options.series)
        self._places = Places(sources.snapshot.tree)

    def listings(self, name: str, path: str, line: int) -> list[Listing]:
        """Look a name up as some line of a file sees it or, without a file, in all the project."""
        snapshot = self._files.snapshot
        if (kind := snapshot.resources.get(name)) and kind.purpose is Purpose.DATA:
            return [self._of_data_file(name, kind.name)]
        if path and path not in snapshot.languages:
            raise Error(f"{path} is no file of code that codenat reads: check the path")
        parts, listings = list(filter(None, _ACCESSOR.split(name.removesuffix("()")))), []
        families = [snapshot.languages[path].family] if path else self._files.families
        for family in families if parts else ():
            model = SemanticModel(resolve(self._parsed, family, count(self._parsed, family)).files)
            defined = self._of_definitions(model, parts, path, line)
            listings += [*defined, *self._of_slots(family, parts, with_attributes=not defined)]
        if not listings:
            advice = "ask about its class" if path else "give the `path` of a file that uses it"
            advice = f"ask about `{'.'.join(parts[:-1])}`" if parts[1:] else advice
            raise Error(f"codenat cannot tell what `{name}` is: {advice}, or use `search`")
        return listings

    def _listing(
        self,
        about: str,
        place: tuple[str, int] | None,
        names: Sequence[str],
        is_complete: bool,
        written: Callable[[str], str] = str,
    ) -> Listing:
        shown = names[:MOST_NAMES]
        if like := self._like.lower():
            shown = sorted(names, key=lambda name: -fuzz.WRatio(like, name.lower()))[:_MOST_LIKE]
        texts = [printable(written(name)[:_LONGEST_NAME]) for name in shown]
        where = self._place(*place) if place else ""
        return Listing(printable(about), where, texts, len(names) - len(shown), is_complete)

    def _place(self, path: str, line: int) -> str:
        is_own = path in self._files.paths
        return printable(str(self._places.of(path, line)) if is_own else f"{path}:{line}")

    def _of_data_file(self, path: str, syntax: str) -> Listing:
        if (entries := entries_of(syntax, self._files.text(path))) is None:
            raise Error(f"{path} does not parse as {syntax}, or has too many keys")
        keys = sorted(dict.fromkeys(entry.keys for entry in entries if entry.keys), key=len)
        return self._listing(f"keys in {path}", (path, 1), list(map(".".join, keys)), True)

    def _of_definitions(
        self, model: SemanticModel, parts: list[str], path: str, line: int
    ) -> list[Listing]:
        """List what a dotted name leads to. What it means in the file hides its namesakes."""
        module = model.files.module(path) if path else None
        in_file = self._in_file(model, module, parts[0], line) if module else None
        starts = [in_file] if in_file else _in_project(model, parts[0])
        ends = dict.fromkeys(_followed(model, start, parts[1:]) for start in starts)
        listings = (listing for end in ends if end and (listing := self._of(model, end)))
        return list(islice(listings, _MOST_LISTINGS))

    def _in_file(
        self, model: SemanticModel, module: Module, name: str, line: int
    ) -> Answer | Receiver | None:
        """Return what a bare name means on a line or, by default, where it is first spelled."""
        if not len(stream := module.stream):
            return None
        if line:
            own_line = self._places.lines_at(module.path, line)[:1] or [line]
            token = max(int(stream.line.searchsorted(own_line[0], "right")) - 1, 0)
            while token and stream.end[token] == stream.start[token]:  # A layout token.
                token -= 1
        else:
            token = int(stream.spelled(name).argmax())
        if name in module.language.semantics.receivers:
            around = model.class_around(module, token)
            return Receiver(around, Basis.SELF) if around else None
        answer = model.lookup_bare(module, stream.scope.item(token), name)
        return answer if is_found(answer) else None

    def _of(self, model: SemanticModel, meaning: Answer | Receiver) -> Listing | None:
        """List a function's parameters, the keys of a literal, or else a value's members."""
        if isinstance(meaning, Definition):
            place = meaning.module.path, meaning.line
            if meaning.is_function:
                headings = list(dict.fromkeys(map(heading_of, meaning.split_rows())))
                return self._listing(f"the function `{meaning.name}`", place, headings, False)
            if keys := list(_keys_of_literal(meaning)):
                return self._listing(f"keys that `{meaning.name}` starts with", place, keys, False)
        if not (value := _as_receiver(model, meaning)):
            return None
        namespace = value.namespace
        versions = ", in any version" if isinstance(namespace, StandardNamespace) else ""
        is_complete = isinstance(namespace.member(_NO_MEMBER), Absent)
        return self._listing(
            f"members of `{namespace.title}`{versions}",
            namespace.place,
            _in_order(namespace, model.files.family),
            is_complete and model.lacks_member(namespace, _NO_MEMBER),
            lambda name: _written(namespace, name),
        )

    def _of_slots(self, family: str, parts: list[str], with_attributes: bool) -> Iterator[Listing]:
        """List the keys that a name takes: the table that holds the strings which it is given."""
        index, last = Indexes(self._files).seen_from(family), bare(parts[-1])
        callee = Group(GroupKind.ARGUMENT, ".".join(map(bare, parts[-2:])))
        groups = [callee if parts[1:] else Group(GroupKind.ANY_RECEIVER, last)]
        groups += [Group(GroupKind.SUBSCRIPT, last)]
        groups += [Group(GroupKind.ATTRIBUTE, last)] if with_attributes else []
        slots = Slots(index, map(group_id, groups))
        for group in groups:
            if backing := slots.backing(group_id(group)):
                names = [name for name in index.names_in(backing.table) if " " not in name]
                entry = read_entry(self._files, index, backing.table, names[0])
                about = f"{backing.held:,} of the {backing.size:,} {group} are {entry.table}"
                yield self._listing(about, (entry.path, 1), names, False)


def _in_project(model: SemanticModel, name: str) -> Iterator[Answer]:
    """Yield the definitions of a name at the top of any file, and the modules of that name."""
    paths = sorted(model.files.paths(IndexKey.DECLARES, name), key=is_test)
    for module in model.files.modules(paths[:_MOST_FILES]):
        for scope in module.scopes_defining(name):
            if (definition := module.member(scope, name)) and not definition.is_local:
                yield model.follow(definition)
    any_file = next(model.files.modules(model.files.streams.family(model.files.family)), None)
    if any_file:
        yield model.imported_module(any_file, Import(name, None, 0, 0, -1, 0))
    yield model.globals.member(name)


def _as_receiver(model: SemanticModel, meaning: Answer | Receiver) -> Receiver | None:
    return meaning if isinstance(meaning, Receiver) else model.value_of(meaning)


def _followed(
    model: SemanticModel, meaning: Answer | Receiver, members: list[str]
) -> Answer | Receiver | None:
    """Return what some members lead to, each asked of the one before."""
    for member in members:
        if not (value := _as_receiver(model, meaning)):
            return None
        meaning = value.namespace.member(member)
    return meaning


def _keys_of_literal(variable: Definition) -> Iterator[str]:
    """Yield the outermost keys of the dictionary or object that a variable is given."""
    module = variable.module
    for token, depth in with_depths(module, value_of(variable)):
        is_first = module.spelling(token - 1) in ("{", "[", "(", ",")
        if depth == 1 and is_first and module.spelling(token + 1) in (":", "=>"):
            string = string_value(module.stream, token)
            yield string[0] if string else module.spelling(token)


def _in_order(namespace: Namespace, family: str) -> list[str]:
    """Return the members: the public ones first, and of those the ones that it defines itself.

    What every object has is left out.
    """
    own = own_members(namespace)
    common = {"*", *(name for root in root_classes(family) for name in root.names())}
    return sorted(
        (name for name in namespace.names() if name in own or name not in common),
        key=lambda name: (len(name) - len(name.lstrip("_#")), name not in own, name),
    )


def _written(namespace: Namespace, name: str) -> str:
    member = namespace.member(name)
    return heading_of(member) if isinstance(member, Definition) and member.is_function else name
