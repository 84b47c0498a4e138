"""What `fix --yes` makes of seeded slips in real code: typos, half-done renames, dropped imports.

A file with a slip must be right again, or untouched. Anything else, and any edit of a file without
a slip, is a wrong repair. `plain` counts the typos and renames of bare names, and `members` those
that follow a dot, whose receiver often has no known type.
"""

import random
import subprocess
import tarfile
from collections import Counter
from io import BytesIO
from pathlib import Path

from harness import arguments, finish, source_of
from seeded_rounds import outcomes
from seeded_slips import Slip

SUBTREES = {
    "python": ("scrapy/scrapy", "11079cb1c85b", "scrapy"),
    "javascript": ("webpack/webpack", "bc3e930f75e3", "lib/util lib/dependencies"),
    "typescript": (
        "vuejs/core",
        "e2bede96134f",
        "packages/runtime-core/src packages/reactivity/src",
    ),
    "java": ("apache/commons-lang", "d15939ef46f0", "src/main/java"),
    "go": ("gohugoio/hugo", "7b5199fdeff7", "go.mod common markup"),
    "rust": (
        "tokio-rs/tokio",
        "ea91b33ca57f",
        "tokio-util/src tokio-stream/src tokio-util/Cargo.toml tokio-stream/Cargo.toml",
    ),
    "csharp": ("jellyfin/jellyfin", "c3ed1407ca69", "Emby.Naming MediaBrowser.Model"),
    "ruby": ("Homebrew/brew", "aad366ffaf6a", "Library/Homebrew/cask Library/Homebrew/utils"),
    "php": ("FreshRSS/FreshRSS", "6c58b90518c3", "app/Models app/Utils lib/Minz"),
    "c": ("redis/redis", "4f8cdc2a1ea5:deps/hiredis", "."),
}
"""By language: a repository, its commit or a tree of it, and the paths that are taken."""


def checked_out(repos: Path, name: str, commit: str, paths: str) -> dict[str, str]:
    command = [
        "git",
        "-C",
        str(source_of(repos, name)),
        "archive",
        "--worktree-attributes",
        commit,
        *paths.split(),
    ]
    with tarfile.open(fileobj=BytesIO(subprocess.check_output(command))) as archive:
        files = {
            n.name: file.read() for n in archive if n.isfile() and (file := archive.extractfile(n))
        }
    return {
        path: content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for path, content in files.items()
    }


def _group(slip: Slip | None) -> str:
    return "no slip" if not slip else f"member {slip.kind}" if slip.is_member else slip.kind


def main() -> None:
    parser = arguments(__doc__, "")
    parser.add_argument("--slips", type=int, default=220, help="for each language")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--left", action="store_true", help="also list the slips that are left")
    args = parser.parse_args()
    counts = Counter[tuple[str, str, str]]()
    chosen = {language: row for language, row in SUBTREES.items() if args.only in row[0]}
    for language, subtree in chosen.items():
        rng = random.Random(f"{args.seed} {language}")
        for path, slip, verdict, note in outcomes(
            checked_out(args.repos, *subtree), rng, args.slips
        ):
            counts.update((where, _group(slip), verdict) for where in (language, "all"))
            counts.update((where, _group(slip), "made") for where in (language, "all"))
            if verdict == "wrong" or (args.left and verdict == "untouched"):
                about = f":{slip.line} {slip.right} as {slip.wrong!r}" if slip else ""
                print(f"{verdict} {language} {_group(slip)}: {path}{about} | {note}", flush=True)

    groups = ("typo", "rename", "member typo", "member rename", "import")
    print(f"{'mended':12}", *(f"{group:>14}" for group in groups), f"{'wrong':>6}")
    for where in (*chosen, "all"):
        cells = (f"{counts[where, n, 'mended']}/{counts[where, n, 'made']}" for n in groups)
        wrong = sum(counts[where, group, "wrong"] for group in (*groups, "no slip"))
        print(f"{where:12}", *(f"{cell:>14}" for cell in cells), f"{wrong:6}")

    def share(*kinds: str) -> float:
        mended, made = (sum(counts["all", n, what] for n in kinds) for what in ("mended", "made"))
        return mended / max(made, 1)

    finish(
        {
            "slips": sum(counts["all", group, "made"] for group in groups),
            "wrong": wrong,
            "plain": share(*groups[:2]),
            "members": share(*groups[2:4]),
            "typos_and_renames": share(*groups[:4]),
            "imports": share("import"),
        }
    )


if __name__ == "__main__":
    main()
