import copy
import json
import random
import subprocess

import pytest
from support import BASKET

import codenat
from codenat.risk.rerank import PROPERTY, alerts_of

UNTIDY = (
    "import os\n"
    + BASKET.format(n=0)
    + "        print(missing(self.owner) + other(1) * third(2))\n"
)


def result(line, uri="basket0.py", **more):
    physical = {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}
    return {
        "message": {"text": f"at {line}"},
        "locations": [{"physicalLocation": physical}],
        **more,
    }


def sarif(*results, **more):
    return {
        "version": "2.1.0",
        "runs": [{"tool": {"driver": {"name": "x"}}, "results": list(results), **more}],
    }


def reranked(repo, log):
    repo.write({"in.sarif": json.dumps(log)})
    return repo.json("rerank", "in.sarif")["runs"][0]["results"]


def test_real_ruff_output_is_reordered_and_nothing_is_lost(shop):
    shop.write({"odd name é.py": UNTIDY})
    command = [
        "ruff",
        "check",
        "--isolated",
        "--select",
        "F",
        "--no-cache",
        "--output-format",
        "sarif",
    ]
    shop.write({"ruff.sarif": subprocess.run(command, cwd=shop.path, capture_output=True).stdout})
    before = json.loads((shop.path / "ruff.sarif").read_text())
    assert shop.run("rerank", "ruff.sarif").stdout.startswith("odd name é.py:15")
    assert shop.run("rerank", "ruff.sarif", "-o", "ruff.sarif").returncode == 0

    after = json.loads((shop.path / "ruff.sarif").read_text())
    old, new = (log["runs"][0].pop("results") for log in (before, after))
    assert after == before
    assert [each["ruleId"] for each in old] == ["F401", "F821", "F821", "F821"]
    risks = [each.pop("properties")[PROPERTY] for each in new]
    assert risks == sorted(risks, reverse=True)
    assert new == old[1:] + old[:1]


def test_severity_comes_first_and_unknown_places_last(shop):
    shop.write({"basket0.py": UNTIDY})
    log = sarif(
        result(15, level="note"),
        {"message": {"text": "nowhere"}},
        result(1, "/another/checkout/basket0.py"),
        result(15, properties={"tags": ["kept"]}),
        result(5, ruleId="grave"),
    )
    log["runs"][0]["tool"]["driver"]["rules"] = [
        {"id": "grave", "defaultConfiguration": {"level": "error"}}
    ]
    results = reranked(shop, log)
    assert [each["message"]["text"] for each in results] == [
        "at 5",
        "at 15",
        "at 1",
        "nowhere",
        "at 15",
    ]
    assert results[1]["properties"]["tags"] == ["kept"]


def described(name, level, **more):
    return {"id": name, "defaultConfiguration": {"level": level}, **more}


def overriding(descriptor, **configuration):
    return {"descriptor": descriptor, "configuration": configuration}


RULE_GUID, PACK_GUID = (f"{each * 8}-1111-1111-8888-111111111111" for each in "ab")
PACK = {"toolComponent": {"index": 1}}
TOOL = {
    "driver": {
        "name": "x",
        "rules": [
            described("weak", "note", messageStrings={"m": {"text": "{1} and {0}, {{0}}"}}),
            described("twice", "note"),
            described("twice", "error"),
        ],
        "globalMessageStrings": {"g": {"text": "the driver's"}},
    },
    "extensions": [
        {"name": "empty"},
        {
            "name": "pack",
            "guid": PACK_GUID,
            "rules": [described("py/sql", "error", guid=RULE_GUID), described("weak", "none")],
            "globalMessageStrings": {"g": {"text": "the pack's {0}"}},
        },
    ],
}
INVOCATIONS = [
    {"ruleConfigurationOverrides": [overriding({"index": 0}, enabled=True)]},
    {
        "ruleConfigurationOverrides": [
            overriding({"index": 0}, level="warning"),
            overriding({"id": "weak/md5", "index": 0}, level="error"),
            overriding({"guid": RULE_GUID, **PACK}, level="note"),
            overriding({"id": "undescribed"}, level="error"),
        ]
    },
]
SECOND = {"provenance": {"invocationIndex": 1}}


def read(fields, invocations=INVOCATIONS):
    [[alert]] = alerts_of(sarif(result(1) | fields, tool=TOOL, invocations=invocations), "in.sarif")
    return alert


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"rule": {"index": 0, **PACK}}, "py/sql error"),
        ({"ruleIndex": 1, "rule": PACK}, "weak none"),
        (
            {"rule": {"guid": RULE_GUID.upper(), "toolComponent": {"guid": PACK_GUID}}},
            "py/sql error",
        ),
        ({"ruleId": "py/sql"}, "py/sql error"),
        ({"ruleId": "py/sql/query", "ruleIndex": -1}, "py/sql/query error"),
        ({"ruleId": "py/sqlite"}, "py/sqlite warning"),
        ({"ruleId": "twice", "ruleIndex": 2}, "twice error"),
        ({"ruleId": "weak", "ruleIndex": 2}, "weak note"),
        ({"ruleId": "weak", "provenance": {"invocationIndex": 0}}, "weak note"),
        ({"ruleId": "weak/sha1", **SECOND}, "weak/sha1 warning"),
        ({"ruleId": "weak/md5", **SECOND}, "weak/md5 error"),
        ({"ruleId": "weak", "rule": PACK, **SECOND}, "weak none"),
        ({"ruleId": "py/sql", **SECOND}, "py/sql note"),
        ({"ruleId": "undescribed", **SECOND}, "undescribed error"),
        ({"ruleId": "py/sql", "level": "warning", **SECOND}, "py/sql warning"),
        ({"ruleId": "py/sql", "kind": "pass", **SECOND}, "py/sql none"),
    ],
)
def test_the_rule_and_level_of_a_result(fields, expected):
    assert f"{read(fields).rule} {read(fields).level}" == expected


def test_a_sole_invocation_is_implied():
    assert read({"ruleId": "py/sql"}, INVOCATIONS[1:]).level == "note"


@pytest.mark.parametrize(
    ("rule", "message", "expected"),
    [
        ("weak", {"id": "m", "arguments": ["{1}", "}}"]}, "}} and {1}, {0}"),
        ("weak", {"id": "m", "text": "its own"}, "its own"),
        ("weak", {"id": "g"}, "the driver's"),
        ("py/sql", {"id": "g", "arguments": ["query"]}, "the pack's query"),
        ("weak", {"id": "undefined"}, "undefined"),
        ("weak", {"text": "{0} {1}", "arguments": ["one"]}, "one {1}"),
        ("weak", {"text": "use {'a': {0}}"}, "use {'a': {0}}"),
    ],
)
def test_the_message_of_a_result(rule, message, expected):
    assert read({"ruleId": rule, "message": message}).message == expected


def test_uri_bases_and_artifact_indices(shop):
    shop.write({"src/a.py": UNTIDY})
    indexed = result(15)
    indexed["locations"][0]["physicalLocation"]["artifactLocation"] = {"index": 0}
    artifacts = [{"location": {"uri": "a.py", "uriBaseId": "SRC"}}]
    bases = {"SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "ROOT": {"uri": f"{shop.path.as_uri()}/"}}
    [ranked] = reranked(shop, sarif(indexed, artifacts=artifacts, originalUriBaseIds=bases))
    assert ranked["properties"][PROPERTY] > 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"runs": [', "not valid JSON"),
        ('{"runs": [], "runs": []}', "same key twice"),
        ("[]", "not SARIF"),
        ('{"version": "1.0.0", "runs": []}', "only 2.1.0"),
        (json.dumps(sarif(result("7"))), "runs[0].results[0]: `startLine`"),
        (json.dumps(sarif(result(7, "elsewhere.py"))), "no file named in"),
    ],
)
def test_malformed_files(shop, text, cause):
    shop.write({"in.sarif": text})
    done = shop.run("rerank", "in.sarif")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_damaged_structures_are_read_or_refused():
    rng, refused = random.Random(0), 0
    one = result(1, ruleId="weak", ruleIndex=0, rule=PACK, properties={}, **SECOND)
    one["message"] = {"id": "g", "arguments": ["a"]}
    whole = sarif(one, tool=TOOL, invocations=INVOCATIONS, artifacts=[{"location": {}}])
    for _ in range(2000):
        log = copy.deepcopy(whole)
        holder, key = log["runs"], 0
        while holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.85:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice([None, 7, -1, True, "x", "file://[", [], [1], {}])
        try:
            assert len(alerts_of(log, "in.sarif")) == 1
        except codenat.Error:
            refused += 1
    assert 300 < refused < 2000
