"""A cold scan in local processes and on a local dask cluster, and what 64 cores might take.

The serial part is the CPU time of the command itself and of the scheduler. The estimate adds a
64th of the workers' time to that, so it assumes that the shared disk and the network keep up.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from distributed import LocalCluster
from harness import finish
from speed import clocks

ESTIMATED_CORES = 64
SCAN = """
import sys, time
import codenat
from codenat.reports.data import to_json
print(to_json(codenat.Project().scan(top=1000, cluster=sys.argv[1] or None)), time.process_time())
"""


def scan(tree: Path, address: str) -> tuple[str, float, float, float]:
    """Return the report, the wall seconds, and the CPU without and with the child processes."""
    with tempfile.TemporaryDirectory() as cache:
        environment, before = os.environ | {"CODENAT_CACHE_DIR": cache}, clocks()
        command = [sys.executable, "-P", "-c", SCAN, address]
        output = subprocess.check_output(command, cwd=tree, env=environment, text=True)
        cpu, wall = (now - then for now, then in zip(clocks(), before, strict=True))
    report, own = output.rsplit(None, 1)
    return report, wall, float(own), cpu


def children_cpu() -> float:
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a large folder of source")
    tree, os.environ["OPENBLAS_NUM_THREADS"] = parser.parse_args().tree, "1"
    expected, wall, own, cpu = scan(tree, "")
    finish({"local_s": wall, "local_cpu_s": cpu, "local_serial_share": own / cpu})
    options = {
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "silence_logs": 50,
        "dashboard_address": None,
    }
    with LocalCluster(n_workers=len(os.sched_getaffinity(0)), memory_limit=0, **options) as cluster:
        scheduler, workers = time.process_time(), children_cpu()
        report, cluster_wall, client, _ = scan(tree, cluster.scheduler_address)
        scheduler, workers = time.process_time() - scheduler, children_cpu() - workers
    serial = client + scheduler
    finish(
        {
            "is_equal": report == expected,
            "cluster_s": cluster_wall,
            "overhead": cluster_wall / wall - 1,
        }
        | {"client_cpu_s": client, "scheduler_cpu_s": scheduler, "workers_cpu_s": workers}
        | {"serial_share": serial / (serial + workers)}
        | {"estimate_s": serial + workers / ESTIMATED_CORES}
    )


if __name__ == "__main__":
    main()
