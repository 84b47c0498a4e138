"""Say in words why a line ranks high."""

import numpy as np

from codenat.detect.protocol import Candidate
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
    """Return the signals that raise the line's risk the most, the strongest first."""
    model, line = file.model, {name: each[[row]] for name, each in file.signals.items()}
    share = {name: float(model.terms(line, [name])[0]) for name in line}
    surprise, repair, shape, novelty = (
        float(model.terms(line, names)[0]) for names in (ENTROPY, REPAIR, SHAPE, CHANGE)
    )
    parts = [counted(int(file.scored.tokens[row]), "token")]
    for name in ("calls", "operators"):
        if number := round(float(np.expm1(line[name][0]))):
            parts.append(counted(number, name[:-1]))
    found = []
    if file.z[row] >= 1:
        found.append((max(surprise, _WORTH_SAYING), "unusual for this kind of line"))
    elif file.scored.tokens[row] >= _DENSE:
        shape += surprise  # Its summed entropy is down to its length.
    if line["arithmetic"][0]:
        found.append((share["arithmetic"], "arithmetic, where slips are common"))
    if file.scored.tokens[row] >= _DENSE:
        found.append((shape, f"dense ({', '.join(parts)})"))
    number = int(file.scored.numbers[row])
    found.append((novelty, f"unlike the code before this change{_oddest(file, number)}"))
    found.append(_from_repairs(file, number, repair, share["copy"]))
    if past:
        found += _from_history(file, number - 1, past, share)
    return [text for weight, text in sorted(found, reverse=True) if weight >= _WORTH_SAYING][:_MOST]


def in_words(found: list[str]) -> str:
    return "; ".join(found) or "nothing raises its risk much"


def _oddest(file: Ranked, line: int) -> str:
    """Name the token that surprises most in both directions, if it is a word."""
    stream, bits = file.scored.stream, file.scored.directed_bits
    token = max(stream.on_line(line), key=lambda each: bits[:, each].min())
    is_named = stream.kind[token] <= Kind.KEYWORD and bits[:, token].mean() >= _SURPRISING
    return f", above all `{stream.spelling(token)}`" * bool(is_named)


def best_repair(file: Ranked, line: int) -> tuple[str, Candidate] | None:
    """A weak candidate is seldom right, so it is named as something to compare, and no more."""
    for best in file.suspects.candidates.get(line, [])[:1]:
        if best.suspicion >= _WORTH_NAMING:
            return best.claim, best
        if len(best.span) == 1 and best.edit and isinstance(meant := best.edit[0], str) and meant:
            found = file.scored.stream.spelling(best.span[0])
            return f"`{found}` is easily mistaken for `{meant}`", best
    return None


def _from_repairs(file: Ranked, line: int, weight: float, of_copy: float) -> tuple[float, str]:
    if repair := best_repair(file, line):
        text, best = repair
        return max(weight, _WORTH_SAYING) if best.suspicion >= _WORTH_NAMING else weight, text
    if of_copy >= _WORTH_SAYING:
        return weight, "an edited copy of a line nearby"
    return weight, "another name or operator would read as well"


def _from_history(
    file: Ranked, line: int, past: Past, share: dict[str, float]
) -> list[tuple[float, str]]:
    own = past.file(file.path, len(file.scored.stream.line_start))
    commits = past.log.commits
    found = []
    if (last := own.lines[line][-1]) == len(commits):
        found.append((share["recency"], "not committed yet"))
    elif last != BEFORE:
        found.append((share["recency"], f"changed {date(commits[last].time)}"))

    around = own.lines[max(line - 2 * NEARBY_LINES, 0) : line + 2 * NEARBY_LINES + 1]
    recent = sorted(
        each
        for each in set().union(*around)
        if 0 <= each < len(commits) and past.days_ago[each] <= 2 * FIX_DAYS
    )
    if fixes := [commits[each] for each in recent if past.is_fix[each]]:
        title = fixes[-1].title or fixes[-1].merged_titles[0]
        title = title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"
        text = f'{counted(len(fixes), "fix", "fixes")} nearby ({fixes[-1].id[:8]} "{title}")'
        found.append((share["fixes_nearby"], text))
    if len(recent) > max(len(fixes), 1):
        text = f"{len(recent)} commits nearby since {date(commits[recent[0]].time)}"
        found.append((share["churn_nearby"], text))
    return found
