"""Build grammars/*/standard.txt, the names that each language and its standard library define.

Needs pip, npm and dpkg-deb. The packages are only read, never run.

A line is a key and its items. The key `.` holds the global names, `.Name` a global class or
object, and any other key a module or what it holds. An item is a member's name, or `()` for a
class, `*` if unlisted members may exist, or `+KEY` to include another line. Lines are unions over
versions and platforms, because to deny a real name is worse than to allow an unreal one.

Python and Go have a `signatures.txt` too. Its keys are functions and variables. An item is a
keyword that a call may give, or `**` for any; `>KEY` for the class of the result, or `=KEY` for
that of the value. The class `self` is the receiver's.
"""

import argparse
import importlib
import tempfile
from pathlib import Path

from packages import Package, download, unpack
from standard_names.table import write

GRAMMARS = Path(__file__).parent.parent / "grammars"
FAMILIES = (
    "python",
    "javascript",
    "c",
    "java",
    "csharp",
    "go",
    "rust",
    "ruby",
    "php",
    "kotlin",
    "swift",
)
WITH_SIGNATURES = ("python", "go")
PACKAGES = Path(__file__).with_suffix(".tsv")


def fetch(package: Package, mirror: str, folder: Path) -> None:
    if not (target := folder / package.name).exists():
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            unpacked = Path(scratch, "unpacked")
            unpack(download(package, mirror, Path(scratch)), unpacked)
            unpacked.rename(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mirror", required=True, help="any Debian mirror: the URL above pool/")
    parser.add_argument("--only", nargs="+", choices=FAMILIES, default=FAMILIES)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    pinned = [Package(*row.split("\t")) for row in PACKAGES.read_text().splitlines()[1:]]
    for family in args.only:
        print(family, flush=True)
        sources = []
        for package in pinned:
            if package.family == family:
                fetch(package, args.mirror, args.folder)
                release = package.release
                name = Path(release).name if package.registry == "debian" else release
                sources.append(f"{name} ({package.licence})")
        table = importlib.import_module(f"standard_names.{family}").build(args.folder)
        write(table, ", ".join(sources) or "its own lists", GRAMMARS / family / "standard.txt")
        if family in WITH_SIGNATURES:
            builder = importlib.import_module(f"standard_names.{family}_signatures")
            signatures = builder.build(args.folder, table)
            write(signatures, ", ".join(sources), GRAMMARS / family / "signatures.txt")


if __name__ == "__main__":
    main()
