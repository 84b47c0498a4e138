"""A corpus that pairs each function's code with its name or its summary."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.lm.corpus import Corpus
from codenat.lm.sources import sources_in
from codenat.search.files import read_snippets
from codenat.search.prose import summary
from codenat.search.snippets import Snippet
from codenat.search.terms import words_in

_LONGEST_SOURCE, _LONGEST_TARGET = 60, 30  # Sub-words.


def _lower_words(text: str) -> list[str]:
    return [word.lower() for word in words_in(text)]


def pair_of(snippet: Snippet, target: str) -> tuple[list[str], list[str]]:
    """Return the sub-words of a function's code, and those of its "names" or its "summaries".

    The code has neither its documentation nor, if that is to be predicted, its name.
    """
    if target == "names":
        code = re.sub(rf"(?<![\w$]){re.escape(snippet.name)}(?![\w$])", " ", snippet.body)
        return _lower_words(code)[:_LONGEST_SOURCE], _lower_words(snippet.name)
    words = _lower_words(summary(snippet.doc))
    return _lower_words(snippet.body)[:_LONGEST_SOURCE], words[:_LONGEST_TARGET]


def _functions(
    paths: Sequence[Path], language: str | None, progress: Progress
) -> Iterator[tuple[str, Snippet]]:
    """Yield each function under some paths, after its file and line."""
    for path in paths:
        location, snapshot, names = sources_in(path, language)
        for done, name in enumerate(names, 1):
            [(_, snippets, _)] = read_snippets(snapshot, [name])
            shown = (path / Path(name).relative_to(location.parts[0])).as_posix()
            yield from ((f"{shown}:{one.line}", one) for one in snippets if one.kind != "class")
            progress("Reading", done, len(names))


def read_function_pairs(
    paths: Sequence[Path], target: str, language: str | None, progress: Progress
) -> Corpus:
    """Read the functions under some paths that have a name, or a summary."""
    pairs = {place: pair_of(one, target) for place, one in _functions(paths, language, progress)}
    if not (pairs := {place: pair for place, pair in pairs.items() if pair[1]}):
        raise Error(f"there are no functions with {target} in {paths[0]}: name other source code")
    return replace(Corpus.of_pairs(pairs.values()), names=list(pairs))
