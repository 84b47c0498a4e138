"""What the hook would have said on past commits, for the terminal."""

from rich.console import Console

from codenat.backtest.hook import HookReplay, JudgedCommit
from codenat.pipeline.results import is_note
from codenat.reports.summaries import tally_of
from codenat.reports.terminal import say
from codenat.wording import counted

_MOST_SHOWN = 5  # Findings of one commit.


def show_replay(console: Console, replay: HookReplay) -> None:
    """Print each commit that has findings, and then how often the hook spoke and was heeded."""
    for judged in replay.flagged:
        _show_commit(console, judged)
    commits, failed = counted(replay.commits, "commit"), sum(one.fails for one in replay.flagged)
    if not replay.flagged:
        say(console, (f"The hook would have said nothing on {commits}.", "bold"))
        return
    noted = len(replay.flagged) - failed
    summary = (
        f"Of {commits}, the hook would have failed {failed:,}, and had only notes on {noted:,}."
    )
    say(console, (summary, "bold"))
    past = [one for judged in replay.flagged for one in judged.findings]
    mended = sum(one.mended_by is not None for one in past)
    tally = tally_of([one.finding for one in past])
    say(console, f"Of its {tally}, {mended:,} {'was' if mended == 1 else 'were'} later mended.")
    say(console, ("Any other may still be there, or have been mended on another line.", "dim"))


def _show_commit(console: Console, judged: JudgedCommit) -> None:
    outcome = "  [would have failed]" * judged.fails
    say(
        console, (judged.commit[:10], "yellow"), f" {judged.date} ", (judged.title, "bold"), outcome
    )
    findings = sorted(judged.findings, key=lambda one: (is_note(one.finding), not one.mended_by))
    for past in findings[:_MOST_SHOWN]:
        finding, fix = past.finding, past.mended_by
        about = f" {finding.kind}: {finding.message}", (f"  [{finding.confidence}]", "dim")
        say(console, "  ", (str(finding.place), "cyan"), *about)
        if fix:
            say(console, (f"    Mended on {fix.date} by {fix.commit[:10]}: {fix.title}", "green"))
    if len(findings) > _MOST_SHOWN:
        more = len(findings) - _MOST_SHOWN
        say(console, f"  and {more:,} more: see `codenat check --commit {judged.commit[:10]}`")
    console.print()
