"""What scoring leaves of a batch of files, as one record for the cache."""

from collections.abc import Sequence

import numpy as np

from codenat.arrays import Floats
from codenat.detect.candidates import decode_candidates, encode_candidates
from codenat.detect.suspects import ProposalOdds, Suspects
from codenat.storage.cache import Record


def record_of(paths: Sequence[str], bits: Sequence[Floats], suspects: Sequence[Suspects]) -> Record:
    files, tokens, lines = {}, 0, 0
    for path, own, found in zip(paths, bits, suspects, strict=True):
        stops = tokens + own.shape[1], lines + len(found.suspicion)
        candidates = encode_candidates(found.candidates)
        files[path], (tokens, lines) = [tokens, stops[0], lines, stops[1], candidates], stops
    if not files:
        return Record({"files": {}}, {})
    arrays = {
        "bits": np.hstack(bits),
        "odds": np.hstack([[each.suspicion, *each.proposal_odds] for each in suspects]),
        "clones": np.concatenate([each.clone_length for each in suspects]),
    }
    return Record({"files": files}, arrays)


def bits_in(record: Record, path: str) -> Floats:
    return record.arrays["bits"][:, slice(*record.facts["files"][path][:2])]


def suspects_in(record: Record, path: str) -> Suspects:
    _, _, first, stop, encoded = record.facts["files"][path]
    suspicion, *weaker = record.arrays["odds"][:, first:stop]
    clones = record.arrays["clones"][first:stop]
    return Suspects(suspicion, ProposalOdds(*weaker), clones, decode_candidates(encoded))
