"""Find the mentions that a change leaves behind in strings, configuration, scripts and docs.

In go the files of the project after a change, and the changed ones as they were. Out comes a
`BrokenReference` for each mention of something that the change renames or removes.

Say that a change renames `class FlatRate` in `shop/rates.py`, and `pyproject.toml` still has
`shop.rates:FlatRate`. `versions` holds both states of the project. `definitions` sees that the file
has lost a class, and asks for the word `FlatRate`. `leftovers` searches the project for it, and
hands each hit back as a `Mention` (`mentions`), which knows what kind of text it stands in. The
name led to the class before and leads nowhere now (`qualified`), so it is reported, with the new
name as its repair. `paths` does the same for files, `keys` for keys, and `inputs` for command-line
options and environment variables.
"""
