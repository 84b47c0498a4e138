"""The networks beside the count models, on the reference corpus.

Name the parts to run: `table`, `closed` or `mixture`. Trained models are kept in the corpus's
folder, so a run that is stopped goes on where it was. Delete `models/` there to start afresh.
"""

import argparse
import json
import time
import zlib
from pathlib import Path

from corpus import reference_corpus
from harness import Json, finish

from codenat import lm

TABLE_EPOCHS = 3
TABLE = [
    *((body, "nce") for body in ("feedforward", "rnn", "gru", "lstm")),
    *(("lstm", output) for output in ("class", "hierarchical", "softmax")),
]
CLOSED_VOCABULARY = 10_000
FOLDER = reference_corpus()
TEST = (FOLDER / "test.txt").read_text().splitlines()
_LINES = (FOLDER / "train.txt").read_text().splitlines()
# No model trains on these documents, so that a mixture can be fitted on them.
DEV = [line for line in _LINES if zlib.crc32(line.encode()) % 16 == 0]
TRAIN = [line for line in _LINES if line not in DEV]


def file_of(kind: str, options: Json) -> Path:
    (FOLDER / "models").mkdir(exist_ok=True)
    return FOLDER / "models" / "-".join(map(str, [kind, *options.values()]))


def trained(kind: str, **options: object) -> tuple[lm.Model, Json]:
    file = file_of(kind, options)
    if not (costs := file.with_suffix(".json")).exists():
        is_network = kind not in ("ngram", "cache")
        cpu, wall = time.process_time(), time.monotonic()
        model = lm.train(TRAIN, kind, **options, dev=DEV if is_network else None)
        spent = {"train_cpu_s": time.process_time() - cpu, "train_s": time.monotonic() - wall}
        model.save(file)
        costs.write_text(json.dumps(spent | {"mb": file.stat().st_size / 1e6}))
    return lm.load(file), json.loads(costs.read_text())


def microseconds(model: lm.Model, tokens: int, normalised: bool) -> float:
    """Return the CPU that scoring takes for each token."""
    start = time.process_time()
    model.score(TEST, normalised=normalised)
    return (time.process_time() - start) / tokens * 1e6


def row(kind: str, **options: object) -> Json:
    model, figures = trained(kind, **options)
    found = model.evaluate(TEST)
    figures |= {"perplexity": found.perplexity, "query_us": microseconds(model, found.tokens, True)}
    if found.mean_abs_log_z is not None:
        figures["self_normalised_us"] = microseconds(model, found.tokens, False)
        figures["mean_abs_log_z"] = found.mean_abs_log_z
    print(model.description, *(f"{name} {value:.2f}" for name, value in figures.items()), sep=", ")
    return figures


def table() -> Json:
    row("ngram", order=6)
    rows = {each: row(each[0], output_layer=each[1], epochs=TABLE_EPOCHS) for each in TABLE}
    nce, softmax = rows["lstm", "nce"], rows["lstm", "softmax"]
    return {
        "nce_speed_up": softmax["train_cpu_s"] / nce["train_cpu_s"],
        "nce_over_softmax_perplexity": nce["perplexity"] / softmax["perplexity"],
    }


def closed() -> Json:
    counts, _ = trained("ngram", order=6, vocabulary=CLOSED_VOCABULARY)
    network, _ = trained("lstm", vocabulary=CLOSED_VOCABULARY)
    models = {"kneser_ney": counts, "lstm": network, "mixed": lm.mix([counts, network], DEV)}
    figures = {f"closed_{name}": each.evaluate(TEST).perplexity for name, each in models.items()}
    return figures | {"closed_gain": 1 - figures["closed_mixed"] / figures["closed_kneser_ney"]}


def mixture() -> Json:
    row("lstm")
    (cache, _), (network, _) = trained("cache"), trained("lstm")
    figures = {}
    for name, model in {"cache": cache, "mixed": lm.mix([cache, network], DEV)}.items():
        found = model.evaluate(TEST, mrr=True)
        figures |= {f"{name}_bits": found.bits_per_token, f"{name}_mrr": found.mrr}
    return figures


def main() -> None:
    parts = {each.__name__: each for each in (table, closed, mixture)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    finish({k: v for name in parser.parse_args().parts for k, v in parts[name]().items()})


if __name__ == "__main__":
    main()
