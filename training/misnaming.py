"""The ways in which a name goes wrong: mistyped, or misremembered."""

import random
import re

from codenat.syntax.words import SUBWORD

LETTERS = "aeiousrtnlcd"


def typo(name: str, rng: random.Random) -> str:
    inner = [n for n in range(1, len(name)) if name[n].isalpha() and name[n - 1] not in "\"'$@:"]
    if not inner:
        return name
    n = rng.choice(inner)
    end = inner[-1] + 1
    humps = [m.start() for m in SUBWORD.finditer(name)][1:] or [n]
    hump = rng.choice(humps)
    lead = len(name) - len(name.lstrip("\"'$@:"))
    forms = {
        name[:n] + name[n + 1 :]: 4,
        name[:n] + name[n + 1 : n + 2] + name[n] + name[n + 2 :] if n + 1 < end else name: 3,
        name[:n] + name[n] + name[n:]: 1,
        re.sub(r"([a-z])\1", r"\1", name, count=1): 1,
        name[lead + 1 :] if name.startswith("_") else name: 1,
        name[:n] + rng.choice(LETTERS) + name[n + 1 :]: 1.5,
        name[:n] + rng.choice(LETTERS) + name[n:]: 1,
        name[: end - 1] + name[end:] if name[end - 1] == "s" else name[:end] + "s" + name[end:]: 2,
        name[:hump] + name[hump].swapcase() + name[hump + 1 :]: 1,
        name[:lead] + name[lead].swapcase() + name[lead + 1 :]: 0.5,
        name.replace("_", "", 1) if "_" in name else name[:lead] + "_" + name[lead:]: 2,
    }
    return rng.choices(list(forms), list(forms.values()))[0]


def stale(name: str, others: list[str], rng: random.Random) -> str:
    """What the name may have been before a rename, or in the place that the line came from."""
    parts = list(SUBWORD.finditer(name))
    other = rng.choice(others)
    word = rng.choice(SUBWORD.findall(other) or ["old"]).lower()
    if len(name) > 4 and name.isalpha() and rng.random() < 0.25:
        return name[: rng.choice([1, 3, 3, 4])]
    if name.islower() and name[0].isalpha() and rng.random() < 0.2:
        return rng.choice([f"{word}_{name}", f"{name}_{word}"])
    if len(parts) < 2 or rng.random() < 0.3:
        return other
    part = rng.choice(parts)
    if rng.random() < 0.5:
        shorter = (name[: part.start()] + name[part.end() :]).replace("__", "_").rstrip("_")
        return shorter if part.start() else shorter[:1].lower() + shorter.lstrip("_")[1:]
    word = word.upper() if name.isupper() else word.capitalize() if part[0][0].isupper() else word
    return name[: part.start()] + word + name[part.end() :]
