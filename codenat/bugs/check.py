"""Judge the new lines of a change, learning from its version and nothing later."""

from collections.abc import Sequence

from codenat.bugs.scoring import Focus
from codenat.errors import Error
from codenat.history.changes import Step, new_lines
from codenat.sources.snapshot import Snapshot, covered


def focus_of(
    step: Step, snapshot: Snapshot, parts: Sequence[str], named_whole: bool
) -> tuple[Focus, set[str]]:
    """Return the lines to judge in each file, and the files whose lines are not new.

    With `named_whole`, a part in which nothing changed is judged whole.
    """
    changed = new_lines(snapshot, step.parents)
    focus: Focus = {path: changed[path] for path in covered(parts or [""], changed)}
    old: set[str] = set()
    known = {path for tree in (step.tree, *step.parents) for path in tree.paths}
    for part in parts:
        inside = [part] if part in known else covered([part], known)
        if part and not inside:
            raise Error(
                f"git does not track {part} there: "
                "check the path, `git add` it, or use `codenat scan`"
            )
        inside = [path for path in inside if path in snapshot.languages]
        if named_whole and len(step.parents) == 1 and changed.keys().isdisjoint(inside):
            old.update(inside)
    old -= focus.keys()
    return dict.fromkeys(old) | focus, old
