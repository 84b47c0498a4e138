"""Say what a name refers to, across a project's files and in its installed dependencies.

In go the streams of one language family (`Files`), and a token of one of them. Out comes an
`Answer`: what the name refers to, `Absent` if it certainly does not exist, or `UNKNOWN`. Detectors
report what is absent, so any doubt makes the answer `UNKNOWN`. Nothing is resolved in advance, and
no code of the project or of a dependency is run.

Take the last line of this file, where the class `Basket` has a field `shipping_cost`:

    from shop.baskets import Basket

    def total(basket: Basket):
        return basket.shiping_cost

`SemanticModel.resolve`, in `model`, is asked about the token `shiping_cost`. It sees a member, so
it must first know what that is a member of.

1. `receivers` reads what stands before the dot. The file's own tables, in `modules`, show that
   `basket` is a parameter of the type `Basket`, and that an import binds that name.
2. `imports` finds `shop/baskets.py` among the `files`, in the way that `language_rules` gives for
   Python. For a package from outside, `dependencies` would ask `installed` which copy is in use.
3. `module_namespaces` looks `Basket` up in that file, and gives its `Definition`.
4. `hierarchy` puts the class together, and `class_namespaces` looks for `shiping_cost` in it, in
   its bases, and at last in `object`, which `standard_library` lists. None of them has it.
5. `absence` rules out that the member exists after all: a subclass might add it, or another file
   assign to it. `name_index` says which files mention the name, so only those are read.
   `runtime_names` looks for `setattr` and its kin, and `added_members` for what a stub, a plugin
   or a macro adds.

So the answer is `Absent`, with the namespace of `Basket`, whose `names()` hold the repair.

A bare name is looked up in the scopes of its file, in wildcard imports, in `top_level_names` (for
languages whose files see each other without an import), and in the standard library.

Where a namespace cannot be listed, `word_search` looks for the word in all that might provide it.

Other parts build on the model. `signatures` and `keywords` give the parameters of a call,
`visible_names` the names that may be written at a place, `usage_types` a guess at the class of an
untyped object, and `changes` the uses that a change leaves undefined. `completeness` and
`substitutes` say how far an `Absent` can be trusted.
"""
