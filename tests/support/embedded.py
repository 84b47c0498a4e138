"""Notebooks and components for the tests."""

import json

from codenat.sources.documents import Document
from codenat.sources.embedded import as_written
from support import BASKET

IMAGE = {"output_type": "display_data", "data": {"image/png": "iVBOR" * 500}, "metadata": {}}
LAYOUTS = {
    "usual": {},
    "strings": {"joined": True},
    "one line": {"joined": True, "indent": None},
    "escaped": {"ensure_ascii": True},
}
CELLS = [
    "%matplotlib inline",
    BASKET.format(n="Nb"),
    'shipping_total = BasketNb("é", 3).total([1, 2])\nprint("é😀\\t", shiping_total)',
]
"""After the title, the slip is on line 2 of cell 4."""

VUE = """<template>
  <p :title="'é😀'">{{ label }}</p>
</template>

<script setup lang="ts">
import { computed } from "vue";
const props = defineProps<{ prices: number[] }>();
const shippingCost: number = 4;
const label = computed(() => props.prices.length * shipingCost);
</script>
"""


def notebook(*sources, outputs=(), joined=False, metadata=None, **options):
    """The first cell is a title."""
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# A `title` (of sorts\n"]}]
    cells += [
        {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "outputs": list(outputs),
            "source": each if joined else [f"{line}\n" for line in lines[:-1]] + lines[-1:],
        }
        for each in sources
        if (lines := each.split("\n"))
    ]
    whole = {"cells": cells, "metadata": metadata or {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, **{"indent": 1, "ensure_ascii": False} | options) + "\n"


def span_in(text, at):
    """Return the offsets of what has a line, a column and their ends."""
    lines = text.split("\n")
    ends = ((at.line, at.column), (at.end_line, at.end_column))
    return [sum(len(each) + 1 for each in lines[: line - 1]) + column - 1 for line, column in ends]


def repaired(content, finding):
    document = Document(content)
    code = as_written(finding.path, finding.suggestion)
    return document.replaced(*span_in(document.text, finding), code)
