"""Find the uses that a change leaves without a definition.

In go the `SemanticModel` of the project after the change, and the changed files as they were
before it. Out comes a `StaleUse` for each token that meant something then, and does not now.

Say that a change renames `def total` to `def subtotal`, and another file still calls `total()`.
`stale_uses` sees that the edited file has lost a definition, asks the index which files use its
name, and resolves each use before and after the change. `removed_definitions` recognises
`subtotal` as the same code under a new name. Where the model is not certain that `total` is
absent, it also checks that nothing, such as a new `__getattr__`, may stand in for it.

`moved_lines` adds the opposite case: the definition stays, and the line that uses it has moved
to where it cannot be seen.
"""
