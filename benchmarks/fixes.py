"""How often a suggestion is the real fix, in the files of real bugs at the commit before the fix.

Only the buggy lines count, since only there the real fix is known. The group `yes` is an
upper bound of what `--yes` applies, which also tries each repair in a work tree.
"""

from collections import Counter

from harness import arguments, finish, load_labels, source_of

import codenat
from codenat.fixes.safety import first_doubt


def main() -> None:
    args = arguments(__doc__, "bugs").parse_args()
    counts = Counter[str]()
    for bug in sorted(load_labels(args.labels, args.only), key=lambda n: (n["repo"], n["date"])):
        if bug["kind"] == "other":
            continue
        project = codenat.Project(source_of(args.repos, bug["repo"]))
        try:
            report = project.scan(bug["path"], rev=bug["parent"], findings_only=True)
        except codenat.Error as error:
            print(error)
            continue
        for each in report.findings:
            if each.line == bug["line"] and each.suggestion is not None:
                group = "asks" if first_doubt(each) else "yes"
                is_right = (each.found, each.suggestion) == (bug["wrong"], bug["right"])
                counts.update({group: 1, f"{group}_right": is_right})
                print(group, bug["repo"], each.found, "->", each.suggestion, "real:", bug["right"])
    finish(dict(sorted(counts.items())))


if __name__ == "__main__":
    main()
