"""Ranges of semantic versions, as npm and Cargo write them."""

import re

_VERSION = re.compile(r"v?(\d{1,18})\.(\d{1,18})\.(\d{1,18})(-[\w.-]+)?(?:\+[\w.-]+)?")
_COMPARATOR = re.compile(
    r"(\^|~>?|[<>]=?|=)?\s*v?((?:(?:\d{1,18}|[xX*])\.?){1,3}+)(-[\w.-]+)?(?:\+[\w.-]+)?(?:[\s,]+|$)"
)


def fits(version: str, wanted: str, bare: str = "=") -> bool:
    """Whether a version surely lies in a range. It does not if either cannot be understood.

    `bare` is the operator of a version that has none, which is `^` in Cargo.
    """
    if not (match := _VERSION.fullmatch(version)):
        return False
    numbers, prerelease = tuple(map(int, match.groups()[:3])), match[4]
    for alternative in wanted.split("||"):
        text = re.sub(r"^(\S+)\s+-\s+(\S+)$", r">=\1 <=\2", alternative.strip())
        comparators = list(_COMPARATOR.finditer(text))
        is_understood = "".join(comparator[0] for comparator in comparators) == text
        if is_understood and all(_holds(numbers, prerelease, part, bare) for part in comparators):
            return True
    return False


def _holds(
    numbers: tuple[int, ...], prerelease: str | None, comparator: re.Match[str], bare: str
) -> bool:
    """Whether a version's numbers and prerelease satisfy one comparator, such as `^1.2`."""
    given, *wildcards = re.split(r"[xX*]", comparator[2])
    bound = tuple(int(part) for part in given.split(".") if part)
    operator, compared = comparator[1] or ("=" if wildcards else bare), numbers[: len(bound)]
    if compared == bound and prerelease != comparator[3]:
        # Only a release is surely later than a prerelease of the same numbers.
        return not prerelease and operator in ("^", "~", ">", ">=")
    if operator == "^":
        fixed = next((place + 1 for place, number in enumerate(bound) if number), len(bound))
    elif operator.startswith("~"):
        fixed = 2
    else:
        if compared == bound:
            return "=" in operator
        return ("<" if compared < bound else ">") in operator
    return compared >= bound and compared[:fixed] == bound[:fixed]
