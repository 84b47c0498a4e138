"""Work in child processes and on a cluster gives what work in place does."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from support import WITH_SLIP, baskets, large_files, write
from support.processes import children

import codenat
from codenat import arrays, lm
from codenat.executors import cluster, processes
from codenat.executors.executor import Executor
from codenat.executors.progress import silent
from codenat.ngram import batch, recount, shards, shared_indexes
from codenat.ngram.grams import Text
from codenat.ngram.table import Counts
from codenat.reports.data import to_json
from codenat.reports.pages import report_page
from codenat.semantics import files
from codenat.storage.cache import Cache
from codenat.syntax import jobs

JAVA = "package shop;\nclass Till{n} {{\n  int sum;\n  int add(int a) {{ return sum + a; }}\n}}\n"
FILES = (
    baskets(40) | {f"Till{n}.java": JAVA.format(n=n) for n in range(9)} | {"basket0.py": WITH_SLIP}
)


@pytest.fixture
def small_tasks(monkeypatch):
    """So that a small project is worth sharing out. The workers are told what to do with it."""
    monkeypatch.setattr(batch, "BATCH_TOKENS", 300)
    monkeypatch.setattr(jobs, "_BYTES_A_TASK", 1000)
    monkeypatch.setattr(shards, "SHARD_TOKENS", 500)
    monkeypatch.setattr(processes, "cores", lambda: 2)


@pytest.fixture
def project(repo, small_tasks):
    repo.commit("Start", baskets(40))
    repo.commit("Fix the tills", FILES)
    return repo


def in_place(repo, monkeypatch, **options):
    with monkeypatch.context() as patch:
        patch.setattr(processes, "cores", lambda: 1)
        patch.setenv("CODENAT_CACHE_DIR", str(repo.path.parent / f"alone{time.time_ns()}"))
        return to_json(codenat.Project(repo.path, **options).scan())


def killing(stages, victims):
    """Return a progress callback that kills a worker once in each of the stages."""

    def progress(stage, done, total):
        if stage in stages and done and (alive := victims()):
            stages.remove(stage)
            os.kill(int(min(alive)), signal.SIGKILL)

    return progress


def test_shards_are_the_table_of_the_whole_text(rng, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_TOKENS", rng.choice([1, 30]))
    documents = [
        np.array(rng.choices(range(1, 12), k=rng.choice([0, 1, 4, 90])), np.uint64)
        for _ in range(20)
    ]
    text = Text(documents)
    numbered = shards.Numbered(text.vocabulary, text.token, text.starts)
    found = shards.sharded_table(numbered, Cache(), Executor(), silent).to_arrays()
    expected = Counts().changed(documents).tables[0].to_arrays()
    assert {n: (a.dtype, a.tolist()) for n, a in found.items()} == {
        n: (a.dtype, a.tolist()) for n, a in expected.items()
    }


def test_the_forms_for_a_very_large_project_give_the_same_scan(project, monkeypatch):
    expected = in_place(project, monkeypatch)
    monkeypatch.setattr(recount, "_UNMERGED_FACTS", 0)
    monkeypatch.setattr(arrays, "_KEYS_AT_ONCE", 16)
    monkeypatch.setattr(files, "_MOST_KEPT", 0)
    assert in_place(project, monkeypatch) == expected


def test_processes_agree_with_work_in_place_and_a_killed_one_loses_nothing(project, monkeypatch):
    before, stages = children(), ["Lexing", "Counting", "Scoring", "Ranking"]
    progress = killing(stages, lambda: children() - before)
    report = codenat.Project(project.path, progress=progress).scan()
    assert to_json(report) == in_place(project, monkeypatch)
    assert report.findings and not report.skipped and not stages
    assert children() == before


def test_a_page_is_the_same_wherever_its_expected_tokens_are_found(project, monkeypatch, tmp_path):
    before, stages = children(), ["Drawing"]
    progress = killing(stages, lambda: children() - before)
    page = report_page(codenat.Project(project.path, progress=progress).scan(), "a", "risk", True)
    assert not stages and children() == before
    monkeypatch.setattr(processes, "cores", lambda: 1)
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(tmp_path / "alone"))
    assert report_page(codenat.Project(project.path).scan(), "a", "risk", True) == page


def test_a_scan_that_is_interrupted_leaves_no_worker(project):
    before, working = children(), []

    def progress(stage, done, total):
        if stage == "Scoring" and done > 20:
            working.extend(children() - before)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as kept:
        codenat.Project(project.path, progress=progress).scan()
    assert kept.traceback and len(working) == 2 and children() == before


def test_a_scan_needs_no_cache_that_it_can_write_to(project, monkeypatch, tmp_path):
    expected = in_place(project, monkeypatch)
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("CODENAT_CACHE_DIR", str(tmp_path / "file/cache"))
    assert to_json(project.project.scan()) == expected


def test_workers_adopt_the_hash_tables_of_the_same_counts_only(shop, monkeypatch):
    monkeypatch.setattr(shared_indexes, "_FEWEST_KEYS", 1)
    family = shop.project.scan()._analysis.scores.family("basket0.py")
    stats, cache = family.stats, Cache()
    for name in (indexes := shared_indexes._indexes(stats, "run")):
        assert shared_indexes._store((family, "run"), name)
    assert not indexes.keys() & shared_indexes._indexes(
        type(stats)(**vars(stats) | {"base": "b"}), "run"
    )
    [table] = stats.counts.tables
    del vars(table)["grams"]
    shared_indexes.adopt_hashes(stats, cache, "run")
    assert table.grams[3]._hash_table
    assert table.grams[3].find(np.append(table.keys[3], -1)).tolist() == [
        *range(len(table.keys[3])),
        -1,
    ]


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


@contextmanager
def dask(folder, *args, **environment):
    command = [sys.executable, "-P", "-m", "dask", *args, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=os.environ | environment, **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    address = free_address()
    with dask(tmp_path_factory.mktemp("dask"), "scheduler", "--port", address.rpartition(":")[2]):
        yield address


@contextmanager
def workers(address, folder, count, **environment):
    from distributed import Client

    with ExitStack() as stack:
        client = stack.enter_context(Client(address, timeout=60, set_as_default=False))
        while client.nthreads():
            time.sleep(0.05)
        options = "--nthreads", "1", "--no-nanny", "--local-directory", folder
        started = [
            stack.enter_context(dask(folder, "worker", address, *options, **environment))
            for _ in range(count)
        ]
        client.wait_for_workers(count, timeout=60)
        yield started, client


def test_a_cluster_agrees_with_work_in_place_and_a_killed_worker_loses_nothing(
    project, scheduler, monkeypatch, tmp_path
):
    write(tmp_path, {"other/a.py": WITH_SLIP, "third/b.py": "size = 1\n"})
    corpora, stages = [project.path, tmp_path / "other", tmp_path / "third"], ["Scoring"]
    # The workers' own setting is not the one that counts.
    with workers(scheduler, tmp_path, 2, CODENAT_CACHE_DIR=str(tmp_path / "unused")) as (
        started,
        client,
    ):
        before = children()
        progress = killing(stages, lambda: [started[0].pid])
        report = codenat.Project(project.path, progress=progress).scan(cluster=scheduler)
        assert children() == before and not stages and not (tmp_path / "unused").exists()
        assert to_json(report) == in_place(project, monkeypatch)
        [done] = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
        assert done > 20
        assert "basket0.py" in report_page(report, "a", "risk", True) and children() == before

        monkeypatch.setenv("CODENAT_CACHE_DIR", str(tmp_path / "second"))
        far = lm.train(lm.Corpus.read(corpora, cluster=scheduler), "cache", cluster=scheduler)
        far.save(tmp_path / "far.model")
        lm.train(lm.Corpus.read(corpora), "cache").save(tmp_path / "near.model")
        assert (tmp_path / "far.model").read_bytes() == (tmp_path / "near.model").read_bytes()

        lm.train(["total = cost + 1"]).save(model := tmp_path / "small.model")
        mixed = codenat.Project(project.path, model).scan(cluster=scheduler)
        assert to_json(mixed) == in_place(project, monkeypatch, model=model)

        done = project.run("scan", "--cluster", scheduler, "--format", "json")
        assert json.loads(done.stdout)["findings"] == json.loads(to_json(report))["findings"]

        project.write({"basket1.py": WITH_SLIP})
        monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 1)
        progress = killing(["Scoring"], lambda: [started[1].pid])
        with pytest.raises(codenat.Error, match="no worker for 1 s: start some with `dask worker"):
            codenat.Project(project.path, progress=progress).scan(cluster=scheduler)


def test_a_worker_that_differs_is_named(shop, scheduler, tmp_path):
    write(tmp_path, {"old/codenat/__init__.py": '__version__ = "0.0.9"\n'})
    with workers(scheduler, tmp_path, 1, PYTHONPATH=str(tmp_path / "old")):
        done = shop.run("scan", "--cluster", scheduler)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert f"has codenat 0.0.9, not {codenat.__version__}: install the same" in done.stderr


def test_a_scheduler_that_dies_is_a_clear_error(project, tmp_path, monkeypatch):
    address = free_address()
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    with ExitStack() as stack:
        own = stack.enter_context(dask(tmp_path, "scheduler", "--port", address.rpartition(":")[2]))
        stack.enter_context(workers(address, tmp_path, 1))[1].close()
        progress = killing(["Scoring"], lambda: [own.pid])
        with pytest.raises(codenat.Error, match="is gone: start it"):
            codenat.Project(project.path, progress=progress).scan(cluster=address)


def test_a_worker_says_what_it_lacks(tmp_path):
    version = cluster.program_version()
    assert cluster._remote(version, {str(tmp_path): "the cache"})() == ("", b"")
    assert cluster._remote(version, {str(tmp_path / "no"): "the cache"})()[0].startswith(
        "cannot see the cache"
    )
    assert "another build" in cluster._remote("other", {})()[0]


@pytest.mark.parametrize("address", [None, "", "nonsense://127.0.0.1:1"])
def test_a_wrong_address_is_a_clear_error(shop, address, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with pytest.raises(codenat.Error, match=r"no dask scheduler answers at .*such as tcp://"):
        shop.project.scan(cluster=free_address() if address is None else address)


def test_a_cluster_that_would_be_idle_is_refused(folder):
    from support.processes import run

    done = run(folder, "lm", "train", "train.txt", "--text", "--cluster", free_address(), "-o", "m")
    assert done.returncode == 2 and "This run does neither" in done.stderr


def test_local_work_imports_no_dask(shop):
    program = "import codenat, sys; codenat.Project().scan(); print(*sys.modules)"
    names = subprocess.check_output(
        [sys.executable, "-c", program], cwd=shop.path, text=True
    ).split()
    assert "numpy" in names and not {"dask", "distributed", "codenat.executors.cluster"} & set(
        names
    )


def test_the_large_files_of_other_tests_do_start_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "cores", lambda: 2)
    write(tmp_path / "large", large_files())
    before, workers = children(), set()
    codenat.Project(tmp_path / "large", progress=lambda *_: workers.update(children())).scan()
    assert len(workers - before) == 2
