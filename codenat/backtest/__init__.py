"""Measure how well the ranking of lines would have done on a repository's own past.

In goes a git repository. Out comes a `Backtest`, which says how soon each ranking reaches the lines
that were later fixed. Say that a fix in March changed a line that was there in January.

`periods` takes January's commit as a snapshot, and traces the fixed line back to it. `run` ranks
the snapshot's lines with only what was known then: by risk, and by simpler baselines such as
length. `curves` finds that a reader would have reached the line after 2% of the code by risk, and
after 11% by length, and averages such costs over all bugs. `verdict` says whether risk's lead is
more than luck. `contrast` compares the entropy of the buggy lines with that of their fixes.

`hook` asks another question of the same past: what `check` would have said on each commit.
"""
