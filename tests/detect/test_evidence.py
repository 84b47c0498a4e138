"""Candidates, their evidence and findings are plain data, which survives being stored."""

import json

from codenat.detect.candidates import Candidate, decode_candidates, encode_candidates
from codenat.detect.evidence import Clause, EditUsage, WordUsage
from codenat.detect.results import (
    Cause,
    Diagnosis,
    Edit,
    Finding,
    MissingImport,
    finding_from_json,
    finding_to_json,
)
from codenat.sources.places import Place

IN_CELL = Place("shop.ipynb", 40, cell=2, cell_line=3)
DIAGNOSIS = Diagnosis(Cause.IMPORT, "a doubt", MissingImport("os", "os", None), Place("a.py", 1))


def test_a_candidate_is_the_same_after_it_is_stored():
    clause = Clause("`{}` is on {line}", ["total"], Place("a.py", 7))
    evidence = [clause, WordUsage("total", 4), EditUsage(range(4, 5), ["total"], True, clause)]
    edit = ("await ", slice(3, 9))
    full = Candidate("name", 4, range(4, 6), edit, "odd", evidence, opinions=(-1.0, 2.0))
    bare = Candidate("stale", 0, range(1), None, "gone", [], diagnosis=DIAGNOSIS)
    by_line = {3: [full, bare], 12: []}
    assert decode_candidates(encode_candidates(by_line)) == by_line


def test_a_finding_is_the_same_after_it_is_stored():
    finding = Finding(
        *("a.py", 1, 2, 1, 7, "name", "totl", "total", 0.5, "Did you mean `total`?"),
        evidence=[IN_CELL],
        fingerprint="ab12",
        edits=[Edit(1, 2, 1, 7, "total")],
        _diagnosis=DIAGNOSIS,
    )
    restored = finding_from_json(json.loads(json.dumps(finding_to_json(finding))))
    assert (restored, restored._diagnosis) == (finding, DIAGNOSIS)


def test_a_clause_names_its_place_and_leaves_the_braces_of_code_alone():
    clause = Clause("`{}` is on {line}, see {place}", ["{line}"], IN_CELL)
    line = str(IN_CELL).removeprefix("shop.ipynb:")
    assert clause.text() == f"`{{line}}` is on line {line}, see {IN_CELL}"


def test_a_place_in_a_dependency_is_named_but_not_pointed_to():
    clause = Clause("see it").at("/venv/site-packages/shop/cart.py", 9)
    assert (clause.text(), clause.place) == ("see it in the installed shop/cart.py:9", None)
