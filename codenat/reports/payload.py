"""The data in a report's page. Each block is JSON, gzipped and in base64, so none is markup."""

import base64
import gzip
import json
import os
from dataclasses import replace
from urllib.parse import quote

import numpy as np

from codenat.arrays import Array, Ints
from codenat.pipeline.results import Report, Review
from codenat.pipeline.views import View
from codenat.reports.escaping import printable
from codenat.reports.source import SHADES
from codenat.reports.summaries import parts_of
from codenat.sources.places import Places
from codenat.sources.snapshot import read_texts

MOST_TOKENS = 750_000
"""Of source in one page, which makes about 9 MB."""
_MOST_REASONS, _LONGEST_LINE = 1000, 300
_FIGURES = ("risk", "entropy", "z", "suspicion")


def _block(data: object) -> str:
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), 1, mtime=0)).decode()


def _integers(values: Array, scale: float = 1) -> list[int]:
    """Return values multiplied by `scale` and rounded, which are shorter in JSON."""
    rounded: Ints = np.rint(values * scale).astype(np.int64)
    return list(rounded.tolist())


def encoded(path: str) -> str:
    """Return a path as it stands in an address. Its bytes tell apart names that print alike."""
    return quote(os.fsencode(path))


def file_numbers(report: Report) -> dict[str, int]:
    """Return, by path, the number by which a page refers to each file."""
    return {file.path: number for number, file in enumerate(report.files)}


def shown_files(report: Report, whole: bool) -> list[str]:
    """Return the files whose source a page holds: all if `whole`, or else as many as fit.

    Those with findings come first, then those with listed lines, and then the riskiest.
    """
    totals, room, chosen = report._analysis.scores.totals, MOST_TOKENS, []
    wanted = [finding.path for finding in report.findings]
    wanted += [place.path for finding in report.findings for place in finding.evidence]
    wanted += [line.path for line in report.lines]
    wanted += [file.path for file in sorted(report.files, key=lambda file: -file.risk)]
    for path in dict.fromkeys(wanted):
        if path in totals:
            size = totals[path].length
            if whole or size <= room:
                chosen.append(path)
                room -= size
    return chosen


def index_block(report: Report, sort: str) -> str:
    """Return the block that lists a report's files, findings and lines.

    The lines have a list for each column of their table, and name a file by its number. Lines and
    columns are those of a view's text, which for a notebook is its code alone.
    """
    if isinstance(report, Review):  # Its page has the diff in place of the table of lines.
        report = replace(report, lines=[])
    places = report._analysis.places
    flagged = [finding.place for finding in report.findings]
    numbers = [places.line_of(line.place) if line.cell else line.line for line in report.lines]
    columns = [
        excerpt.index(finding.column) + 1
        for finding, excerpt in zip(
            report.findings, report._analysis.excerpts(flagged, with_reasons=False), strict=True
        )
    ]
    number = file_numbers(report)
    explained = [line.place for line in report.lines[:_MOST_REASONS]]
    reasons = ["; ".join(excerpt.reasons) for excerpt in report._analysis.excerpts(explained)]
    return _block(
        {
            "shades": SHADES,
            "sort": sort,
            "files": [
                [printable(file.path), encoded(file.path), file.lines, file.entropy, file.risk]
                for file in report.files
            ],
            "skipped": [[printable(file.path), printable(file.reason)] for file in report.skipped],
            "findings": [
                [
                    number[finding.path],
                    places.line_of(finding.place),
                    column,
                    *map(printable, parts_of(finding)),
                ]
                for finding, column in zip(report.findings, columns, strict=True)
                if finding.path in number
            ],
            "lines": {
                "file": [number[line.path] for line in report.lines],
                "line": numbers,
                "named": {
                    row: printable(str(line.place))
                    for row, line in enumerate(report.lines)
                    if line.cell
                },
                "text": _texts_of(report, numbers),
                "reasons": list(map(printable, reasons)),
                **{name: [getattr(line, name) for line in report.lines] for name in _FIGURES},
            },
        }
    )


def _texts_of(report: Report, numbers: list[int]) -> list[str]:
    """Return the text of each listed line, given its number in its file's code."""
    lines = report.lines
    sources = read_texts(report._analysis.snapshot.tree, {line.path for line in lines})
    rows = {path: text.split("\n") for path, text in sources.items()}
    return [
        printable(rows[line.path][number - 1].strip()[:_LONGEST_LINE])
        for line, number in zip(lines, numbers, strict=True)
    ]


def view_block(view: View, places: Places) -> str:
    """Return the block with one file's source, and the figures of its tokens and lines.

    A token is given by the gap before it and its size, and a figure as a scaled integer.
    """
    file, scored = view.file, view.file.scored
    start, end = scored.stream.start[scored.code], scored.stream.end[scored.code]
    forward, backward = scored.directed_bits[:, scored.code]
    words = {word: number for number, word in enumerate(dict.fromkeys(view.expected))}
    cells, lines = places.cells(file.path), range(1, len(scored.stream.line_start) + 1)
    return _block(
        {
            "text": printable(view.text, kept="\t\n"),
            "cells": cells and [cells.place(line)[1:] for line in lines],
            "gap": _integers(start - np.append(0, end[:-1])),
            "size": _integers(end - start),
            "forward": _integers(forward, 10),
            "backward": _integers(backward, 10),
            "expectations": _integers(np.bincount(view.token, minlength=len(start))),
            "words": [word and printable(word) for word in words],
            "word": [words[word] for word in view.expected],
            "percent": _integers(view.probability, 100),
            "numbers": _integers(np.diff(scored.numbers, prepend=0)),
            "risk": _integers(file.risk, 10_000),
            "entropy": _integers(scored.entropy, 10),
            "z": _integers(file.z, 10),
        }
    )
