"""Run batches of work: in this process, in child processes, or on a cluster.

In go a function, something that all of its tasks share, and the tasks. Out come the results, in
order, and the same wherever they were made. Take the counting of a large project's 40 shards:

    executor.map(count_shard, text, shards, wanted=20)

`processes.executor_for` has chosen the executor. The base class in `executor` asks it how many
`workers` it has for so much work, and with none does the tasks in place. Otherwise it pickles the
function and the text once, and sends the shards a few ahead. `processes` starts a child for each
of the machine's `cores`, which runs `worker`; `cluster` sends them to dask instead. If a worker
dies, its shard is done in place. The caller says how far it has come through a `progress` function.
"""
