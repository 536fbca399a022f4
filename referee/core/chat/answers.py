"""Lines that a player puts to the referee: answers to its questions, and requests."""

from collections.abc import Mapping
from dataclasses import replace

from referee.core.chat import questions, rules_search
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import CommandLine, DeclineLine, MoveLine, RequestLine, UnclearLine
from referee.core.chat.move_reading import read_move
from referee.core.chat.player_lines import PlayerLine
from referee.core.chat.questions import Asked
from referee.core.contract.command import Command
from referee.core.grammar.keywords import QUOTED_OR_FOREIGN
from referee.core.grammar.parser import Gap
from referee.core.grammar.sentences import short_lines
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat
from referee.core.values.text import key

LONGEST_ANSWER = 4  # Words, where none is a name or a verb.

Answer = MoveLine | CommandLine | RequestLine | DeclineLine | UnclearLine


def answer_in(line: PlayerLine, commands: Mapping[str, Command]) -> Answer | None:
    """To the referee's latest question, which may be a vote."""
    is_short = line.may_be_move or len(line.words) <= LONGEST_ANSWER
    if not is_short or line.is_question or not _is_playable(line):
        return None
    is_yes, is_no = short_lines.is_yes(line.words), short_lines.is_no(line.words)
    latest = questions.latest(line.call)
    asking = [seating for seating in line.seatings if latest and seating.match == latest.match]
    if not (asking or is_yes or is_no) or line.own is None:
        return None
    answer = _Answer(line, commands, *line.own)
    return answer.yes_or_no(is_yes) if is_yes or is_no else answer.other()


def reaction_in(call: ChatCall, commands: Mapping[str, Command]) -> Answer | None:
    """It answers only the message that it was put on, and only while that is still open."""
    for question in reversed(call.incoming.reacts_to):
        id = int(question.partition("/")[0])
        line = PlayerLine(replace(call, match_id=id), [s for s in call.seatings() if s.match == id])
        answer = _Answer(line, commands, *line.own).reaction(question) if line.own else None
        if answer:
            return answer
    return None


def request_in(line: PlayerLine, commands: Mapping[str, Command]) -> Answer | None:
    words = line.words
    if not _is_playable(line):
        return None
    if short_lines.asks_whose_turn(words):
        return _command(line, commands["turn"])
    if short_lines.asks_for_choices(words):
        return _command(line, commands["choices"])
    if term := short_lines.term_asked_about(words):
        return _explanation(line, commands, term)
    wanted = short_lines.request_in(words)
    if wanted is None or (line.is_question and wanted != "undo") or line.own is None:
        return None
    return RequestLine(line.call, *line.own, wanted)


def _explanation(line: PlayerLine, commands: Mapping[str, Command], term: str) -> Answer | None:
    """In a room, a word that the rules merely use may well be asked of someone else."""
    games, is_for_us = line.call.engine.games, line.call.incoming.is_for_us
    for rulebook in (games[s.game] for s in line.seatings if s.game in games):
        rules, is_card = rulebook.info.rules, key(term) in rulebook.cards.keys
        if not is_card and (uses := rules_search.with_abbreviation(rules, term)):
            return UnclearLine(line.call, f"{uses[0]} !rules {term.upper()} has more.")
        is_topic, in_game = rules_search.is_topic(rules, term), f"{rulebook.info.name} {term}"
        is_on_a_card = key(term) in rulebook.sentences.gate.names.whole and not is_topic
        if is_card or (is_on_a_card and (is_for_us or "do" in line.words)):
            return _command(line, commands["card"], in_game)
        is_noun = "a" in line.words or "an" in line.words
        if is_topic or (is_for_us and is_noun and rules_search.search(rules, term)):
            return _command(line, commands["rules"], in_game)
    return None


def _is_playable(line: PlayerLine) -> bool:
    call = line.call
    return bool(line.seatings) and not (
        call.incoming.unplayable or QUOTED_OR_FOREIGN.match(call.text)
    )


def _command(line: PlayerLine, command: Command, text: str = "") -> CommandLine:
    call = replace(line.call, text=text, typed_name=command.name)
    return CommandLine(call, command, may_be_talk=False)


class _Answer:
    def __init__(
        self, line: PlayerLine, commands: Mapping[str, Command], live: LiveMatch, seat: Seat
    ) -> None:
        self._line, self._commands, self._live, self._seat = line, commands, live, seat
        self._call = line.call
        self._asked = questions.open_in(line.call, live, seat)

    def yes_or_no(self, is_yes: bool) -> Answer | None:
        """Three things can be waiting for it: a vote, an offer, and a prompt such as "block?"."""
        line, match, is_command = self._line, self._live.match, self._call.prefixed
        offer = self._offer()
        vote = match.vote if match.vote and self._seat in match.vote.waiting else None
        move = line.sentence_move() if line.sentence and line.sentence.move else None
        if vote and not is_command and (offer or (move and vote.entries < match.entries)):
            vote = None
        if vote:
            return _command(line, self._commands["yes" if is_yes else "no"])
        if offer is None or (offer.is_hint and move and not is_yes):
            return None if is_command else move
        return self._to_offer(offer, is_yes)

    def _offer(self) -> Asked | None:
        asked = self._asked
        if asked is None or asked.gap:
            return None
        return asked if questions.is_latest(self._call, self._live, self._seat, asked) else None

    def reaction(self, question: str) -> Answer | None:
        match, word = self._live.match, self._call.text
        if match.vote and question == match.vote_id() and self._seat in match.vote.waiting:
            return _command(self._line, self._commands[word])
        if self._asked and question == self._asked.id:
            return self._to_offer(self._asked, word == "yes")
        return None

    def _to_offer(self, offer: Asked, is_yes: bool) -> Answer:
        if not is_yes:
            return DeclineLine(self._call, self._live, self._seat, offer.is_secret)
        if offer.command:
            confirmed = _command(self._line, self._commands[offer.command])
            return RequestLine(self._call, self._live, self._seat, offer.command, confirmed)
        return self._playing(offer.offer, offer)

    def other(self) -> MoveLine | None:
        asked = self._asked
        if asked and asked.offer and short_lines.is_assent(self._line.words) and self._offer():
            return self._playing(asked.offer, asked)
        return self._filling(asked.gap, asked) if asked and asked.gap else None

    def _filling(self, gap: Gap, asked: Asked) -> MoveLine | None:
        line, typed = self._line, self._line.chain[0]
        chosen = short_lines.chosen(gap, typed, self._live.match.players[self._seat].name)
        if len(chosen) == 1:
            return self._playing(gap.filled(chosen[0]), asked)
        if line.declared or (line.sentence and not line.sentence.is_guess):
            return None  # It is another move.
        # An alias, several names, or a name that is not allowed.
        answer = self._playing(gap.filled(typed), asked)
        reading = answer.first
        if reading is None or reading.is_guess or reading.gap == gap:
            return None
        # Whether a secret question was asked at all may hang on a hand, so it refuses nothing.
        return None if asked.is_secret and reading.move is None else answer

    def _playing(self, text: str, asked: Asked) -> MoveLine:
        repeated = asked.gap and asked.gap.filled("")
        then = [text if each == repeated else each for each in asked.then]
        first = read_move(self._call, self._live, self._seat, text)
        chain = [text, *then, *self._line.chain[1:]]
        return MoveLine(self._call, self._live, self._seat, chain, first, answers=asked)
