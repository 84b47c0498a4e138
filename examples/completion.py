"""Type a line of a file again, word by word, and print what an editor would offer.

Usage: python examples/completion.py FILE LINE
"""

import re
import sys
from pathlib import Path

import codenat

file, number = Path(sys.argv[1]).absolute(), int(sys.argv[2])
lines = file.read_text("utf-8").split("\n")
project = codenat.Project(file.parent)  # Keep it: the first call learns, and later ones are quick.

for word in re.finditer(r"\w+", line := lines[number - 1]):
    before = "\n".join([*lines[: number - 1], line[: word.start()]])
    buffer = "\n".join([before, *lines[number:]])
    tokens = [each.text for each in project.complete(file, buffer, len(before), k=3)]
    rest = project.complete_line(file, buffer, len(before))
    print(f"{line[: word.start()]}▮  {tokens}  {rest.text if rest else ''}")
