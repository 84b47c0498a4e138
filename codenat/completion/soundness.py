"""Tell whether a completed line still parses."""

from tree_sitter import Node

from codenat.completion.context import CompletionContext
from codenat.completion.skeleton import LONGEST_SKELETON, STAND_IN, skeleton_parts
from codenat.syntax.limits import Refusal
from codenat.syntax.parser import parse

_NEED_MORE = ("@", "try", "do")  # These open what parses only with a later statement.


def parses(context: CompletionContext) -> bool:
    """Whether the line that has been written at the cursor has no syntax error.

    Its statement may go on in the next line, so it is tried with each way to end that.
    """
    parts = skeleton_parts(
        context.source, context.outline, context.after, context.language, context.words
    )
    opening = context.spelling(int(context.statement.ids[0]))
    if len(parts.head) + len(parts.tail) > LONGEST_SKELETON or opening in _NEED_MORE:
        return True
    head = parts.head.encode(errors="replace")
    line = range(head.rfind(b"\n") + 1, len(head) + 1)
    for ending in dict.fromkeys((parts.closing, parts.ending, f"\n{STAND_IN}{parts.ending}")):
        try:
            tree = parse(context.language, head + (ending + parts.tail).encode(errors="replace"))
        except Refusal:
            return True
        if not _has_error_in(tree.root_node, line):
            return True
    return False


def _has_error_in(root: Node, line: range) -> bool:
    """Whether a node that did not parse, or a missing token, touches a range of bytes."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.has_error and node.start_byte < line.stop and node.end_byte > line.start:
            if node.is_error or node.is_missing:
                return True
            waiting += node.children
    return False
