"""Parse a file once, and keep its tokens and what they form as arrays.

In go the files of a `Snapshot`. Out comes a `Stream` for each: an element of each array for every
token, and the `tables` of its scopes, definitions, calls and so on. Nothing here looks beyond one
file, which is the job of `semantics`. Take:

    def total(items):
        return sum(items)

`loader` is asked for this file's stream. If the cache lacks it, `jobs` has a worker call `lexer`,
which takes these steps:

1. `grammar` parses the text with tree-sitter, within the `limits`, and runs the language's query.
2. `tokens` cuts the text into tokens, and spells them. `layout` adds `<indent 1>` before `return`.
3. `roles` says that `total` is a function, that `items` is a parameter, and that `sum` is used.
4. `scopes` finds the function's scope, and `definitions` lists `total` and `items`.
5. `bindings` ties the second `items` to the parameter. `sum` has no binding in this file.
6. `expressions` lists the call and its argument, and `ignores` the lines that comments silence.

Later stages work on many streams at once. `batch` joins them end to end, `structure` adds tables
across the batch, and `words` describes spellings. `damage` says what a syntax error puts in doubt.
`buffer` keeps the tokens of a text as it is typed, and `listing` serves `codenat tokens`.
"""
