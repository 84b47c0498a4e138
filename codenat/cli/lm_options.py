"""Options that several `lm` commands share, and what they mean."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from codenat.cli import options
from codenat.cli.console import warn
from codenat.errors import Error
from codenat.executors.cores import torchrun_rank
from codenat.executors.progress import Progress
from codenat.lm import Corpus
from codenat.lm.recipe import RULES, Recipe, flag_of

_Command = Callable[..., None]
_PARTS = ("train", "dev", "test")
corpora = click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=options.PATH)
model_file = click.argument("file", type=options.PATH)
output_file = options.file_option("-o", "--output", text="The file to write.", required=True)
text = click.option(
    "--text", is_flag=True, help="Read tokens separated by white space, a document a line."
)
pairs = click.option(
    "--pairs",
    type=click.Choice(["text", "names", "summaries"]),
    help="Read lines such as SOURCE ||| TARGET, or functions with their names or summaries.",
)
dev = click.option(
    "--dev",
    type=options.PATH,
    metavar="CORPUS",
    multiple=True,
    help="Held-out data to fit weights on.",
)
any_vocabulary = click.option(
    "--any-vocabulary", is_flag=True, help="Compare even if the vocabularies differ."
)


def read(
    paths: tuple[Path, ...],
    text: bool,
    language: str | None,
    pairs: str | None,
    progress: Progress,
    cluster: str | None = None,
) -> Corpus:
    """Read a corpus, and print its warnings. Under torchrun, only the first process prints them."""
    if pairs and pairs != "text":
        if text:
            raise Error(f"--pairs {pairs} reads source code: leave out --text")
        from codenat.search.function_pairs import read_function_pairs

        return read_function_pairs(paths, pairs, language, progress)
    corpus = Corpus.read(
        paths, text=text, pairs=bool(pairs), language=language, progress=progress, cluster=cluster
    )
    if not torchrun_rank()[0]:
        warn(corpus.warnings)
    return corpus


def corpus_options(command: _Command) -> _Command:
    """Add the options that say how a corpus is read, and which part of it is used."""
    for option in (
        click.option("--split-seed", type=int, metavar="N", help="Seeds the split.  [default: 0]"),
        click.option("--split", type=click.Choice(_PARTS), help="Use this part of an 8:1:1 split."),
        click.option("--language", metavar="NAME", help="Read this language's files alone."),
        pairs,
        text,
    ):
        command = option(command)
    return command


def recipe(command: _Command) -> _Command:
    """Add an option for each field of a `Recipe`. One that is not given is None."""
    for name, (values, _, text) in reversed(RULES.items()):
        kind: dict[str, Any] = {"type": values.type, "metavar": "N" if values.type is int else "X"}
        if values.type is bool:
            kind = {"is_flag": True, "flag_value": not getattr(Recipe, name)}
        elif values.choices:
            kind = {"type": click.Choice(values.choices)}
        command = click.option(flag_of(name), name, default=None, help=text, **kind)(command)
    return command


def part(corpus: Corpus, split: str | None, seed: int | None) -> Corpus:
    """Return the part that --split and --split-seed choose."""
    if not split:
        if seed is not None:
            raise Error("--split-seed chooses a split: add --split, or leave it out")
        return corpus
    chosen: Corpus = getattr(corpus.split(seed or 0), split)
    if not len(chosen):
        raise Error(
            f"the {split} part of the split is empty: give more documents, or another --split-seed"
        )
    return chosen


def require_not_input(output: Path | None, *inputs: Path) -> None:
    """Refuse an output that is one of the command's inputs."""
    if not output or not output.exists():
        return
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise Error(f"{output} is also an input, and would be lost: write to another file")
