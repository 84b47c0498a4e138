"""Which kinds and rules are on: by default, and as the settings change that."""

import pytest

from codenat.pipeline.results import failing as failing_findings

CODE = """
async def flush():
    return 1


def transfer(source, target):
    return source, target


async def close(source, target, door):
    flush()
    transfer(target, source)
    print("cannot close {door}")
    return ["open", "shut" "ajar", "locked"]
"""
PARTIAL = ["convention", "convention", "swap"]


def kinds_with(repo, settings, files=None):
    repo.stage({"codenat.toml": settings} | (files or {"a.py": CODE}))
    return sorted(finding.kind for finding in repo.project.check().findings)


@pytest.mark.parametrize(
    ("settings", "kinds"),
    [
        ("", ["comma", *PARTIAL]),
        ('ignore-kinds = ["comma"]', PARTIAL),
        ('ignore-kinds = ["convention", "swap"]', ["comma"]),
        ('kinds = ["comma"]', ["comma"]),
        ('kinds = ["comma"]\nextend-kinds = ["swap"]', ["comma", "swap"]),
        ('extend-kinds = ["swap"]\nignore-kinds = ["swap", "comma"]', PARTIAL[:2]),
        (
            'ignore-kinds = ["comma"]\n[[overrides]]\npaths = ["a.py"]\nextend-kinds = ["comma"]',
            ["comma", *PARTIAL],
        ),
        ('[[overrides]]\npaths = ["a.py"]\nignore-kinds = ["convention"]', ["comma", "swap"]),
    ],
)
def test_the_settings_adjust_the_kinds(repo, settings, kinds):
    assert kinds_with(repo, settings) == kinds


def test_only_an_exact_swap_may_be_a_mere_note(repo):
    repo.stage({"a.py": CODE})
    failing = {finding.kind for finding in failing_findings(repo.project.check())}
    assert failing == {"comma", "convention"}
    assert len(repo.project.scan(history=False).findings) == 3


def test_the_other_rules_of_those_kinds_stay_off(repo):
    code = """
def distance(left, right):
    return left - right


def backwards(left, right, routes, name):
    routes.add("/users/{name}")
    return distance(right, left)
"""
    assert kinds_with(repo, "", {"a.py": code}) == []


@pytest.mark.parametrize("key", ["extend-kinds", "ignore-kinds"])
def test_a_kind_that_does_not_exist_is_refused(repo, key):
    repo.stage({"codenat.toml": f'{key} = ["swop"]', "a.py": CODE})
    assert f"'{key}' in the settings cannot be 'swop'" in repo.run("check").stderr
