"""All that is known at a cursor."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from codenat.arrays import Hashes, Ints
from codenat.completion.analogies import Analogies, Votes
from codenat.completion.concordance import ShapedText
from codenat.completion.index import BufferView
from codenat.completion.lexical import Category, LexicalCode, category_of, ids_of
from codenat.completion.outline import Outline
from codenat.completion.relations import Relation, location_ids
from codenat.completion.similar_places import SimilaritySearch
from codenat.completion.skeleton import Purpose, SkeletonSource, resolve, skeleton
from codenat.ngram.position import Position, positions_after
from codenat.semantics.visible_names import NamesAtCursor
from codenat.sources.languages import Language, keywords_of
from codenat.syntax.stream import token_id

_MOST_OWNERS = 6  # Of the classes, or the functions, that the open headings name.
_LONGEST_TEXT = 400  # Characters of a statement or a comment.
_COMMA = token_id(",")
# The costly parts of a context that depend only on the view and on the tokens before the cursor.
_FROM_BEFORE = {"position", "outline", "similar", "analogies", "votes", "related", "_receivers"}


@dataclass(frozen=True, eq=False)
class CompletionContext:
    """The code around a cursor, and what follows from it. Each part is worked out when first asked.

    A token is an index into `before`, unless it is called an id.
    """

    view: BufferView
    language: Language
    words: Mapping[int, str]  # The buffer's spellings, by id.
    before: LexicalCode
    margin: int  # The cursor's column if no token stands before it on its line, or else -1.
    after: LexicalCode
    source: SkeletonSource

    def adopt(self, earlier: "CompletionContext") -> None:
        """Take over what still holds of an earlier context, as it does while a name is typed."""
        is_same = earlier.view is self.view and earlier.margin == self.margin
        if is_same and all(map(np.array_equal, earlier.before, self.before)):
            known = vars(earlier).copy()
            vars(self).update({name: known[name] for name in known.keys() & _FROM_BEFORE})

    def spelling(self, token: int) -> str:
        """Spell an id of the buffer, the repository or the semantic model. Any other gives ""."""
        known = self.words.get(token) or self.view.index.lexicon.words.get(token)
        return known or self.resolved_names.get(token, "")

    @property
    def cursor(self) -> int:
        """The index of the token to come."""
        return len(self.before.ids)

    @cached_property
    def next_on_line(self) -> Hashes:
        """The id of the token after the cursor, if that is on the same line, or else nothing."""
        after = self.after.at(slice(1))
        return np.extract((after.margin < 0) & (after.category != Category.LAYOUT), after.ids)

    @cached_property
    def position(self) -> Position:
        """The cache model's counts at the cursor."""
        return Position(self.view.counts, self.before.ids)

    @cached_property
    def later_continuations(self) -> list[Ints]:
        """For n from 0: the tokens of `after` that follow the same n tokens as the cursor does."""
        return positions_after(self.after.ids, self.position.ids)

    @cached_property
    def similar(self) -> SimilaritySearch:
        """The places that resemble the cursor's, in the buffer and in other files."""
        view, before = self.view, ShapedText.of(self.before)
        concordance = view.index.concordance
        return SimilaritySearch(before, self.margin >= 0, concordance, view.counts, view.file)

    @cached_property
    def analogies(self) -> Analogies:
        """The tokens that similar places may vote for."""
        return Analogies(self.similar.before)

    @cached_property
    def votes(self) -> dict[str, Votes]:
        """What each source of similar places votes for."""
        return {name: self.analogies.votes(places) for name, places in self.similar.sources.items()}

    @cached_property
    def outline(self) -> Outline:
        """The structure of the code so far. Its last token stands in for the one to come."""
        return Outline(self.before.plus(0, Category.OTHER, self.margin), self.language.semantics)

    @cached_property
    def statement(self) -> LexicalCode:
        """The cursor's statement, up to the cursor."""
        return self.before.at(slice(self.outline.statements[-1], None))

    @cached_property
    def names(self) -> Ints:
        """The tokens that are names."""
        return np.flatnonzero(self.outline.is_name)

    @cached_property
    def heading_names(self) -> Ints:
        """The names in the headings of the open blocks."""
        return self.outline.names_in(self.outline.headings)

    @cached_property
    def statement_names(self) -> Ints:
        """The names in the cursor's statement."""
        return self.names[self.names.searchsorted(self.outline.statements[-1]) :]

    @cached_property
    def function_start(self) -> int:
        """The first token of the function around the cursor.

        That is the outermost open heading with parameters, or else the innermost heading, or else
        the cursor's statement.
        """
        outline, containers = self.outline, keywords_of(self.language.family).containers
        bounds = np.append(outline.statements, self.cursor)
        for heading in outline.headings:
            code = self.before.at(slice(bounds[heading], bounds[heading + 1]))
            if (code.category == Category.ROUND).any() and not code.among(containers).any():
                return int(bounds[heading])
        return int(bounds[outline.headings[-1] if len(outline.headings) else -2])

    @cached_property
    def callee(self) -> Hashes:
        """The id of the name before the innermost open bracket, or 0, as an array of one."""
        return self.outline.callees(np.array([self.cursor]))

    @cached_property
    def argument(self) -> int:
        """The number of the cursor's argument: how many commas stand directly in its bracket."""
        bracket = self.outline.bracket
        inside = slice(max(bracket[-1], 0), self.cursor)
        is_comma = (self.before.ids[inside] == _COMMA) & (bracket[inside] == bracket[-1])
        return int(is_comma.sum()) if self.outline.in_list[-1] else 0

    @cached_property
    def begins_argument(self) -> bool:
        """Whether the cursor is just after the opening bracket of a call, or a comma in one."""
        bracket, code = self.outline.bracket[-1], self.before
        is_in_call = bool(self.callee[0]) and code.category[bracket] == Category.ROUND
        return is_in_call and (bracket == self.cursor - 1 or code.ids[-1] == _COMMA)

    @cached_property
    def names_function(self) -> bool:
        """Whether the cursor follows a keyword such as `def`."""
        return bool(self.statement.among(keywords_of(self.language.family).functions)[-1:].any())

    def _resolve(self, purpose: Purpose) -> NamesAtCursor | None:
        """Ask the semantic model, which takes a few milliseconds."""
        if not (files := self.view.index.files):
            return None
        text, offset = skeleton(
            self.source, self.outline, self.after, self.language, self.words, purpose
        )
        return resolve(
            files, self.view.path, self.language, text, offset, self.view.index.words_after
        )

    @cached_property
    def resolution(self) -> NamesAtCursor | None:
        """The semantic model's answer, only where it may know which names fit.

        That is where an argument begins, after a dot, where a function is named, and in an import.
        """
        if self.begins_argument:
            return None if self.source.written else self._resolve(Purpose.ARGUMENT)
        keywords = keywords_of(self.language.family)
        is_import = self.statement.among(keywords.imports)[:1].any()
        if self.outline.is_member[-1] or self.names_function or is_import:
            return self._resolve(Purpose.MEMBERS)
        return None

    @cached_property
    def bare_resolution(self) -> NamesAtCursor | None:
        """The semantic model's answer at any cursor, to tell whether a bare name is defined."""
        return self._resolve(Purpose.BARE_NAME)

    @cached_property
    def parameters(self) -> list[str]:
        """The names of the callee's parameters, if an argument begins here."""
        signature = self.begins_argument and self.resolution and self.resolution.signature
        return [parameter.name for parameter in signature.parameters] if signature else []

    @cached_property
    def resolved_names(self) -> dict[int, str]:
        """The members or parameters that the semantic model knows to fit, by id."""
        members = self.resolution.members if self.resolution else ()
        keywords = self.resolution.keywords if self.resolution and self.begins_argument else ()
        return {
            token_id(name): name
            for name in (*members, *self.parameters, *keywords)
            if category_of(name, self.language) <= Category.KEYWORD
        }

    @property
    def _statement_offset(self) -> int:
        first, source = self.outline.statements[-1], self.source
        return int(source.before[first]) if first < len(source.before) else source.cursor

    @property
    def statement_text(self) -> str:
        """The cursor's statement as it is written, long strings included."""
        start = max(self._statement_offset, self.source.cursor - _LONGEST_TEXT)
        return self.source.text[start : self.source.cursor] + self.source.written

    @property
    def comment(self) -> str:
        """The text between the cursor's statement and the line of the token before that."""
        first = min(self.outline.statements[-1], len(self.source.before))
        # Layout tokens have no offset, so the last real token is sought among several.
        previous = self.source.before[max(first - 4, 0) : first].max(initial=0)
        between = self.source.text[previous : self._statement_offset]
        return between.partition("\n")[2][-_LONGEST_TEXT:]

    @cached_property
    def _receivers(self) -> tuple[Ints, Hashes]:
        """After a dot: all members, the cursor last, and what each is asked of."""
        members = np.flatnonzero(self.outline.is_member)
        return members, self.outline.receivers(members)

    @cached_property
    def receiver(self) -> int:
        """The id of the receiver's type, as `Outline.receivers` guesses it, or 0 after no dot."""
        if not self.outline.is_member[-1]:
            return 0
        _, receivers = self._receivers
        return int(receivers[-1])

    @cached_property
    def receiver_members(self) -> Ints:
        """After a dot: the earlier members that were asked of the same type of receiver."""
        if not self.outline.is_member[-1]:
            return np.zeros(0, int)
        members, receivers = self._receivers
        return np.extract(receivers[:-1] == receivers[-1], members[:-1])

    @cached_property
    def related(self) -> dict[str, tuple[Hashes, Ints]]:
        """The names that other files relate to what is near the cursor.

        For each of the ranker's questions, this holds the names' ids and their numbers of files.
        """
        ids, category = self.before.ids, self.outline.code.category
        receiver, callee, headings = self.receiver, self.callee.tolist(), self.heading_names
        classes = ids[headings[category[headings] == Category.CAPITALISED][:_MOST_OWNERS]].tolist()
        if receiver and receiver not in ids_of(self.language.semantics.receivers).tolist():
            classes = []  # The member is asked of something other than `self`.
        functions = ids[headings[category[headings + 1] == Category.ROUND][:_MOST_OWNERS]]
        locations, previous = location_ids(self.view.path), self.position.ids[-1]
        in_folder, in_namesakes = (locations ^ previous).tolist()
        questions = {
            "defined_by_receiver": (Relation.DEFINES, [receiver]),
            "asked_of_receiver": (Relation.IS_ASKED, [receiver]),
            "defined_by_class": (Relation.DEFINES, classes),
            "defined_by_statement": (Relation.DEFINES, ids[self.statement_names[-3:]].tolist()),
            "accepted_by_callee": (Relation.ACCEPTS, callee),
            "passed_to_callee": (Relation.IS_PASSED, callee),
            "accepted_by_function": (Relation.ACCEPTS, functions.tolist()),
            "next_in_function": (Relation.USES, (functions ^ previous).tolist()),
            "next_name": (Relation.PRECEDES, ids[self.names[-1:]].tolist()),
            "in_folder": (Relation.HOLDS, locations[:1].tolist()),
            "next_in_folder": (Relation.CONTINUES, [in_folder]),
            "next_in_namesakes": (Relation.CONTINUES, [in_namesakes]),
        }
        relations, file = self.view.index.relations, self.view.file
        return {
            question: relations.of(relation, set(owners), without=file)
            for question, (relation, owners) in questions.items()
        }
