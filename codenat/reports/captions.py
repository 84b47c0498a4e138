"""The words around a backtest's figures, which the terminal and the page share."""

SCOPE = "Each snapshot was ranked with what was known then. Tests are left out."

AREA_COLUMNS = ("5%, partial", "5%, full", "20%, partial", "20%, full", "found in 5% of tokens")
AREA_TERMS = {
    "5%, 20%": "the area under the curve up to that share of lines, where chance is 1.0",
    "partial": "a bug counts by the share of its lines that were read",
    "full": "a bug counts whole once any of its lines was read, so even chance passes 1.0",
    "found in 5% of tokens": "the share of bugs found when a line costs its length to read",
    "brackets": "95% intervals, each of one ranking alone; the verdict compares bug by bug",
}

ENTROPY_COLUMNS = ("fix size", "lines", "buggy", "other", "d, other", "fixed", "d, fixed")
ENTROPY_TERMS = {
    "fix size": "the lines that a fix removed from a file; those over 10 count here alone",
    "lines": "how many buggy lines those fixes changed",
    "buggy": "their mean entropy, in bits per token",
    "other": "that of all lines that no small fix changed",
    "fixed": "that of the lines that the fixes wrote in their place",
    "d": "Cohen's: by how many standard deviations buggy is higher; 0.2 is small, 0.8 large",
}

SNAPSHOT_COLUMNS = ("date", "commit", "lines", "bugs")
SNAPSHOT_TERMS = {
    "date, commit": "the version that was ranked",
    "lines": "its lines of code, without tests",
    "bugs": "the small fixes that changed some of them before the next snapshot",
}
