"""A sheet with what is derived from it, each part worked out once."""

import weakref
from functools import cached_property

from codenat.lexing.bindings import Bindings
from codenat.lexing.calls import Calls, Signatures
from codenat.lexing.sheet import Sheet


class Structure(Sheet):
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
