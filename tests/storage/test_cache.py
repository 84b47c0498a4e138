import gc
import os
import random
import time
from pathlib import Path

import numpy as np
import pytest
from support import BASKET, WITH_SLIP, baskets, cached_files

from codenat.detect.analyses.context import DetectorContext
from codenat.executors import processes
from codenat.ngram import batch
from codenat.ngram import stored_counts as store
from codenat.ngram.batch import Batch
from codenat.pipeline.views import views_of
from codenat.semantics.model import SemanticModel
from codenat.storage import cache as caching
from codenat.storage import version
from codenat.storage.cache import Cache, Record


def results(repo):
    report = repo.project.scan()
    return report.lines, report.findings


def cold(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("CODENAT_CACHE_DIR", str(repo.path.parent / f"cold{time.time_ns()}"))
        return results(repo)


def test_warm_equals_cold_through_random_edits(repo, monkeypatch):
    rng, files = random.Random(0), baskets(40)
    repo.commit("Start", files)
    results(repo)
    for step in range(8):
        name = rng.choice(sorted(files))
        edits = [
            {name: None},
            {name: WITH_SLIP},
            {f"copy{step}.py": files[name]},
            {name: files[name] + "x = 1\n"},
        ]
        files |= (edit := edits[step % 4])
        files = {name: text for name, text in files.items() if text}
        repo.commit("Fix it", edit) if step % 3 else repo.write(edit)
        assert results(repo) == cold(repo, monkeypatch)


def test_a_large_project_stores_a_patch_and_keeps_its_base(repo, monkeypatch):
    monkeypatch.setattr(store, "MOST_UNSTORED", 150)
    repo.write(baskets(60))
    repo.project.scan("basket0.py")  # The scores of one file are not stored.
    base = max(cached_files(), key=lambda path: path.stat().st_size)
    written = base.stat().st_mtime_ns
    # A patch, a correction on top of it, a new patch, back to the base, and a new base.
    for edited, tables in ((3, 2), (4, 3), (6, 2), (0, 1), (30, 1)):
        assert base.stat().st_mtime_ns == written
        repo.write(baskets(60) | {f"basket{n}.py": BASKET.format(n=-n - 1) for n in range(edited)})
        assert results(repo) == cold(repo, monkeypatch)
        [scores] = repo.project.scan()._analysis.scores.families.values()
        assert len(scores.family.stats.counts.tables) == tables
    assert base.stat().st_mtime_ns != written


def test_a_scan_leaves_no_batches_for_the_cycle_collector(repo, monkeypatch):
    """The command runs without one."""
    monkeypatch.setattr(batch, "BATCH_TOKENS", 200)
    monkeypatch.setattr(processes, "cores", lambda: 1)
    repo.write(baskets() | {"basket0.py": WITH_SLIP})
    gc.collect()
    gc.disable()
    try:
        analysis = repo.project.scan()._analysis
        assert list(views_of(analysis, ["basket0.py"], analysis.scores.streams.executor))
        left = [n for n in gc.get_objects() if type(n) in (Batch, DetectorContext, SemanticModel)]
    finally:
        gc.enable()
    assert len(analysis.scores.families["python"].catalogue.batches) > 3 and not left


def test_an_edit_adds_only_that_files_stream(shop):
    shop.project.scan("basket0.py")
    before = {path: path.stat().st_mtime_ns for path in cached_files() if path.name != "ledger"}
    shop.write({"basket0.py": WITH_SLIP})
    shop.project.scan("basket0.py")
    assert all(path.stat().st_mtime_ns == then for path, then in before.items())
    assert len(cached_files()) == len(before) + 2  # With the counts.


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: (
            data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 1]) + data[len(data) // 2 + 1 :]
        ),
    ],
)
def test_a_damaged_cache_is_rebuilt(shop, damage):
    shop.commit("Fix", {"basket0.py": WITH_SLIP})
    expected = results(shop)
    for path in cached_files():
        path.write_bytes(damage(path.read_bytes()))
    assert results(shop) == expected


def test_a_forgotten_old_version_forces_a_recount(shop, monkeypatch):
    shop.project.scan()
    for path in sorted(cached_files(), key=lambda path: path.stat().st_size)[:-1]:
        path.unlink()
    shop.write({"basket0.py": WITH_SLIP})
    assert results(shop) == cold(shop, monkeypatch)


def test_the_cache_is_bounded_and_spares_other_files(repo, monkeypatch):
    monkeypatch.setenv("CODENAT_CACHE_MB", "1")
    bystander = Path(os.environ["CODENAT_CACHE_DIR"], "notes.txt")
    bystander.parent.mkdir()
    bystander.write_text("mine")
    for n in range(5):
        repo.write({"a.py": BASKET.format(n=n) * 300})
        repo.project.scan()
        assert 0 < sum(path.stat().st_size for path in cached_files()) <= 1 << 20
    assert bystander.read_text() == "mine"


def test_the_default_cache_is_outside_the_work_tree(shop, monkeypatch, tmp_path):
    monkeypatch.delenv("CODENAT_CACHE_DIR")
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": ""}
    assert shop.run("scan", env=home).returncode == 0
    assert shop.git("status", "--porcelain", "--ignored") == ""
    assert list((tmp_path / "home").rglob("ledger"))


def test_a_file_that_is_mapped_is_never_replaced(monkeypatch):
    """Windows refuses to replace or to delete one."""

    def unless_mapped(action):
        def guarded(*paths):
            if str(paths[-1]) in Path("/proc/self/maps").read_text():
                raise PermissionError(13, "Access is denied")
            return action(*paths)

        return guarded

    monkeypatch.setattr(os, "replace", unless_mapped(os.replace))
    monkeypatch.setattr(os, "unlink", unless_mapped(os.unlink))
    cache, name, held = Cache(), "ab" * 16, []
    for value in (1, 2, 3):
        cache.write(name, Record({}, {"values": np.full(1 << 20, value)}))
        held.append(cache.read(name).arrays["values"])
    assert [each[0] for each in held] == [1, 2, 3]
    held.clear()
    cache.write(name, Record({}, {"values": np.zeros(1)}))
    # Of the three large files, the two that were mapped when they were replaced are left.
    assert sum(path.stat().st_size >= 1 << 20 for path in cached_files()) == 2
    assert cache.read(name).arrays["values"] == 0


def test_a_record_is_read_only_by_the_version_that_wrote_it():
    name = "ab" * 16
    Cache().write(name, Record({"by": "this"}, {}))
    assert Cache("other").read(name) is None
    Cache("other").write(name, Record({"by": "other"}, {}))
    assert Cache(version.program_version()).read(name).facts == {"by": "this"}


def test_an_upgraded_parser_makes_another_version(tmp_path, monkeypatch):
    before = version.program_stamp(), version.program_version()
    (tmp_path / "tree_sitter_go-99.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    assert version.program_stamp() != before[0]
    assert version.program_version.__wrapped__() != before[1]


def test_a_very_large_file_is_checked_again_once_it_is_touched_or_a_day_old(monkeypatch):
    monkeypatch.setattr(caching, "TRUSTED_FROM_BYTES", 1 << 20)
    cache, name = Cache(), "ab" * 16
    cache.write(name, Record({}, {"values": np.arange(1 << 20)}))
    large = max(cached_files(), key=lambda path: path.stat().st_size)
    os.utime(large, (0, 0))
    assert cache.read(name).arrays["values"][9] == 9
    checked = large.stat().st_mtime_ns
    with large.open("r+b") as file:
        file.seek(1000)
        file.write(b"damage")
    os.utime(large, ns=(checked, checked))
    assert cache.read(name)
    os.utime(large, ns=(checked + 1, checked + 1))
    assert cache.read(name) is None
