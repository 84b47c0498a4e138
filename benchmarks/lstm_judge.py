"""Let each repository's own LSTM answer the questions that training/judge_examples.py collected.

`prepare` lexes. `answer` trains and scores, needs no repository or parser, and so can run on
another machine. Give its output to `training/judge.py --answers`.

A repository's network learns, in three folds, from the revision of its median bug. A file is read
by the fold that has seen least of it.
"""

import argparse
import json
import lzma
import multiprocessing
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import Json, source_of

from codenat import lm
from codenat.lm.models.files import Saved
from codenat.lm.models.origin import familiarity
from codenat.storage.cache import Cache, digest

CONTEXT, FOLLOWING = 128, 16
TRAINING = {"folds": 3, "epochs": 6, "batch": 128, "vocabulary": 50_000}


def windows(original: list[int], edited: list[int]) -> list[list[int]]:
    """Cut both texts down to what surrounds their difference."""
    size = min(len(original), len(edited))
    first = next((n for n in range(size) if original[n] != edited[n]), size)
    shared = next((n for n in range(size - first) if original[~n] != edited[~n]), size - first)
    start, unread = max(first - CONTEXT, 0), max(shared - FOLLOWING, 0)
    return [each[start : len(each) - unread] for each in (original, edited)]


def prepared(bugs: list[Json], repos: Path) -> Json:
    from codenat.sources.location import Location
    from codenat.sources.snapshot import read_texts
    from codenat.syntax.lexer import lex
    from codenat.syntax.loader import Streams

    location = Location.of([source_of(repos, bugs[0]["repo"])])
    files, families = [], set()
    for bug in bugs:
        snapshot = location.snapshot([""], bug["parent"])[0]
        if not (questions := [n["question"] for n in bug["lines"] if "question" in n]):
            continue
        language = snapshot.languages[bug["path"]]
        source = read_texts(snapshot.tree, [bug["path"]])[bug["path"]]
        original, asked = lex(source, language).ids.tolist(), {}
        for question in questions:
            _, before, text, edits = question
            at = source.index(before + text) + len(before)
            changed = (source[: at + n] + meant + source[at + stop :] for n, stop, meant in edits)
            asked[digest(json.dumps(question))] = [
                window
                for each in changed
                for window in windows(original, lex(each, language).ids.tolist())
            ]
        files.append((original, asked))
        families.add(language.family)
    snapshot = location.snapshot([""], bugs[len(bugs) // 2]["parent"])[0]
    paths = [path for path, each in snapshot.languages.items() if each.family in families]
    corpus = [each.ids.tolist() for each in Streams(snapshot, Cache()).load(paths)[0].values()]
    counts = Counter(token for each in corpus for token in each)
    ranks = {token: rank for rank, (token, _) in enumerate(counts.most_common())}

    def spelled(tokens: list[int]) -> str:
        return " ".join(f"{ranks.setdefault(each, len(ranks)):x}" for each in tokens)

    return {
        "corpus": list(map(spelled, corpus)),
        "files": [
            (spelled(whole), {key: list(map(spelled, each)) for key, each in asked.items()})
            for whole, asked in files
        ],
    }


def ratios(model: lm.Model, files: list[tuple[str, Json]]) -> Iterator[tuple[str, list[float]]]:
    folds = model._saved.model
    for whole, asked in files:
        document = lm.Corpus.of([whole])._documents
        fold = folds.parts[np.argmin([familiarity(marks, document) for marks in folds.marks])]
        read_texts = [text for each in asked.values() for text in each]
        scores = lm.Model(Saved(fold, model._saved.origin)).score(read_texts, normalised=False)
        logs = iter(float(np.log(each[:-1], dtype=float).sum()) for each in scores)
        for key, each in asked.items():
            yield key, [-next(logs) + next(logs) for _ in each[::2]]


def answers(file: Path) -> Json:
    data = json.loads(lzma.decompress(file.read_bytes()))
    return dict(ratios(lm.train(data["corpus"], "lstm", **TRAINING), data["files"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    prepare, answer = commands.add_parser("prepare"), commands.add_parser("answer")
    prepare.add_argument("folder", type=Path, help="where the tokens go")
    prepare.add_argument("examples", type=Path, nargs="+")
    prepare.add_argument("--repos", type=Path, required=True, help="folder of full clones")
    answer.add_argument("folder", type=Path)
    answer.add_argument("--processes", type=int, default=1)
    args = parser.parse_args()
    if args.command == "answer":
        files = sorted(args.folder.glob("*.xz"), key=lambda each: -each.stat().st_size)
        with multiprocessing.get_context("spawn").Pool(args.processes) as pool:
            for each in pool.imap_unordered(answers, files):
                print(json.dumps(each), flush=True)
        return
    by_repo = defaultdict(list)
    for row in (row for file in args.examples for row in file.read_text().splitlines()):
        by_repo[(bug := json.loads(row))["repo"].replace("/", "+")].append(bug)
    args.folder.mkdir(exist_ok=True)
    for name, bugs in by_repo.items():
        data = json.dumps(prepared(bugs, args.repos)).encode()
        (args.folder / f"{name}.xz").write_bytes(lzma.compress(data, preset=3))


if __name__ == "__main__":
    main()
