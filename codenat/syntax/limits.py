"""Bounds on the work for one text. Tree-sitter takes quadratic time, or worse, over some."""

from math import inf
from time import monotonic, thread_time

import tree_sitter

from codenat.errors import Error

MAX_DEPTH = 6000  # Levels of the syntax tree.
MAX_TOKENS = 500_000
MAX_LINE = 100_000  # Characters of code.
PARSER_ROUNDS = 40_000  # Of 100 steps. A token takes about 5, and an ambiguous one also memory.
SPARE_SECONDS, SECONDS_A_MEGABYTE = 3, 10
_UNTIMED_SECONDS = 0.05


class Refusal(Error):
    """A text is past a limit, and so is not lexed."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"the text is past a limit ({reason}): split or simplify it")
        self.reason = reason


class WorkLimit:
    """A budget of steps and processor time for one pass over a text.

    More time is earned by getting ahead in the text: about ten times what ordinary code needs on
    a slow machine.
    """

    def __init__(self, rounds: float = inf) -> None:
        self._started, self._is_spent = inf, False
        self._reached, self._rounds, self._clock = 0, rounds, monotonic()

    def is_spent(self, offset: int, _has_error: bool = False) -> bool:
        """Note a step, and say whether the budget is spent, which stops tree-sitter."""
        self._reached, self._rounds = max(self._reached, offset), self._rounds - 1
        allowed = SPARE_SECONDS + SECONDS_A_MEGABYTE * self._reached / 2**20
        # The wall clock is far cheaper to read, and most passes are over before the other counts.
        is_late = False
        if monotonic() - self._clock > _UNTIMED_SECONDS:
            self._started = min(self._started, now := thread_time())
            is_late = now - self._started > allowed
        self._is_spent = self._rounds < 0 or is_late
        return self._is_spent

    def require(self, offset: int) -> None:
        """Raise `Refusal` if the budget is spent."""
        if self._is_spent or self.is_spent(offset):
            raise Refusal("too much work to parse") from None


def require_few(tokens: int) -> None:
    """Refuse too many tokens. A file is scored in one piece, which takes about 2 kB a token."""
    if tokens > MAX_TOKENS:
        raise Refusal(f"over {MAX_TOKENS:,} tokens")


def require_narrow(characters: float) -> None:
    """Refuse a line with too many characters of code, as names take their product to compare."""
    if characters > MAX_LINE:
        raise Refusal(f"over {MAX_LINE:,} characters of code on one line")


def require_shallow(root: tree_sitter.Node) -> None:
    """Refuse a tree that is too deep.

    Depth grows by at most one from a node to the next, so few nodes need a look.
    """
    cursor, index, work = root.walk(), MAX_DEPTH + 1, WorkLimit()
    while index < root.descendant_count:
        cursor.goto_descendant(index)
        if (depth := cursor.depth) > MAX_DEPTH:
            raise Refusal(f"nested more than {MAX_DEPTH:,} levels deep")
        index += MAX_DEPTH + 1 - depth
        work.require(0)
