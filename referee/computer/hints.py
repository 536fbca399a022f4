"""A good move for a person, found and described from their own view alone."""

from functools import partial
from itertools import takewhile
from random import Random

from referee.computer import search
from referee.core.contract.game import Move, Turn, supplies
from referee.core.match.errands import Hint, Question, question_for
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.values.documents import Code, Line
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat

_REHEARSALS = 8


def hint_for(live: LiveMatch, seat: Seat) -> Hint:
    prompt = live.required_of(seat) or live.prompt_for(seat)
    if prompt is None:
        return Hint(Line(["It is not your move."]))
    question, lesson = question_for(live, prompt, "hard"), next_lesson(live)
    move = lesson.move if lesson and lesson.step.seat == seat else search.choose(question)
    if move is None:
        return Hint(Line(["Hint: I would do nothing just now."]))
    try:
        text = live.grammar.write(move, live.scope(seat))
    except Refusal:  # A default need not be a move that could be typed.
        return Hint(Line(["I have no hint for this move."]))
    opening, effect = "Hint: ", ""
    if not supplies(question.game, "imagine"):
        opening = "I cannot judge this game, but this is legal: "
    elif prompt.preparing and move == prompt.default:
        opening = "I do not weigh this choice. For a start, this will do: "
    else:
        effect = _sure_effect(live, question, move)
    line = Line([opening, Code(text)])
    if effect:
        line.spans.append(f" | If you do: {effect}")
    return Hint(line, move)


def _sure_effect(live: LiveMatch, question: Question, move: Move) -> str:
    """Simulate the move several times, and return the opening narration that all runs share."""
    game, tellings = question.game(question.table), []
    for number in range(_REHEARSALS):
        rng = Random(number)
        state = live.rulebook.copy(game.imagine(question.view, rng))
        turn = Turn(question.prompt.seat, partial(Random, rng.random()))
        try:
            game.apply(state, move, turn)
        except Refusal:
            return ""
        tellings.append(turn.said)
    agreed = takewhile(lambda ways: len(set(ways)) == 1, zip(*tellings, strict=False))
    return " ".join(ways[0] for ways in agreed)
