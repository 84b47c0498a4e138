"""Find likely slips in code, and write them up as findings.

In goes a `DetectorContext`: a batch of files, the repository's counts, and what its names refer to.
Out come each file's `Suspects`, and from those its `Finding`s. Take this line, in a class that has
a field `shipping_cost`:

    return len(parcels) * self.shiping_cost

1. Each module of `detectors/` looks over the batch, and returns its `Proposals`. `undefined` sees
   that the class has no such member, and `name` that another word would be far likelier.
   `registry.py` lists the detectors, and `protocol.py` says what one is.
2. `suspects.py` drops the proposals that a guard or a comment stops, and scores the others with
   `networks.py`. Both of ours score well, so each becomes a `Candidate` (`candidates.py`), which
   holds a claim, an edit and its evidence (`evidence.py`). All of that is plain data.
3. `selection.py` keeps at most one candidate a line, if it reaches its threshold. The thresholds
   stand in `thresholds.py`, and `policy.py` reads the settings that move them.
4. `findings.py` makes that one a `Finding` (`results.py`). `repairs/` works out its edits, and
   `messages.py` its message: "Did you mean `shipping_cost`? `Basket` has no `shiping_cost`; ...".

Detectors are built from three folders. `analyses/` holds what all of them may ask about the code,
`replacements/` the search for a likelier token, and `rules/` the parts of those that check a rule.
"""
