"""Does an encoder-decoder help `describe` to rank summaries? It is trained on one repository.

For each held-out function, its own summary stands among 49 others. The model's score is the
log-probability that the code adds to a summary, over its length's root.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from harness import finish

from codenat import lm
from codenat.executors.progress import silent
from codenat.search.pairs import RankingTrial, read_pairs
from codenat.search.training import hold_out, mean_reciprocal_rank, pairs_of

ASKED, CHOICES, WEIGHTS = 200, 50, (0.25, 0.5, 1, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    kept, held = hold_out(read_pairs([parser.parse_args().repository], None, silent), ASKED, 0)

    def code(pair):
        return pair.entry.body_terms.split()[:60]

    corpus = lm.Corpus.of_pairs((code(one), one.entry.summary_terms) for one in pairs_of(kept))
    model = lm.train(corpus, "encoder-decoder", embedding=64, hidden=128, epochs=12, dropout=0.3)
    trial, pairs, rng = RankingTrial(held), pairs_of(held)[:ASKED], random.Random(0)
    summaries = [pair.entry.summary_terms for pair in pairs]
    alone = np.array(model.log_probabilities(lm.Corpus.of_pairs(([], one) for one in summaries)))
    lengths, default, gains = np.sqrt([len(one) + 1 for one in summaries]), [], []
    for n, pair in enumerate(pairs):
        chosen = [n, *rng.sample([k for k in range(len(pairs)) if k != n], CHOICES - 1)]
        default.append([one.score for one in trial.describe(pair, [pairs[k] for k in chosen])])
        given = lm.Corpus.of_pairs((code(pair), summaries[k]) for k in chosen)
        gains.append((model.log_probabilities(given) - alone[chosen]) / lengths[chosen])

    def mrr(scores) -> float:
        return mean_reciprocal_rank(np.array(scores), np.zeros(len(pairs), int))

    mixed = {f"with_{weight}": mrr(default + weight * np.array(gains)) for weight in WEIGHTS}
    finish({"pairs": len(corpus), "model_alone": mrr(gains), "default": mrr(default), **mixed})


if __name__ == "__main__":
    main()
