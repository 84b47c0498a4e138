"""The commands that train, compare and convert language models."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from codenat.cli import lm_networks, lm_options, lm_queries, options
from codenat.cli.console import progress_bar, warn, write
from codenat.cli.outputs import (
    ARPA,
    MODEL,
    REPORT,
    require_earlier_corpus,
    require_harmless,
    require_replaceable,
    tell,
)
from codenat.executors.cores import torchrun_rank
from codenat.judge.evaluation import evaluated, is_pretrained
from codenat.lm import Model, load, load_arpa, training
from codenat.lm.comparison import Comparison, compared
from codenat.lm.models.variants import DYNAMIC_RATE
from codenat.lm.plain_text import escape, write_text
from codenat.lm.recipe import RULES, Recipe
from codenat.reports.data import to_json
from codenat.reports.models import (
    SavedModelSummary,
    comparison_json,
    comparison_text,
    delimited,
    delimiter_of,
    figure_rows,
    saved_model_text,
    token_rows,
)
from codenat.storage.files import is_stream


def _save(model: Model, output: Path, form: str) -> None:
    """Write a model to its file, and say so."""
    model.save(output)
    vocabulary = len(model._saved.model.vocabulary) - 1
    _announce(output, model.description, vocabulary, model.notes, form, model.weights)


def _announce(
    output: Path,
    description: str,
    vocabulary: int,
    notes: list[str],
    form: str,
    weights: list[float] | None = None,
) -> None:
    """Print a model's notes, and what was saved where."""
    size = 0 if is_stream(output) else output.stat().st_size
    summary = SavedModelSummary(str(output), description, vocabulary, size, notes, weights)
    warn(notes)
    tell(to_json(summary) if form == "json" else saved_model_text(summary), beside=output)


def _checkpoint(output: Path, recipe: Recipe) -> Path | None:
    """Return where a network's training keeps its state. A stream has no place beside it."""
    if not recipe.is_neural or is_stream(output):
        return None
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    for file in training.checkpoints(checkpoint, recipe):
        require_harmless(file)
    return checkpoint


def _write_comparison(
    comparison: Comparison, per_token: bool, form: str, output: Path | None
) -> None:
    """Write the figures. A table for programs stands alone, so the summary goes elsewhere."""
    delimiter = delimiter_of(output)
    if form == "json":
        write(comparison_json(comparison, per_token), output)
    elif per_token or delimiter:
        rows = token_rows(comparison) if per_token else figure_rows(comparison)
        write(delimited(rows, delimiter or "\t"), output)
        sys.stdout.flush()
        tell(comparison_text(comparison), beside=output)
    else:
        write(comparison_text(comparison), output)


def _train_bimodal(
    corpora: tuple[Path, ...], language: str | None, recipe: Recipe, output: Path, form: str
) -> None:
    """Train and save the model with which `search` and `describe` rerank."""
    from codenat.lm.models.files import save
    from codenat.search.files import warnings_about
    from codenat.search.pairs import read_pairs
    from codenat.search.training import train_bimodal

    with progress_bar() as progress:
        files = read_pairs(corpora, language, progress)
        warn(warnings_about(file.trouble for file in files))
        model, notes = train_bimodal(files, recipe, progress)
    save(model, output)
    _announce(output, model.description, len(model.lexicon.words), notes, form)


def _numbers(
    context: click.Context, option: click.Parameter, text: str | None
) -> list[float] | None:
    try:
        return None if text is None else list(map(float, text.split(",")))
    except ValueError:
        raise click.BadParameter(f"{text!r} is no list of numbers, such as 0.75,0.25.") from None


@click.group()
def lm() -> None:
    """Train, compare and convert language models.

    Example: codenat lm train src/ -o src.model
    """


@lm.command()
@lm_options.corpora
@lm_options.recipe
@lm_options.dev
@lm_options.corpus_options
@options.cluster
@options.formats()
@lm_options.output_file
def train(
    corpora: tuple[Path, ...],
    dev: tuple[Path, ...],
    text: bool,
    pairs: str | None,
    language: str | None,
    split: str | None,
    split_seed: int | None,
    cluster: str | None,
    form: str,
    output: Path,
    **given: Any,
) -> None:
    """Train a model on folders, repositories or text files.

    With `--split train`, the dev part of the split is the default for --dev. If a network's
    training is stopped, the same command resumes it.

    Example: codenat lm train src/ --model ngram --order 4 --split train -o src.model
    """
    recipe = Recipe.of(given)
    lm_options.require_not_input(output, *corpora, *dev)
    require_replaceable(output, MODEL)
    for_lexing = None if text or pairs else cluster
    for_counting = cluster if recipe.model == "cache" else None
    if cluster is not None and (recipe.model == "bimodal" or for_lexing is for_counting is None):
        raise click.UsageError(
            "--cluster lexes source files into tokens, and counts for --model cache. "
            "This run does neither: leave it out."
        )
    if recipe.model == "bimodal":
        if text or pairs or split or dev or split_seed is not None:
            raise click.UsageError(
                "--model bimodal reads source files, and holds some out itself: "
                "leave out --text, --pairs, --split, --split-seed and --dev."
            )
        _train_bimodal(corpora, language, recipe, output, form)
        return
    checkpoint, is_first = _checkpoint(output, recipe), not torchrun_rank()[0]
    gc.enable()  # A long run does make cycles.
    with progress_bar(is_first) as progress:
        corpus = lm_options.read(corpora, text, language, pairs, progress, for_lexing)
        held_out = (
            lm_options.read(dev, text, language, pairs, progress, for_lexing) if dev else None
        )
        if split == "train" and recipe.needs_dev and not dev:
            held_out = corpus.split(split_seed or 0).dev or None
        part = lm_options.part(corpus, split, split_seed)
        given |= {"model": recipe.model, "checkpoint": checkpoint}
        model = training.train(part, **given, dev=held_out, progress=progress, cluster=for_counting)
    if is_first:
        _save(model, output, form)
        for file in training.checkpoints(checkpoint, recipe) if checkpoint else ():
            file.unlink(missing_ok=True)


@lm.command("eval")
@lm_options.model_file
@lm_options.corpora
@click.option("--mrr", is_flag=True, help="Also give top-k accuracy and MRR, which take longer.")
@click.option("--tokens", "per_token", is_flag=True, help="List each token's bits, as a table.")
@click.option(
    "--compare", type=options.PATH, metavar="FILE", multiple=True, help="Put this model beside it."
)
@click.option("--dynamic", is_flag=True, help="Let networks learn from a document as they read it.")
@click.option(
    "--dynamic-rate", type=float, metavar="X", help=f"How fast.  [default: {DYNAMIC_RATE}]"
)
@lm_options.any_vocabulary
@lm_options.corpus_options
@options.formats()
@options.output
def evaluate(
    file: Path,
    corpora: tuple[Path, ...],
    mrr: bool,
    per_token: bool,
    compare: tuple[Path, ...],
    dynamic: bool,
    dynamic_rate: float | None,
    any_vocabulary: bool,
    text: bool,
    pairs: str | None,
    language: str | None,
    split: str | None,
    split_seed: int | None,
    form: str,
    output: Path | None,
) -> None:
    """Measure how well the model in FILE predicts a corpus.

    A FILE may also be a pretrained causal model: its folder, or OWNER/NAME on Hugging Face.

    Example: codenat lm eval src.model src/ --split test --mrr
    """
    if any_vocabulary and not compare:
        raise click.UsageError("--any-vocabulary goes with --compare.")
    lm_options.require_not_input(output, file, *compare, *corpora)
    require_replaceable(output, REPORT)
    paths = list(dict.fromkeys((file, *compare)))
    pretrained = list(filter(is_pretrained, paths))
    dynamic = dynamic or dynamic_rate is not None
    if pretrained and (mrr or (dynamic and file in pretrained)):
        flag = "--mrr" if mrr else "--dynamic"
        raise click.UsageError(f"{pretrained[0]} reads sub-words: leave out {flag}.")
    models = {str(path): load(path) for path in paths if path not in pretrained}
    if dynamic:
        rate = DYNAMIC_RATE if dynamic_rate is None else dynamic_rate
        models[str(file)] = models[str(file)].dynamic(rate)
    with progress_bar() as progress:
        corpus = lm_options.part(
            lm_options.read(corpora, text, language, pairs, progress), split, split_seed
        )
        comparison = compared(models, corpus, mrr, any_vocabulary, progress)
        for path in pretrained:
            comparison.entries.insert(
                paths.index(path), evaluated(path.as_posix(), corpus, progress)
            )
    warn(comparison.warnings)
    _write_comparison(comparison, per_token, form, output)


@lm.command()
@click.argument("files", metavar="FILE FILE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--method",
    type=click.Choice(training.METHODS),
    help="Weights that depend on the context, or one for each model.  [default: gated]",
)
@click.option(
    "--weights",
    metavar="X,Y",
    callback=_numbers,
    help="Those of a linear mixture, in place of --dev.",
)
@lm_options.dev
@lm_options.corpus_options
@click.option("--seed", type=int, metavar="N", default=0, help=RULES["seed"].help)
@options.formats()
@lm_options.output_file
def mix(
    files: tuple[Path, ...],
    method: str | None,
    weights: list[float] | None,
    dev: tuple[Path, ...],
    text: bool,
    pairs: str | None,
    language: str | None,
    split: str | None,
    split_seed: int | None,
    seed: int,
    form: str,
    output: Path,
) -> None:
    """Combine models.

    The weights are fitted on data that none of them trained on.

    Example: codenat lm mix a.model b.model --dev src/ --split dev -o both.model
    """
    lm_options.require_not_input(output, *files, *dev)
    require_replaceable(output, MODEL)
    about_dev = "text", "pairs", "language", "split", "split_seed", "seed"
    if not dev and any(map(options.is_given, about_dev)):
        raise click.UsageError("--text, --pairs, --language, --split and --seed go with --dev.")
    models, held_out = list(map(load, files)), None
    with progress_bar() as progress:
        if dev:
            corpus = lm_options.read(dev, text, language, pairs, progress)
            held_out = lm_options.part(corpus, split, split_seed)
        model = training.mix(
            models, held_out, method=method, weights=weights, seed=seed, progress=progress
        )
    _save(model, output, form)


@lm.command()
@lm_options.model_file
@lm_options.output_file
def export(file: Path, output: Path) -> None:
    """Write an n-gram model in the ARPA format.

    It is compressed if the name ends in .gz.

    Example: codenat lm export src.model -o src.arpa
    """
    lm_options.require_not_input(output, file)
    require_replaceable(output, ARPA)
    load(file).save_arpa(output)


@lm.command("import")
@lm_options.model_file
@options.formats()
@lm_options.output_file
def import_(file: Path, form: str, output: Path) -> None:
    """Make a model from an ARPA file, plain or gzipped.

    Example: codenat lm import kenlm.arpa -o kenlm.model
    """
    lm_options.require_not_input(output, file)
    require_replaceable(output, MODEL)
    _save(load_arpa(file), output, form)


@lm.command("text")
@lm_options.corpora
@lm_options.corpus_options
@lm_options.output_file
def as_text(
    corpora: tuple[Path, ...],
    text: bool,
    pairs: str | None,
    language: str | None,
    split: str | None,
    split_seed: int | None,
    output: Path,
) -> None:
    """Write a corpus as other toolkits read it.

    Tokens are separated by spaces, and each document is a line.

    Example: codenat lm text src/ --split train -o train.txt
    """
    lm_options.require_not_input(output, *corpora)
    with progress_bar() as progress:
        corpus = lm_options.read(corpora, text, language, pairs, progress)
        part = lm_options.part(corpus, split, split_seed)
    escaped = {word: escape(word) for word in corpus._words.values()}
    require_earlier_corpus(output, ([escaped[word] for word in document] for document in corpus))
    lines = (" ".join(map(escaped.__getitem__, document)) + "\n" for document in part)
    write_text(output, "".join(lines))


lm.add_command(lm_queries.score)
lm.add_command(lm_queries.predict)
lm.add_command(lm_queries.compare)
lm.add_command(lm_networks.neighbours)
lm.add_command(lm_networks.inspect)
