"""A batch with what is derived from it, each part worked out once."""

import weakref
from functools import cached_property

from codenat.syntax.batch import TokenBatch
from codenat.syntax.bindings import Bindings
from codenat.syntax.calls import Calls, Signatures


class Structure(TokenBatch):
    @cached_property
    def bindings(self) -> Bindings:
        # No cycle, so that a batch's arrays are freed as soon as it is done.
        return Bindings(weakref.proxy(self))

    @cached_property
    def calls(self) -> Calls:
        return Calls(self)

    @cached_property
    def signatures(self) -> Signatures:
        return Signatures(self)
