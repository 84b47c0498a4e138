"""The references stage: check the names that no compiler reads, in code and in resources.

Most commits add no string and remove no name. That is seen here from the streams at hand, so that
the hook then neither imports the checks nor loads their index.
"""

import gc
from collections import Counter
from collections.abc import Collection

import numpy as np

from codenat.detect.results import Finding, finding_from_json, finding_to_json
from codenat.history.changes import Changeset
from codenat.pipeline.batches import among
from codenat.pipeline.parsing import Parsed
from codenat.pipeline.reading import Focus, Sources
from codenat.pipeline.scores import ProjectScores
from codenat.pipeline.store import store_for_references
from codenat.semantics.name_index import IndexKey
from codenat.sources.resources import Purpose
from codenat.storage.cache import Record
from codenat.syntax.stream import Kind, Role, Stream
from codenat.syntax.tables import ScopeKind


def check_references(sources: Sources, parsed: Parsed, scores: ProjectScores) -> list[Finding]:
    """Return the findings in strings and resources, each with only half of its fingerprint."""
    store = store_for_references(parsed, sources)
    if stored := store.read("references"):
        return list(map(finding_from_json, stored.facts["findings"]))
    focus = {
        path: lines
        for path, lines in parsed.focus.items()
        if path in scores.paths and (lines is None or _may_have_uses(scores, path, lines))
    }
    changeset = sources.change.changeset if sources.change else None
    if changeset and not _removes_names(changeset, parsed):
        changeset = None
    findings = _checked(parsed, focus | parsed.resources, changeset)
    if store.key:
        gc.collect(0)  # A semantic model is full of cycles, and our commands run no collector.
    if not parsed.streams.has_failures:
        store.write("references", Record({"findings": list(map(finding_to_json, findings))}, {}))
    return findings


def _checked(parsed: Parsed, focus: Focus, changeset: Changeset | None) -> list[Finding]:
    if not (focus or changeset):
        return []
    from codenat.references.changes.versions import Versions
    from codenat.references.check import ReferenceCheck
    from codenat.references.project_files import ProjectFiles

    files = ProjectFiles(parsed.streams, parsed.options.series)
    change = Versions(files, changeset, parsed.earlier) if changeset else None
    return ReferenceCheck(files).findings(focus, parsed.new, change)


def _may_have_uses(scores: ProjectScores, path: str, lines: Collection[int]) -> bool:
    """Whether some lines have a string, or read an attribute that no other file has."""
    stream, files = scores.stream(path), scores.family(path).files
    is_wanted = among(stream.line, lines)
    if (is_wanted & (stream.kind == Kind.STRING) & (stream.role != Role.IMPORT)).any():
        return True
    is_read = is_wanted & (stream.role == Role.MEMBER) & ~np.roll(stream.spelled("("), -1)
    if scores.streams.snapshot.languages[path].compiled:
        is_read &= np.roll(stream.spelled("env"), 2)
    names = {stream.words[word] for word in stream.word[is_read].tolist()}
    return any(len(files.paths(IndexKey.USES, name)) == 1 for name in names)


def _removes_names(changeset: Changeset, parsed: Parsed) -> bool:
    """Whether a change may end a file, a definition, a key, an option or a variable."""
    if len(changeset.parents) != 1:
        return False
    snapshot, [parent] = parsed.streams.snapshot, changeset.parents
    for path in changeset.touched & parent.entries.keys():
        kind = snapshot.resource_type(path)
        if path not in changeset.tree.entries or (kind and kind.purpose is Purpose.DATA):
            return True
    earlier = {path: old for files in parsed.earlier.values() for path, old in files.items() if old}
    streams, _ = parsed.streams.load(earlier.keys() & snapshot.languages.keys())
    return any(_names_in(earlier[path].stream) - _names_in(streams[path]) for path in streams)


def _names_in(stream: Stream) -> Counter[str]:
    """Count a file's definitions outside functions. Each string, key and constant counts once."""
    table = stream.definitions
    is_shown = (table.scope >= 0) & (stream.scopes.kind[table.scope] <= ScopeKind.CLASS)
    names = Counter(map(stream.name, table.name[is_shown].tolist()))
    words = stream.word[(stream.kind == Kind.STRING) | (stream.role == Role.KEY)].tolist()
    members = map(stream.words.__getitem__, set(stream.word[stream.role == Role.MEMBER].tolist()))
    spellings = {*map(stream.words.__getitem__, words), *filter(str.isupper, members)}
    return names + Counter({*spellings, *stream.long_strings})
