"""The language server: an editor's messages go in, and completions and diagnostics come out.

Say that an editor opens basket.py, which has `self.shiping_cost`. `protocol` reads the message and
passes it to `handlers`. `open_documents` finds the file's project, and `background` learns that on
another thread. Then `diagnostics` checks the text and publishes the finding, which `tracking` keeps
on its line while the user types, and for which `quick_fixes` offers the repair. Completions and
hovers come from `predictions`.

`positions` converts between offsets and the editor's places, `failures` shows each error once, and
`lifetime` ends the server with its editor.
"""
