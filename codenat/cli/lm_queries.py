"""The `lm` commands that put questions to saved models: score, predict and compare."""

from dataclasses import asdict
from pathlib import Path

import click

from codenat.cli import lm_options, options
from codenat.cli.console import progress_bar, warn, write
from codenat.cli.outputs import REPORT, require_replaceable, tell
from codenat.errors import Error
from codenat.lm import Corpus, Model, load, rescoring, study
from codenat.lm.plain_text import END, escape
from codenat.lm.sentences import sentence_scores
from codenat.reports.escaping import printable
from codenat.reports.models import delimiter_of, finite_json, records_table
from codenat.reports.studies import study_svg, study_text


@click.command()
@lm_options.model_file
@click.argument("sentences", type=options.PATH)
@lm_options.text
@lm_options.pairs
@click.option("--n-best", is_flag=True, help="Rescore lines such as ID ||| TOKENS ||| SCORE.")
@click.option("--weight", type=float, metavar="X", help="The model's weight there.  [default: 1]")
@click.option(
    "--references",
    type=options.PATH,
    metavar="FILE",
    help="Lines such as ID ||| TOKENS, for the word error rate.",
)
@click.option(
    "--dev", type=options.PATH, metavar="FILE", help="Other lists, on which the weight is tuned."
)
@click.option("--dev-references", type=options.PATH, metavar="FILE", help="Their references.")
@options.formats()
@options.output
def score(
    file: Path,
    sentences: Path,
    text: bool,
    pairs: str | None,
    n_best: bool,
    weight: float | None,
    references: Path | None,
    dev: Path | None,
    dev_references: Path | None,
    form: str,
    output: Path | None,
) -> None:
    """Give each line its log-probability, or rescore hypotheses.

    Example: codenat lm score words.model test.txt --text
    """
    named = [path for path in (references, dev, dev_references) if path]
    if not n_best and (named or weight is not None):
        raise click.UsageError("--weight, --references and --dev go with --n-best.")
    if n_best and pairs:
        raise click.UsageError("Give either --n-best or --pairs.")
    if bool(dev) != bool(dev_references) or (dev and weight is not None):
        raise click.UsageError("Give either --weight, or --dev with --dev-references.")
    lm_options.require_not_input(output, file, sentences, *named)
    require_replaceable(output, REPORT)
    model = load(file)
    if n_best:
        if dev and dev_references:
            tuning = rescoring.read_n_best(dev), rescoring.read_references(dev_references)
            weight = rescoring.tune_weight(model, *tuning)
        right = rescoring.read_references(references) if references else None
        lists = rescoring.read_n_best(sentences)
        result = rescoring.rescore(model, lists, 1.0 if weight is None else weight, right)
        _write_rescoring(result, form, output)
        return
    is_text = text or not (pairs or model._saved.origin.families)
    with progress_bar() as progress:
        corpus = lm_options.read((sentences,), is_text, None, pairs, progress)
        rows = sentence_scores(model, corpus, progress)
    if form == "json":
        write(finite_json({"sentences": list(map(asdict, rows))}), output)
    else:
        write(records_table(rows, delimiter_of(output) or "\t"), output)


def _write_rescoring(result: rescoring.Rescoring, form: str, output: Path | None) -> None:
    if form == "json":
        write(finite_json(asdict(result)), output)
        return
    write(records_table(result.hypotheses, delimiter_of(output) or "\t"), output)
    summary = f"Weight {result.weight:.3g}"
    if result.wer is not None:
        summary += f": the word error rate is {result.wer:.2%}, against {result.wer_before:.2%} "
        summary += f"before and {result.wer_oracle:.2%} at best"
    tell(f"{summary}\n", beside=output)


def _tokens_in(typed: str, model: Model, text: bool, language: str | None) -> list[str] | str:
    """Lex some code that is not finished, unless it is plain text, as the model's own was."""
    families = model._saved.origin.families
    if text and language:
        raise Error("plain text has no language: give either --text or --language")
    if text or not (language or families):
        return typed
    if not language and families[1:]:
        raise Error(f"this model knows {', '.join(families)}: choose one with --language")
    return Corpus.of_code(typed, language=language or families[0])._unfinished()


@click.command()
@lm_options.model_file
@click.argument("context", metavar="TEXT")
@options.number("--top", 10, None, "List N tokens.")
@click.option("--to-end", is_flag=True, help="Go on with the likeliest token until the end.")
@click.option("--source", metavar="TEXT", help="What an encoder-decoder has read.")
@click.option("--text", is_flag=True, help="Split TEXT at white space, and do not lex it.")
@click.option("--language", metavar="NAME", help="Lex TEXT as this language.")
@options.formats()
def predict(
    file: Path,
    context: str,
    top: int,
    to_end: bool,
    source: str | None,
    text: bool,
    language: str | None,
    form: str,
) -> None:
    """List the likeliest tokens after some text.

    Example: codenat lm predict src.model "for i in"
    """
    if to_end and options.is_given("top"):
        raise click.UsageError("Give either --to-end or --top.")
    model = load(file)
    tokens = _tokens_in(context, model, text, language)
    if to_end:
        following = list(map(escape, model.generate(tokens, source=source)))
        line = printable(" ".join(following)) + "\n"
        write(finite_json({"tokens": following}) if form == "json" else line)
        return
    likeliest = model.predict(tokens, top, source=source)
    rows = [(END if token is None else escape(token), chance) for token, chance in likeliest]
    if form == "json":
        write(
            finite_json({"predictions": [{"token": token, "probability": p} for token, p in rows]})
        )
    else:
        write("".join(f"{chance:.4f}  {printable(token)}\n" for token, chance in rows))


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--test",
    type=options.PATH,
    metavar="CORPUS",
    multiple=True,
    required=True,
    help="The documents to measure on.",
)
@click.option("--no-mrr", is_flag=True, help="Leave out the MRR, which takes most of the time.")
@lm_options.any_vocabulary
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0, help="Seeds the bootstrap.")
@lm_options.corpus_options
@options.plot("Also draw the bits into an SVG file.")
@options.formats()
@options.output
def compare(
    files: tuple[Path, ...],
    test: tuple[Path, ...],
    no_mrr: bool,
    any_vocabulary: bool,
    seed: int,
    text: bool,
    pairs: str | None,
    language: str | None,
    split: str | None,
    split_seed: int | None,
    plot: Path | None,
    form: str,
    output: Path | None,
) -> None:
    """Put models side by side.

    Each has its bits with their interval, its MRR, its size and its speed.

    Example: codenat lm compare kn.model lstm.model --test src/ --split test --plot bits.svg
    """
    for written in (output, plot):
        lm_options.require_not_input(written, *files, *test)
    require_replaceable(output, REPORT)
    models = {str(file): load(file) for file in files}
    with progress_bar() as progress:
        corpus = lm_options.read(test, text, language, pairs, progress)
        result = study.compare(
            models,
            lm_options.part(corpus, split, split_seed),
            mrr=not no_mrr,
            any_vocabulary=any_vocabulary,
            seed=seed,
            progress=progress,
        )
    warn(result.warnings)
    if plot:
        write(study_svg(result), plot)
    if form == "json":
        write(finite_json(asdict(result)), output)
    elif delimiter := delimiter_of(output):
        write(records_table(result.models, delimiter), output)
    else:
        write(study_text(result), output)
