import copy
import json
import random
import subprocess

import pytest
from support import BASKET

import codenat
from codenat.bugs.rerank import PROPERTY, alerts_of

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
    whole = sarif(result(1, ruleId="a", ruleIndex=0, properties={}), artifacts=[{"location": {}}])
    for _ in range(300):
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
    assert 50 < refused < 300
