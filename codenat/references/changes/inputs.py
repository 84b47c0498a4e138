"""The mentions of the command-line options and environment variables that a change ends."""

import re
from collections.abc import Iterator

from codenat.detect.evidence import Clause
from codenat.references.changes.keys import MOST_NAMES, LostName
from codenat.references.changes.mentions import Certainty, Loss, Mention, Setting, Words
from codenat.references.changes.versions import Versions
from codenat.references.occurrences import GroupKind
from codenat.references.results import BrokenReference
from codenat.references.spelling import Likeness, likeness_of
from codenat.sources.exclusions import is_test
from codenat.syntax.words import is_distinctive

_COMMAND_END = re.compile(r"(?<![\\,\[])\n|&&|[|;`]|\((?!\w+\))")
_LAUNCHER = re.compile(
    r"[-$>@]|-[mu]|[\w.-]+:|\w+=\S*|@?\$[({]\w+[)}]|RUN|CMD|ENTRYPOINT|sys\.executable"
    r"|@?(?:python[\d.]*|node|npx|ruby|php|go|uv|poetry|pipenv|bundle|run|exec|sudo|time)"
)
"""What may stand before the name of a program in a command."""
_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py", "package.json")
_LONGEST_COMMAND = 1000  # Characters.
_NO_PROGRAM = {"src", "lib", "cmd", "bin", "scripts", "tools", "main", "__main__", "index"}


class RemovedInputs:
    """The options that the code no longer takes, and the variables that it no longer reads."""

    def __init__(self, versions: Versions, lost: list[LostName]) -> None:
        self._versions = versions
        self._homes = {
            old.name: path
            for path, old in lost
            if old.group.kind == GroupKind.ENVIRONMENT_READ or old.name.startswith("--")
        }

    @property
    def words(self) -> Words:
        """The options, with their dashes, and the variables."""
        return dict.fromkeys(list(self._homes)[:MOST_NAMES], ())

    def leftovers(self, word: str, mentions: list[Mention]) -> Iterator[BrokenReference]:
        """Yield the places that still pass an option, or set a variable."""
        home, is_option = self._homes[word], word.startswith("--")
        mentions = [mention for mention in mentions if mention.widened(r"\w-").text == word]
        if any(map(self._takes_option if is_option else _reads_variable, mentions)):
            return
        if is_option and self._has_become_field(word):
            return
        loss = Loss(word, Clause("the change removes it from {}", [home]))
        new = self._versions.new_word(home, word)
        if not new and (bare := is_option and self._versions.new_word(home, word[2:])):
            new = f"--{bare}"  # Go declares an option without its dashes.
        if new:
            loss = Loss(word, Clause("the change renames `{}` in {}", [word, home]), new)
        mentions = [one for one in mentions if one.setting not in (Setting.CODE, Setting.LINK)]
        if is_option:
            yield from self._as_options(mentions, loss, home)
        # A variable that the change misspells is reported where it is read.
        elif not (new and likeness_of(word, new) is Likeness.MISSPELT):
            for mention in mentions:  # Another program may read it, unless the file is the app's.
                is_dotenv = mention.file.resource and mention.file.resource.name == "dotenv"
                if new and is_dotenv:
                    yield mention.stale(loss, Certainty.LIKELY)
                elif new or is_dotenv or mention.is_in_docs:
                    yield mention.stale(loss, Certainty.POSSIBLE)

    def _as_options(
        self, mentions: list[Mention], loss: Loss, home: str
    ) -> Iterator[BrokenReference]:
        """Judge the mentions of an option, which another program may have as well."""
        programs = self._programs(home)
        for mention in mentions:
            if (program := _program_of(mention)) in programs:
                yield mention.stale(loss, Certainty.SURE)
            elif mention.is_in_docs and not program and is_distinctive(loss.name):
                yield mention.stale(loss, Certainty.POSSIBLE)

    def _programs(self, home: str) -> set[str]:
        """Return the names that a file may be run by: its own, its package's, and its commands'."""
        *folders, file = home.split("/")
        stem, files = file.partition(".")[0], self._versions.files
        names = {stem, *folders} - _NO_PROGRAM
        target = "[./]".join(map(re.escape, [*folders[-1:], stem]))
        for text in files.texts(files.paths.intersection(_MANIFESTS)).values():
            names.update(
                re.findall(rf"""([\w-]+)["']?\s*[=:]\s*["']?[\w./]*\b{target}[.:]""", text)
            )
        return names

    def _takes_option(self, mention: Mention) -> bool:
        """Whether a mention declares the option for some program of the project."""
        if mention.setting is Setting.CONFIGURATION:  # A shell script's `case`.
            return mention.file.text.startswith((")", "|", "=*)"), mention.end)
        if mention.setting is not Setting.STRING:
            return False
        options = self._versions.files.occurrences_of(mention.file.path, GroupKind.OPTIONS)
        return any(option.name == mention.text for option in options)

    def _has_become_field(self, option: str) -> bool:
        """Whether the change defines an option's name, from which a library may make the option."""
        versions, name = self._versions, option.removeprefix("--").replace("-", "_")
        modules = filter(None, map(versions.files.module, versions.touched))
        defining = (module.path for module in modules if module.defines(name))
        return any(
            not (old and old.defines(name)) for old in map(versions.old_modules.get, defining)
        )


def _reads_variable(mention: Mention) -> bool:
    """Whether a mention shows that the project still has a use for an environment variable."""
    if mention.setting in (Setting.STRING, Setting.CODE):
        return not is_test(mention.file.path)
    is_expanded = mention.before.endswith(("$", "${", "$(", "env.")) and not mention.is_in_docs
    is_handed_on = re.search(rf"(?<![${{]){mention.text}\s*[=:]", mention.line)
    return is_expanded and not is_handed_on


def _program_of(option: Mention) -> str:
    """Return the name of the program that an option is given to, or "" if it stands alone."""
    before = option.file.text[max(option.start - _LONGEST_COMMAND, 0) : option.start]
    words = re.findall(r"[^\s\\\"',\[\]]+", _COMMAND_END.split(before)[-1])
    program = next((word for word in words if not _LAUNCHER.fullmatch(word)), "")
    *_, name = re.split(r"[./]", re.sub(r"\.(?:py|[cm]?[jt]s|rb|php|go)$|/$", "", program))
    return name
