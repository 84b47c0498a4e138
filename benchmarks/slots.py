"""How many misspelt, shortened or pluralised strings of learned slots are caught.

A slot counts as learned if it has at least 12 distinct names, 93% of them in one table. Each round
spoils one string in each of some such slots, and runs the references stage on the edited files. The
script also says how many of each repository's name-like strings lie in a slot.
"""

import random
import string
from collections import Counter, defaultdict
from collections.abc import Iterator

from harness import arguments, clone, finish

from codenat import Project
from codenat.pipeline.reading import FilesTarget
from codenat.references.check import ReferenceCheck
from codenat.references.index import Indexes
from codenat.references.occurrences import GroupKind, Occurrence, group_id, name_id
from codenat.references.project_files import ProjectFiles
from codenat.references.slots import Slots
from codenat.sources.drafts import DraftText, DraftTree
from codenat.sources.languages import is_notebook
from codenat.syntax.loader import Streams
from codenat.syntax.words import SUBWORD

FEWEST_NAMES, LEAST_SHARE = 12, 0.93
MOST_A_ROUND = 12
Use = tuple[str, Occurrence]


def misspelt(name: str, rng: random.Random) -> str:
    at = rng.choice([at for at, letter in enumerate(name) if letter.isalpha()])
    letter = rng.choice(string.ascii_uppercase if name[at].isupper() else string.ascii_lowercase)
    swapped = name[at + 1 : at + 2] + name[at] + name[at + 2 :]
    rest = name[at + 1 :]
    return name[:at] + rng.choice([rest, letter + rest, name[at] * 2 + rest, swapped])


def last_word(name: str) -> tuple[int, int]:
    """Return the span of a name's last word, which for a file comes before its suffix."""
    stem, _, suffix = name.rpartition(".")
    is_file = stem and len(suffix) <= 4 and ("/" in name or "." not in stem)
    return list(SUBWORD.finditer(stem if is_file else name))[-1].span()


def shortened(name: str, _: random.Random) -> str:
    """Drop the last word or, of a name with few words, the last two letters."""
    start, end = last_word(name)
    if len(SUBWORD.findall(name[:start])) > 1:
        return name[:start].rstrip("._-/:") + name[end:]
    return name[: max(end - 2, start + 1)] + name[end:]


def pluralised(name: str, _: random.Random) -> str:
    """Put the last word in the plural, or take it out of that."""
    end = last_word(name)[1]
    if name[end - 1] in "sS":
        return name[: end - 1] + name[end:]
    return name[:end] + ("S" if name[end - 1].isupper() else "s") + name[end:]


SLIPS = (misspelt, shortened, pluralised)


def uses_by_slot(files: ProjectFiles) -> tuple[dict[int, list[Use]], Counter[str]]:
    """Return the uses of each learned slot that its table has, and count all name-like strings."""
    indexes, learned, strings = Indexes(files), defaultdict(list), Counter[str]()
    for family in [*files.families, None]:
        index = indexes.seen_from(family)
        slots = Slots(index, index.rows.group[index.rows.kind < GroupKind.KEYS])
        backings, paths = slots.learned(), files.streams.family(family or "")
        paths = [p for p in paths if p not in files.snapshot.resources] if family else []
        paths = list(filter(files.teaches, paths if family else files.snapshot.resources))
        files.texts([path for path in paths if path in files.snapshot.resources])
        for path in paths:
            levels: dict[tuple[str, int], int] = {}
            for use in files.occurrences(path):
                is_string = use.group.kind.is_slot or use.group.kind == GroupKind.LOOSE
                if not (is_string and use.is_name and use.offset >= 0):
                    continue
                backing = backings.get(slot := group_id(use.group))
                is_learned = bool(backing and not backing.kind.is_slot) and (
                    backing.size >= FEWEST_NAMES and backing.held >= LEAST_SHARE * backing.size
                )
                if is_learned and slots.holds(backing.table, name_id(use.name)):
                    learned[slot].append((path, use))
                if use.group.kind != GroupKind.ATTRIBUTE:
                    level = bool(backing) + is_learned
                    levels[use[1:3]] = max(level, levels.get(use[1:3], 0))
            strings.update(("none", "weak", "learned")[level] for level in levels.values())
    return learned, strings


def planted(files: ProjectFiles, slots: list[list[Use]], rng: random.Random) -> Iterator[tuple]:
    """Spoil one string of each slot, each in a file of its own, and yield what came of each."""
    snapshot, tree, slips = files.snapshot, files.snapshot.tree, {}
    for uses in slots:
        (path, use), slip = rng.choice(uses), rng.choice(SLIPS)
        text, wrong = files.text(path), slip(use.name, rng)
        # A slip that makes another right name is none.
        is_right = any(name_id(wrong) == name_id(other.name) for _, other in uses)
        if path not in slips and not is_right and not is_notebook(path):
            edited = text[: use.offset] + wrong + text[use.offset + len(use.name) :]
            tree = DraftTree(tree, DraftText(path, edited))
            slips[path] = slip.__name__, use, wrong, text.count("\n", 0, use.offset) + 1
    after = snapshot.of_tree(tree, snapshot.languages)
    after.resources = snapshot.resources
    lines = {path: {line} for path, (*_, line) in slips.items()}
    check = ReferenceCheck(ProjectFiles(Streams(after, files.streams.cache), files.series))
    findings = {finding.path: finding for finding in check.findings(lines, lines, None)}
    for path, (kind, use, wrong, _) in slips.items():
        yield kind, use, wrong, findings.get(path)


def main() -> None:
    parser = arguments(__doc__, "repos.tsv")
    parser.add_argument("--rounds", type=int, default=10, help="how many, in each repository")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    totals, caught = Counter[str](), Counter[str]()
    for name, _, head in (row.split("\t") for row in args.labels.read_text().splitlines()):
        if args.only not in name:
            continue
        environment, rng = Project(clone(args.repos, name))._environment(), random.Random(args.seed)
        with environment.working():
            snapshot = FilesTarget([""], head).read(environment).snapshot
            streams = Streams(snapshot, environment.cache, executor=environment.executor)
            files = ProjectFiles(streams, f"slots of {name}")
            slots, strings = uses_by_slot(files)
            for _ in range(args.rounds * bool(slots)):
                chosen = rng.sample(sorted(slots), min(len(slots), MOST_A_ROUND))
                for kind, use, wrong, finding in planted(files, [slots[s] for s in chosen], rng):
                    totals.update([kind, "all"])
                    if finding:
                        caught.update([kind, "all", finding.confidence])
                        caught["right_fix"] += finding.suggestion == use.name
                    else:
                        print("missed", name, use.group, use.name, "->", wrong, flush=True)
        shares = (
            f"{strings[level] / max(strings.total(), 1):.1%} {level}"
            for level in ("learned", "weak")
        )
        print(name, len(slots), "slots;", strings.total(), "strings:", *shares, flush=True)
    finish(
        {"slips": totals["all"]}
        | {kind: caught[kind] / totals[kind] for kind in totals}
        | {key: caught[key] / max(caught["all"], 1) for key in ("likely", "right_fix")}
    )


if __name__ == "__main__":
    main()
