"""The parse stage: turn the files to judge into streams of tokens, and find a change's lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from codenat.detect.thresholds import WEAKEST_CANDIDATE, WEAKEST_JUDGED
from codenat.errors import Error
from codenat.history.changes import Changeset
from codenat.history.new_lines import new_lines, new_resource_lines
from codenat.pipeline.environment import Environment
from codenat.pipeline.reading import ChangeTarget, Extent, Focus, Sources
from codenat.semantics.installed import Checkout, checkout_of
from codenat.semantics.language_rules import rules_of
from codenat.semantics.modules import Module
from codenat.sources.languages import Language, language_of, unread_language_of
from codenat.sources.omissions import NO_CODE, Skipped
from codenat.sources.places import Places
from codenat.sources.resources import Purpose
from codenat.sources.snapshot import Snapshot, paths_within
from codenat.sources.trees import GitTree
from codenat.syntax.loader import Streams
from codenat.syntax.stream import Stream
from codenat.wording import listed

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved

Earlier = Mapping[str, Mapping[str, Module | None]]
"""By family and path: each file that a change touches, as it was before. None for a new one."""

_MOST_NAMED = 5


class ScoringOptions(NamedTuple):
    """What scores depend on, besides the snapshot. Workers get a copy."""

    series: str  # Names snapshots that resemble each other, and so share stored counts.
    saved: "Saved | None"
    checkout: Checkout | None  # The project whose dependencies are read, if any are.
    lowest: float  # The suspicion from which a proposal becomes a candidate.
    may_lag: bool = False  # Whether figures from before an edit may be used in a large family.

    def mixes_saved_model(self, family: str) -> bool:
        """Whether there is a saved model that knows this family's languages."""
        return bool(self.saved and family in (self.saved.origin.families or [family]))


@dataclass(frozen=True)
class Parsed:
    """A snapshot's streams, and the lines that the later stages work on."""

    streams: Streams
    options: ScoringOptions
    focus: Focus  # The lines to judge,
    new: Focus  # and those that count as new code.
    stores_results: bool = False
    earlier: Earlier = field(default_factory=dict)
    skipped: Sequence[Skipped] = ()  # The files of a change that cannot be judged.
    warnings: Sequence[str] = ()
    resources: Focus = field(default_factory=dict)  # The lines of resources to judge.

    @property
    def families(self) -> list[str]:
        """The language families that have lines to judge, or files that a change touches."""
        languages = self.streams.snapshot.languages
        return sorted({languages[path].family for path in self.focus} | self.earlier.keys())


def parse(sources: Sources, environment: Environment) -> Parsed:
    """Choose the lines to judge, and lex those of their files that the cache does not hold.

    The project's other files are lexed only if the count stage finds that it needs them.
    """
    snapshot = sources.snapshot
    streams = Streams(snapshot, environment.cache, environment.progress, environment.executor)
    has_judge = bool(environment.judge_terms(snapshot))
    options = ScoringOptions(
        environment.location.series(sources.is_past),
        environment.saved,
        checkout_of(environment.location.root, snapshot, environment.dependencies),
        WEAKEST_JUDGED if has_judge else WEAKEST_CANDIDATE,
        # The figures of a commit are repeatable, and a judge may raise any candidate.
        may_lag=not (sources.is_past or has_judge or environment.saved),
    )
    if sources.change:
        parsed = _parse_change(sources.change, sources.parts, streams, options)
        parsed = _with_resources(parsed, sources.change, sources.parts)
    else:
        lines = sources.lines
        if lines is None:
            lines = _whole(sources.parts, snapshot) | _whole_resources(sources.parts, snapshot)
        focus = {path: lines[path] for path in lines if path in snapshot.languages}
        resources = {path: lines[path] for path in lines if _has_uses(snapshot, path)}
        parsed = Parsed(streams, options, focus, sources.new, resources=resources)
    return replace(
        parsed,
        focus=_lexed(streams, parsed.focus),
        # One file is soon scored, and its results would only fill the cache.
        stores_results=sources.stores_results and len(parsed.focus) > 1,
    )


def _whole(parts: Sequence[str], snapshot: Snapshot) -> Focus:
    return dict.fromkeys(paths_within(parts, snapshot.languages))


def _has_uses(snapshot: Snapshot, path: str) -> bool:
    """Whether a file is a resource that is judged. In docs, only a change's leftovers are."""
    kind = snapshot.resource_type(path)
    return kind is not None and kind.purpose is not Purpose.DOCS


def _whole_resources(parts: Sequence[str], snapshot: Snapshot) -> Focus:
    within = paths_within(parts, snapshot.resources)
    return {path: None for path in within if _has_uses(snapshot, path)}


def _with_resources(parsed: Parsed, change: ChangeTarget, parts: Sequence[str]) -> Parsed:
    """Add the lines of resources that a change's extent covers."""
    if change.extent is Extent.NO_LINES:
        return parsed
    changeset, snapshot, within = change.changeset, parsed.streams.snapshot, parts or [""]
    touched = [path for path in sorted(changeset.touched) if _has_uses(snapshot, path)]
    changed = new_resource_lines(changeset, touched)
    new: Focus = {path: changed[path] for path in paths_within(within, changed)}
    if change.extent is Extent.WHOLE_FILES:
        focus = _whole_resources(within, snapshot)
    elif change.extent is Extent.UNCHANGED_PARTS and len(changeset.parents) == 1:
        focus = _whole_resources(_untouched_files(changeset, parts), snapshot) | new
    else:
        focus = new
    return replace(parsed, new=new | parsed.new, resources=focus)


def _lexed(streams: Streams, focus: Focus) -> Focus:
    """Lex the files that are not cached, and return the focus without pages that have no script.

    Their family then need not be counted for them.
    """
    languages = streams.snapshot.languages
    _, skipped = streams.lengths(
        path
        for path in focus
        if languages[path].container or not streams.cache.has(str(streams.key(path)))
    )
    empty = {file.path for file in skipped if file.reason == NO_CODE}
    return {path: lines for path, lines in focus.items() if path not in empty}


def _parse_change(
    change: ChangeTarget, parts: Sequence[str], streams: Streams, options: ScoringOptions
) -> Parsed:
    """Find the lines of a change that lie in the parts, and parse its files as they were."""
    changeset, snapshot, within = change.changeset, streams.snapshot, parts or [""]
    if change.extent is Extent.NO_LINES:
        return Parsed(streams, options, {}, {}, earlier=_earlier_modules(changeset, streams))
    changed, unreadable = new_lines(changeset, snapshot, lambda paths: streams.load(paths)[0])
    new: Focus = {path: changed[path] for path in paths_within(within, changed)}
    untouched = _untouched_files(changeset, parts)
    if change.extent is Extent.WHOLE_FILES:
        focus = _whole(within, snapshot)
    elif change.extent is Extent.UNCHANGED_PARTS and len(changeset.parents) == 1:
        focus = {path: None for path in untouched if path in snapshot.languages} | new
    else:
        focus = new
    skipped = [file for file in unreadable if paths_within(within, [file.path])]
    return Parsed(
        streams,
        options,
        focus,
        new,
        earlier=_earlier_modules(changeset, streams),
        skipped=skipped + _in_other_languages(changeset, snapshot, parts),
        warnings=_about_syntax_errors(changeset, streams, new),
    )


def _untouched_files(changeset: Changeset, parts: Sequence[str]) -> list[str]:
    """Return the files of the parts in which nothing changes. An unknown part is an error."""
    tracked = changeset.tree.entries.keys() | changeset.touched if parts else set()
    untouched = []
    for part in parts:
        inside = [part] if part in tracked else paths_within([part], tracked)
        if part and not inside:
            raise Error(
                f"git does not track {part} there: "
                "check the path, `git add` it, add --worktree, or use `codenat scan`"
            )
        if changeset.touched.isdisjoint(inside):
            untouched += inside
    return untouched


def _in_other_languages(
    changeset: Changeset, snapshot: Snapshot, parts: Sequence[str]
) -> list[Skipped]:
    """Return the named files that are code in a language that codenat does not read."""
    return [
        Skipped(part, f"codenat does not read {language} files")
        for part in parts
        if part in changeset.tree.entries and (language := unread_language_of(part))
        if not (snapshot.exclusions.reason(part) or snapshot.resource_type(part))
    ]


def _streams_in(
    parent: GitTree, languages: Mapping[str, Language], streams: Streams
) -> dict[str, Stream]:
    """Return the streams that some files have in a parent, if they exist and can be read there."""
    present = {path: language for path, language in languages.items() if path in parent.entries}
    return Streams(streams.snapshot.of_tree(parent, present), streams.cache).load(present)[0]


def _earlier_modules(changeset: Changeset, streams: Streams) -> Earlier:
    """Return the source files that a change touches, as they were. For a merge, none."""
    if len(changeset.parents) != 1:
        return {}
    [parent], snapshot = changeset.parents, streams.snapshot
    touched = {
        path: language
        for path in sorted(changeset.touched)
        if (language := snapshot.languages.get(path) or language_of(path))
        if not snapshot.exclusions.reason(path)
    }
    before = _streams_in(parent, touched, streams)
    earlier: dict[str, dict[str, Module | None]] = {touched[path].family: {} for path in before}
    for path, language in touched.items():
        if path in before:
            earlier[language.family][path] = Module(path, before[path], language)
        elif path not in parent.entries and language.family in earlier:
            earlier[language.family][path] = None
    return earlier


def _about_syntax_errors(changeset: Changeset, streams: Streams, new: Focus) -> list[str]:
    """Warn of the changed files that have a syntax error which no parent's version had."""
    languages = streams.snapshot.languages
    changed, _ = streams.load(new if changeset.parents else ())
    errors = {path: stream.error_line for path, stream in changed.items() if stream.error_line}
    for parent in changeset.parents:
        before = _streams_in(parent, {path: languages[path] for path in errors}, streams)
        errors = {
            path: line
            for path, line in errors.items()
            if path not in parent.entries or (path in before and not before[path].error_line)
        }
    places, named = Places(changeset.tree), []
    for path, line in sorted(errors.items()):
        is_added = all(path not in parent.entries for parent in changeset.parents)
        # An added file may be a renamed one. And with macros, much sound code does not parse.
        has_macros = rules_of(languages[path].family).imports == "include"
        if not is_added or (line in (new[path] or ()) and not has_macros):
            named.append(str(places.of(path, line)))
    warning = (
        f"after this change codenat cannot parse the code near {listed(named, _MOST_NAMED)}, and "
        "may miss slips there: that is a syntax error, or syntax that codenat does not know"
    )
    return [warning] if named else []
