"""Say in words why a line ranks high."""

import numpy as np

from codenat.history.past import BEFORE, Past
from codenat.risk.ranking import Ranked
from codenat.risk.signals import ENTROPY, FIX_DAYS, NEARBY_LINES, SHAPE, SIGNALS
from codenat.wording import counted, date

_WORTH_SAYING = 0.3  # Log-odds.
_WORTH_NAMING = -2.0  # Suspicion.
_MOST = 4
_LONGEST_TITLE = 60


def reasons(file: Ranked, row: int, past: Past | None) -> list[str]:
    """Return the signals that raise the line's risk the most, the strongest first."""
    share = dict(zip(SIGNALS, file.model.contributions(file.signals[:, [row]])[:, 0], strict=False))
    surprise, shape = (sum(share[name] for name in names) for names in (ENTROPY, SHAPE))
    parts = [counted(int(file.scored.tokens[row]), "token")]
    for name in ("calls", "operators"):
        if number := round(np.expm1(float(file.signals[SIGNALS.index(name), row]))):
            parts.append(counted(number, name[:-1]))
    found = []
    if file.z[row] >= 1:
        found.append((max(surprise, _WORTH_SAYING), "unusual for this kind of line"))
    else:
        shape += surprise  # Its summed entropy is down to its length.
    found.append((shape, f"dense ({', '.join(parts)})"))
    for best in file.suspects.candidates.get(int(file.scored.numbers[row]), [])[:1]:
        if best.suspicion >= _WORTH_NAMING:
            found.append((max(share["suspicion"], _WORTH_SAYING), best.claim))
    if past:
        found += _from_history(file, int(file.scored.numbers[row]) - 1, past, share)
    return [text for weight, text in sorted(found, reverse=True) if weight >= _WORTH_SAYING][:_MOST]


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
    for place, touching in (("nearby", set().union(*around)), ("in_file", set(own.commits))):
        recent = sorted(
            each
            for each in touching
            if 0 <= each < len(commits) and past.days_ago[each] <= 2 * FIX_DAYS
        )
        where = "nearby" if place == "nearby" else "in this file"
        if fixes := [commits[each] for each in recent if past.is_fix[each]]:
            title = fixes[-1].title or fixes[-1].merged_titles[0]
            title = title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1]}…"
            text = f'{counted(len(fixes), "fix", "fixes")} {where} ({fixes[-1].id[:8]} "{title}")'
            found.append((share[f"fixes_{place}"], text))
        if len(recent) > max(len(fixes), 1):
            text = f"{len(recent)} commits {where} since {date(commits[recent[0]].time)}"
            found.append((share[f"churn_{place}"], text))
    return found
