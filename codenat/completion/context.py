"""All that is known at a cursor."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from codenat.arrays import Hashes, Ints
from codenat.completion.code import Code, Mark, ids_of
from codenat.completion.index import View
from codenat.completion.outline import Outline
from codenat.completion.relations import Relation, places_of
from codenat.languages import Language
from codenat.models.position import Position, positions_after

_MOST_OWNERS = 6


@dataclass(frozen=True, eq=False)
class CompletionContext:
    view: View
    language: Language
    words: Mapping[int, str]  # The buffer's spellings.
    before: Code
    margin: int  # The cursor's, as `Code` has it.
    after: Code

    def spelling(self, key: int) -> str:
        return self.words.get(key) or self.view.index.lexicon.words.get(key, "")

    @property
    def cursor(self) -> int:
        return len(self.before.ids)

    @cached_property
    def next_on_line(self) -> Hashes:
        """The token after the cursor, if it is on the same line."""
        after = self.after.at(slice(1))
        return np.extract((after.margin < 0) & (after.mark != Mark.LAYOUT), after.ids)

    @cached_property
    def position(self) -> Position:
        return Position(self.view.counts, self.before.ids)

    @cached_property
    def later_continuations(self) -> list[Ints]:
        return positions_after(self.after.ids, self.position.ids)

    @cached_property
    def outline(self) -> Outline:
        """A stand-in for the token to come is its last."""
        return Outline(self.before.plus(0, Mark.OTHER, self.margin), self.language.semantics)

    @cached_property
    def names(self) -> Ints:
        return np.flatnonzero(self.outline.is_name)

    @cached_property
    def heading_names(self) -> Ints:
        return self.outline.names_in(self.outline.headings)

    @cached_property
    def statement_names(self) -> Ints:
        return self.names[self.names.searchsorted(self.outline.statements[-1]) :]

    @cached_property
    def receiver_members(self) -> tuple[int, Ints]:
        """At a member: its receiver's type, and the earlier members that were asked of that."""
        members = np.flatnonzero(self.outline.is_member)
        if not self.outline.is_member[-1]:
            return 0, members[:0]
        receivers = self.outline.receivers(members)
        return int(receivers[-1]), members[:-1][receivers[:-1] == receivers[-1]]

    @cached_property
    def related(self) -> dict[str, tuple[Hashes, Ints]]:
        """Names that other files relate to what is near the cursor, as `Relations.of` has them."""
        outline, ids = self.outline, self.before.ids
        receiver, callee = (
            self.receiver_members[0],
            outline.callees(np.array([self.cursor])).tolist(),
        )
        headings = self.heading_names
        classes = ids[headings[self.before.mark[headings] == Mark.CAPITALISED][:_MOST_OWNERS]]
        is_own = receiver in ids_of(self.language.semantics.receivers).tolist()
        functions = headings[outline.code.mark[headings + 1] == Mark.ROUND][:_MOST_OWNERS]
        places, previous = places_of(self.view.path), self.position.ids[-1]
        in_folder, in_namesakes = (places ^ previous).tolist()
        questions = {
            "defined_by_receiver": (Relation.DEFINES, [receiver]),
            "asked_of_receiver": (Relation.IS_ASKED, [receiver]),
            "defined_by_class": (
                Relation.DEFINES,
                classes.tolist() if is_own or not receiver else [],
            ),
            "defined_by_statement": (Relation.DEFINES, ids[self.statement_names[-3:]].tolist()),
            "accepted_by_callee": (Relation.ACCEPTS, callee),
            "passed_to_callee": (Relation.IS_PASSED, callee),
            "accepted_by_function": (Relation.ACCEPTS, ids[functions].tolist()),
            "next_in_function": (Relation.USES, (ids[functions] ^ previous).tolist()),
            "next_name": (Relation.PRECEDES, ids[self.names[-1:]].tolist()),
            "in_folder": (Relation.HOLDS, places[:1].tolist()),
            "next_in_folder": (Relation.CONTINUES, [in_folder]),
            "next_in_namesakes": (Relation.CONTINUES, [in_namesakes]),
        }
        relations, file = self.view.index.relations, self.view.file
        return {
            name: relations.of(kind, set(owners), file)
            for name, (kind, owners) in questions.items()
        }
