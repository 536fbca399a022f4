"""Who may change a match by hand, and what follows when they do."""

from dataclasses import dataclass

from referee.core.contract.game import Move, Outcome
from referee.core.contract.results import winners
from referee.core.engine.play.playing import Playing
from referee.core.engine.play.voting import Voting
from referee.core.match.by_hand import Aside
from referee.core.match.live import LiveMatch
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat


@dataclass
class Adjusting:
    play: Playing
    votes: Voting

    def adjust(self, live: LiveMatch, seat: Seat, adjustment: Move) -> None:
        """Make an adjustment, or first ask those whom it defeats, as they could not object."""
        rehearsal = self.play.matches.read(live.match.id)
        rehearsal.adjust(seat, adjustment)
        sides, unbeaten = live.game.table.sides, _unbeaten(rehearsal)
        people = set(live.match.humans()).intersection(live.contenders())
        if losers := sorted(each for each in people - unbeaten if sides[each] != sides[seat]):
            self.votes.propose_adjustment(live, seat, adjustment, losers)
        else:
            self.play.adjust(live, seat, adjustment)

    def object(self, live: LiveMatch, seat: Seat) -> None:
        """Take back the latest step, if it is another player's adjustment."""
        _check_may_act(live, seat)
        undo = live.match.play.undo
        if undo is None or not undo.is_adjustment:
            raise Refusal("I can take an adjustment back only until play goes on. !adjust it back.")
        if undo.seat == seat:
            raise Refusal("That adjustment is your own. !adjust it back.")
        live.object(seat)
        self.play.advance(live)

    def set_aside(self, live: LiveMatch, seat: Seat, aside: Aside) -> None:
        """Roll, flip or note something. That changes no state, so any match allows it."""
        _check_may_act(live, seat)
        live.aside(seat, aside)
        self.play.advance(live)


def _unbeaten(live: LiveMatch) -> set[Seat]:
    """Return the seats that have won or, while the match goes on, still can."""
    if isinstance(live.status, Outcome):
        return set(winners(live.status, live.game.table.sides))
    return set(live.contenders())


def check_may_adjust(live: LiveMatch, seat: Seat) -> None:
    if not live.rulebook.info.adjustments:
        raise Refusal(f"{live.rulebook.info.title} has no adjustments.")
    if not live.is_by_hand:
        raise Refusal(f"{live.title} has no by-hand card. To adjust one anyway: !new manual=on")
    _check_may_act(live, seat)
    if any(prompt.preparing for prompt in live.prompts):
        raise Refusal("There is nothing to adjust until play has begun.")


def _check_may_act(live: LiveMatch, seat: Seat) -> None:
    if seat not in live.contenders():
        raise Refusal("You are out of the match.")
    if live.match.paused:
        raise Refusal(f"{live.title} is paused. !resume carries on.")
    if live.match.is_guided:
        raise Refusal("Not during the tutorial. To play on freely: !tutorial stop")
