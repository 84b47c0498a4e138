"""Put slips into real Python code.

A seeder takes a `Source` and yields every `Slip` of its sort that the file has room for. Seeders
read the code with `ast`, so that they share no blind spot with the detectors. No slip adds or
removes a line.
"""

import ast
import re
from collections import Counter, defaultdict
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

_WORD = re.compile(r"([A-Za-z]+)")
_MOST_IN_FILE = 2  # From one seeder.


class Source:
    """A Python file, with its syntax nodes by type. `line_counts` covers its whole project."""

    def __init__(self, text, line_counts):
        self.lines = text.split("\n")
        self._line_counts = line_counts
        self._nodes = defaultdict(list)
        for node in ast.walk(ast.parse(text)):
            self._nodes[type(node)].append(node)

    def nodes(self, kind):
        return self._nodes[kind]

    def habitual(self, kind):
        """Return the nodes on lines that recur in the project, where counts can tell a slip."""
        counts, lines = self._line_counts, self.lines
        return [node for node in self.nodes(kind) if counts[lines[node.lineno - 1].strip()] > 1]

    def text(self, node):
        """Return what a node has on its first line."""
        end = node.end_col_offset if node.lineno == node.end_lineno else None
        return self.lines[node.lineno - 1].encode()[node.col_offset : end].decode()

    def replaced(self, node, text):
        """Yield the slip that puts `text` in a node's place, unless that has several lines."""
        if node.lineno == node.end_lineno and text != self.text(node):
            line = self.lines[node.lineno - 1].encode()
            before, after = line[: node.col_offset].decode(), line[node.end_col_offset :].decode()
            yield Slip(node.lineno, before + text + after)

    def renamed(self, function, name):
        """Return the slip that changes only the name after `def`."""
        line = self.lines[function.lineno - 1]
        return Slip(function.lineno, line.replace(f"def {function.name}", f"def {name}"))


class Slip(NamedTuple):
    """A line's number and its new text. `shows_on` has the lines to report, if not that one."""

    line: int
    text: str
    shows_on: tuple[int, ...] = ()


def seeded(texts, seeders, count):
    """Put up to `count` slips of each seeder into some files.

    Return the new texts and, for each seeder, the places where each of its slips may be reported.
    Slips are chosen by a hash of their text, so another release of the code has mostly the same.
    """
    line_counts = Counter(line.strip() for text in texts.values() for line in text.split("\n"))
    sources = {path: Source(text, line_counts) for path, text in texts.items()}
    edited = {path: list(source.lines) for path, source in sources.items()}
    taken, places = set(), {seeder: [] for seeder in seeders}
    for seeder in seeders:
        # No slip is made twice, since what recurs is taken for the project's way of doing things.
        possible = {
            slip.text.strip(): (path, slip)
            for path, source in sources.items()
            for slip in seeder(source)
        }
        in_file = Counter()
        for text in sorted(possible, key=lambda text: crc32(text.encode())):
            path, slip = possible[text]
            shown = {(path, line) for line in slip.shows_on or [slip.line]}
            needed = shown | {(path, slip.line)}
            if in_file.total() < count and in_file[path] < _MOST_IN_FILE and not needed & taken:
                edited[path][slip.line - 1] = slip.text
                places[seeder].append(shown)
                in_file[path] += 1
                taken |= needed
    return {path: "\n".join(lines) for path, lines in edited.items()}, places


def _with_typo(word):
    middle = len(word) // 2
    return word[:middle] + word[middle + 1 :]


def _is_read(node):
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)


def _names_read(node):
    return [name for name in ast.walk(node) if isinstance(name, ast.Name) and _is_read(name)]


def misspelled_name(source):
    """`self.shipping_cost` becomes `self.shippig_cost`."""
    for node in filter(_is_read, source.nodes(ast.Name) + source.nodes(ast.Attribute)):
        owner, dot, name = source.text(node).rpartition(".")
        if len(name) > 5:
            yield from source.replaced(node, owner + dot + _with_typo(name))


def confused_variable(source):
    """A parameter gives way to the one that was read before it."""
    habitual = set(source.habitual(ast.Name))
    for function in source.nodes(ast.FunctionDef):
        parameters = {parameter.arg for parameter in function.args.args} - {"self", "cls"}
        reads = [name for name in _names_read(function) if name.id in parameters]
        for earlier, later in pairwise(sorted(reads, key=lambda n: (n.lineno, n.col_offset))):
            if later in habitual:
                yield from source.replaced(later, earlier.id)


def misspelled_key(source):
    """`options["margin"]` becomes `options["magrin"]`, where the file has that key elsewhere."""
    counts = Counter(constant.value for constant in source.nodes(ast.Constant))
    keys = [subscript.slice for subscript in source.nodes(ast.Subscript)]
    keys += [comparison.comparators[0] for comparison in source.nodes(ast.Compare)]
    for key in keys:
        if re.fullmatch(r'"[a-z_]{5,}"', source.text(key)) and counts[key.value] > 1:
            yield from source.replaced(
                key, f'"{key.value[:2]}{key.value[3]}{key.value[2]}{key.value[4:]}"'
            )


def half_edited_copy(source):
    """Of two lines that differ by a word in several places, the second keeps the first's once."""
    code_lines = {node.lineno for node in source.nodes(ast.Name)}
    for line in sorted(code_lines):
        for model_line in code_lines & {line - 1, line - 2}:
            old, new = (_WORD.split(source.lines[number - 1]) for number in (model_line, line))
            if old[::2] == new[::2]:
                changes = [at for at in range(len(new)) if old[at] != new[at]]
                if len(changes) > 1 and len({(old[at], new[at]) for at in changes}) == 1:
                    new[changes[-1]] = old[changes[-1]]
                    yield Slip(line, "".join(new))


def swapped_arguments(source):
    """`clamp(lower, upper)` becomes `clamp(upper, lower)`."""
    for call in source.nodes(ast.Call):
        if len(call.args) > 1 and all(isinstance(name, ast.Name) for name in call.args[:2]):
            first, second = (name.id for name in call.args[:2])
            swapped = source.text(call).replace(f"({first}, {second}", f"({second}, {first}", 1)
            yield from source.replaced(call, swapped)


def wrong_operator(source):
    """`==` becomes `!=`, `and` becomes `or`, or `|` becomes `&`."""
    confusions = {" == ": " != ", " and ": " or ", " | ": " & "}
    for node in chain(*map(source.habitual, [ast.Compare, ast.BoolOp, ast.BinOp])):
        for right, wrong in confusions.items():
            yield from source.replaced(node, source.text(node).replace(right, wrong, 1))


def wrong_literal(source):
    """`0` and `1`, or `True` and `False`, change places."""
    opposites = {"0": "1", "1": "0", "True": "False", "False": "True"}
    for constant in source.habitual(ast.Constant):
        if wrong := opposites.get(source.text(constant)):
            yield from source.replaced(constant, wrong)


def lost_negation(source):
    """`if not rows:` becomes `if rows:`."""
    for statement in source.habitual(ast.If):
        yield from source.replaced(statement.test, source.text(statement.test).removeprefix("not "))


def invented_method(source):
    """`self.close()` becomes `self.attempt_to_close()`, which is too far off to be a typo."""
    for call in source.nodes(ast.Call):
        if match := re.fullmatch(r"self\.([a-z]\w+)", source.text(call.func)):
            yield from source.replaced(call.func, f"self.attempt_to_{match[1]}")


def unfinished_rename(source):
    """A function of a module gets a new name, and its callers in that file keep the old one."""
    for function in source.nodes(ast.FunctionDef):
        if function.col_offset == 0:
            uses = tuple(name.lineno for name in source.nodes(ast.Name) if name.id == function.name)
            if 0 < len(uses) <= 3:
                yield source.renamed(function, f"{function.name}_anew")._replace(shows_on=uses)


def misspelled_override(source):
    """A method that overrides one of a base class in the same file loses a letter."""
    methods = {
        node.name: [method for method in node.body if isinstance(method, ast.FunctionDef)]
        for node in source.nodes(ast.ClassDef)
    }
    for node in source.nodes(ast.ClassDef):
        bases = map(source.text, node.bases)
        inherited = {method.name for base in bases for method in methods.get(base, [])}
        for method in methods[node.name]:
            if method.name in inherited and len(method.name) > 5:
                yield source.renamed(method, _with_typo(method.name))


def overwritten_field(source):
    """Of two fields that are assigned in a row, the first is assigned twice."""
    for function in source.nodes(ast.FunctionDef):
        for statements in pairwise(function.body):
            if all(isinstance(statement, ast.Assign) for statement in statements):
                first, second = (statement.targets[0] for statement in statements)
                if isinstance(first, ast.Attribute) and isinstance(second, ast.Attribute):
                    yield from source.replaced(second, source.text(first))


def repeated_operand(source):
    """`a.x and b.x` becomes `a.x and a.x`."""
    for operation in source.nodes(ast.BoolOp):
        first, second = operation.values[:2]
        if type(first) is type(second) and first.lineno == first.end_lineno:
            yield from source.replaced(second, source.text(first))


def contradictory_test(source):
    """`row is not None and row.size` becomes `row is None and row.size`."""
    for operation in source.nodes(ast.BoolOp):
        first, second = operation.values[:2]
        test = re.fullmatch(r"([\w.]+) is (not )?None", source.text(first))
        if test and f"{test[1]}." in source.text(second):
            yield from source.replaced(first, f"{test[1]} is {'' if test[2] else 'not '}None")


def lost_format_prefix(source):
    """`f"{name}"` becomes `"{name}"`."""
    for string in source.nodes(ast.JoinedStr):
        if re.fullmatch(r'f"[^"]*\{\w+[^"]*"', source.text(string)):
            yield from source.replaced(string, source.text(string)[1:])


def lost_format_value(source):
    """`"%s of %s" % (part, whole)` becomes `"%s of %s" % (part,)`."""
    for operation in source.nodes(ast.BinOp):
        is_format = isinstance(operation.op, ast.Mod) and isinstance(operation.left, ast.Constant)
        if is_format and isinstance(values := operation.right, ast.Tuple) and len(values.elts) > 1:
            kept = "".join(f"{source.text(value)}, " for value in values.elts[:-1])
            for slip in source.replaced(values, f"({kept})"):
                yield slip._replace(shows_on=tuple(range(operation.lineno, values.lineno + 1)))


def lost_comma(source):
    """`["get", "put", "post"]` becomes `["get" "put", "post"]`."""
    for literal in chain(*map(source.nodes, (ast.List, ast.Tuple, ast.Set))):
        items = literal.elts
        if len(items) > 2 and all(isinstance(getattr(item, "value", 0), str) for item in items):
            first, second = items[:2]
            if f"{first.value}{second.value}".isidentifier():
                line = source.lines[first.lineno - 1]
                text = line.replace(f"{source.text(first)},", source.text(first), 1)
                yield Slip(first.lineno, text, (first.lineno, second.lineno))


def formatted_builtin(source):
    """`size = ...` becomes `size_id = ...; print(f"of {id}")`, with the name that it had too."""
    for function in source.nodes(ast.FunctionDef):
        for statement in function.body:
            is_plain = (
                isinstance(statement, ast.Assign) and statement.lineno == statement.end_lineno
            )
            if is_plain and isinstance(target := statement.targets[0], ast.Name):
                text = f'{target.id}_id = {source.text(statement)}; print(f"of {{id}}")'
                yield from source.replaced(statement, text)
