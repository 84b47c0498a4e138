"""Keep things on disk and in memory, so that no crash, and no second run at once, can spoil them.

Say that `cart.py` has been lexed. Its arrays go into a `Record`, which `cache.py` writes under a
name made from the file's content, together with codenat's own version (`version.py`). `files.py`
puts that file in place in one step, as it does with every file that a user names. The next run
asks for the same name, and gets the record back, or None if it is missing or damaged. `recent.py`
keeps the few that were used last in memory.
"""
