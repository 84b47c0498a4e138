"""The data in a report's page. Each block is JSON, gzipped and in base64, so none is markup."""

import base64
import gzip
import json
import os
from urllib.parse import quote

import numpy as np

from codenat.arrays import Array, Ints
from codenat.pipeline.results import Report
from codenat.pipeline.views import View
from codenat.reports.escaping import printable
from codenat.reports.source import SHADES
from codenat.sources.places import Places
from codenat.sources.snapshot import read_texts

MOST_TOKENS = 750_000
"""Of source in one page, which makes about 9 MB."""
_MOST_REASONS, _LONGEST_LINE = 1000, 300
_FIGURES = ("risk", "entropy", "z", "suspicion")


def _block(data: object) -> str:
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()


def _whole(values: Array, scale: float = 1) -> list[int]:
    rounded: Ints = np.rint(values * scale).astype(np.int64)
    return list(rounded.tolist())


def encoded(path: str) -> str:
    """A path as it stands in an address. Its bytes tell apart names that print alike."""
    return quote(os.fsencode(path))


def shown_files(report: Report, whole: bool) -> list[str]:
    """Choose the sources: those with findings, with listed lines, and then the riskiest."""
    totals, room, chosen = report._analysis.scores.totals, MOST_TOKENS, []
    wanted = [each.path for each in report.findings]
    wanted += [place.path for each in report.findings for place in each.evidence]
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
    """Files, findings and lines, a list for each column. A file is its place in `report.files`.

    Lines and columns are those of a view's text, which for a notebook is its code alone.
    """
    places, found = report._analysis.places, [each.place for each in report.findings]
    numbers = [places.line_of(line.place) if line.cell else line.line for line in report.lines]
    columns = [
        excerpt.index(each.column) + 1
        for each, excerpt in zip(
            report.findings, report._analysis.excerpts(found, with_reasons=False), strict=True
        )
    ]
    number = {file.path: n for n, file in enumerate(report.files)}
    explained = [line.place for line in report.lines[:_MOST_REASONS]]
    reasons = ["; ".join(each.reasons) for each in report._analysis.excerpts(explained)]
    return _block(
        {
            "shades": SHADES,
            "sort": sort,
            "files": [
                [printable(file.path), encoded(file.path), file.lines, file.entropy, file.risk]
                for file in report.files
            ],
            "skipped": [[printable(each.path), printable(each.reason)] for each in report.skipped],
            "findings": [
                [number[each.path], places.line_of(each.place), column, printable(each.message)]
                for each, column in zip(report.findings, columns, strict=True)
            ],
            "lines": {
                "file": [number[line.path] for line in report.lines],
                "line": numbers,
                "named": {
                    n: printable(str(line.place))
                    for n, line in enumerate(report.lines)
                    if line.cell
                },
                "text": _texts_of(report, numbers),
                "reasons": list(map(printable, reasons)),
                **{name: [getattr(line, name) for line in report.lines] for name in _FIGURES},
            },
        }
    )


def _texts_of(report: Report, numbers: list[int]) -> list[str]:
    lines = report.lines
    sources = read_texts(report._analysis.snapshot.tree, {line.path for line in lines})
    rows = {path: text.split("\n") for path, text in sources.items()}
    return [
        printable(rows[each.path][number - 1].strip()[:_LONGEST_LINE])
        for each, number in zip(lines, numbers, strict=True)
    ]


def view_block(view: View, places: Places) -> str:
    """Tokens are given by the gap before each and its size, and figures as scaled integers."""
    file, scored = view.file, view.file.scored
    start, end = scored.stream.start[scored.code], scored.stream.end[scored.code]
    forward, backward = scored.directed_bits[:, scored.code]
    words = {word: n for n, word in enumerate(dict.fromkeys(view.expected))}
    cells, lines = places.cells(file.path), range(1, len(scored.stream.line_start) + 1)
    return _block(
        {
            "text": printable(view.text, kept="\t\n"),
            "cells": cells and [cells.place(line)[1:] for line in lines],
            "gap": _whole(start - np.append(0, end[:-1])),
            "size": _whole(end - start),
            "forward": _whole(forward, 10),
            "backward": _whole(backward, 10),
            "expectations": _whole(np.bincount(view.token, minlength=len(start))),
            "words": [word and printable(word) for word in words],
            "word": [words[each] for each in view.expected],
            "percent": _whole(view.probability, 100),
            "numbers": _whole(np.diff(scored.numbers, prepend=0)),
            "risk": _whole(file.risk, 10_000),
            "entropy": _whole(scored.entropy, 10),
            "z": _whole(file.z, 10),
        }
    )
