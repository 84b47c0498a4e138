import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import BASKET, WITH_SLIP, baskets

from codenat.lexing import workers


def cached_files():
    return [path for path in Path(os.environ["CODENAT_CACHE_DIR"]).rglob("*") if path.is_file()]


def results(repo):
    report = repo.project.scan()
    return report.lines, report.findings


def cold(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("CODENAT_CACHE_DIR", str(repo.path.parent / f"cold{time.time_ns()}"))
        return results(repo)


def large_files():
    """Enough text for worker processes to be started."""
    body = "def f{n}(rows):\n    # {pad}\n    return sum(len(row) for row in rows) + {n}\n"
    return {
        f"m{m}.py": "".join(body.format(n=n + m, pad="x" * 900) for n in range(120))
        for m in range(8)
    }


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


def test_an_edit_adds_only_that_files_stream(shop):
    shop.project.scan()
    before = {path: path.stat().st_mtime_ns for path in cached_files() if path.name != "ledger"}
    shop.write({"basket0.py": WITH_SLIP})
    shop.project.scan()
    assert all(path.stat().st_mtime_ns == then for path, then in before.items())
    assert len(cached_files()) == len(before) + 2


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


def test_a_cache_that_cannot_be_written_costs_only_time(shop, monkeypatch):
    expected = results(shop)
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(shop.path / "basket0.py" / "cache"))
    assert results(shop) == expected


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


def test_concurrent_and_killed_runs_leave_a_sound_cache(repo, monkeypatch):
    repo.commit("Start", large_files())
    command = [sys.executable, "-m", "codenat", "scan", "--all", "--format", "json"]
    runs = [subprocess.Popen(command, cwd=repo.path, stdout=subprocess.PIPE) for _ in range(4)]
    while not cached_files() and runs[0].poll() is None:
        time.sleep(0.01)
    runs[0].kill()
    outputs = [run.communicate()[0] for run in runs][1:]
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(repo.path.parent / "cold"))
    expected = repo.json("scan", "--all")
    assert all(json.loads(output) == expected for output in outputs)


def test_workers_agree_with_lexing_in_place_and_survive_a_bad_job():
    jobs = [workers.Job("python", False, text.encode()) for text in large_files().values()]
    jobs.insert(3, workers.Job("no such language", False, b"x"))
    records = list(workers.lex_all(jobs))
    assert records.pop(3) is None
    del jobs[3]
    for job, record in zip(jobs, records, strict=True):
        expected = workers.lex_job(job)
        assert record.facts == expected.facts
        assert all(
            record.arrays[name].tolist() == array.tolist()
            for name, array in expected.arrays.items()
        )
