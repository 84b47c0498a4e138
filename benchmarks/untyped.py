"""How many wrong members of untyped objects `check` reports, and how many right ones.

A member that one of the project's classes defines, used on a parameter without a type, is replaced
by one that only sounds right, or is misspelt. All of the code is judged as new, so any other
finding of the rule that guesses the object's class is a false alarm.
"""

import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from harness import arguments, finish
from invented import invented
from repairs import checked_out
from seeded_slips import Sources, mistyped

from codenat import Project
from codenat.sources.languages import language_of
from codenat.syntax.stream import Role

SUBTREES = (
    ("spotify/luigi", "715f65c4a56a", "luigi"),
    ("modelscope/ms-swift", "3602360a5623", "swift"),
    ("webpack/webpack", "bc3e930f75e3", "lib"),
)
SLIPS = {"invented": invented, "misspelt": mistyped}


def untyped_uses(sources: Sources, path: str) -> list[int]:
    module = sources.modules[path]
    stream, table = module.stream, module.stream.definitions
    is_untyped = (table.role == Role.PARAMETER) & (table.type_first >= table.type_stop)
    is_untyped = np.append(is_untyped, False)[stream.binding]
    is_untyped &= ~stream.among(module.language.semantics.receivers)
    members = np.flatnonzero((stream.role == Role.MEMBER) & np.roll(is_untyped, 2)).tolist()
    return [at for at in members if 1 <= len(sources.homes.get(module.spelling(at), ())) <= 2]


def one_round(files: dict[str, str], sources: Sources, rng: random.Random) -> Counter[str]:
    texts, slips, counts = dict(files), {}, Counter[str]()
    taken = set[str]()  # The same slip in two files would be the project's own usage.
    for path, module in sources.modules.items():
        if uses := untyped_uses(sources, path):
            token, slip = rng.choice(uses), rng.choice(list(SLIPS))
            wrong = SLIPS[slip](module.spelling(token), rng)
            if wrong not in sources.homes and wrong not in taken:
                taken.add(wrong)
                texts[path] = sources.respelled(path, {token: wrong})
                slips[path, module.stream.line.item(token)] = slip
    with tempfile.TemporaryDirectory() as folder:
        for path, text in texts.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        subprocess.run("git init -q && git add -Af", shell=True, cwd=folder, check=True)
        findings = Project(folder).check(findings_only=True).findings
    counts.update(slips.values())
    for finding in findings:
        slip, is_by_class = slips.get((finding.path, finding.line)), "fit only" in finding.message
        counts[f"{slip} caught"] += bool(slip)
        counts[f"{'true' if slip else 'false'} {finding.confidence} by class"] += is_by_class
    return +counts


def main() -> None:
    parser = arguments(__doc__, "")
    parser.add_argument("--seed", type=int, default=0)
    args, total = parser.parse_args(), Counter[str]()
    for subtree in (subtree for subtree in SUBTREES if args.only in subtree[0]):
        files = checked_out(args.repos, *subtree)
        code = {
            path: files[path] for path in files if (one := language_of(path)) and not one.container
        }
        counts = one_round(files, Sources(code), random.Random(args.seed))
        print(subtree[0], dict(counts), flush=True)
        total += counts
    finish(dict(total) | {slip: total[f"{slip} caught"] / total[slip] for slip in SLIPS})


if __name__ == "__main__":
    main()
