"""Search a project for all that a change has removed, in one pass over its files."""

import re
from collections.abc import Collection, Iterator

from codenat.references.changes.definitions import RemovedDefinitions
from codenat.references.changes.inputs import RemovedInputs
from codenat.references.changes.keys import RemovedKeys, lost_names
from codenat.references.changes.mentions import Mention, Removals, SearchedFile, Words
from codenat.references.changes.paths import RemovedPaths
from codenat.references.changes.versions import Versions
from codenat.references.in_resources import MOST_PARSED
from codenat.references.index import Indexes
from codenat.references.occurrences import GroupKind
from codenat.references.regions import is_historical
from codenat.references.results import BrokenReference
from codenat.semantics.name_index import IndexKey
from codenat.semantics.runtime_names import stem_of
from codenat.sources.resources import Purpose

_FEW_WORDS = 20  # So many are sooner looked for one by one, than a text is split into words.
_WORD = re.compile(r"\w+")


def leftovers(versions: Versions, indexes: Indexes) -> list[BrokenReference]:
    """Return the stale mentions of what a change removes, one for each place."""
    lost = lost_names(versions)
    sorts: list[Removals] = [
        RemovedPaths(versions),
        *(RemovedDefinitions(versions, family) for family in versions.earlier),
        RemovedInputs(versions, lost),
        RemovedKeys(versions, lost, indexes),
    ]
    words = [removals.words for removals in sorts]
    files = [
        SearchedFile(versions, path, text)
        for path, text in sorted(_files_with(versions, indexes, set().union(*words)))
    ]
    stale = [
        found
        for removals, of_sort in zip(sorts, words, strict=True)
        for word, mentions in _mentions(files, of_sort)
        for found in removals.leftovers(word, mentions)
    ]
    by_path = {file.path: file for file in files}
    return _without_overlaps(
        [found for found in stale if not _is_meant(found, by_path[found.path])]
    )


def _mentions(files: list[SearchedFile], words: Words) -> Iterator[tuple[str, list[Mention]]]:
    """Yield each word that is mentioned, with its mentions."""
    for word, companions in sorted(words.items()):
        holders = (file for file in files if word in file.text)
        holders = (file for file in holders if any(c in file.text for c in companions or [word]))
        mentions = [mention for file in holders for mention in file.mentions(word)]
        if mentions:
            yield word, mentions


def _is_meant(found: BrokenReference, file: SearchedFile) -> bool:
    return Mention(file, found.start, found.end, file.setting_at(found.end - 1)).is_meant()


def _files_with(
    versions: Versions, indexes: Indexes, words: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Yield the files in which some of the words stand, with their texts."""
    anchors = {word: max(parts, key=len) for word in words if (parts := _WORD.findall(word))}
    if not anchors:
        return
    files, snapshot = versions.files, versions.files.snapshot
    paths = {
        path
        for path, kind in snapshot.resources.items()
        if kind.name != "PO" and not is_historical(path, kind.purpose is Purpose.DOCS)
    }
    code = _code_with(versions, indexes, set(anchors.values()))
    paths.update(path for path in code if not is_historical(path, is_docs=False))
    for path, text in files.read(sorted(paths)):
        if len(text) > MOST_PARSED and path in snapshot.resources:  # It holds records.
            continue
        known = text if len(anchors) <= _FEW_WORDS else set(_WORD.findall(text))
        if any(anchor in known and word in text for word, anchor in anchors.items()):
            yield path, text


def _code_with(versions: Versions, indexes: Indexes, words: set[str]) -> Iterator[str]:
    """Yield the files of code that may mention some words.

    In the languages that the change touches, the indexes say which. The others may not have been
    lexed yet, and reading them all is quicker than that.
    """
    languages = versions.files.snapshot.languages
    yield from (path for path in languages if languages[path].family not in versions.earlier)
    for family in versions.earlier:
        for kind in (GroupKind.WORD, GroupKind.ATTRIBUTE, GroupKind.ENVIRONMENT_READ):
            yield from indexes.of(family).paths_with(kind, words)
        model = versions.files.model(family)
        modules = versions.earlier[family].keys() & versions.removed
        for stem in words.intersection(stem_of(path, model.rules.index) for path in modules):
            yield from model.files.paths(IndexKey.USES, stem)  # Its imports.


def _without_overlaps(references: list[BrokenReference]) -> list[BrokenReference]:
    """Keep the longer of two that start together, as a file's path is than its folder's."""
    kept: list[BrokenReference] = []
    for found in sorted(references, key=lambda found: (found.path, found.start, -found.end)):
        if not kept or kept[-1].path != found.path or kept[-1].end <= found.start:
            kept.append(found)
    return kept
