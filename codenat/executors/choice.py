"""Which executor a command uses."""

from pathlib import Path

from codenat.executors.executor import Executor
from codenat.executors.processes import Processes


def executor_for(cluster: str | None, *roots: Path) -> Executor:
    """`roots` are the folders that a cluster's workers read, besides the cache."""
    if cluster is None:
        return Processes()
    from codenat.executors.cluster import Cluster

    return Cluster(cluster, roots)
