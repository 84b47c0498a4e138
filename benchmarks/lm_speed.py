"""The order-6 Kneser-Ney model beside the `kenlm` package (pip install kenlm), in one run.

Gives the CPU of training over a bare parse, the CPU of scoring over kenlm's on the same ARPA file,
the largest gap between the two's log probabilities, and how training grows on ten times the text.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import kenlm
import numpy as np
from corpus import reference_corpus
from harness import finish
from speed import PARSE_ONLY

from codenat import lm


def cost(cwd: Path, *arguments: object) -> tuple[float, float]:
    """Return the CPU seconds and the peak megabytes of a Python process."""
    command = [sys.executable, *map(str, arguments)]
    _, status, usage = os.wait4(
        subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL).pid, 0
    )
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def seconds(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    corpus = reference_corpus()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def train(file: Path) -> tuple[float, float]:
            return cost(
                scratch, "-m", "codenat", "lm", "train", file, "--text", "--order", 6, "-o", "m"
            )

        # Each copy has its own names, so that the n-grams grow with the text.
        text = (corpus / "train.txt").read_text().splitlines()
        with (scratch / "ten.txt").open("w") as file:
            for copy in range(10):
                for line in text:
                    print(*(w + str(copy) * w.isidentifier() for w in line.split()), file=file)
        large = np.median([train(scratch / "ten.txt") for _ in range(3)], axis=0)
        runs = [
            (*train(corpus / "train.txt"), cost(corpus / "repo", "-c", PARSE_ONLY)[0])
            for _ in range(5)
        ]
        small = np.median(runs, axis=0)
        ours = lm.load(scratch / "m")
        ours.save_arpa(scratch / "m.arpa")
        theirs = kenlm.Model(str(scratch / "m.arpa"))

    lines = (corpus / "test.txt").read_text().splitlines()
    logarithms = [score for line in lines for score, _, _ in theirs.full_scores(line)]
    gap = np.abs(np.log10(np.concatenate(ours.score(lines))) - logarithms).max()
    times = [
        (
            seconds(lambda: ours.score(lines)),
            seconds(lambda: [theirs.score(line) for line in lines]),
            seconds(lambda: [list(theirs.full_scores(line)) for line in lines]),
        )
        for _ in range(15)
    ]
    finish(
        {
            "train_cpu_s": small[0],
            "train_mb": small[1],
            "train_over_parse": median(cpu / floor for cpu, _, floor in runs),
            "tenfold_cpu": large[0] / small[0],
            "tenfold_memory": large[1] / small[1],
            "score_ms": 1000 * median(each[0] for each in times),
            "over_kenlm_score": median(each[0] / each[1] for each in times),
            "over_kenlm_full_scores": median(each[0] / each[2] for each in times),
            "largest_log10_gap": f"{gap:.1e}",
        }
    )


if __name__ == "__main__":
    main()
