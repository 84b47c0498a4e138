"""Run the programs of tests/corpus/, whose README explains them."""

import json

import pytest
from support import MARKER, ROOT

from codenat.detect.registry import DEFAULT_KINDS

CORPUS = ROOT / "tests/corpus"


@pytest.mark.parametrize(
    "case", sorted(CORPUS.glob("*/*/*")), ids=lambda path: path.relative_to(CORPUS).as_posix()
)
def test_just_the_marked_lines_are_found(repo, case):
    kind = case.parent.parent.name
    texts = {file.name: file.read_text() for file in (case.iterdir() if case.is_dir() else [case])}
    expected = {
        (name, number): match[1]
        for name, text in texts.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (match := MARKER.search(line))
    }
    repo.stage({name: MARKER.sub("", text) for name, text in texts.items()})

    def found_with(*kinds):
        repo.write({"codenat.toml": f"kinds = {json.dumps(sorted(set(kinds)))}\n"})
        found = {(each.path, each.line): each for each in repo.project.check().findings}
        assert found.keys() == expected.keys(), [each.message for each in found.values()]
        return found

    found = found_with(kind, *DEFAULT_KINDS)
    for place, suggestion in expected.items():
        assert suggestion in (None, found[place].suggestion)
    if any(each.kind != kind for each in found.values()):
        found_with(kind)
