"""Tell a slip of the fingers from a real name, which must never be respelled unasked.

`b64decode` is near `b64encode`, and `max_y` near `max_x`. To respell either would turn a loud error
into quiet wrong code.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA

from codenat.detect.analyses.respelling import spelled_alike
from codenat.ngram.facts import Fact, shipped_prior
from codenat.ngram.stats import RepositoryStats
from codenat.semantics.answers import Absent, Namespace, is_found
from codenat.semantics.files import MOST_FILES
from codenat.semantics.model import SemanticModel
from codenat.semantics.modules import Import, Module
from codenat.semantics.name_index import IndexKey
from codenat.semantics.paths import ancestors
from codenat.semantics.standard_library import standard_words
from codenat.syntax.stream import REFERRING, Role, token_id
from codenat.syntax.words import bare, case_of, letters, subwords

_MANIFEST = re.compile(r"requirements.*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|package\.json")
_SHORTEST_WORD = 3  # Letters. Nearly all shorter ones are names somewhere.


class TypoCheck:
    """Says whether an undefined name of one language family is surely a typo."""

    def __init__(
        self, model: SemanticModel, stats: RepositoryStats, earlier: Iterable[Module]
    ) -> None:
        """`earlier` holds the files that the user's change touches, as they were before it."""
        self._model, self._files, self._stats = model, model.files, stats
        self._prior, self._earlier = shipped_prior(model.files.family), list(earlier)
        self._manifest = lru_cache(None)(self._files.text)

    def doubt(self, module: Module, token: int, meant: str) -> str:
        """Say why the undefined name at a token may be more than a slip for `meant`, or ""."""
        name = module.spelling(token)
        if not self._is_slip(bare(name), bare(meant)):
            return f"`{name}` differs from `{meant}` by more than a slip of the fingers"
        if bare(name) in standard_words(self._files.family):
            return f"`{name}` is a name of the standard library"
        if path := self._used_in(module, token):
            return f"`{name}` is a real name in {path}"
        if self._is_of_dependency(module, token, meant):
            return f"`{name}` may be a name of a dependency"
        rival = self._rival(module, token, meant)
        return f"`{rival}` is as near as `{meant}`" if rival else ""

    def _is_common(self, word: str) -> bool:
        """Whether a word is a name by itself, in the repository or in other people's code."""
        forms = (word, word.capitalize(), word.upper())
        ids = np.array(list(map(token_id, forms)), np.uint64)
        facts = np.concatenate([fact.of(ids) for fact in (Fact.DEFINED, Fact.MEMBER, Fact.KEY)])
        return bool(self._stats.count(facts).any() or self._prior.count(facts).any())

    def _is_slip(self, name: str, meant: str) -> bool:
        """Whether one keystroke went wrong, and made no other word, number or kind of name."""
        if name.startswith("_") != meant.startswith("_"):
            return False
        if letters(name) == letters(meant):
            return case_of(name) == case_of(meant)
        if OSA.distance(name, meant) > 1:
            return False
        if re.findall(r"\d+", name) != re.findall(r"\d+", meant):
            return False
        words, meant_words = subwords(name), subwords(meant)
        wrong, right = set(words) - set(meant_words), set(meant_words) - set(words)
        if all(len(word) == 1 for word in wrong | right):  # As the axes `x` and `y` are.
            return False
        if len(words) == 1 or len(words) != len(meant_words):
            return True
        return not any(len(word) >= _SHORTEST_WORD and self._is_common(word) for word in wrong)

    def _used_in(self, module: Module, token: int) -> str | None:
        """Return a file that defines the name, or has it where it may exist, or did before."""
        name, role = module.spelling(token), module.stream.role.item(token)
        for old in self._earlier:
            table = old.stream.definitions
            if (old.stream.definition_ids[table.role != Role.IMPORT] == token_id(name)).any():
                return f"the last commit's {old.path}"
        # A field may be defined under another spelling, as `$size` is for `->size`.
        if role == Role.MEMBER and (homes := self._files.paths(IndexKey.DEFINES, name)):
            return homes[0]
        for other in self._files.modules(self._files.paths(IndexKey.USES, name)[:MOST_FILES]):
            uses = np.flatnonzero(other.stream.spelled(name)).tolist()
            if not all(self._is_the_same_slip(other, use, role) for use in uses):
                return other.path
        return None

    def _is_the_same_slip(self, module: Module, token: int, role: int) -> bool:
        """Whether another token with the name only repeats the slip, and is no real name."""
        stream = module.stream
        if stream.role.item(token) == Role.KEY:
            return role == Role.KEY
        if module.spelling(token - 1) == "</":
            return True
        if (binding := stream.binding.item(token)) >= 0:
            token = module.bound(binding).token  # An import that fails defines nothing.
        elif stream.role.item(token) not in (*REFERRING, Role.MEMBER, Role.IMPORT):
            return False
        return isinstance(self._model.lookup(module, token), Absent)

    def _is_of_dependency(self, module: Module, token: int, meant: str) -> bool:
        """Whether a bare name is a package, or may come from the one that `meant` comes from."""
        name, model = module.spelling(token), self._model
        if module.stream.role.item(token) not in REFERRING:
            return False
        if self._prior.count(Fact.IMPORTED.of(token_id(name)))[0] or self._is_package(module, name):
            return True
        scopes = module.scopes_around(token)
        binding = next(filter(None, (module.member(scope, meant) for scope in scopes)), None)
        for row, imports in module.imports.items():
            for named in imports:
                if not named.member:
                    continue
                source = model.imported_module(module, named)
                if isinstance(source, Namespace) and is_found(source.member(name)):
                    return True
                # Of a package that was not read, only a jumble of the letters is surely no name.
                is_unread = not isinstance(source, Namespace) and not named.module.startswith(".")
                if is_unread and binding and row in binding.rows and sorted(name) != sorted(meant):
                    return True
        return False

    def _is_package(self, module: Module, name: str) -> bool:
        """Whether a name can be imported, or stands in a manifest above a file."""
        if is_found(self._model.imported_module(module, Import(name, None, 0, 0, -1, -1))):
            return True
        manifests = (
            posixpath.join(folder, file)
            for folder in ancestors(module.folder)
            for file in self._files.listing(folder)
            if _MANIFEST.fullmatch(file)
        )
        return any(name in re.findall(r"\w+", self._manifest(path)) for path in manifests)

    def _rival(self, module: Module, token: int, meant: str) -> str | None:
        """Return another of the repository's names that is as near, and may exist there."""
        name, model = module.spelling(token), self._model
        if module.stream.role.item(token) not in REFERRING:
            return None
        edits, scope = OSA.distance(name, meant), module.stream.scope.item(token)
        for _, word in spelled_alike([name], self._stats):
            is_rival = word not in (name, meant)
            is_rival &= OSA.distance(name, word) <= edits
            if is_rival and not isinstance(model.lookup_bare(module, scope, word), Absent):
                return word
        return None
