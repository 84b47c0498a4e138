"""Compare states of a project: which lines a change brings, and which commits wrote each line.

In go a `Repository` and a `Snapshot`, from `sources`, which knows only one state at a time. Out
come line numbers and commits. Say that line 12 of `basket.py` was rewritten last month, by a commit
with the title "Fix the shipping cost", and that an edit of line 30 is staged now.

`check` and `review` ask what is new:

1. `changes` turns the command's options into a `Changeset`: the index, with HEAD as its parent.
2. `new_lines` compares the two, and answers `{"basket.py": {30}}`. It matches lines with
   `comparison`, so one that was only moved, wrapped or indented is not new.

The ranking by risk asks what happened before, through `past.read_past`:

1. `log` lists the latest commits, and has `diffs` read the hunks of those that it has not stored.
2. `fix_titles` tells from its title that last month's commit is a bug fix.
3. `past` replays the hunks, and answers that this commit is the last one that wrote line 12.

The backtest asks which lines were wrong. `szz` traces the line that the fix removed back to an
earlier snapshot, where it is then labelled as a bug.
"""
