"""A whole study of one folder of code: by order, smoother, cache, network and mixture.

It prints a table for each question, and draws the last. It needs torch.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from codenat import lm

NETWORK = {"embedding": 64, "hidden": 128, "device": "cpu"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder of code in one language")
    parser.add_argument("--models", type=Path, default=Path("study"), help="the folder to write")
    parser.add_argument("--epochs", type=int, default=3)
    args = parser.parse_args()
    args.models.mkdir(exist_ok=True)
    train, dev, _ = lm.Corpus.read(args.source).split()
    models: dict[str, lm.Model] = {}

    def compare(question: str, names: list[str], *options: str) -> None:
        print(f"\n{question}", flush=True)
        for name in names:
            models[name].save(args.models / name)
        test = ["--test", str(args.source.resolve()), "--split", "test"]
        command = [sys.executable, "-P", "-m", "codenat", "lm", "compare", *names, *test, *options]
        subprocess.run(command, cwd=args.models, check=True)

    orders = {f"order-{n}": lm.train(train, order=n) for n in (1, 2, 3, 4, 6)}
    models |= orders
    compare("How much context helps?", list(orders), "--no-mrr")

    smoothers = ["add-k", "good-turing", "jelinek-mercer", "witten-bell", "absolute"]
    models |= {name: lm.train(train, order=4, smoothing=name) for name in smoothers}
    models["cut-off"] = lm.train(train, order=4, cutoff=1)
    compare("Which smoother, at order 4?", ["order-4", *smoothers, "cut-off"], "--no-mrr")

    models["file-cache"] = lm.train(train, order=6, cache=True, dev=dev)
    models["cache-model"] = lm.train(train, "cache", dev=dev)
    compare("What does a cache add?", ["order-6", "file-cache", "cache-model"], "--no-mrr")

    networks = ["feedforward", "sigmoid-rnn", "lstm"]
    for name in networks:
        models[name] = lm.train(train, name, dev=dev, epochs=args.epochs, **NETWORK)
    compare("Do small networks beat counts?", ["order-6", *networks], "--no-mrr")

    models["linear"] = lm.mix([models["lstm"], models["order-6"]], dev, method="linear")
    models["gated"] = lm.mix([models["lstm"], models["cache-model"]], dev)
    best = ["order-6", "lstm", "linear", "cache-model", "gated"]
    compare("And together?", best, "--plot", "bits.svg")


if __name__ == "__main__":
    main()
