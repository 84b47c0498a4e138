"""Kills, rivals and full disks give no wrong result, and change nothing in the repository."""

import json
import os
import resource
import subprocess
import sys
import time

import pytest
from support import WITH_SLIP, baskets, cached_files, large_files, write
from support.models import TINY, documents, lines, ok
from support.processes import run

import codenat
from codenat import lm
from codenat.reports.data import to_json

pytestmark = pytest.mark.slow

SCAN = ("scan", "--all", "--format", "json")


def start(cwd, *args, output=subprocess.PIPE):
    command = [sys.executable, "-P", "-m", "codenat", *args]
    return subprocess.Popen(command, cwd=cwd, stdout=output, stderr=output)


def state(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def kill(cwd, command, has_begun, seconds):
    process = start(cwd, *command, output=subprocess.DEVNULL)
    while not has_begun() and process.poll() is None:
        time.sleep(0.005)
    time.sleep(seconds)
    process.kill()
    process.wait()


def files_of_at_most(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def busy(repo, monkeypatch):
    """A repository with a staged slip and a cold cache. No test may change it."""
    repo.commit("Start", large_files() | baskets())
    repo.commit("Fix it", {"basket1.py": "x = 1\n"})
    repo.stage({"basket0.py": WITH_SLIP})
    before = state(repo.path)
    with monkeypatch.context() as patch:
        patch.setenv("CODENAT_CACHE_DIR", str(repo.path.parent / "own"))
        repo.expected = to_json(repo.project.scan())
    yield repo
    assert state(repo.path) == before


def test_six_scans_and_two_batches_of_a_hook_at_once_on_a_cold_cache(busy):
    scans = [start(busy.path, *SCAN) for _ in range(6)]
    batches = [start(busy.path, "check", "--format", "json", f"basket{n}.py") for n in (0, 2)]
    assert {each.communicate() for each in scans} == {(busy.expected.encode(), b"")}
    assert [len(json.loads(each.communicate()[0])["findings"]) for each in batches] == [1, 0]
    assert to_json(busy.project.scan()) == busy.expected


def test_scans_killed_at_random_moments(busy, rng):
    for _ in range(3):
        wanted = len(cached_files()) + rng.randint(1, 6)
        kill(busy.path, SCAN, lambda n=wanted: len(cached_files()) >= n, rng.expovariate(20))
    assert to_json(busy.project.scan()) == busy.expected


def test_a_full_or_unwritable_cache_costs_only_time(busy, monkeypatch, rng):
    done = busy.run(*SCAN, preexec_fn=files_of_at_most(int(10 ** rng.uniform(0, 5))))
    assert (done.returncode, done.stdout, done.stderr) == (0, busy.expected, "")
    assert not [path for path in cached_files() if "." in path.name]
    assert to_json(busy.project.scan()) == busy.expected
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(busy.path / "basket0.py" / "cache"))
    assert to_json(busy.project.scan()) == busy.expected


@pytest.mark.parametrize("command", ["scan repo --format html", "lm train train.txt --text"])
def test_a_full_disk_is_named_and_the_old_file_stays(folder, shop, command):
    (folder / "out").mkdir()
    run(folder, *command.split(), "-o", "out/old")
    kept = (folder / "out/old").read_bytes()
    done = run(folder, *command.split(), "-o", "out/old", preexec_fn=files_of_at_most(1000))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot write out/old" in done.stderr
    assert [path.read_bytes() for path in (folder / "out").iterdir()] == [kept]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_does_not_fit_is_a_failure(shop):
    with open("/dev/full", "w") as full:
        done = shop.run(*SCAN, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


def test_training_killed_as_it_writes_leaves_the_old_model_or_the_new(tmp_path, rng):
    write(tmp_path, {"train.txt": lines(documents(0, 5000, 5000))})
    (tmp_path / "out").mkdir()
    lm.train(["a b"]).save(model := tmp_path / "out/m")
    size = model.stat().st_size

    def is_writing():
        return len(os.listdir(model.parent)) > 1 or model.stat().st_size != size

    command = ("lm", "train", "train.txt", "--text", "-o", "out/m")
    kill(tmp_path, command, is_writing, rng.expovariate(500))
    assert len(lm.load(model).vocabulary) in (2, len(set().union(*documents(0, 5000, 5000))))


def test_a_killed_network_resumes_and_ends_the_same(folder, rng, with_torch):
    options = TINY | {"epochs": 16, "patience": 16}
    flags = " ".join(f"--{name} {value}" for name, value in options.items())
    command, checkpoint = (
        f"lm train train.txt --text --model lstm {flags} -o a",
        folder / "a.checkpoint",
    )
    kill(folder, command.split(), checkpoint.exists, rng.uniform(0, 0.05))
    assert not (folder / "a").exists()

    data = bytearray(checkpoint.read_bytes())
    data[-rng.randint(1, 1000)] ^= 1
    (folder / "flipped").write_bytes(data)
    with pytest.raises(codenat.Error, match="not a sound checkpoint"):
        lm.train(documents(0), "lstm", checkpoint=folder / "flipped", **options)

    with pytest.raises(codenat.Error, match="other data or options"):
        lm.train(documents(0), "lstm", checkpoint=checkpoint, unroll=31, **options)

    assert "resumed from a.checkpoint" in ok(folder, command).stderr
    whole = lm.train(documents(0), "lstm", **options)
    assert lm.load(folder / "a").evaluate(documents(2)) == whole.evaluate(documents(2))
