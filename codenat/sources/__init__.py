"""Find a project's source files, and read them from the disk or from git.

In go the paths that a user names, and perhaps a revision. Out comes a `Snapshot`: the source files
of one state of the project, each with its language, and a `Tree` that reads their bytes. Comparing
two states is the job of `history`.

Take `codenat scan src`, in a repository with `src/basket.py` and `vendor/six.py`:

1. `location` finds the project's root. It has `discovery` look for the repository around `src`,
   on which `git` runs the commands.
2. `trees` lists the files of the work tree. The index, a commit and a plain folder are trees too.
3. `settings` reads `codenat.toml`, and `languages` says that both files are in Python.
4. `exclusions` leaves `vendor/six.py` out as vendored, unless the settings or `attributes` say
   otherwise. `omissions` has the record of that, and the warnings for the user.
5. `snapshot` holds the result: `src/basket.py` is to be read, and `vendor/six.py` is skipped.

When `syntax` asks for `src/basket.py`, `text` decodes it, and `content` checks that no tool wrote
it. What is left is its `Code`. In a notebook or a page, `embedded` would cut that out first.

`resources` says which other files hold names, as data, scripts, templates and docs do.

The other modules lead back from the code to the file, or serve programs that keep running. `places`
turns a line of code into a place in a file, and `documents` writes an edit into its bytes. `drafts`
puts an editor's text in a file's stead, and `stamps` and `watching` notice that files have changed.
"""
