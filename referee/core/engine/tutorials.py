"""Starting a guided match, which is an ordinary one with a script, and leaving its script."""

from referee.core.engine import lobby, seating
from referee.core.engine.engine import Engine
from referee.core.engine.play import advance
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.match.options import read_terms
from referee.core.match.rulebook import Rulebook
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming

_SEED = b"tutorial"


def begin(engine: Engine, rulebook: Rulebook, asker: Incoming) -> None:
    tutorial, person = rulebook.info.tutorial, asker.person
    assert tutorial
    terms = read_terms(rulebook, tutorial.options)
    live = lobby.open_match(engine, asker.origin, rulebook, terms, asker.thread)
    learner = seating.seat_person(engine, live, person)
    computer = seating.seat_computer(live, "easy", person)
    live.match.is_guided, live.match.recorded = True, False
    live.start(_SEED)
    for _ in tutorial.opening:
        if lesson := next_lesson(live):
            live.play(lesson.step.seat, lesson.move)
    if next_lesson(live) is None:
        raise Refusal(f"The tutorial of {rulebook.info.title} does not fit the cards used here.")
    for turn in live.turns:
        turn.said, turn.told = [], []
    advance(
        engine,
        live,
        f"{live.title} begins: a tutorial for {learner.name}, against {computer.name}.",
    )


def stop(engine: Engine, live: LiveMatch) -> None:
    live.match.is_guided = False
    advance(engine, live, "The rest of the match is yours to play.", afresh=True)
