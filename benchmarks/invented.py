"""How many invented members, keywords and imports `check` reports, beside ty and tsc.

Give it clean checkouts whose dependencies are installed. It edits their files, and puts them back.
Only the lexer chooses the places: a name that is imported from outside the project, and the members
and keywords in a chain that starts at such an import, or at a variable whose type or value does.
"""

import argparse
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import codenat, finish, git
from seeded_slips import Sources

from codenat.semantics.modules import Definition, Import, Module
from codenat.semantics.spans import chain_start
from codenat.sources.exclusions import is_test
from codenat.sources.languages import language_of
from codenat.syntax.stream import Kind, Role
from codenat.syntax.words import subwords

LANGUAGES = ("python", "typescript", "php", "go", "rust")
GROUPS = ("import", "member of an import", "member of a value", "keyword")
SYNONYMS = """get fetch load read; set put store assign; create make build new; remove delete drop;
    close stop terminate; start begin launch; add append push; size length count; to as into;
    path file location; name label title; error failure fault; parse decode scan; is has was;
    run execute call"""
ENDINGS = ("all", "safe", "async", "value", "data", "info", "mode", "item")
MOST_IN_FILE = 2
CHECKERS = {
    "python": (["ty", "check", "--output-format", "concise"], r"(?m)^(.+?):(\d+):\d+: "),
    "typescript": (["npx", "--no", "tsc", "--noEmit", "--pretty", "false"], r"(?m)^(.+?)\((\d+),"),
}
Place = tuple[str, int]


def invented(name: str, rng: random.Random) -> str:
    """Return a name that sounds right: one of its words has a synonym, or it has one word more."""
    for word in rng.sample(words := subwords(name), len(words)):
        for group in map(str.split, SYNONYMS.split(";")):
            if word in group:
                other = rng.choice([synonym for synonym in group if synonym != word])
                at = name.lower().index(word)
                other = other.capitalize() if name[at].isupper() else other
                return (
                    name[:at]
                    + (other.upper() if name.isupper() else other)
                    + name[at + len(word) :]
                )
    ending = rng.choice(ENDINGS)
    if name.isupper() or name.islower():
        return f"{name}_{ending.upper() if name.isupper() else ending}"
    return name + ending.capitalize()


class Places:
    """Finds the names of a project that belong to a dependency or the standard library."""

    def __init__(self, root: Path, sources: Sources) -> None:
        self._own = {part for path in sources.texts for part in re.split(r"[/.]", path)}
        self._packages = {module.stream.package for module in sources.modules.values()}
        self._packages = {package.partition("\\")[0] for package in self._packages}
        manifest = root / "go.mod"
        self._module = manifest.read_text().split()[1] if manifest.exists() else "?"

    def is_outside(self, module: Module, named: Import) -> bool:
        first = re.split(r"[.:\\]", named.module)[0]
        match module.rules.imports:
            case "folder":
                return not named.module.startswith(self._module)
            case "package":
                return bool(first) and first not in self._packages
            case "path":
                return bool(first)
        return bool(first) and first not in ("crate", "self", "super", *self._own)

    def _is_import(self, module: Module, token: int) -> bool:
        binding = module.stream.binding.item(token)
        imports = module.imports.get(binding, []) if binding >= 0 else []
        return bool(imports) and self.is_outside(module, imports[0])

    def _holds_outside_value(self, module: Module, first: int) -> bool:
        """Whether a variable, or a field of `self`, has a type or a value that is imported."""
        if module.spelling(first) in module.language.semantics.receivers:
            scopes = filter(module.is_class, module.scopes_around(first))
            variable = module.member(next(scopes, 0), module.spelling(first + 2))
        else:
            binding = module.stream.binding.item(first)
            variable = module.bound(binding) if binding >= 0 else None
        if not isinstance(variable, Definition) or variable.is_function:
            return False
        head = (variable.declared or variable.value)[:2]
        return any(self._is_import(module, token) for token in head)

    def group_of(self, module: Module, token: int) -> str | None:
        if named := module.import_at.get(token):
            is_member = token == named.member_token and named.member != "*"
            return GROUPS[0] if is_member and self.is_outside(module, named) else None
        stream = module.stream
        if stream.role[token] == Role.KEY:
            calls = stream.arguments.call[stream.arguments.first == token].tolist()
            callee = stream.calls.callee_token.item(calls[0]) if calls else -1
            is_keyword = callee >= 0 and module.spelling(token + 1) in ("=", ":")
            is_outside = is_keyword and (
                self._is_import(module, callee) or self.group_of(module, callee)
            )
            return GROUPS[3] if is_outside else None
        first = chain_start(module, token)
        if stream.role[token] == Role.FIELD or not 0 <= first < token:
            return None
        if self._is_import(module, first):
            return GROUPS[1] if first == token - 2 else GROUPS[2]
        is_field = module.spelling(first) in module.language.semantics.receivers
        is_member = token > first + 2 * is_field and self._holds_outside_value(module, first)
        return GROUPS[2] if is_member else None

    def of(self, module: Module) -> Iterator[tuple[int, str]]:
        for token in np.flatnonzero(module.stream.kind == Kind.NAME).tolist():
            name = module.spelling(token)
            if len(name) > 2 and name[0].isalpha() and (group := self.group_of(module, token)):
                yield token, group


def checker_reports(root: Path, language: str) -> set[Place]:
    if language not in CHECKERS:
        return set()
    command, pattern = CHECKERS[language]
    output = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    return {(path, int(line)) for path, line in re.findall(pattern, output)}


def slipped(
    sources: Sources, places: list[tuple[str, int, str]], rng: random.Random
) -> Iterator[tuple]:
    """Yield rounds of slips, each with the new texts, and the group and name on each line."""
    while places:
        names, slips, later = dict[str, dict[int, str]](), dict[Place, tuple[str, str]](), []
        for path, token, group in places:
            module, of_file = sources.modules[path], names.setdefault(path, {})
            place, name = (path, module.stream.line.item(token)), module.spelling(token)
            wrong = invented(name, rng)
            # The same slip in many files would be the project's own usage.
            is_taken = any(slip.endswith(f" {wrong}") for _, slip in slips.values())
            if (
                is_taken
                or len(of_file) >= MOST_IN_FILE
                or place in slips
                or (of_file and group == GROUPS[0])
            ):
                later.append((path, token, group))
                continue
            of_file[token] = wrong
            if group == GROUPS[0] and module.spelling(token + 1) != "as":
                of_file[token] = f"{wrong} as {name}"  # So that only the import is wrong.
            slips[place] = group, f"{name} -> {wrong}"
        yield {path: sources.respelled(path, of_file) for path, of_file in names.items()}, slips
        places = later


def measure(root: Path, language: str, count: int, rng: random.Random) -> Counter[tuple[str, str]]:
    if git(root, "status", "--porcelain", "--untracked-files=no"):
        raise SystemExit(f"{root} has uncommitted changes")
    paths = [
        path
        for path in git(root, "ls-files").splitlines()
        if (known := language_of(path)) and known.folder == language
        if not (is_test(path) or re.search(r"(^|/)(vendor|libs|docs)/", path))
    ]
    sources = Sources({path: (root / path).read_bytes().decode() for path in paths})
    finder, counts = Places(root, sources), Counter[tuple[str, str]]()
    places = [(path, *place) for path in paths for place in finder.of(sources.modules[path])]
    before = checker_reports(root, language)
    for texts, slips in slipped(sources, rng.sample(places, min(count, len(places))), rng):
        try:
            for path, text in texts.items():
                (root / path).write_bytes(text.encode())
            findings = codenat(root, "check", "--worktree")["findings"]
            checked = checker_reports(root, language) - before
        finally:
            for path in texts:
                (root / path).write_bytes(sources.texts[path].encode())
        reported = {(finding["path"], finding["line"]) for finding in findings}
        for place, (group, slip) in slips.items():
            verdicts = {"made": True, "codenat": place in reported, "checker": place in checked}
            counts.update(
                (n, verdict) for n in (group, "all") for verdict in verdicts if verdicts[verdict]
            )
            if place not in reported:
                print("missed", f"{place[0]}:{place[1]}", group, slip, "*" * (place in checked))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for language in LANGUAGES:
        parser.add_argument(f"--{language}", type=Path, metavar="CHECKOUT")
    parser.add_argument("--slips", type=int, default=300, help="for each language")
    parser.add_argument("--seed", type=int, default=0)
    args, figures = parser.parse_args(), {}
    for language in LANGUAGES:
        if root := getattr(args, language):
            counts = measure(root, language, args.slips, random.Random(args.seed))
            for group in (*GROUPS, "all"):
                found = (counts[group, who] for who in ("made", "codenat", "checker"))
                print(
                    "{:12}{:22} of {:3}: codenat {:3}, checker {:3}".format(language, group, *found)
                )
            figures[language] = counts["all", "codenat"] / max(counts["all", "made"], 1)
    finish(figures)


if __name__ == "__main__":
    main()
