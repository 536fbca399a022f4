"""Which game a line means, of those that its room offers."""

from collections.abc import Callable
from typing import NamedTuple

from referee.core.engine.engine import Engine
from referee.core.match.rulebook import Rulebook, with_pool
from referee.core.values.errors import Refusal
from referee.core.values.messages import Incoming
from referee.core.values.text import did_you_mean, key, listing, matching, quoted

_LONGEST_TITLE = 6  # Words.


class GameChoice(NamedTuple):
    engine: Engine
    incoming: Incoming
    text: str
    """The command's arguments."""

    def here(self) -> list[Rulebook]:
        """Return the games that can be played here."""
        offers, here = self.engine.settings.offers, self.incoming.origin
        return [rulebook for name, rulebook in self.engine.games.items() if offers(here, name)]

    def find(self, name: str) -> Rulebook | None:
        found = matching(key(name), self.here(), lambda game: (game.info.name, game.info.title))
        return found[0] if len(found) == 1 else None

    def called(self, name: str) -> Rulebook:
        if found := self.find(name):
            return found
        names = [rulebook.info.name for rulebook in self.here()]
        hint = did_you_mean(name, names) or f" The games are {listing(names) or 'none'}."
        raise Refusal(f"There is no game {quoted(name)} here.{hint}")

    def own_first(self) -> list[Rulebook]:
        seatings = self.engine.matches.seatings(self.incoming.person, self.incoming.room)
        own = [seating.game for seating in seatings]
        games = map(self.as_played, self.here())
        return sorted(games, key=lambda rulebook: rulebook.info.name not in own)

    def as_played(self, rulebook: Rulebook) -> Rulebook:
        """Return a game with the cards of the writer's newest match of it, if they are in one."""
        matches = self.engine.matches
        for seating in matches.seatings(self.incoming.person, self.incoming.room):
            if seating.game == rulebook.info.name and rulebook.info.cards:
                return with_pool(rulebook, matches.load(seating.match).cards)
        return rulebook

    def meant(self) -> tuple[list[Rulebook], str]:
        """Return the game named at the start of the text (else all games), and the rest of it."""
        rulebook, rest = self.named_first()
        return [self.as_played(rulebook)] if rulebook else self.own_first(), rest

    def named_first(self) -> tuple[Rulebook | None, str]:
        """Return the game whose name or title begins the arguments, and the words after it."""
        words = self.text.split()
        for length in range(min(len(words), _LONGEST_TITLE), 0, -1):
            typed = key(" ".join(words[:length]))
            for rulebook in self.here():
                if typed in (key(rulebook.info.name), key(rulebook.info.title)):
                    return rulebook, " ".join(words[length:])
        return None, self.text

    def having(self, things: str, has: Callable[[Rulebook], object]) -> tuple[list[Rulebook], str]:
        """Return `meant()` with only the games that pass `has`; refuse if none has `things`."""
        rulebooks, rest = self.meant()
        if having := list(filter(has, rulebooks)):
            return having, rest
        if others := listing(game.info.title for game in self.here() if has(game)):
            raise Refusal(f"{rulebooks[0].info.title} has no {things}, unlike {others}.")
        raise Refusal(f"No game here has {things}.")
