"""Reads one move of a player's: in a declared form if it can, and otherwise as a sentence."""

import re

from msgspec.structs import replace

from referee.core.chat.call import ChatCall
from referee.core.contract.game import Move
from referee.core.decks.kinds import kind_of
from referee.core.decks.layouts.card_list import CardList
from referee.core.grammar.domains.domain import Scope
from referee.core.grammar.keywords import Scan, is_readable
from referee.core.grammar.parser import Doubts, Reading
from referee.core.grammar.sentences.reader import Setting
from referee.core.match.disclosure import known_prompt, may_refuse_in_room, may_treat_players_apart
from referee.core.match.live import LiveMatch
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import has_words, is_question, key, split

_CLAUSE_END = re.compile(r"[,.!?*\u2600-\u27bf\U0001f000-\U0001faff]+(?= |$)| [:;]-?[()DP]| - ")
_ADDRESS = re.compile("[,:]")
_MOST_CLAUSES = 4


class MoveReader:
    """A reader serves one position: make another after each move."""

    def __init__(self, call: ChatCall, live: LiveMatch, seat: Seat) -> None:
        self.call, self.live, self.seat = call, live, seat
        self.people = call.engine.presence.names_in(live.match)
        self._prompt = live.prompt_for(seat)
        self._open_moves = self._prompt.moves if self._prompt else ()
        self._list_kind = kind_of(live.rulebook)

    def read(self, text: str) -> Reading | None:
        declared = self.declared(self.live.grammar.scan(text))
        if declared and declared.move:
            return declared
        is_meant = not (declared and declared.offer)
        return better_of(declared, self.sentence(text, Setting(is_meant=is_meant)))

    def checked(self, move: Move) -> Reading:
        """Check that a move is still legal; return a result holding the move or why it is not."""
        form = self.live.grammar.forms[type(move)]
        if type(move) not in self._open_moves:
            return Reading(form, doubts=Doubts(closed=True))
        try:
            form.write(move, self.live.scope(self.seat))
        except Refusal as refusal:
            return Reading(form, refusal=str(refusal))
        return Reading(form, move)

    def declared(self, scan: Scan | None) -> Reading | None:
        if scan and self.people.are_confusable:
            scan = self.live.grammar.scan(scan.text, cut=self.people.words_of)
        if scan is None:
            return None
        if roster := self._saved_roster(scan):
            return roster
        scope = self._scope(scan.text)
        reading = self.live.grammar.read(scan, scope, self._open_moves)
        return reading and self._offered_if_name_is_near(reading, scan.text, scope)

    def sentence(self, text: str, setting: Setting) -> Reading | None:
        live, seat = self.live, self.seat
        if not is_readable(text, split(text)):
            return None
        # A hidden move is not looked for in the room's talk, where "oh, I see bob" would spend it.
        is_in_public = not (self.call.here.private or may_treat_players_apart(live.match))
        prompt = known_prompt(live, seat, private=not is_in_public)
        scope = self._scope(text)
        reading = live.rulebook.sentences.read(text, live.position(scope, prompt), setting)
        if reading is None or self._is_said_to_its_object(reading, text, scope):
            return None
        if is_in_public and not may_refuse_in_room(live, seat, reading.form.move):
            return None
        if live.rulebook.info.manual:  # Every move is legal, so only its verb can vouch for one.
            if reading.form.verb.removesuffix("e") not in text.lower():
                return None
            if self.declared(live.grammar.scan(text)) and not is_question(text):
                return None
            if reading.move:
                return reading.as_offer(live.grammar.write(reading.move, scope))
        return self._offered_if_name_is_near(reading, text, scope)

    def notation_among(self, text: str) -> Reading | None:
        """Offer the one clause of a line that is a move in a game's own notation: `hmm, Nf3?`."""
        grammar = self.live.grammar
        clauses = list(filter(has_words, _CLAUSE_END.split(text))) if grammar.has_notation else []
        readings = {
            each: self.declared(grammar.scan(each.strip())) for each in clauses[:_MOST_CLAUSES]
        }
        legal = [(each, r) for each, r in readings.items() if r and r.move and r.form.texts]
        if len(legal) != 1 or not is_readable(text, split(text)):
            return None
        ((typed, reading),) = legal
        is_late = len(clauses) > 1 and not self.call.incoming.is_for_us
        return replace(reading.as_offer(typed.strip()), is_guess=True, is_late=is_late)

    def _scope(self, text: str) -> Scope:
        scope, kind = {**self.live.scope(self.seat), "people": self.people}, self._list_kind
        is_wanted = kind and (kind.form.move in self._open_moves or kind.verb in text.lower())
        if kind and kind.is_deck and is_wanted:
            scope["saved_decks"] = self.call.shelf.saved(kind)
        return scope

    def _saved_roster(self, scan: Scan) -> Reading | None:
        """Parse `pick NAME` as a move that picks the roster of that name, or return `None`."""
        kind = self._list_kind
        if kind is None or kind.is_deck or not kind.form.is_called(scan.words[0]):
            return None
        roster = kind.named(" ".join(scan.words[1:]), self.call.shelf.saved(kind))
        if not roster:
            return None
        if kind.form.move not in self._open_moves:
            return Reading(kind.form, doubts=Doubts(closed=True), is_secret=True)
        return kind.judge(CardList(tuple(roster)), (self.live, self.seat)).reading()

    def _offered_if_name_is_near(self, reading: Reading, text: str, scope: Scope) -> Reading:
        """Return the parsed move, held for confirmation if a player's name in it was inexact."""
        if reading.move is None or not (near := self.people.nearly_named_in(text)):
            return reading
        written, cards = self.live.grammar.write(reading.move, scope), self.live.cards.keys
        meant = near.intersection(self.people.named_in(written))
        if all(key(self.people.names[seat]) in cards for seat in meant):
            return reading
        return reading.as_offer(written)

    def _is_said_to_its_object(self, reading: Reading, text: str, scope: Scope) -> bool:
        """Return whether the line is talk to the player the move would target: `carol, vote`."""
        first = key(_ADDRESS.split(text)[0])
        addressed = {key(self.people.names[seat]) for seat in self.people.spelt_by([first])}
        if not addressed or text.lower().count(first) > 1:
            return False
        meant = self.live.grammar.write(reading.move, scope) if reading.move else reading.offer
        return not addressed.isdisjoint(map(key, meant.split()[1:]))


def better_of(declared: Reading | None, sentence: Reading | None) -> Reading | None:
    """Choose the strict parse, unless the plain-English parse is confident and more useful."""
    if declared is None or sentence is None:
        return declared or sentence
    if declared.doubts.empty_slots and not declared.offer and sentence.refusal:
        return sentence  # To say that it is not complete would suggest that it could be.
    if sentence.is_guess:  # It is better only than words that the form could not place.
        is_mended = sentence.offer and not (sentence.leaves_out or sentence.is_late)
        return (
            sentence
            if is_mended and declared.doubts.foreign_names and sentence.form is declared.form
            else declared
        )
    is_better = sentence.move or sentence.gap or (declared.offer and sentence.refusal)
    return sentence if is_better else declared
