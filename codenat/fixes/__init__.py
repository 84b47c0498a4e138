"""Answer findings by editing the work tree: repair them, or silence them.

In goes a `Report`, whose findings carry their repairs as edits. Out come changed files or a patch,
and a `Fixes` that says which findings were left and why. docs/fix.md describes this for users.

Take `codenat fix --yes`, and a finding that suggests `shipping_cost` for `shiping_cost`.

1. `fixer` takes the findings file by file. `working_files` reads the file from the work tree, and
   follows the finding's edit past any lines that have changed since it was judged.
2. `safety` decides whether the repair may be made unasked. `typos` sees that the old name is a
   slip of the fingers, and no real name anywhere. `trials` lexes and resolves an edited copy, in
   which the new name must be known and every other must mean what it did.
3. `working_files` saves the file, and `patches` describes the edit as a diff.

A user who is asked may silence a finding instead: `ignore_comments` finds a safe place for a
comment in code, `resource_comments` in any other file, and `allow_list` adds a name to the
settings. The language server uses those as well.
"""
