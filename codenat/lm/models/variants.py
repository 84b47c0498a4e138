"""The networks in a model, and other ways to read with them. A model without one needs no torch."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeGuard

from codenat.errors import Error
from codenat.lm.models.protocol import TokenModel

if TYPE_CHECKING:
    from codenat.lm.models.neural.model import Neural

DYNAMIC_RATE = 0.3


def _is_network(model: TokenModel) -> TypeGuard["Neural"]:
    """Whether a model is a `Neural`, found out without importing torch."""
    return hasattr(model, "net")


def networks(model: TokenModel) -> Iterator["Neural"]:
    """Yield the model itself if it is a network, and any among its parts."""
    if _is_network(model):
        yield model
    else:
        for part in model.layout().parts:
            yield from networks(part)


def _learning(model: TokenModel, rate: float) -> TokenModel:
    """Return the model with a dynamic rate in each network, or itself if it has none."""
    if _is_network(model):
        return replace(model, dynamic=rate)
    layout = model.layout()
    parts = tuple(_learning(part, rate) for part in layout.parts)
    if parts == layout.parts:
        return model
    return model.from_layout(layout._replace(parts=parts), model.vocabulary)


def dynamic(model: TokenModel, rate: float) -> TokenModel:
    """Return a model whose networks go on learning from each document as they read it."""
    if not 0 < rate <= 100:
        raise Error(f"the rate of dynamic evaluation is {rate}: give one above 0, and up to 100")
    if (changed := _learning(model, rate)) is model:
        raise Error("dynamic evaluation needs a network: give a model that has one")
    return changed


def self_normalised(model: TokenModel) -> TokenModel:
    """Return a network trained by NCE that takes its normaliser for 1, which is faster."""
    if not _is_network(model) or model.net.shape.output != "nce":
        raise Error("only a network trained by NCE can skip its normaliser: give one")
    return replace(model, normalised=False)
