"""Warn of the files that a change leaves unparsed, since little can be found in those."""

from codenat.history.changes import Changeset
from codenat.pipeline.scorer import Focus
from codenat.semantics.language_rules import rules_of
from codenat.sources.places import Places
from codenat.sources.trees import GitTree
from codenat.syntax.loader import Streams
from codenat.wording import listed

_MOST_NAMED = 5


def about_parsing(step: Changeset, corpus: Streams, new: Focus) -> list[str]:
    """Return a warning if some changed files have a syntax error that no parent's version had."""
    streams, _ = corpus.load(new if step.parents else ())
    errors = {path: stream.error_line for path, stream in streams.items() if stream.error_line}
    for parent in step.parents:
        errors = _without_old_errors(errors, parent, corpus)
    places, named = Places(step.tree), []
    for path, line in sorted(errors.items()):
        is_added = all(path not in parent.entries for parent in step.parents)
        # An added file may be a renamed one. And with macros, much sound code does not parse.
        has_macros = rules_of(corpus.snapshot.languages[path].family).imports == "include"
        if not is_added or (line in (new[path] or ()) and not has_macros):
            named.append(str(places.of(path, line)))
    warning = (
        f"after this change codenat cannot parse the code near {listed(named, _MOST_NAMED)}, and "
        "may miss slips there: that is a syntax error, or syntax that codenat does not know"
    )
    return [warning] if named else []


def _without_old_errors(errors: dict[str, int], parent: GitTree, corpus: Streams) -> dict[str, int]:
    """Drop the files that did not parse in a parent either, or could not be read there."""
    old = {path: corpus.snapshot.languages[path] for path in errors if path in parent.entries}
    streams, _ = Streams(corpus.snapshot.of_tree(parent, old), corpus.cache).load(old)
    return {
        path: line
        for path, line in errors.items()
        if path not in old or (path in streams and not streams[path].error_line)
    }
