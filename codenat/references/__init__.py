"""Check the names that no compiler reads: keys, settings, events, dotted names and paths.

In go the code and the resources of a snapshot, as `ProjectFiles`. Out come `BrokenReference`s, and
from those `Finding`s. No framework is known here. The repository's own usage says which strings are
names, and of what. Take this call, in a project whose translations are in `lang/en/cart.json`:

    trans("cart.item_removed")

1. `in_code` sees an `Occurrence` (`occurrences`) of that name in a *slot*: the first argument of
   `trans`. `in_resources` has `data_files` parse the JSON, whose keys are a *table*.
2. `index` stores the occurrences of all files as hashes, so that a hook need not read them again.
3. `slots` learns from the index that 940 of the slot's 942 names are in the table of `lang/en/`.
4. `missing_keys` sees that this name is in no table. `spelling` finds the nearest entry,
   `cart.item_removed_ok`, and `tables` its place. None of the `guards` holds, so the share and the
   likeness give it a suspicion.
5. `findings` applies the settings and the ignore comments, and writes the message.

`dotted_names` asks the resolver about a string such as `shop.rates:FlatRate`, and `changes/` finds
the mentions that a change leaves behind. `regions` tells the comments, tags and code spans of a
resource apart.
"""
