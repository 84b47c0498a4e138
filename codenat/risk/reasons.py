"""Say in words why a line ranks high."""

import numpy as np

from codenat.detect.candidates import Candidate
from codenat.history.past import BEFORE, Past
from codenat.risk.ranking import Ranked
from codenat.risk.signals import CHANGE, ENTROPY, FIX_DAYS, NEARBY_LINES, REPAIR, SHAPE
from codenat.syntax.stream import Kind
from codenat.wording import counted, date

_WORTH_SAYING = 0.3  # Log-odds.
_WORTH_NAMING = -2.0  # Suspicion.
_SURPRISING = 8  # Bits.
_MOST, _DENSE = 4, 8  # Reasons, and tokens.
_LONGEST_TITLE = 60


def reasons(file: Ranked, row: int, past: Past | None) -> list[str]:
    """Describe the signals that raise the risk of the file's `row`th line most, strongest first."""
    model, line = file.model, {name: values[[row]] for name, values in file.signals.items()}
    share = {name: float(model.terms(line, [name])[0]) for name in line}
    surprise, repair, shape, novelty = (
        float(model.terms(line, names)[0]) for names in (ENTROPY, REPAIR, SHAPE, CHANGE)
    )
    parts = [counted(int(file.scored.tokens[row]), "token")]
    for name in ("calls", "operators"):
        if number := round(float(np.expm1(line[name][0]))):
            parts.append(counted(number, name[:-1]))
    weighted = []
    if file.z[row] >= 1:
        weighted.append((max(surprise, _WORTH_SAYING), "unusual for this kind of line"))
    elif file.scored.tokens[row] >= _DENSE:
        shape += surprise  # Its summed entropy is down to its length.
    if line["arithmetic"][0]:
        weighted.append((share["arithmetic"], "arithmetic, where slips are common"))
    if file.scored.tokens[row] >= _DENSE:
        weighted.append((shape, f"dense ({', '.join(parts)})"))
    number = int(file.scored.numbers[row])
    weighted.append(
        (novelty, f"unlike the code before this change{_most_surprising(file, number)}")
    )
    weighted.append(_from_repairs(file, number, repair, share["copy"]))
    if past:
        weighted += _from_history(file, number - 1, past, share)
    return [text for weight, text in sorted(weighted, reverse=True) if weight >= _WORTH_SAYING][
        :_MOST
    ]


def in_words(phrases: list[str]) -> str:
    """Join a line's `reasons` into one sentence."""
    return "; ".join(phrases) or "nothing raises its risk much"


def _most_surprising(file: Ranked, line: int) -> str:
    """Name the token that surprises most in both directions, if it is a word."""
    stream, bits = file.scored.stream, file.scored.directed_bits
    tokens = stream.on_line(line)
    token = tokens[bits[:, tokens].min(axis=0).argmax()]
    is_named = stream.kind[token] <= Kind.KEYWORD and bits[:, token].mean() >= _SURPRISING
    return f", above all `{stream.spelling(token)}`" * bool(is_named)


def best_repair(file: Ranked, line: int) -> tuple[str, Candidate] | None:
    """Return a phrase for the line's best candidate repair, and that candidate.

    A weak candidate is seldom right, so it is named as something to compare, and no more.
    """
    for best in file.suspects.candidates.get(line, [])[:1]:
        if best.suspicion >= _WORTH_NAMING:
            return best.claim, best
        if len(best.span) == 1 and best.edit and isinstance(meant := best.edit[0], str) and meant:
            found = file.scored.stream.spelling(best.span[0])
            return f"`{found}` is easily mistaken for `{meant}`", best
    return None


def _from_repairs(file: Ranked, line: int, weight: float, of_copy: float) -> tuple[float, str]:
    """Return the reason that the line's candidate repairs give, after its weight."""
    if repair := best_repair(file, line):
        text, best = repair
        return max(weight, _WORTH_SAYING) if best.suspicion >= _WORTH_NAMING else weight, text
    if of_copy >= _WORTH_SAYING:
        return weight, "an edited copy of a line nearby"
    return weight, "another name or operator would read as well"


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
        text = f"{len(recent)} commits nearby since {date(commits[recent[0]].time)}"
        weighted.append((share["churn_nearby"], text))
    return weighted
