"""The mentions of the command-line options and environment variables that a change ends."""

import re
from collections.abc import Iterator

from codenat.detect.analyses.respelling import is_akin
from codenat.detect.evidence import Clause
from codenat.references.changes.keys import MOST_NAMES, LostName
from codenat.references.changes.mentions import Loss, Mention, Setting, Words
from codenat.references.changes.versions import Versions
from codenat.references.occurrences import GroupKind
from codenat.references.results import BrokenReference
from codenat.sources.exclusions import is_test
from codenat.syntax.words import is_distinctive

_COMMAND_END = re.compile(r"(?<![\\,(\[])\n|&&|\|")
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
        if new := self._versions.new_word(home, word):
            loss = Loss(word, Clause("the change renames `{}` in {}", [word, home]), new)
        for mention in mentions:
            if mention.setting in (Setting.CODE, Setting.LINK):
                continue
            # Another program may have the same option, or read the same variable.
            if is_option and _names_program(mention, home):
                yield mention.stale(loss, is_sure=True)
            elif is_option and is_distinctive(word) and (new or mention.is_in_docs):
                yield mention.stale(loss, is_sure=False)
            elif not is_option:
                yield mention.stale(loss, is_sure=bool(new and is_akin(word, new)))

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


def _names_program(mention: Mention, home: str) -> bool:
    """Whether the command around an option names the file that declared it, or its package."""
    before = mention.file.text[max(mention.start - _LONGEST_COMMAND, 0) : mention.start]
    *folders, file = home.split("/")
    package = next((folder for folder in folders if folder not in _NO_PROGRAM), "")
    names = {file.partition(".")[0], package} - {"", *_NO_PROGRAM}
    command = _COMMAND_END.split(before)[-1]
    return any(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w/-])", command) for name in names)
