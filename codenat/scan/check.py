"""Choose what `check` judges: the new lines of a change, and named files without one."""

from collections.abc import Sequence
from typing import NamedTuple

from codenat.detect.scoring import Earlier, Focus
from codenat.errors import Error
from codenat.history.changes import Step, new_lines
from codenat.languages import language_of, unread_language_of
from codenat.semantics.modules import Module
from codenat.sources.snapshot import covered
from codenat.sources.trees import Skipped
from codenat.syntax.corpus import Corpus


class Selection(NamedTuple):
    focus: Focus
    old: set[str]  # The files that are judged whole, though their lines are not new.
    skipped: list[Skipped]


def select(step: Step, corpus: Corpus, parts: Sequence[str], named_whole: bool) -> Selection:
    """With `named_whole`, a part in which nothing is staged is judged whole."""
    snapshot = corpus.snapshot
    changed, unknown = new_lines(step, snapshot, lambda paths: corpus.load(paths)[0])
    focus: Focus = {path: changed[path] for path in covered(parts or [""], changed)}
    wanted = set(covered(parts or [""], (each.path for each in unknown)))
    skipped = [each for each in unknown if each.path in wanted]
    old: set[str] = set()
    known = {path for tree in (step.tree, *step.parents) for path in tree.entries}
    for part in parts:
        inside = [part] if part in known else covered([part], known)
        if part and not inside:
            raise Error(
                f"git does not track {part} there: "
                "check the path, `git add` it, or use `codenat scan`"
            )
        name = part in step.tree.entries and unread_language_of(part)
        if name and not snapshot.exclusions.reason(part):
            skipped.append(Skipped(part, f"codenat does not read {name} files"))
        if named_whole and len(step.parents) == 1 and step.touched.isdisjoint(inside):
            old.update(path for path in inside if path in snapshot.languages)
    old -= focus.keys()
    return Selection(dict.fromkeys(old) | focus, old, skipped)


def earlier_modules(step: Step, corpus: Corpus) -> Earlier:
    """Return the source files that a change touches, as they were. For a merge, none."""
    if len(step.parents) != 1:
        return {}
    [parent], snapshot = step.parents, corpus.snapshot
    touched = {path: snapshot.languages.get(path) or language_of(path) for path in step.touched}
    languages = {
        n: each for n, each in sorted(touched.items()) if each and not snapshot.exclusions.reason(n)
    }
    old = {path: each for path, each in languages.items() if path in parent.entries}
    streams, _ = Corpus(snapshot.of_tree(parent, old), corpus.cache).load(old)
    found: dict[str, dict[str, Module | None]] = {old[path].family: {} for path in streams}
    for path, language in languages.items():
        if language.family in found and (path in streams or path not in old):
            found[language.family][path] = (
                Module(path, streams[path], language) if path in streams else None
            )
    return found
