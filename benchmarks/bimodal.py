"""Search both ways by the protocol of Allamanis et al. (2015): one answer among 49 distractors.

The pairs come from files that the models have not seen. The code's side has no documentation, and
the other side is its first sentence. Chance is an MRR of 0.09.
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from corpus import reference_corpus
from harness import finish

from codenat.executors.progress import silent
from codenat.lm.recipe import Recipe
from codenat.search import ranking
from codenat.search.index import IndexedFile, SnippetIndex
from codenat.search.pairs import RankingTrial, read_pairs
from codenat.search.query import Query
from codenat.search.training import hold_out, mean_reciprocal_rank, pairs_of, train_bimodal

GROUP, GROUPS = 50, 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, help="a work tree (default: Django)")
    files = read_pairs([parser.parse_args().source or reference_corpus() / "repo"], None, silent)
    kept, held = hold_out(files, GROUP * GROUPS, seed=1)
    pairs, trial = random.Random(0).sample(pairs_of(held), GROUP * GROUPS), RankingTrial(files)
    models = {}
    for name in ("additive", "multiplicative"):
        start, recipe = time.process_time(), {"model": "bimodal", "additive": name == "additive"}
        models[name], notes = train_bimodal(kept, Recipe.of(recipe), silent)
        print(name, f"{time.process_time() - start:.0f} CPU s", *notes, sep="; ")

    summaries = SnippetIndex()
    without_code = (IndexedFile(f.path, "", [*map(ranking.without_code, f.entries)]) for f in files)
    summaries.update([], without_code)
    keywords = {
        "search": lambda entry: ranking.keyword_scores(
            trial.code, Query(entry.summary, trial.code)
        ),
        "describe": lambda entry: summaries.bm25(
            ranking.key_terms(trial.code, ranking.without_documentation(entry)), ranking.DOC
        ),
    }
    found = defaultdict(list)
    for group in (pairs[n : n + GROUP] for n in range(0, len(pairs), GROUP)):
        texts, bits, gains = (
            [each.words[:0] for each in group[:1]] + [p.words for p in group],
            {},
            {},
        )
        for name, model in models.items():
            table = np.array([model.bits(each.derivation, model.queries(texts)) for each in group])
            bits[name], gains[name] = table[:, 1:], table[:, :1] - table[:, 1:]
        for task, rank in {"search": trial.search, "describe": trial.describe}.items():
            turned = np.transpose if task == "search" else np.asarray
            fits = np.array([[fit[1:] for fit in rank(each, group)] for each in group])
            default, cache = fits.transpose(2, 0, 1)
            matches = (keywords[task](each.entry) for each in group)
            bm25 = np.array([[m.get(trial.number[p.entry], 0) for p in group] for m in matches])
            weight = getattr(models["multiplicative"], f"for_{task}")
            rankings = {name: -turned(each) for name, each in bits.items()}
            rankings |= {f"{name}_gain": turned(each) for name, each in gains.items()}
            rankings |= {"cache": cache, "bm25": bm25, "default": default}
            rankings["combined"] = default + weight * rankings["multiplicative_gain"]
            for name, scores in rankings.items():
                found[f"{task}_{name}"].append(mean_reciprocal_rank(scores, np.arange(GROUP)))
    finish({name: fmean(each) for name, each in found.items()})


if __name__ == "__main__":
    main()
