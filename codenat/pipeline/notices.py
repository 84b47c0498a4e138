"""Say which files a run has left out, and what else a user should know about it."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from codenat.errors import Error
from codenat.pipeline.parsing import Parsed
from codenat.pipeline.reading import Sources
from codenat.pipeline.scores import ProjectScores
from codenat.sources.languages import languages
from codenat.sources.omissions import Skipped, encoding_warnings
from codenat.sources.snapshot import paths_within
from codenat.wording import counted, first_of, listed

if TYPE_CHECKING:
    from codenat.lm.models.files import Saved


class Notices(NamedTuple):
    """What a run has to tell, besides its findings and figures."""

    skipped: list[Skipped]  # In order of path.
    unread: Counter[str]  # The number of files in each language that codenat does not read.
    warnings: list[str]


def notices_of(sources: Sources, parsed: Parsed, scores: ProjectScores) -> Notices:
    """Gather the notices of every stage. Raise an error if code is required, and there is none."""
    skipped = _skipped(sources, parsed, scores)
    unread = sources.snapshot.unread([] if sources.change else sources.parts)
    is_resource = not parsed.resources.keys().isdisjoint(sources.parts)
    if sources.required_in and not (scores.paths or is_resource):
        raise _no_source_error(sources.required_in, skipped, unread)

    warnings = sources.snapshot.settings_warnings()
    warnings += encoding_warnings([path for path, sums in scores.totals.items() if sums.is_misread])
    if sources.past and sources.past.log.gaps:
        commits = counted(sources.past.log.gaps, "commit")
        warnings.append(f"history lacks {commits}, whose files are not in this clone")
    if parsed.options.saved:
        warnings += _about_saved_model(parsed.options.saved, scores)
    warnings += [*parsed.warnings, *sources.warnings]
    if scores.opinions:
        warnings += scores.opinions.warnings
    return Notices(skipped, unread, warnings)


def _skipped(sources: Sources, parsed: Parsed, scores: ProjectScores) -> list[Skipped]:
    """Return the files that were asked for and have no scores, each with the reason."""
    snapshot, parts = sources.snapshot, sources.parts
    excluded = {file.path: file for file in snapshot.skipped}
    if sources.change:  # Here an excluded file is listed only if it was named itself.
        parts = [path for path in excluded if path in sources.change.named]
    skipped = [*parsed.skipped, *(excluded[path] for path in paths_within(parts, excluded))]
    # A link to a folder hides all that is in it, so one that was named is listed.
    unknown = (part for part in parts if part not in excluded and part not in scores.focus)
    skipped += [link for link in snapshot.links(unknown) if link not in skipped]
    skipped += scores.streams.lengths(path for path in scores.focus if path not in scores.paths)[1]
    skipped += [file for family in scores.families.values() for file in family.failed]
    return sorted(skipped, key=lambda file: file.path)


def _no_source_error(place: str, skipped: list[Skipped], unread: Counter[str]) -> Error:
    if not skipped:
        names = ", ".join(sorted({language.name for language in languages().values()}))
        others = f", except in {listed(sorted(unread))}" if unread else ""
        return Error(f"no source files in {place}{others}: give a path with code in {names}")
    causes = Counter(file.reason for file in skipped)
    message = ", ".join(f"{count} {reason}" for reason, count in causes.most_common())
    remedy = "give another path"
    if causes.keys() & {"vendored", "generated", "minified"}:
        remedy += ", or list the files under `include` in codenat.toml"
    return Error(f"every source file in {place} is left out ({message}): {remedy}")


def _about_saved_model(saved: "Saved", scores: ProjectScores) -> list[str]:
    """Warn if a saved model was of no use, or was trained on the files that it has scored."""
    tokens = {
        path: of_family.stream(path).ids
        for name, of_family in scores.families.items()
        if of_family.family.options.mixes_saved_model(name)
        for path in of_family.totals
    }
    if scores.families and not tokens:
        families = ", ".join(saved.origin.families)
        return [f"the model is not used: it was trained on {families} alone"]
    marks = saved.origin.has_seen(list(tokens.values()))
    if not (seen := [path for path, is_seen in zip(tokens, marks, strict=True) if is_seen]):
        return []
    named = first_of(seen)
    return [
        f"the model was trained on {named}, or on near copies, so slips there look natural to it: "
        "train it on other code, or with --folds"
    ]
