"""The one table by which every line is classified. The first recogniser that fits it decides."""

from collections.abc import Callable, Sequence

from referee.core.chat.acting.meanings import Meaning, Misfit, Talk
from referee.core.chat.reading import (
    answer_lines,
    card_lines,
    command_lines,
    list_lines,
    move_lines,
    position_questions,
    requests,
)
from referee.core.chat.reading.line import ChatLine
from referee.core.decks.drafts import STEP_WORDS
from referee.core.values.errors import Refusal

Recogniser = Callable[[ChatLine], Meaning | None]

_CUES = requests.CUES | STEP_WORDS | {"pass"}


def plain_talk(line: ChatLine) -> Talk | None:
    """Return `Talk` early for a line that cannot be a command, answer or move; else `None`."""
    if line.may_be_for_us or line.reply or line.open_tables:
        return None
    is_of_use = line.seatings and (
        line.latest.question
        or line.is_question
        or not _CUES.isdisjoint(line.words)
        or any(attempt.may_be_move for attempt in line.attempts)
    )
    return None if is_of_use else Talk()


RECOGNISERS: Sequence[Recogniser] = (
    answer_lines.reaction,  # A thumbs-up on a question.
    card_lines.of_begun_cards,  # God/Mage, between !set begin and !set done
    plain_talk,  # lol
    list_lines.mark_or_no_words,  # ---
    command_lines.with_prefix,  # !sheet
    list_lines.step,  # deck begin
    list_lines.whole_or_part,  # deck 20 Thor, 20 Zeus
    move_lines.over_allowance,  # A long line from someone who floods is not read.
    move_lines.legal_as_declared,  # Knuckles speed-defend 9
    move_lines.passing,  # pass, in a response window
    answer_lines.bare_answer,  # yes; Sonic; 5
    list_lines.any_line_of_draft,  # Draw, between deck begin and deck done
    move_lines.with_banned_card,  # pick Amy, after ban=Amy
    move_lines.faulty_as_declared,  # Knuckels speed-defend 99
    requests.again,  # same again
    command_lines.without_prefix,  # referee: sheet
    requests.question_about_play,  # whose turn is it?
    position_questions.about_a_figure,  # how much hp does sonic have?
    move_lines.sentence,  # I attack Knuckles with Sonic
    requests.wish,  # I resign
    move_lines.bare_text,  # Nf3; Paris
    move_lines.first_move,  # Paris, from someone with no seat
    answer_lines.late_answer,  # yes, after other talk
    command_lines.game_name,  # !sccg
    list_lines.away_from_match,  # deck Swarm, with no match that wants one
    answer_lines.failed_answer,  # referee: either
    move_lines.misshapen,  # play Wild blue, at a table with no rules
    command_lines.misfit,  # !shete
    move_lines.possible_move,  # Knuckles is next, Sonic
)


def recognise(line: ChatLine) -> Meaning:
    """Return what the line means. A line that no recogniser takes is talk."""
    try:
        for recogniser in RECOGNISERS:
            if meaning := recogniser(line):
                return meaning
        return Talk(is_free=not line.is_slow_to_read())
    except Refusal as refusal:  # It is not clear which match is meant, or that cannot load.
        return Misfit(str(refusal))
