"""A pair is one document: its source, a separator, and its target. Only the target is predicted."""

from collections.abc import Sequence

import numpy as np

from codenat.arrays import Hashes

SEPARATOR = np.uint64(2**64 - 2)
"""As with the boundary, no spelling has this id."""
SEPARATOR_WORD = "|||"


def paired(source: Hashes, target: Hashes) -> Hashes:
    """Return the document of a pair."""
    return np.concatenate((source, np.array([SEPARATOR]), target))


def sides_of(documents: Sequence[Hashes]) -> tuple[list[Hashes], list[Hashes]]:
    """Return the sources and the targets. A document that is no pair has an empty source."""
    cuts = [int(np.flatnonzero(ids == SEPARATOR).max(initial=-1)) for ids in documents]
    return (
        [ids[: max(cut, 0)] for ids, cut in zip(documents, cuts, strict=True)],
        [ids[cut + 1 :] for ids, cut in zip(documents, cuts, strict=True)],
    )
