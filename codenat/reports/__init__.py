"""Results go in, and text comes out: for a terminal, for a browser, or for another program.

Take a `Report` with the finding "Did you mean `shipping_cost`?". `terminal` prints its place and
message, over the line that `source` colours. For any other `--format`, the table in `formats` names
a function: in `data` for JSON, in `annotations` for CI systems, in `markdown`, or in `pages`, which
fills a template in web/ with the data from `payload`. They share the phrases in `summaries`, and
`escaping` makes file names and source text safe to show.

The other results have a module each: `hunks` for a review, `curves` for a backtest, `hits` for a
search, `models` and `networks` for `lm`, and `listings` for the rest. `svg` draws their pictures.
"""
