"""Say in words why a line ranks high."""

import re

import numpy as np

from codenat.detect.candidates import Candidate
from codenat.history.past import BEFORE, Past
from codenat.risk.ranking import Ranked
from codenat.risk.signals import CHANGE, ENTROPY, FIX_DAYS, NEARBY_LINES, REPAIR, SHAPE, Signals
from codenat.syntax.stream import Kind, Role
from codenat.wording import counted, date

_WORTH_SAYING = 0.3  # Log-odds.
_WORTH_NAMING = -2.0  # Suspicion.
_SURPRISING = 8  # Bits.
_MOST, _DENSE = 4, 8  # Reasons, and tokens.
_LONGEST_TITLE = 60
_TELLING_LITTLE = re.compile(r"not committed yet|changed [\d-]+|long \(.*")


def reasons(file: Ranked, row: int, past: Past | None) -> list[str]:
    """Describe the signals that raise the risk of the file's `row`th line most, strongest first."""
    model, line = file.model, {name: values[[row]] for name, values in file.signals.items()}
    share = {name: float(model.terms(line, [name])[0]) for name in line}
    surprise, repair, shape, novelty = (
        float(model.terms(line, names)[0]) for names in (ENTROPY, REPAIR, SHAPE, CHANGE)
    )
    number, tokens = int(file.scored.numbers[row]), int(file.scored.tokens[row])
    word, weighted = _most_surprising(file, number), []
    if file.z[row] >= 1:
        unusual = f"`{word}` is unusual here" if word else "unusual for this kind of line"
        weighted.append((max(surprise, novelty, _WORTH_SAYING), unusual))
    elif tokens >= _DENSE:
        shape += surprise  # Its summed entropy is down to its length.
    if line["arithmetic"][0]:
        weighted.append((share["arithmetic"], "has arithmetic, so check its signs and bounds"))
    if tokens >= _DENSE:
        weighted.append((shape, _density(tokens, line)))
    if file.z[row] < 1:
        above_all = f", above all `{word}`" if word else ""
        weighted.append((novelty, f"unlike the code before this change{above_all}"))
    weighted += _from_repairs(file, number, repair, share["copy"])
    if past:
        weighted += _from_history(file, number - 1, past, share)
    strongest = sorted(weighted, reverse=True)[:_MOST]
    return [text for weight, text in strongest if weight >= _WORTH_SAYING]


def are_telling(phrases: list[str]) -> bool:
    """Whether a line's `reasons` say more than that it is new or long."""
    return not all(map(_TELLING_LITTLE.fullmatch, phrases))


def in_words(phrases: list[str]) -> str:
    """Join a line's `reasons` into one sentence."""
    return "; ".join(phrases) or "nothing raises its risk much"


def _density(tokens: int, line: Signals) -> str:
    """Say how much a line does, and what to check in such a line."""
    calls, operators = (round(float(np.expm1(line[name][0]))) for name in ("calls", "operators"))
    if operators > 1:
        return f"combines {operators} operators, so check its edge cases"
    if calls > 1:
        return f"makes {calls} calls, so check what each is given"
    return f"long ({counted(tokens, 'token')})"


def _most_surprising(file: Ranked, line: int) -> str | None:
    """Return the token that surprises most in both directions, if it is a word that is used."""
    stream, bits = file.scored.stream, file.scored.directed_bits
    tokens = stream.on_line(line)
    token = tokens[bits[:, tokens].min(axis=0).argmax()]
    is_used = stream.kind[token] <= Kind.KEYWORD and stream.role[token] < Role.VARIABLE
    return stream.spelling(token) if is_used and bits[:, token].mean() >= _SURPRISING else None


def best_repair(file: Ranked, line: int) -> tuple[str, Candidate] | None:
    """Return a phrase for the line's best candidate repair, and that candidate.

    A weak candidate is seldom right, so it is named as something to compare, and no more.
    """
    for best in file.suspects.candidates.get(line, [])[:1]:
        if best.suspicion >= _WORTH_NAMING:
            return best.claim, best
        if len(best.span) == 1 and best.edit and isinstance(meant := best.edit[0], str) and meant:
            found = file.scored.stream.spelling(best.span[0])
            return f"check that `{found}` is meant, and not `{meant}`", best
    return None


def _from_repairs(
    file: Ranked, line: int, weight: float, of_copy: float
) -> list[tuple[float, str]]:
    """Return the reason that the line's candidate repairs give, if any, after its weight."""
    if repair := best_repair(file, line):
        text, best = repair
        return [(max(weight, _WORTH_SAYING) if best.suspicion >= _WORTH_NAMING else weight, text)]
    is_copy = of_copy >= _WORTH_SAYING
    return [(weight, "an edited copy of a line nearby, so compare the two")] if is_copy else []


def _from_history(
    file: Ranked, line: int, past: Past, share: dict[str, float]
) -> list[tuple[float, str]]:
    """Return the reasons that history gives, each after its weight. `line` counts from 0."""
    file_past = past.file(file.path, len(file.scored.stream.line_start))
    commits = past.log.commits
    weighted = []
    if (last := file_past.lines[line][-1]) == len(commits):
        weighted.append((share["recency"], "not committed yet"))
    elif last != BEFORE:
        weighted.append((share["recency"], f"changed {date(commits[last].time)}"))

    around = file_past.lines[max(line - 2 * NEARBY_LINES, 0) : line + 2 * NEARBY_LINES + 1]
    recent = sorted(
        commit
        for commit in set().union(*around)
        if 0 <= commit < len(commits) and past.days_ago[commit] <= 2 * FIX_DAYS
    )
    if fixes := [commits[commit] for commit in recent if past.is_fix[commit]]:
        title = fixes[-1].title or fixes[-1].merged_titles[0]
        title = title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"
        text = f'{counted(len(fixes), "fix", "fixes")} nearby ({fixes[-1].id[:8]} "{title}")'
        weighted.append((share["fixes_nearby"], text))
    if len(recent) > max(len(fixes), 1):
        text = f"changed often ({len(recent)} commits nearby since {date(commits[recent[0]].time)})"
        weighted.append((share["churn_nearby"], text))
    return weighted
