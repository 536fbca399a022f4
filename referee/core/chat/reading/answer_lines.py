"""Recognises answers to the referee's questions, and tries at answering that do not count."""

from dataclasses import replace

from referee.core.chat.acting.answering import Ask, Remind, answer
from referee.core.chat.acting.meanings import Meaning, Run, Talk
from referee.core.chat.acting.moving import Play
from referee.core.chat.commands import built_in
from referee.core.chat.dialogue import phrases, questions
from referee.core.chat.dialogue.questions import Invitation, MissingPart, OwnQuestion, WhichMatch
from referee.core.chat.reading import move_lines, requests
from referee.core.chat.reading.line import ChatLine
from referee.core.match.live import LiveMatch
from referee.core.values.messages import Person

_MOST_WORDS = 4
"""The longest answer that has no name and no verb in it."""


def reaction(line: ChatLine) -> Meaning | None:
    """Return the action for an emoji reaction: a yes or no to its question, or joining a lobby."""
    call, asked = line.call, line.call.incoming.reacts_to
    if not asked:
        return None
    still_open = {each.id: each for each in questions.open_to(call) if each.topic}
    question = next((still_open[id] for id in reversed(asked) if id in still_open), None)
    if question:
        return answer(call, question, is_yes=line.reply == "yes")
    here = call.engine.matches.open_in(call.here) if line.reply == "yes" else []
    meant = [live for live in here if live.match.invitation_id() in asked]
    if len(meant) == 1 and _has_a_seat_for(meant[0], call.person):
        return Run(replace(call, text="", match_id=meant[0].match.id), built_in("join"))
    return Talk(keeps_question=True)


def _has_a_seat_for(live: LiveMatch, person: Person) -> bool:
    match = live.match
    is_open = match.stage == "lobby" and not match.lobby.invited
    return is_open and len(match.players) < live.most_players and match.seat_of(person) is None


def bare_answer(line: ChatLine) -> Meaning | None:
    question = line.question if line.is_own_words and not line.is_question else None
    if question is None or (line.reply and line.call.prefixed):
        return None
    if isinstance(question, WhichMatch):
        return _match_number(line, question)
    if isinstance(question, MissingPart):
        return _missing_part(line, question)
    if isinstance(question, questions.Offer) and question.mends and not line.reply:
        return _missing_part(line, question.mends)
    replies = ["yes", "no", *(["accept", "decline"] if isinstance(question, Invitation) else [])]
    if line.reply not in replies or _answers_a_later_prompt(line):
        return None
    return answer(line.call, question, is_yes=line.reply in ("yes", "accept"))


def _answers_a_later_prompt(line: ChatLine) -> bool:
    plays = (each.play for each in line.attempts)
    return line.latest.is_to_move and any(play and play.is_legal_move for play in plays)


def _match_number(line: ChatLine, question: WhichMatch) -> Meaning | None:
    number = phrases.match_number_in(line.text)
    if number is None:
        asked = [live for live, _ in line.call.seats() if live.match.id in question.positions]
        named = line.call.named_among(asked)
        if len(named) != 1:
            return None
        number = named[0].match.id
    if number not in question.positions:
        return Ask(line.call, question)
    waiting = line.as_if(question.line, number)
    return move_lines.sentence(waiting) or requests.wish(waiting)


def _missing_part(line: ChatLine, question: MissingPart) -> Play | None:
    attempt = next(each for each in line.attempts if each.match == question.match)
    reader, gap, typed = attempt.reader, question.gap, attempt.chain[0]
    if reader is None or (len(line.words) > _MOST_WORDS and not attempt.may_be_move):
        return None
    chosen = phrases.chosen(gap, typed, reader.people, reader.people.names[reader.seat])
    is_chosen = len(chosen) == 1
    is_another_move = attempt.declared or (attempt.sentence and not attempt.sentence.is_guess)
    if not is_chosen and (is_another_move or phrases.is_chatty(typed)):
        return None
    # What is not a listed choice may be an alias, several names, or a name that is not allowed.
    text = gap.filled(chosen[0] if is_chosen else typed)
    first = reader.read(text)
    if not is_chosen and (first is None or first.is_guess or first.gap == gap):
        return None
    # Whether a secret question was asked at all may hang on a hand, so it refuses nothing.
    if not is_chosen and question.is_secret and first and first.move is None:
        return None
    then = [text if each == gap.filled("") else each for each in question.then]
    chain = [text, *then, *attempt.chain[1:]]
    return Play(line.call, reader.live, reader.seat, chain, first, answers=question)


def late_answer(line: ChatLine) -> Meaning | None:
    """Return a command to run or a reminder for an out-of-turn yes, no or the like, or `None`."""
    call, reply = line.call, line.reply
    if reply is None:
        return None
    if reply == "ready":
        is_paired = any(live.match.series.tournament for live in call.invitations(call.here))
        return Run(replace(call, text=""), built_in(reply)) if is_paired else None
    waiting = [each for each in questions.open_to(call) if each.topic]
    if line.may_be_for_us and not (call.here.private and waiting):
        command = Run(replace(call, text="", typed_name=reply), built_in(reply))
        return command if waiting or line.question is None else None
    if not call.here.private:  # There, nobody is reminded of what only they have forgotten.
        kinds = {"yes": (questions.Ballot, Invitation), "no": ()}.get(reply, (Invitation,))
        waiting = [each for each in waiting if isinstance(each, kinds)]
    return Remind(call, waiting, reply) if waiting else None


def failed_answer(line: ChatLine) -> Ask | None:
    """Return an action to repeat the pending question if the line was for us, or `None`."""
    question = line.question if line.call.incoming.is_for_us and not line.call.prefixed else None
    if not isinstance(question, OwnQuestion) or line.call.incoming.unplayable:
        return None
    # Whether a secret question was asked at all may hang on a hand.
    return Ask(line.call, question) if line.call.here.private or not question.is_secret else None
