"""No file name, source text or message becomes a command of a CI runner."""

import json
import re

import pytest
from support import BASKET, SLIP

from codenat.reports.escaping import inert_json, inert_text

COMMAND = re.compile(r"(?m)^\s*::\S|##(vso|teamcity)?\[")
NAMES = ["::error::e.py", "##[error]e.py", " ::warning::w.py", "a ##vso[task.complete].py"]
SOURCE = "namespace error { int of(int); }\nint twice(int count) {\n  ::error::of(cuont);\n}\n"


@pytest.mark.slow
def test_no_command_prints_one(shop):
    slipped = {name: BASKET.format(n=20 + n) + SLIP for n, name in enumerate(NAMES)}
    shop.stage(slipped | {"twice.cpp": SOURCE, "##[group]latin.py": b"# \xe9\nx = 1\n"})
    shop.run("check", "--format", "sarif", "-o", "own.sarif")
    for command in (
        ["check"],
        ["check", "--format", "markdown"],
        ["check", "--format", "gitlab"],
        ["scan", "--all"],
        ["review"],
        ["explain", f"{NAMES[0]}:16"],
        ["explain", "twice.cpp:3"],
        ["search", "postage parcels"],
        ["rerank", "own.sarif"],
        ["fix", "--yes"],
    ):
        done = shop.run(*command)
        assert done.returncode in (0, 1) and "error" in done.stdout, command
        assert not COMMAND.search(done.stdout + done.stderr), command


def test_json_keeps_its_value(shop):
    shop.stage({NAMES[1]: BASKET.format(n=20) + SLIP})
    output = shop.run("check", "--format", "json").stdout
    assert json.loads(output)["findings"][0]["path"] == NAMES[1] and not COMMAND.search(output)


def test_random_text_is_made_inert_once_and_for_all(rng):
    pieces = ["::", ":", "#", "##", "[", "vso", "error", " ", "\xa0", "\n", "\\"]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randrange(9)))
        inert = inert_text(text)
        assert not COMMAND.search(inert) and inert_text(inert) == inert
        assert inert == text or COMMAND.search(text)
        assert json.loads(inert_json(json.dumps(text))) == text
    assert inert_text("    ::std::move(x);\n") == "|   ::std::move(x);\n"
