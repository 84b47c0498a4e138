"""Turn a candidate into the edits that repair it.

In go a `Candidate` and the text of its file. Out comes a `Repair`: edits of that text, or the
reason why none can be made. Take a JavaScript file whose `import { loadAl }` should say `loadAll`.
`editor.py` replaces that name and each of its uses. One use is `{ loadAl }`, which `tied_names.py`
knows to be a key as well, so it becomes `{ loadAl: loadAll }`. Had the import been missing,
`import_statements.py` would have written one in the file's own style.

Which repairs are safe to apply unasked is decided later, in `codenat.fixes`.
"""
