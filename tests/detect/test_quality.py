"""Recall and false alarms on real code that no network was trained on: three of our dependencies.

The bounds leave room for other versions. To miss one, detection must get clearly worse.
"""

import random
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from support import places

from codenat.sources.languages import language_of
from codenat.syntax.lexer import lex
from codenat.syntax.stream import Role

pytestmark = pytest.mark.slow
SLIPS_IN_FILE = 3


@pytest.fixture
def sources():
    folders = [Path(find_spec(name).origin).parent for name in ("click", "git", "jinja2")]
    return {
        file.relative_to(folder.parent).as_posix(): file.read_text("utf-8")
        for folder in folders
        for file in sorted(folder.rglob("*.py"))
    }


def misspelled(stream, token, rng):
    name = stream.spelling(token)
    at = rng.randrange(len(name))
    return name[:at] + name[at + 1 :] if len(name) > 5 else None


def confused(stream, token, rng):
    """Another variable of the same scope, which has been read before."""
    near = np.arange(max(token - 40, 0), token)
    is_variable = np.isin(stream.definitions.role, [Role.VARIABLE, Role.PARAMETER])
    marks = np.append(is_variable, False)[stream.binding] & (stream.role == Role.USE)
    near = near[marks[near] & (stream.scope[near] == stream.scope[token])]
    names = sorted({stream.spelling(each) for each in near} - {stream.spelling(token), "self"})
    return rng.choice(names) if names and marks[token] else None


def with_slips(text, spoil, rng):
    stream, lines = lex(text, language_of("a.py")), set()
    uses = np.flatnonzero(np.isin(stream.role, [Role.USE, Role.MEMBER])).tolist()
    made = [(n, spoil(stream, n, rng)) for n in rng.sample(uses, min(len(uses), 30))]
    for token, wrong in sorted([each for each in made if each[1]][:SLIPS_IN_FILE], reverse=True):
        text = text[: stream.start[token]] + wrong + text[stream.end[token] :]
        lines.add(int(stream.line[token]))
    return text, lines


def test_real_code_is_quiet(repo, sources):
    repo.stage(sources)
    new = repo.project.check()
    assert new.summary.lines > 15_000
    assert len(new.findings) <= 4 * new.summary.lines / 10_000, new.findings
    assert len(repo.project.scan(history=False).findings) <= 2


@pytest.mark.parametrize(("spoil", "least"), [(misspelled, 0.7), (confused, 0.08)])
def test_seeded_slips_are_found(repo, sources, spoil, least):
    repo.commit("Start", sources)
    rng = random.Random(0)
    edited = {path: with_slips(text, spoil, rng) for path, text in sources.items()}
    repo.stage({path: text for path, (text, _) in edited.items()})
    slips = {(path, line) for path, (_, lines) in edited.items() for line in lines}
    assert len(slips) > 150
    assert len(slips.intersection(places(repo.project.check()))) / len(slips) >= least
