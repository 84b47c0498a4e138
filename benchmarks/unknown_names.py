"""How many names that do not exist `scan` reports, in real code of each language.

A name is misspelt, or replaced by an unrelated one, which is what its use is once its definition is
deleted. Only the lexer chooses the places, at most one in a file at a time.
"""

import random
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from harness import arguments, finish
from repairs import SUBTREES, checked_out
from seeded_slips import SHORTEST, Sources, former_name, mistyped

from codenat import Project
from codenat.sources.languages import language_of
from codenat.syntax.stream import REFERRING, Kind, Role

SLIPS = {"misspelt": mistyped, "deleted": former_name}
GROUPS = [f"{slip} {place}" for place in ("name", "member") for slip in SLIPS]


def own_uses(sources: Sources, path: str) -> list[int]:
    """Return a file's uses of names that it binds, or that some file of the project defines."""
    stream = sources.modules[path].stream
    is_long = np.array([len(word.strip("$@_")) >= SHORTEST for word in stream.words], bool)
    is_own = np.array([word.lstrip("$") in sources.homes for word in stream.words], bool)
    is_use = np.isin(stream.role, [*REFERRING, Role.MEMBER]) & (stream.kind == Kind.NAME)
    is_use &= is_long[stream.word] & (is_own[stream.word] | (stream.binding >= 0))
    return np.flatnonzero(is_use).tolist()


def one_round(
    sources: Sources, others: dict[str, str], rng: random.Random
) -> list[tuple[str, bool]]:
    """Put a slip in each file, and return the group of each with whether it is reported."""
    texts, slips = dict(sources.texts), {}
    for path, module in sources.modules.items():
        if uses := own_uses(sources, path):
            token, slip = rng.choice(uses), rng.choice(list(SLIPS))
            wrong = SLIPS[slip](module.spelling(token), rng)
            is_new = wrong.lower() not in map(str.lower, module.stream.words)
            if is_new and wrong.lstrip("$") not in sources.homes:
                texts[path] = sources.respelled(path, {token: wrong})
                place = "member" if module.stream.role[token] == Role.MEMBER else "name"
                slips[path, module.stream.line.item(token)] = f"{slip} {place}"
    with tempfile.TemporaryDirectory() as folder:
        for path, text in (others | texts).items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        findings = Project(folder).scan(history=False, findings_only=True).findings
    reported = {(finding.path, finding.line) for finding in findings}
    return [(group, place in reported) for place, group in slips.items()]


def main() -> None:
    parser = arguments(__doc__, "")
    parser.add_argument("--slips", type=int, default=300, help="at least, for each language")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    made, caught = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    print(f"{'':12}", *(f"{group:>16}" for group in GROUPS))
    for language, subtree in SUBTREES.items():
        if args.only not in subtree[0]:
            continue
        files, rng = checked_out(args.repos, *subtree), random.Random(f"{args.seed} {language}")
        sources = Sources({path: files[path] for path in files if language_of(path)})
        while sum(made[language, group] for group in GROUPS) < args.slips:
            for group, is_caught in one_round(sources, files, rng):
                made.update([(language, group), ("all", group)])
                caught.update([(language, group), ("all", group)] * is_caught)
        cells = (f"{caught[language, group]}/{made[language, group]}" for group in GROUPS)
        print(f"{language:12}", *(f"{cell:>16}" for cell in cells), flush=True)
    finish({group: caught["all", group] / max(made["all", group], 1) for group in GROUPS})


if __name__ == "__main__":
    main()
