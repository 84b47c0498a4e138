"""The options of training: their defaults, their ranges, and the models that each applies to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple, Self, get_args

from codenat.errors import Error

ModelKind = Literal[
    "ngram",
    "cache",
    "feedforward",
    "rnn",
    "sigmoid-rnn",
    "gru",
    "lstm",
    "encoder-decoder",
    "bimodal",
]
OutputLayer = Literal["softmax", "nce", "class", "hierarchical"]
Device = Literal["auto", "cpu", "cuda", "mps"]
Smoothing = Literal[
    "mle", "add-k", "good-turing", "jelinek-mercer", "witten-bell", "absolute", "kneser-ney"
]
_BIMODAL_DEFAULTS = {"vocabulary": 2000, "embedding": 64, "noise": 20, "epochs": 4, "dropout": 0.2}


@dataclass(frozen=True)
class Recipe:
    """The options of one training run. `RULES` says what each means."""

    model: ModelKind = "ngram"
    vocabulary: int | None = None
    min_count: int = 1
    seed: int = 0
    order: int = 3
    smoothing: Smoothing = "kneser-ney"
    cutoff: int = 0
    cutoff_order: int = 2
    k: float = 1.0
    discount: float | None = None
    weight: float | None = None
    unknown: bool = True
    cache: bool = False
    cache_weight: float | None = None
    cache_order: int = 3
    folds: int | None = None
    output_layer: OutputLayer = "nce"
    noise: int = 512
    subwords: int | None = None
    embedding: int = 128
    hidden: int = 256
    layers: int = 1
    rectified: bool = False
    auto_size: float | None = None
    dropout: float = 0.15
    epochs: int = 20
    patience: int = 3
    learning_rate: float = 0.005
    batch: int = 32
    unroll: int = 32
    device: Device = "auto"
    additive: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Fill in the defaults. Refuse an option that is out of range, or would be ignored."""
        given = {name: value for name, value in options.items() if value is not None}
        if unknown := given.keys() - {field.name for field in fields(cls)}:
            raise Error(f"unknown option {min(unknown)!r}: choose from {', '.join(RULES)}")
        recipe = cls(**given)
        if "cache" not in given and given.keys() & {"cache_weight", "cache_order"}:
            recipe = replace(recipe, cache=True)
        if recipe.model == "feedforward":
            layers = given.get("layers", 2 if recipe.rectified else 1)
            recipe = replace(recipe, order=given.get("order", 5), layers=layers)
        if recipe.model == "bimodal":
            recipe = replace(recipe, **{**_BIMODAL_DEFAULTS, **given})
        for name, value in given.items():
            rule, flag = RULES[name], flag_of(name)
            if not rule.values.admit(value):
                raise Error(f"{flag} is {value!r}: give {rule.values.wording}")
            if not rule.scope.holds(recipe):
                raise Error(f"{flag} applies only to {rule.scope.wording}: leave it out")
        if recipe.cutoff and recipe.order < recipe.cutoff_order:
            raise Error(
                f"--cutoff drops grams of {recipe.cutoff_order} tokens or more: raise --order"
            )
        if recipe.model == "feedforward" and recipe.order < 2:
            raise Error("--order is 1, which leaves the network no context: give 2 or more")
        return recipe

    @property
    def is_neural(self) -> bool:
        """Whether the model is a network that reads tokens."""
        return self.model not in ("ngram", "cache", "bimodal")

    @property
    def reads_pairs(self) -> bool:
        """Whether the model reads the source of a pair. Any other learns its target alone."""
        return self.model == "encoder-decoder"

    @property
    def needs_dev(self) -> bool:
        """Whether training fits anything on held-out data."""
        fits_weights = self.smoothing == "jelinek-mercer" and not self.weight
        return self.model != "ngram" or fits_weights or (self.cache and not self.cache_weight)

    @property
    def description(self) -> str:
        """The kind of model in a few words."""
        name = self.model if self.model != "ngram" else f"{self.smoothing} {self.order}-gram"
        if self.is_neural:
            name += f" ({self.output_layer}{', sub-words' * bool(self.subwords)})"
        name += f" (cut-off {self.cutoff})" * bool(self.cutoff)
        return name + " with a cache" * self.cache + f" in {self.folds} folds" * bool(self.folds)


def flag_of(name: str) -> str:
    """Return the command line's flag for an option."""
    return "--" + {"k": "add-k", "unknown": "no-unknown"}.get(name, name).replace("_", "-")


class Values(NamedTuple):
    """The values that an option may take, and how an error words them."""

    type: type
    wording: str
    test: Callable[[Any], bool]
    choices: tuple[str, ...] = ()

    def admit(self, value: object) -> bool:
        """Whether a value has the right type, and lies in range."""
        kind = int | float if self.type is float else self.type
        is_meant = not (self.type is int and isinstance(value, bool))
        return isinstance(value, kind) and is_meant and self.test(value)


class Scope(NamedTuple):
    """The recipes that an option applies to, and how an error words them."""

    wording: str
    holds: Callable[[Recipe], bool]


class OptionRule(NamedTuple):
    """What an option may be, where it applies, and its line of help."""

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
        f"--smoothing {name}", lambda recipe: recipe.model == "ngram" and recipe.smoothing == name
    )


_SWITCH = Values(bool, "True or False", lambda _: True)
_SHARE = Values(float, "a number between 0 and 1", lambda x: 1e-6 <= x <= 1 - 1e-6)
_POSITIVE = Values(float, "a number above 0", lambda x: 1e-12 <= x <= 1e12)
_ANY = Scope("any model", lambda _: True)
_NGRAM = Scope("--model ngram", lambda recipe: recipe.model == "ngram")
_CACHED = Scope(
    "--model ngram with --cache", lambda recipe: recipe.model == "ngram" and recipe.cache
)
_OPEN = Scope(
    "--model ngram without --vocabulary or --min-count",
    lambda recipe: recipe.model == "ngram" and not recipe.vocabulary and recipe.min_count == 1,
)
_CUT = Scope("--model ngram with --cutoff", lambda recipe: bool(recipe.cutoff))
_SINGLE = Scope(
    "a model of tokens that reads no source",
    lambda recipe: recipe.model not in ("bimodal", "encoder-decoder"),
)
_ORDERED = Scope(
    "--model ngram or feedforward", lambda recipe: recipe.model in ("ngram", "feedforward")
)
_NEURAL = Scope("a network, such as --model lstm", lambda recipe: recipe.is_neural)
_TOKENS = Scope("a model of tokens", lambda recipe: recipe.model != "bimodal")
_BIMODAL = Scope("--model bimodal", lambda recipe: recipe.model == "bimodal")
_EMBEDDED = Scope(
    "a network or --model bimodal", lambda recipe: recipe.is_neural or recipe.model == "bimodal"
)
_NCE = Scope(
    "a model with NCE", lambda recipe: _EMBEDDED.holds(recipe) and recipe.output_layer == "nce"
)
_FEEDFORWARD = Scope("--model feedforward", lambda recipe: recipe.model == "feedforward")
_RATE = Values(float, "a number from 0 to 0.9", lambda x: 0 <= x <= 0.9)

RULES = {
    "model": OptionRule(_one_of(ModelKind), _ANY, "What to train.  [default: ngram]"),
    "vocabulary": OptionRule(
        _whole(1, 2**31), _ANY, "Keep the N commonest tokens, and an unknown one."
    ),
    "min_count": OptionRule(
        _whole(1, 2**31), _TOKENS, "Merge the tokens seen fewer than N times into the unknown one."
    ),
    "seed": OptionRule(
        _whole(0, 2**32 - 1), _ANY, "Seeds the training, not the split.  [default: 0]"
    ),
    "order": OptionRule(
        _whole(1, 100), _ORDERED, "Length of the n-grams.  [default: 3, feedforward 5]"
    ),
    "smoothing": OptionRule(_one_of(Smoothing), _NGRAM, "The estimator.  [default: kneser-ney]"),
    "cutoff": OptionRule(_whole(0, 2**31), _NGRAM, "Drop the n-grams seen N times or fewer."),
    "cutoff_order": OptionRule(
        _whole(2, 100), _CUT, "The shortest that are dropped.  [default: 2]"
    ),
    "k": OptionRule(_POSITIVE, _smoothed("add-k"), "What add-k adds to each count.  [default: 1]"),
    "discount": OptionRule(_SHARE, _smoothed("absolute"), "A fixed discount for absolute."),
    "weight": OptionRule(_SHARE, _smoothed("jelinek-mercer"), "A fixed weight for jelinek-mercer."),
    "unknown": OptionRule(_SWITCH, _OPEN, "Keep no probability for tokens that were never seen."),
    "cache": OptionRule(_SWITCH, _NGRAM, "Mix in the classic cache of the document so far."),
    "cache_weight": OptionRule(_SHARE, _CACHED, "A fixed weight for that cache."),
    "cache_order": OptionRule(_whole(1, 6), _CACHED, "Length of its n-grams.  [default: 3]"),
    "folds": OptionRule(
        _whole(2, 100), _SINGLE, "Train N models, so one has not seen each document."
    ),
    "output_layer": OptionRule(
        _one_of(OutputLayer), _NEURAL, "How a network predicts.  [default: nce]"
    ),
    "noise": OptionRule(_whole(1, 2**16), _NCE, "Noise samples.  [default: 512, bimodal 20]"),
    "subwords": OptionRule(_whole(256, 2**17), _NEURAL, "Also read tokens as N byte-pair units."),
    "embedding": OptionRule(
        _whole(1, 4096), _EMBEDDED, "Size of a vector.  [default: 128, bimodal 64]"
    ),
    "hidden": OptionRule(_whole(1, 8192), _NEURAL, "Units in a hidden layer.  [default: 256]"),
    "layers": OptionRule(_whole(1, 8), _NEURAL, "Hidden layers.  [default: 1, rectified 2]"),
    "rectified": OptionRule(_SWITCH, _FEEDFORWARD, "Give feedforward rectified units, not tanh."),
    "auto_size": OptionRule(_POSITIVE, _FEEDFORWARD, "Prune its units with a penalty this strong."),
    "dropout": OptionRule(
        _RATE, _EMBEDDED, "Share of units dropped.  [default: 0.15, bimodal 0.2]"
    ),
    "epochs": OptionRule(_whole(1, 10_000), _EMBEDDED, "Most passes.  [default: 20, bimodal 4]"),
    "patience": OptionRule(_whole(1, 10_000), _NEURAL, "Stop after N with no gain.  [default: 3]"),
    "learning_rate": OptionRule(_POSITIVE, _EMBEDDED, "The highest rate.  [default: 0.005]"),
    "batch": OptionRule(
        _whole(1, 4096), _NEURAL, "Most documents read side by side.  [default: 32]"
    ),
    "unroll": OptionRule(_whole(1, 4096), _NEURAL, "Tokens of each in a step.  [default: 32]"),
    "device": OptionRule(_one_of(Device), _NEURAL, "Where to train.  [default: auto]"),
    "additive": OptionRule(_SWITCH, _BIMODAL, "Add the words to the context; do not multiply."),
}
