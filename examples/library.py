"""Print a repository's findings, and what surprises the model on its riskiest line.

Usage: python examples/library.py PATH
"""

import sys

import codenat

project = codenat.Project(sys.argv[1])
report = project.scan(top=1)
for finding in report.findings:
    print(f"{finding.path}:{finding.line}: {finding.message}")
for line in report.lines:
    explanation = project.explain(line.path, line.line)
    print(f"Riskiest: {line.path}:{line.line} ({'; '.join(explanation.reasons)})")
    for token in explanation.tokens:
        print(f"{token.bits:5.1f} bits  {token.text}")
