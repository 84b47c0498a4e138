"""What a judge changes on the commits of hook_replay.py, and what it costs there.

Each commit is checked without the judge, which fills the cache as the commit before it would have,
and then with it. A commit is judged if that starts the model. Memory is that of all processes.
"""

import json
import os
import random
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import fmean, median

import psutil
from harness import Json, arguments, clone, codenat, finish, load_labels
from hook_replay import ordinary_commit_before


def checked(repo: Path, commit: str, judge: str) -> Json:
    alone = codenat(repo, "check", "--commit", commit, "--judge", "off")["findings"]
    command = [os.environ.get("CODENAT", "codenat"), "check", "--commit", commit]
    memory, is_judged, start = 0, False, time.perf_counter()
    with tempfile.TemporaryFile() as out:
        options = ["--judge", judge, "--format", "json"]
        process = psutil.Popen(
            [*command, *options], cwd=repo, stdout=out, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                every = [process, *process.children(recursive=True)]
                memory = max(memory, sum(each.memory_info().rss for each in every))
                is_judged |= any("codenat.judge.worker" in each.cmdline() for each in every)
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        out.seek(0)
        together = json.load(out)["findings"]
    found = {
        name: {(each["path"], each["line"]) for each in findings}
        for name, findings in {"alone": alone, "judged": together}.items()
    }
    print(repo.name, commit[:10], is_judged, f"{seconds:.1f} s", *found.values(), flush=True)
    return found | {"is_judged": is_judged, "seconds": seconds, "memory": memory}


def main() -> None:
    parser = arguments(__doc__, "bugs")
    parser.add_argument("judge", help="a model whose answers are not in the cache yet")
    parser.add_argument("--sample", type=int, help="use this many bugs, always the same ones")
    args = parser.parse_args()
    labels = load_labels(args.labels, args.only)
    known = {bug["intro"] for bug in labels}
    bugs = [b for b in labels if b["kind"] != "other" and b["intro"] and b["intro_added"] <= 200]
    if args.sample:
        bugs = random.Random(0).sample(bugs, min(args.sample, len(bugs)))
    buggy, ordinary = [], []
    for bug in sorted(bugs, key=lambda bug: (bug["repo"], bug["date"])):
        repo = clone(args.repos, bug["repo"])
        place = (bug["intro_path"], bug["intro_line"])
        buggy.append(checked(repo, bug["intro"], args.judge) | {"place": place})
        if commit := ordinary_commit_before(repo, bug, known):
            known.add(commit)
            ordinary.append(checked(repo, commit, args.judge))
    figures: Json = {"bugs": len(buggy), "ordinary_commits": len(ordinary)}
    for name in ("alone", "judged"):
        figures[f"caught_{name}"] = fmean(each["place"] in each[name] for each in buggy)
        figures[f"noisy_{name}"] = fmean(bool(each[name]) for each in ordinary)
    judged = [each for each in buggy + ordinary if each["is_judged"]]
    seconds = [each["seconds"] for each in judged]
    figures |= {"judged": len(judged), "median_s": median(seconds), "most_s": max(seconds)}
    finish(figures | {"most_mb": max(each["memory"] for each in judged) // 10**6})


if __name__ == "__main__":
    main()
