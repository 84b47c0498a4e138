"""The one exception that the library raises."""


class Error(Exception):
    """A failure that the user can mend. The message names the cause and the remedy."""
