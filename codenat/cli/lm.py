"""The commands that train, compare and convert language models."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from codenat.cli import options
from codenat.cli.console import progress_bar, warn, write
from codenat.errors import Error
from codenat.lm import Corpus, Model, load, load_arpa, training
from codenat.lm.comparison import compared
from codenat.lm.recipe import RULES, Recipe, flag_of
from codenat.lm.text import escape, write_text
from codenat.reports.data import to_json
from codenat.reports.models import Stored, comparison_json, comparison_text, stored_text

_Command = Callable[..., None]
_PARTS = ("train", "dev", "test")
_corpora = click.argument(
    "corpora", metavar="CORPUS...", nargs=-1, required=True, type=options.PATH
)
_model = click.argument("file", type=options.PATH)
_output = options.file_option("-o", "--output", text="The file to write.", required=True)
_seed = click.option("--seed", type=int, metavar="N", help="Seeds the split.  [default: 0]")


def _reading(command: _Command) -> _Command:
    for option in (
        click.option("--split", type=click.Choice(_PARTS), help="Use this part of an 8:1:1 split."),
        click.option("--language", metavar="NAME", help="Read this language's files alone."),
        click.option(
            "--text", is_flag=True, help="Read tokens apart by white space, a document a line."
        ),
    ):
        command = option(command)
    return command


def _dev(*, required: bool) -> Callable[[_Command], _Command]:
    return click.option(
        "--dev",
        type=options.PATH,
        metavar="CORPUS",
        multiple=True,
        required=required,
        help="Held-out data to fit weights on.",
    )


def _recipe(command: _Command) -> _Command:
    for name, (values, _, text) in reversed(RULES.items()):
        kind: dict[str, Any] = {"type": values.type, "metavar": "N" if values.type is int else "X"}
        if values.type is bool:
            kind = {"is_flag": True, "flag_value": not getattr(Recipe, name)}
        elif values.choices:
            kind = {"type": click.Choice(values.choices)}
        command = click.option(flag_of(name), name, default=None, help=text, **kind)(command)
    return command


def _part(corpus: Corpus, split: str | None, seed: int | None) -> Corpus:
    if not split:
        if seed is not None:
            raise Error("--seed chooses a split here: add --split, or leave it out")
        return corpus
    part: Corpus = getattr(corpus.split(seed or 0), split)
    if not len(part):
        raise Error(
            f"the {split} part of the split is empty: give more documents, or another --seed"
        )
    return part


def _keep(model: Model, output: Path, form: str) -> None:

    model.save(output)
    size = len(model._saved.model.vocabulary) - 1
    stored = Stored(str(output), model.description, size, output.stat().st_size, model.notes)
    warn(model.notes)
    write(to_json(stored) if form == "json" else stored_text(stored))


def _spare(output: Path, *inputs: Path) -> None:
    if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
        raise Error(f"{output} is also an input, and would be lost: give -o another file")


@click.group()
def lm() -> None:
    """Train, compare and convert language models.

    Example: codenat lm train src/ -o src.model
    """


@lm.command()
@_corpora
@_recipe
@_dev(required=False)
@_reading
@options.formats()
@_output
def train(
    corpora: tuple[Path, ...],
    dev: tuple[Path, ...],
    text: bool,
    language: str | None,
    split: str | None,
    form: str,
    output: Path,
    **given: Any,
) -> None:
    """Train a model on folders, repositories or text files.

    With `--split train`, the dev part of the split is the default for --dev.

    Example: codenat lm train src/ --model ngram --order 4 --split train -o src.model
    """

    recipe = Recipe.of(given)
    _spare(output, *corpora, *dev)
    with progress_bar() as progress:
        corpus = Corpus.read(corpora, text=text, language=language, progress=progress)
        held = Corpus.read(dev, text=text, language=language, progress=progress) if dev else None
        if split == "train" and recipe.needs_dev and not dev:
            held = corpus.split(recipe.seed).dev or None
        part = _part(corpus, split, recipe.seed if split else None)
        model = training.train(part, **given | {"model": recipe.model}, dev=held, progress=progress)
    _keep(model, output, form)


@lm.command("eval")
@_model
@_corpora
@click.option("--mrr", is_flag=True, help="Also give top-k accuracy and MRR, which take longer.")
@click.option("--tokens", "per_token", is_flag=True, help="Also list each token's bits.")
@click.option(
    "--compare", type=options.PATH, metavar="FILE", multiple=True, help="Put this model beside it."
)
@click.option("--any-vocabulary", is_flag=True, help="Compare even if the vocabularies differ.")
@_reading
@_seed
@options.formats()
@options.output
def evaluate(
    file: Path,
    corpora: tuple[Path, ...],
    mrr: bool,
    per_token: bool,
    compare: tuple[Path, ...],
    any_vocabulary: bool,
    text: bool,
    language: str | None,
    split: str | None,
    seed: int | None,
    form: str,
    output: Path | None,
) -> None:
    """Measure how well the model in FILE predicts a corpus.

    Example: codenat lm eval src.model src/ --split test --mrr
    """

    if any_vocabulary and not compare:
        raise click.UsageError("--any-vocabulary goes with --compare.")
    if output:
        _spare(output, file, *compare, *corpora)
    models = {str(path): load(path) for path in (file, *compare)}
    with progress_bar() as progress:
        corpus = _part(
            Corpus.read(corpora, text=text, language=language, progress=progress), split, seed
        )
        comparison = compared(models, corpus, mrr, any_vocabulary, progress)
    warn(comparison.warnings)
    write((comparison_json if form == "json" else comparison_text)(comparison, per_token), output)


@lm.command()
@click.argument("files", metavar="FILE FILE...", nargs=-1, required=True, type=options.PATH)
@_dev(required=True)
@_reading
@click.option("--seed", type=int, metavar="N", default=0, help=RULES["seed"].help)
@options.formats()
@_output
def mix(
    files: tuple[Path, ...],
    dev: tuple[Path, ...],
    text: bool,
    language: str | None,
    split: str | None,
    seed: int,
    form: str,
    output: Path,
) -> None:
    """Combine models, with weights fitted on data that none of them trained on.

    Example: codenat lm mix a.model b.model --dev src/ --split dev -o both.model
    """

    _spare(output, *files, *dev)
    models = list(map(load, files))
    with progress_bar() as progress:
        held = _part(
            Corpus.read(dev, text=text, language=language, progress=progress),
            split,
            seed if split else None,
        )
        model = training.mix(models, held, seed=seed, progress=progress)
    _keep(model, output, form)


@lm.command()
@_model
@_output
def export(file: Path, output: Path) -> None:
    """Write an n-gram model in the ARPA format, compressed if the name ends in .gz.

    Example: codenat lm export src.model -o src.arpa
    """

    _spare(output, file)
    load(file).save_arpa(output)


@lm.command("import")
@_model
@options.formats()
@_output
def import_(file: Path, form: str, output: Path) -> None:
    """Make a model from an ARPA file, which may be compressed with gzip.

    Example: codenat lm import kenlm.arpa -o kenlm.model
    """

    _spare(output, file)
    _keep(load_arpa(file), output, form)


@lm.command("text")
@_corpora
@_reading
@_seed
@_output
def as_text(
    corpora: tuple[Path, ...],
    text: bool,
    language: str | None,
    split: str | None,
    seed: int | None,
    output: Path,
) -> None:
    """Write a corpus as other toolkits read it: tokens apart by spaces, a document a line.

    Example: codenat lm text src/ --split train -o train.txt
    """

    _spare(output, *corpora)
    with progress_bar() as progress:
        corpus = _part(
            Corpus.read(corpora, text=text, language=language, progress=progress), split, seed
        )
    words = {word: escape(word) for word in corpus._words.values()}
    write_text(output, "".join(" ".join(map(words.__getitem__, each)) + "\n" for each in corpus))
