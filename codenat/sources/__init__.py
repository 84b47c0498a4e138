"""Which files there are, and their text: in a work tree, a plain folder or a revision."""
