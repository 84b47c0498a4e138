"""Count the n-grams of a repository, and say from those counts how surprising each token is.

In go the token streams of one language family. Out come its `RepositoryStats`, the surprisal of
every token in bits, and the entropy of every line. Take a file with the line

    return self.shiping_cost

First come the counts. `grams` lays all files end to end and numbers their n-grams by sorting, and
`table` keeps how often each occurs: `self . shipping_cost` 12 times, `self . shiping_cost` once.
`facts` counts in the same way what an n-gram cannot say, such as that `shipping_cost` is defined,
and `spellings` can find that name from its misspelling. `stats` holds these three together.
`stored_counts` reads them from the cache and corrects them for the files that have changed. If too
many have, `recount` starts again, and `shards` spreads that work over the workers.
`shared_indexes` lets those workers share the hash tables by which they look the counts up.

Then comes the cache model, named for its use of the file's own tokens as a cache. `batch` takes
the file out of the counts, so that it cannot vouch for itself. `experts` counts how often
`shiping_cost` followed `.`, `self .` and longer contexts: in the other files, earlier in this file,
and in its last 64 tokens. `mixer`, a small `network`, weighs those estimates. As none has seen the
token, `cache_model` gives it many bits, reading forwards and backwards. `lines` averages the bits
of each line, and compares that entropy with those of other `return` lines.

The same model can also say what it expected instead: `likeliest` does so at every position of a
batch, and `position` at an editor's cursor.

Throughout, a token's *id* is the 64-bit hash of its spelling. The *number* of a token or an n-gram
is its index in one text's or one table's sorted array, and is -1 where it is absent.
"""
