"""The commands that search from words to code, and back."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codenat.cli import options
from codenat.cli.console import progress_bar, show, warn, write
from codenat.errors import Error
from codenat.executors.progress import Progress
from codenat.reports.data import to_json

if TYPE_CHECKING:
    from codenat.search.finder import Finder
    from codenat.sources.location import Location

_model = click.option(
    "--model", type=options.PATH, metavar="FILE", help="Rerank with a model from --model bimodal."
)


def _finder(location: "Location", model: Path | None, progress: Progress) -> "Finder":
    """Return what searches a project, with the bimodal model in a file if one is named."""
    from codenat.search.finder import Finder

    if not model:
        return Finder(location, None, progress)
    from codenat.lm.models.files import load_any, of_trees

    return Finder(location, of_trees(load_any(model), model), progress)


@click.command()
@click.argument("query", required=False)
@click.argument("paths", nargs=-1, type=options.PATH)
@click.option(
    "--like", metavar="FILE:LINE", help="In place of a query: find code like the function there."
)
@options.number("--top", 10, None, "List N hits.")
@click.option("--language", metavar="NAME", help="List this language's code alone.")
@click.option(
    "--encoder", metavar="NAME", help="Add a sentence encoder from Hugging Face, or from a folder."
)
@_model
@options.formats()
def search(
    query: str | None,
    paths: tuple[Path, ...],
    like: str | None,
    top: int,
    language: str | None,
    encoder: str | None,
    model: Path | None,
    form: str,
) -> None:
    """Find the functions and classes that some words describe.

    With --like, find those that are like some code.

    Example: codenat search "retry with exponential backoff" src/
    """
    from codenat.sources.location import Location

    if like is None and query is None:
        raise click.UsageError("Give a QUERY, or --like FILE:LINE.")
    if like is not None and (encoder is not None or model):
        raise click.UsageError(
            "--like compares code with code: give neither --encoder nor --model."
        )
    if like is not None and query is not None:
        if not Path(query).exists():
            raise click.UsageError(f"--like takes no query, and {query} is no path.")
        paths = Path(query), *paths
    if paths and not any(path.exists() or path.suffix or len(path.parts) > 1 for path in paths):
        raise Error(f"{paths[0]} does not exist: check the path, or put the whole query in quotes")
    if encoder is not None:
        gc.enable()  # A long run does make cycles.
    with progress_bar() as progress:
        if like is None:
            location = Location.of(paths or ["."])
            finder = _finder(location, model, progress)
            hits = finder.search(query or "", top, encoder, location.parts, language)
        else:
            file, line = options.file_and_line(None, None, like)
            location, path = Location.around_file(file)
            parts = [location.part(named.absolute()) for named in paths] or [""]
            finder = _finder(location, None, progress)
            hits = finder.like((path, line), top, parts, language)
    warn(hits.warnings)
    if form == "json":
        write(to_json(hits))
    else:
        from codenat.reports.hits import show_hits

        texts = {hit.path: finder.indexed.text(hit.path) for hit in hits.hits}
        show(lambda console: show_hits(console, hits, texts))


@click.command()
@click.argument("place", metavar="FILE:LINE | -")
@options.number("--top", 5, None, "List N descriptions.")
@_model
@options.formats()
def describe(place: str, top: int, model: Path | None, form: str) -> None:
    """Find words for a function.

    It is the one around a line, or the code on standard input. The words are the description
    of other code in the repository or, if none fits, the code's own.

    Example: codenat describe src/app.py:12
    """
    from codenat.reports.hits import show_descriptions
    from codenat.sources.location import Location
    from codenat.sources.text import MAX_BYTES, decode

    code: str | tuple[str, int]
    if place == "-":
        location, code = Location.of(["."]), decode(sys.stdin.buffer.read(4 * MAX_BYTES + 8))
    else:
        file, line = options.file_and_line(None, None, place)
        location, path = Location.around_file(file)
        code = path, line
    with progress_bar() as progress:
        descriptions = _finder(location, model, progress).describe(code, top)
    warn(descriptions.warnings)
    if form == "json":
        write(to_json(descriptions))
    else:
        show(lambda console: show_descriptions(console, descriptions))
