"""The options of training: their defaults, their ranges, and the models that each applies to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple, Self, get_args

from codenat.errors import Error

Kind = Literal["ngram", "cache"]
Smoothing = Literal[
    "mle", "add-k", "good-turing", "jelinek-mercer", "witten-bell", "absolute", "kneser-ney"
]


@dataclass(frozen=True)
class Recipe:
    model: Kind = "ngram"
    vocabulary: int | None = None
    seed: int = 0
    order: int = 3
    smoothing: Smoothing = "kneser-ney"
    k: float = 1.0
    discount: float | None = None
    weight: float | None = None
    unknown: bool = True
    cache: bool = False
    cache_weight: float | None = None
    cache_order: int = 3

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Refuse an option that is out of range, or that the chosen model would ignore."""
        given = {name: value for name, value in options.items() if value is not None}
        if stray := given.keys() - {field.name for field in fields(cls)}:
            raise Error(f"unknown option {min(stray)!r}: choose from {', '.join(RULES)}")
        recipe = cls(**given)
        if "cache" not in given and given.keys() & {"cache_weight", "cache_order"}:
            recipe = replace(recipe, cache=True)
        for name, value in given.items():
            rule, flag = RULES[name], flag_of(name)
            if not rule.values.admit(value):
                raise Error(f"{flag} is {value!r}: give {rule.values.wording}")
            if not rule.scope.holds(recipe):
                raise Error(f"{flag} applies only to {rule.scope.wording}: leave it out")
        return recipe

    @property
    def needs_dev(self) -> bool:
        fits_weights = self.smoothing == "jelinek-mercer" and not self.weight
        return self.model != "ngram" or fits_weights or (self.cache and not self.cache_weight)

    @property
    def description(self) -> str:
        name = self.model if self.model != "ngram" else f"{self.smoothing} {self.order}-gram"
        return name + " with a cache" * self.cache


def flag_of(name: str) -> str:
    return "--" + {"k": "add-k", "unknown": "no-unknown"}.get(name, name).replace("_", "-")


class Values(NamedTuple):
    type: type
    wording: str
    test: Callable[[Any], bool]
    choices: tuple[str, ...] = ()

    def admit(self, value: object) -> bool:
        return isinstance(value, int | float if self.type is float else self.type) and self.test(
            value
        )


class Scope(NamedTuple):
    wording: str
    holds: Callable[[Recipe], bool]


class Rule(NamedTuple):
    values: Values
    scope: Scope
    help: str


def _one_of(names: object) -> Values:
    choices = get_args(names)
    return Values(str, f"one of {', '.join(choices)}", choices.__contains__, choices)


def _whole(least: int, most: int) -> Values:
    return Values(int, f"a whole number from {least} to {most:,}", lambda n: least <= n <= most)


def _smoothed(name: Smoothing) -> Scope:
    return Scope(
        f"--smoothing {name}", lambda each: each.model == "ngram" and each.smoothing == name
    )


_SWITCH = Values(bool, "True or False", lambda _: True)
_SHARE = Values(float, "a number between 0 and 1", lambda x: 1e-6 <= x <= 1 - 1e-6)
_POSITIVE = Values(float, "a number above 0", lambda x: 1e-12 <= x <= 1e12)
_ANY = Scope("any model", lambda _: True)
_NGRAM = Scope("--model ngram", lambda each: each.model == "ngram")
_CACHED = Scope("--model ngram with --cache", lambda each: each.model == "ngram" and each.cache)
_OPEN = Scope(
    "--model ngram without --vocabulary", lambda each: each.model == "ngram" and not each.vocabulary
)

RULES = {
    "model": Rule(_one_of(Kind), _ANY, "What to train.  [default: ngram]"),
    "vocabulary": Rule(_whole(1, 2**31), _ANY, "Keep the N commonest tokens, and an unknown one."),
    "seed": Rule(_whole(0, 2**32 - 1), _ANY, "Seeds the split and the training.  [default: 0]"),
    "order": Rule(_whole(1, 100), _NGRAM, "Length of the n-grams.  [default: 3]"),
    "smoothing": Rule(_one_of(Smoothing), _NGRAM, "The estimator.  [default: kneser-ney]"),
    "k": Rule(_POSITIVE, _smoothed("add-k"), "What add-k adds to each count.  [default: 1]"),
    "discount": Rule(_SHARE, _smoothed("absolute"), "A fixed discount for absolute."),
    "weight": Rule(_SHARE, _smoothed("jelinek-mercer"), "A fixed weight for jelinek-mercer."),
    "unknown": Rule(_SWITCH, _OPEN, "Keep no probability for tokens that were never seen."),
    "cache": Rule(_SWITCH, _NGRAM, "Mix in the classic cache of the document so far."),
    "cache_weight": Rule(_SHARE, _CACHED, "A fixed weight for that cache."),
    "cache_order": Rule(_whole(1, 6), _CACHED, "Length of its n-grams.  [default: 3]"),
}
