"""All that is known at a cursor."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from codenat.arrays import Hashes, Ints
from codenat.completion.index import BufferView
from codenat.completion.lexical import Category, LexicalCode, category_of, ids_of
from codenat.completion.outline import Outline
from codenat.completion.relations import Relation, places_of
from codenat.completion.skeleton import Purpose, SkeletonSource, offer_at, skeleton
from codenat.ngram.position import Position, positions_after
from codenat.semantics.cursor import NamesAtCursor
from codenat.sources.languages import Language, keywords_of
from codenat.syntax.stream import token_id

_MOST_OWNERS, _LONGEST_TEXT = 6, 400
_COMMA = token_id(",")


@dataclass(frozen=True, eq=False)
class CompletionContext:
    view: BufferView
    language: Language
    words: Mapping[int, str]  # The buffer's spellings.
    before: LexicalCode
    margin: int  # The cursor's, as `LexicalCode` has it.
    after: LexicalCode
    source: SkeletonSource

    def spelling(self, key: int) -> str:
        known = self.words.get(key) or self.view.index.lexicon.words.get(key)
        return known or self.offered.get(key, "")

    @property
    def cursor(self) -> int:
        return len(self.before.ids)

    @cached_property
    def next_on_line(self) -> Hashes:
        """The token after the cursor, if it is on the same line."""
        after = self.after.at(slice(1))
        return np.extract((after.margin < 0) & (after.category != Category.LAYOUT), after.ids)

    @cached_property
    def position(self) -> Position:
        return Position(self.view.counts, self.before.ids)

    @cached_property
    def later_continuations(self) -> list[Ints]:
        return positions_after(self.after.ids, self.position.ids)

    @cached_property
    def outline(self) -> Outline:
        """A stand-in for the token to come is its last."""
        return Outline(self.before.plus(0, Category.OTHER, self.margin), self.language.semantics)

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
    def function_start(self) -> int:
        """The first token of the outermost open heading with parameters, or else of the last."""
        outline, containers = self.outline, keywords_of(self.language.family).containers
        bounds = np.append(outline.statements, self.cursor)
        for each in outline.headings:
            code = self.before.at(slice(bounds[each], bounds[each + 1]))
            if (code.category == Category.ROUND).any() and not code.among(containers).any():
                return int(bounds[each])
        return int(bounds[outline.headings[-1] if len(outline.headings) else -2])

    @cached_property
    def callee(self) -> Hashes:
        return self.outline.callees(np.array([self.cursor]))

    @cached_property
    def argument(self) -> int:
        """How many commas stand directly in the innermost bracket."""
        bracket = self.outline.bracket
        inside = slice(max(bracket[-1], 0), self.cursor)
        is_comma = (self.before.ids[inside] == _COMMA) & (bracket[inside] == bracket[-1])
        return int(is_comma.sum()) if self.outline.in_list[-1] else 0

    @cached_property
    def begins_argument(self) -> bool:
        bracket, code = self.outline.bracket[-1], self.before
        is_in_call = bool(self.callee[0]) and code.category[bracket] == Category.ROUND
        return is_in_call and (bracket == self.cursor - 1 or code.ids[-1] == _COMMA)

    def _offer_for(self, purpose: Purpose) -> NamesAtCursor | None:
        """This takes a few milliseconds."""
        if not (files := self.view.index.files):
            return None
        made = skeleton(self.source, self.outline, self.after, self.language, self.words, purpose)
        return offer_at(files, self.view.path, self.language, *made)

    @cached_property
    def any_offer(self) -> NamesAtCursor | None:
        return self._offer_for(Purpose.BARE_NAME)

    @cached_property
    def offer(self) -> NamesAtCursor | None:
        """Only where the semantic model may know what to offer."""
        outline, words = self.outline, keywords_of(self.language.family)
        statement = self.before.at(slice(outline.statements[-1], None))
        if self.begins_argument:
            return None if self.source.written else self._offer_for(Purpose.ARGUMENT)
        is_wanted = outline.is_member[-1] or statement.among(words.functions)[-1:].any()
        is_wanted |= statement.among(words.imports)[:1].any()
        return self._offer_for(Purpose.MEMBERS) if is_wanted else None

    @cached_property
    def parameters(self) -> list[str]:
        """Where an argument begins: the names of the callee's."""
        signature = self.begins_argument and self.offer and self.offer.signature
        return [each.name for each in signature.parameters] if signature else []

    @cached_property
    def offered(self) -> dict[int, str]:
        """The names that the semantic model knows to fit, by id."""
        names = [*(self.offer.members if self.offer else ()), *self.parameters]
        return {token_id(n): n for n in names if category_of(n, self.language) <= Category.KEYWORD}

    @property
    def _statement_start(self) -> int:
        first, source = self.outline.statements[-1], self.source
        return int(source.before[first]) if first < len(source.before) else source.cursor

    @property
    def statement_text(self) -> str:
        """As it is written, long strings included."""
        start = max(self._statement_start, self.source.cursor - _LONGEST_TEXT)
        return self.source.text[start : self.source.cursor] + self.source.written

    @property
    def comment(self) -> str:
        """What stands between the cursor's statement and the line of the token before that."""
        first = min(self.outline.statements[-1], len(self.source.before))
        last = self.source.before[max(first - 4, 0) : first].max(initial=0)
        return self.source.text[last : self._statement_start].partition("\n")[2][-_LONGEST_TEXT:]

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
        receiver, callee = self.receiver_members[0], self.callee.tolist()
        headings = self.heading_names
        classes = ids[
            headings[self.before.category[headings] == Category.CAPITALISED][:_MOST_OWNERS]
        ]
        is_own = receiver in ids_of(self.language.semantics.receivers).tolist()
        functions = headings[outline.code.category[headings + 1] == Category.ROUND][:_MOST_OWNERS]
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
