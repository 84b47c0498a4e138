"""After an edit, only some files are scored again, and the findings are those of a first scan."""

from dataclasses import replace

import numpy as np
import pytest
from support import MARKER, ROOT, WITH_SLIP, baskets
from support.edits import edited

from codenat.executors import processes
from codenat.ngram import batch
from codenat.pipeline import batches, families, reuse
from codenat.pipeline.reading import FilesTarget
from codenat.pipeline.report import report_of
from codenat.pipeline.run import RunPlan, run

pytestmark = pytest.mark.slow

SHOP = {
    "shop/__init__.py": "",
    "shop/base.py": "class Base:\n    def weigh(self, grams):\n        return grams\n",
    "shop/crate.py": (
        "from shop.base import Base\n\n\nclass Crate(Base):\n"
        "    def __init__(self, label):\n        self.label = label\n\n\n"
        "class Sack:\n    def weight(self):\n        return 0\n"
    ),
    "shop/depot.py": (
        "from shop.crate import Crate, Sack\nfrom shop.options import configure as set_up\n\n\n"
        "def fetch() -> Crate:\n    return Crate('a')\n\n\n"
        "class Depot:\n    def __init__(self):\n        made = Crate('b')\n"
        "        self.spare = made\n\n\ndepot = Depot()\n"
    ),
    "shop/options.py": (
        "def configure(timeout=1, **rest):\n    return finish(**rest)\n\n\n"
        "def finish(retries=0):\n    return retries\n"
    ),
    "shop/plugins.py": (
        "from shop.crate import Crate\n\nfor name in ['sticker']:\n    setattr(Crate, name, 1)\n"
    ),
    "by_result.py": "from shop.depot import fetch\n\nfetch().weigh(grams=1)\n",
    "by_field.py": "from shop.depot import depot\n\ndepot.spare.weigh(1)\n",
    "by_alias.py": "from shop.depot import set_up\n\nset_up(timeout=2, retries=3)\n",
    "by_plugin.py": "from shop.crate import Crate\n\nprint(Crate('c').sticker)\n",
    "by_import.py": "from shop.options import finish\n\nfinish()\n",
}


@pytest.fixture
def scored(monkeypatch):
    """Make small projects reuse their scores, and list the files that the detectors run on."""
    monkeypatch.setattr(families, "SMALL_FAMILY", 0)
    monkeypatch.setattr(reuse, "MOST_EDITED", 10)
    monkeypatch.setattr(processes, "cores", lambda: 1)
    monkeypatch.setattr(batch, "BATCH_TOKENS", 1)
    paths, score = [], batches.BatchScorer.score
    monkeypatch.setattr(
        batches.BatchScorer, "score", lambda self, some: paths.extend(some) or score(self, some)
    )
    return paths


def analysed(repo, stores=True):
    environment = repo.project._environment()
    sources = FilesTarget([""], wants_history=True).read(environment)
    return run(replace(sources, stores_results=stores), environment, RunPlan(ranks=True))


def assert_as_if_cold(repo, warm):
    cold = analysed(repo, stores=False)
    assert warm.findings == [
        replace(finding, suspicion=pytest.approx(finding.suspicion, abs=2e-4))
        for finding in cold.findings
    ]
    assert report_of(warm, []).summary.names == report_of(cold, []).summary.names
    assert warm.ranking.lines.number.tolist() == cold.ranking.lines.number.tolist()
    lag = np.abs(warm.ranking.lines.entropy - cold.ranking.lines.entropy) / 10**4
    assert lag.max() < 0.1


@pytest.mark.parametrize(
    ("path", "old", "new", "broken"),
    [
        ("shop/base.py", "def weigh", "def weight", "by_field.py"),
        ("shop/base.py", "grams", "grammes", "by_result.py"),
        ("shop/depot.py", "made = Crate('b')", "made = Sack()", "by_field.py"),
        ("shop/options.py", "retries", "retrys", "by_alias.py"),
        ("shop/plugins.py", "'sticker'", "'badge'", "by_plugin.py"),
        ("shop/plugins.py", "setattr", "print", "by_plugin.py"),
        ("shop/options.py", "finish", "finnish", "by_import.py"),
    ],
)
def test_an_edit_breaks_a_file_that_it_leaves_alone(repo, scored, path, old, new, broken):
    repo.commit("Start", SHOP)
    assert not analysed(repo).findings
    repo.write({path: SHOP[path].replace(old, new)})
    warm = analysed(repo)
    assert broken in {finding.path for finding in warm.findings}
    assert_as_if_cold(repo, warm)
    repo.write(SHOP)
    assert not analysed(repo).findings


@pytest.mark.parametrize(
    ("path", "old", "new", "user"),
    [
        ("shop/crate.py", "Crate(Base)", "Crate(Sack)", "by_field.py"),
        ("shop/depot.py", "-> Crate", "-> Sack", "by_result.py"),
    ],
)
def test_an_edit_changes_the_class_that_another_file_gets(repo, scored, path, old, new, user):
    repo.commit("Start", SHOP)
    assert not analysed(repo).scores.totals[user].unknown_names
    repo.write({path: SHOP[path].replace(old, new)})
    warm = analysed(repo)
    assert warm.scores.totals[user].unknown_names
    assert_as_if_cold(repo, warm)


def test_a_file_that_comes_or_goes_changes_what_an_import_means(repo, scored):
    repo.commit("Start", SHOP)
    analysed(repo)
    repo.write({"shop/options.py": None, "shop/option.py": SHOP["shop/options.py"]})
    warm = analysed(repo)
    assert "by_import.py" in {finding.path for finding in warm.findings}
    assert_as_if_cold(repo, warm)


def test_a_manifest_that_was_read_may_be_gone_in_the_next_commit(repo):
    code = {"web/a.js": "import { b } from 'kit';\nb();\n", "web/c.js": "export const c = 1;\n"}
    first = repo.commit("Start", code | {"web/package.json": '{"dependencies": {"kit": "1"}}'})
    repo.project.scan(rev=first)
    assert repo.project.scan(rev=repo.commit("Drop", {"web/package.json": None})).summary.files == 2


def test_an_edit_inside_a_function_is_scored_with_the_files_that_have_findings(repo, scored):
    repo.commit("Start", baskets() | SHOP | {"basket0.py": WITH_SLIP})
    analysed(repo)
    scored.clear()
    repo.write({"shop/base.py": SHOP["shop/base.py"].replace("return grams", "return -grams")})
    warm = analysed(repo)
    assert scored == ["basket0.py", "shop/base.py"]
    assert_as_if_cold(repo, warm)


def test_fix_uses_the_scores_of_a_scan(repo, scored):
    repo.commit("Start", baskets() | SHOP)
    repo.project.scan()
    scored.clear()
    repo.write({"shop/base.py": SHOP["shop/base.py"].replace("return grams", "return gramms")})
    assert "+        return grams" in repo.project.fix(diff=True).patch
    assert set(scored) == {"shop/base.py", "by_result.py"}  # Both have the rare word `grams`.


def test_the_figures_of_a_commit_never_lag(repo, scored):
    first = repo.commit("Start", baskets())
    second = repo.commit("Edit", {"basket0.py": WITH_SLIP})
    repo.project.scan(rev=first)
    scored.clear()
    repo.project.scan(rev=second)
    assert sorted(scored) == sorted(baskets())


@pytest.mark.parametrize("suffix", ["py", "ts", "go", "php"])
def test_random_edits_give_the_findings_of_a_first_scan(repo, scored, monkeypatch, rng, suffix):
    monkeypatch.setattr(batch, "BATCH_TOKENS", 400)
    corpus = ROOT / "tests/corpus/undefined"
    originals = {
        file.relative_to(corpus).as_posix(): MARKER.sub("", file.read_text("utf-8"))
        for file in sorted(corpus.rglob(f"*.{suffix}"))
    } | (SHOP if suffix == "py" else {})
    repo.commit("Start", files := dict(originals))
    analysed(repo)
    for _ in range(6):
        repo.write(edit := edited(rng, files, originals))
        files = {path: text for path, text in (files | edit).items() if text is not None}
        assert_as_if_cold(repo, analysed(repo))
