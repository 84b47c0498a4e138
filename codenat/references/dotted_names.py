"""Find the dotted names that begin in the project's own code and lead nowhere.

These are the targets of `mock.patch`, entry points, and the classes that settings name. Much else
looks like one, such as `shop.cfg` or a logger's name, so a miss needs evidence that code is meant.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from codenat.detect.evidence import Clause
from codenat.detect.thresholds import Proof
from codenat.references.index import Indexes
from codenat.references.occurrences import (
    DOTTED_NAME,
    Group,
    GroupKind,
    Occurrence,
    group_id,
    plain,
)
from codenat.references.project_files import ProjectFiles
from codenat.references.regions import is_historical
from codenat.references.results import BrokenReference
from codenat.references.spelling import Likeness, nearest_entry
from codenat.semantics.answers import Absent, Answer, Namespace, is_found
from codenat.semantics.changes.stale_uses import is_guarded
from codenat.semantics.language_rules import rules_of
from codenat.semantics.name_index import IndexKey
from codenat.semantics.qualified_names import PackageNamespace, QualifiedNames
from codenat.sources.exclusions import is_test

_PART = re.compile(r"\w+")
_BEFORE_MEMBER = re.compile(r"(?:::|[@#])$")
_FEWEST_FELLOWS = 2  # The other names of a slot that must lead to code.
_MOST_MISSING = 2  # Classes of one package. With more, a build supplies them.
_MOST_READ = 10  # Files.
_IMPORTERS = ("patch", "import_module", "forName")
"""The functions of standard libraries that take nothing but the name of some code."""
_MADE_ON_DEMAND = re.compile(r"\b(?:create=True|raising=False)")
_ON_PURPOSE = re.compile(r"(?i)non_?exist|not_?exist|no_?such|missing|invalid|unknown|bogus|fake")

# Log-odds, which are 0 for a name that only has the form of one of code.
_SURELY_CODE = 1.5  # By its slot, or by the colon of an entry point.
_NEAR_MISS = 1.5
_IN_TEST = -1.0
_AS_ARGUMENT = -2.0  # Loggers and tracers are named after code, but need not be.


class Lookup(NamedTuple):
    """A dotted name, and what each of its parts refers to, up to the first that is not found."""

    parts: list[re.Match[str]]
    answers: list[Answer]
    family: str

    @property
    def is_found(self) -> bool:
        """Whether it surely leads to code."""
        return len(self.answers) == len(self.parts) and is_found(self.answers[-1])

    @property
    def lacking(self) -> Namespace | None:
        """The namespace that certainly lacks the last part that was looked up, if one does."""
        return last.namespace if isinstance(last := self.answers[-1], Absent) else None

    @property
    def last_part(self) -> re.Match[str]:
        """The last part that was looked up."""
        return self.parts[len(self.answers) - 1]


def look_up(names: QualifiedNames, family: str, name: str, path: str) -> Lookup | None:
    """Follow a dotted name that stands in a file, unless it does not begin in the project."""
    parts = list(_PART.finditer(name))
    if rules_of(family).imports == "package":  # A dot after a class may begin a property's name.
        members = (at for at in range(1, len(parts)) if _is_after_class(name, parts, at))
        parts = parts[: next(members, None)]
    answers = names.answers([part[0] for part in parts], posixpath.dirname(path))
    return Lookup(parts, answers, family) if answers and is_found(answers[0]) else None


def _is_after_class(name: str, parts: list[re.Match[str]], at: int) -> bool:
    """Whether a part follows a class, and not by a sign that only a member takes."""
    is_member = _BEFORE_MEMBER.search(name, 0, parts[at].start())
    return parts[at - 1][0][0].isupper() and parts[at][0][0].islower() and not is_member


def has_qualified_names(family: str) -> bool:
    """Whether a family's code can be named by a dotted name."""
    return rules_of(family).imports in ("dotted", "package")


class DottedNameCheck:
    """Checks the dotted names of one file at a time."""

    def __init__(self, files: ProjectFiles, indexes: Indexes) -> None:
        self._files, self._indexes = files, indexes
        self._resolvers: dict[str, QualifiedNames] = {}

    @cached_property
    def roots(self) -> set[str]:
        """The words with which a name of the project's own may begin, in lower case.

        Those are its folders and, in Python, the modules that are in no package.
        """
        roots = set[str]()
        for path, language in self._files.snapshot.languages.items():
            if has_qualified_names(language.family):
                folder, file = posixpath.split(path)
                index = rules_of(language.family).index
                if not index:
                    roots.update(re.split(r"[/.]", folder))
                elif f"{folder}/{index}.py" not in self._files.paths:
                    roots.update([*folder.split("/"), file.partition(".")[0]])
                elif f"{posixpath.dirname(folder)}/{index}.py" not in self._files.paths:
                    roots.add(posixpath.basename(folder))
        return set(map(str.lower, roots))

    def _look_up(self, name: str, path: str) -> Lookup | None:
        language = self._files.snapshot.languages.get(path)
        families = [language.family] if language else self._files.families
        for family in filter(has_qualified_names, families):
            if family not in self._resolvers:
                self._resolvers[family] = QualifiedNames(self._files.model(family))
            if lookup := look_up(self._resolvers[family], family, name, path):
                return lookup
        return None

    def is_candidate(self, use: Occurrence) -> bool:
        """Whether a use is a dotted name that may be the project's own."""
        is_used = use.group.kind.is_slot or use.group.kind == GroupKind.LOOSE
        is_dotted = is_used and use.is_name and DOTTED_NAME.fullmatch(use.name)
        return bool(is_dotted) and plain(use.name).partition(".")[0] in self.roots

    def broken(self, path: str) -> Iterator[BrokenReference]:
        """Yield the dotted names of a file that lead nowhere."""
        if is_historical(path, is_docs=False) or self._all_strings_resolve(path):
            return
        uses = list(filter(self.is_candidate, self._files.occurrences(path)))
        lookups = {use.name: self._look_up(use.name, path) for use in uses}
        slots = defaultdict[Group, dict[str, Lookup]](dict)
        for use in uses:
            if lookup := lookups[use.name]:
                slots[use.group][use.name] = lookup
        best: dict[tuple[str, int], BrokenReference] = {}
        for use in uses:
            lookup = lookups[use.name]
            if lookup and lookup.lacking and (found := self._judged(path, use, slots[use.group])):
                rival = best.get((use.name, use.offset), found)
                best[use.name, use.offset] = max(rival, found, key=lambda one: one.suspicion)
        yield from best.values()

    def _all_strings_resolve(self, path: str) -> bool:
        """Whether no string of a plain file of code leads nowhere. That is quick to tell."""
        if path in self._files.snapshot.resources or not (module := self._files.module(path)):
            return False
        texts = (text[1:-1] for text in (*module.stream.words, *module.stream.long_strings))
        names = (match[0] for text in texts for match in DOTTED_NAME.finditer(text))
        lookups = (self._look_up(name, path) for name in names)
        return not any(lookup and lookup.lacking for lookup in lookups)

    def _judged(
        self, path: str, use: Occurrence, slot: dict[str, Lookup]
    ) -> BrokenReference | None:
        """Write up a name whose last part is absent, if it is plainly meant to name code."""
        lookup = slot[use.name]
        namespace, part = lookup.lacking, lookup.last_part
        assert namespace
        meant, likeness = nearest_entry(part[0], {name: plain(name) for name in namespace.names()})
        is_near = likeness >= Likeness.FORM
        fellows = sum(other.is_found for other in slot.values()) * use.group.kind.is_slot
        is_learned = fellows >= max(_FEWEST_FELLOWS, 2 * (len(slot) - fellows))
        is_entry_point = use.name.count(":") == 1 and len(lookup.parts) > 2
        is_code = is_learned or is_entry_point or use.group.name.endswith(_IMPORTERS)
        if is_near and len(lookup.answers) < len(lookup.parts):  # The rest may fit the repair.
            mended = self._look_up(use.name[: part.start()] + meant + use.name[part.end() :], path)
            is_code |= bool(mended and mended.is_found)
        # `package.module.Name` is at least no file's name.
        if not (is_code or (len(lookup.answers) > 2 and (is_near or part[0][0].isupper()))):
            return None
        if isinstance(namespace, PackageNamespace):
            meant = meant if is_near else ""
            if sum(other.lacking is namespace for other in slot.values()) > _MOST_MISSING:
                return None
            if self._may_be_outside(lookup, is_plain_miss=is_near or is_learned):
                return None
        if (start := self._files.offset_of(path, use)) < 0 or self._is_on_purpose(
            path, start, part[0]
        ):
            return None
        if not is_entry_point and self._is_given_as_name(use.name, lookup.family):
            return None
        title = use.name[: part.start()].rstrip(".:\\@#$")
        claim = f"`{title}` has no `{part[0]}`"
        evidence = [Clause("{}", [claim])] * bool(meant)
        if is_learned:
            values = [f"{fellows:,}", f"{len(slot):,}", str(use.group)]
            evidence.append(Clause("here {} of the {} {} lead to code", values))
        elif namespace.place:
            evidence.append(Clause("see `{}`", [namespace.title]).at(*namespace.place))
        is_argument = use.group.kind <= GroupKind.ANY_RECEIVER
        suspicion = _IN_TEST * is_test(path) + _AS_ARGUMENT * is_argument
        suspicion = _SURELY_CODE if is_code else suspicion
        return BrokenReference(
            path,
            start + part.start(),
            start + part.end(),
            "undefined",
            use.name,
            claim,
            evidence,
            Proof.LEARNED,
            suspicion + _NEAR_MISS * is_near,
            meant or None,
        )

    def _is_given_as_name(self, name: str, family: str) -> bool:
        """Whether code gives something this name, as a task's `name=` does, and so declares it."""
        index = self._indexes.of(family)
        is_naming = index.rows.group == np.uint64(group_id(Group(GroupKind.VALUE, "name")))
        return bool((is_naming & index.named([name])).any())

    def _may_be_outside(self, lookup: Lookup, is_plain_miss: bool) -> bool:
        """Whether a build, another language or a dependency may add a class to a package."""
        name, code = lookup.last_part[0], self._files.model(lookup.family).files
        package = lookup.parts[len(lookup.answers) - 2][0]
        users = code.modules(code.paths(IndexKey.USES, name)[:_MOST_READ])
        imports = (named for module in users for named in module.all_imports())
        if any(named.member == name and named.module.endswith(package) for named in imports):
            return True
        if any(f"{package}/{name}." in path for path in self._files.paths):
            return True
        return not (is_plain_miss or code.paths(IndexKey.DECLARES, name))

    def _is_on_purpose(self, path: str, start: int, name: str) -> bool:
        """Whether a test means a name to be missing, or makes it itself."""
        statement = self._files.text(path)[start:].split(")", 1)[0]
        if _ON_PURPOSE.search(name) or _MADE_ON_DEMAND.search(statement):
            return True
        if not (module := self._files.module(path)):
            return False
        return is_guarded(module, int(module.stream.start.searchsorted(start, "right")) - 1)
