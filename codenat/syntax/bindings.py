"""Which definition in its file each plain name refers to."""

import numpy as np

from codenat.arrays import Hashes, Ints, combine, find
from codenat.syntax.batch import DEEPEST, TokenBatch
from codenat.syntax.stream import Kind, Role, ScopeKind

DEFINING = (Role.VARIABLE, Role.GLOBAL, Role.PARAMETER, Role.FUNCTION, Role.CLASS, Role.IMPORT)
REFERRING = (Role.USE, Role.TYPE, Role.ASSIGNED)
_WORD_BITS = 32


class Bindings:
    """A binding is a name in a scope. Arrays by binding end in an element that -1 finds."""

    def __init__(self, code: TokenBatch) -> None:
        self._code = code
        members = (Role.FIELD, Role.METHOD) if code.semantics.implicit_receiver else ()
        definitions = np.flatnonzero(code.has_role(*DEFINING, *members) & (code.kind == Kind.NAME))
        role, scope = code.role[definitions], code.scope[definitions]
        kind = code.scope_kind[scope]
        # A function's or a class's name stands inside it, and belongs to what is around it.
        hoisted = (kind == ScopeKind.FUNCTION) & (code.function_name[scope] == definitions)
        hoisted |= (kind == ScopeKind.CLASS) & (role == Role.CLASS)
        home = np.where(hoisted, code.scope_parent[scope], scope)
        home = np.where(role == Role.GLOBAL, code.file_scope[scope], home)
        keys = home << _WORD_BITS | code.word[definitions]
        self._keys, first, number = np.unique(keys, return_index=True, return_inverse=True)

        self.first: Ints = np.append(definitions[first], 0)  # Its first definition.
        self.home: Ints = np.append(home[first], 0)
        self.definitions: Ints = np.bincount(number, minlength=len(self.first))
        self.of = np.full(code.size, -1)  # By token.
        self.of[definitions] = number
        uses = np.flatnonzero(code.has_role(*REFERRING))
        self.of[uses] = self.resolve(uses, code.word[uses])
        reads = self.of[uses[code.role[uses] != Role.ASSIGNED]]
        self.reads: Ints = np.bincount(reads[reads >= 0], minlength=len(self.first))
        self.type = self._declared_types()

    def resolve(self, positions: Ints, word: Ints) -> Ints:
        """Return the binding that each word would have at its position, or -1."""
        code = self._code
        found = np.full(len(positions), -1)
        open_, scope = np.arange(len(positions)), code.scope[positions]
        for step in range(DEEPEST):
            binding = find(self._keys, scope << _WORD_BITS | word[open_])
            if step and not code.semantics.implicit_receiver:
                hidden = (code.scope_kind[scope] == ScopeKind.CLASS) & (
                    code.role[self.first[binding]] != Role.CLASS
                )
                # Defaults and annotations in a method's heading still see the class.
                binding[hidden & ((step > 1) | (code.bracket[positions[open_]] < 0))] = -1
            found[open_] = binding
            going = (binding < 0) & (code.scope_kind[scope] != ScopeKind.FILE)
            open_, scope = open_[going], code.scope_parent[scope[going]]
            if not len(open_):
                break
        return found

    def _declared_types(self) -> Hashes:
        """Hash the tokens that spell each binding's type, roughly. 0 where none is written."""
        code, style = self._code, self._code.semantics.types
        step = -1 if style == "before" else 1
        near = code.around(self.first, 2 if style == "colon" else step)
        is_word = code.kind[near] <= Kind.KEYWORD
        written = is_word | code.spelled("*", "&", "[", "]", ">")[near]
        if style == "colon":
            written &= code.spelled(":")[self.first + 1]
        written &= code.has_role(Role.VARIABLE, Role.PARAMETER, Role.FIELD)[self.first] & bool(
            style
        )
        written &= ~code.spelled("var", "auto")[near]
        far = code.ids[code.around(near, step)] * ~is_word
        return np.where(written, combine(code.ids[near], far), np.uint64(0))
