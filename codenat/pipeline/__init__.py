"""Run the stages of a scan: files or a change go in, and findings and ranked lines come out.

Start with `run.py`, which calls the stages in order. Say that a user stages this line in
`cart.py`, in a class whose field is called `shipping_cost`, and runs `codenat check`:

    return len(parcels) * self.shiping_cost

1. read (`reading.py`): a `ChangeTarget` takes a snapshot of git's index.
2. parse (`parsing.py`): `cart.py` is lexed, and its one new line becomes the *focus*.
3. count (`families.py`): the n-grams of all Python files are counted, or read from the cache.
4. resolve (`families.py`): the Python files are opened for looking up names.
5. detect (`detection.py`, `batches.py`): each token gets its surprisal, and the detectors propose
   `shipping_cost`. `scores.py` holds the result, which a judge may revise (`opinions.py`).
6. rank (`ranking.py`): each line gets its risk. The hook has no use for that, and goes without.
7. references (`references.py`): keys, paths and dotted names are checked. This line has none.
8. select (`selection.py`): the candidate passes its threshold, and becomes a finding.

`run` returns an `Analysis`, from which `report.py`, `hunks.py`, `explain.py`, `alerts.py` and
`views.py` make what a command shows. `store.py` keeps the results of a scan for the next one.

No stage changes what it is given. So that a project of any size fits in memory, the records hold
no streams and no scores, only the means to read them from the cache.
"""
