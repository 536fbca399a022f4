"""Werewolf for Referee: secret roles, nights that are played in private, and timed phases."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

import referee
from referee import Move, OneOf, Option, Outcome, Prompt, Record, Seat, Timer, Turn, listing

RULES = """
One player in four is secretly a wolf. The village wins when the wolves are dead, and the wolves
when they are as many as the rest. The dead win with their side, and their roles are shown.

## Night
Send your move to the referee in private. The wolves kill whoever one of them named last, or anyone
if none did, and can howl to each other. The seer learns one player's role. The doctor protects one
player from the wolves. A night always runs its full time, so that its length tells nothing.

## Day
Talk, and vote in the room. You can change your vote. When time is up, whoever has the most votes
is banished; in a tie, nobody is. The day ends early once all have voted and most agree.
"""
WOLF, SEER, DOCTOR, VILLAGER, UNKNOWN = "wolf", "seer", "doctor", "villager", "?"


class Options(Record):
    night: Annotated[int, Meta(ge=5, le=86400, description="seconds in a night")] = 60
    day: Annotated[int, Meta(ge=5, le=86400, description="seconds in a day")] = 240


class Village(Record):
    """The state; and, with `UNKNOWN` roles and only some of the choices, a view of it."""

    roles: list[str]
    alive: list[Seat]
    phase: int = 0
    choices: dict[Seat, Seat] = {}
    """Whom each has named in this phase, the latest last."""
    seen: list[Seat] = []
    fled: list[Seat] = []

    @property
    def is_night(self) -> bool:
        return self.phase % 2 == 0

    def wolves(self) -> list[Seat]:
        return [seat for seat in self.alive if self.roles[seat] == WOLF]


def roles_for(players: int) -> list[str]:
    special = [WOLF] * (players // 4) + [SEER, DOCTOR]
    return special + [VILLAGER] * (players - len(special))


def living(view: Village, seat: Seat, table: referee.Table[Options]) -> list[Option]:
    names = enumerate(table.names)
    options = [Option(s, name, "" if s in view.alive else f"{name} is dead") for s, name in names]
    options[seat].aliases = ["me", "myself"]
    return options


def others(view: Village, seat: Seat, table: referee.Table[Options]) -> list[Option]:
    options = living(view, seat, table)
    options[seat].refusal = "That is you"
    return options


def prey(view: Village, seat: Seat, table: referee.Table[Options]) -> list[Option]:
    options = living(view, seat, table)
    for wolf in view.wolves():
        options[wolf].refusal = "Wolves do not eat wolves"
    return options


class Kill(Move):
    """As a wolf, name tonight's victim."""

    syntax, example, secret = "kill|eat {player}", "kill bob", True
    player: Annotated[Seat, OneOf(prey)]


class Howl(Move):
    """As a wolf, talk to the other wolves at night."""

    syntax, example, secret = "howl {words}", "howl Who shall it be?", True
    words: Annotated[str, referee.Text()]


class See(Move):
    """As the seer, learn a player's role."""

    syntax, example, secret = "see|inspect {player}", "see bob", True
    player: Annotated[Seat, OneOf(others)]


class Protect(Move):
    """As the doctor, keep a player safe tonight."""

    syntax, example, secret = "protect|save {player}", "protect bob", True
    player: Annotated[Seat, OneOf(living)]


class Vote(Move):
    """By day, vote to banish a player."""

    syntax = ("vote|banish|lynch [for] {player}", "my vote is [for] {player}")
    example = "vote bob"
    player: Annotated[Seat, OneOf(others)]


class Accuse(Move):
    """Vote, and say why."""

    syntax, example = "[i] vote [for] {player} because {why}", "vote bob because he is quiet"
    player: Annotated[Seat, OneOf(others)]
    why: Annotated[str, referee.Text()]


class Unvote(Move):
    """Withdraw your vote."""

    syntax, example = ("unvote|abstain", "vote nobody"), "unvote"


AT_NIGHT = {WOLF: Kill, SEER: See, DOCTOR: Protect}


class Werewolf(referee.Game[Village, Village]):
    info = referee.GameInfo(
        name="werewolf",
        title="Werewolf",
        summary="Find the wolves before they eat the village",
        rules=RULES,
        seats=(5, 16),
        options=Options,
        state=Village,
        moves=[Vote, Accuse, Unvote, Kill, Howl, See, Protect],
    )

    def setup(self, turn: Turn) -> Village:
        roles = roles_for(len(self.table.names))
        turn.rng.shuffle(roles)
        state, wolves = Village(roles, list(range(len(roles)))), roles.count(WOLF)
        for seat in state.alive:
            turn.show_hand(seat)
        pack = f"{wolves} wolves" if wolves > 1 else "a wolf"
        turn.say(f"Among you are {pack}, a seer and a doctor.")
        self._announce_phase(state, turn)
        return state

    def status(self, state: Village) -> list[Prompt] | Outcome:
        wolves = len(state.wolves())
        if not 0 < wolves < len(state.alive) - wolves:
            pack = [seat for seat, role in enumerate(state.roles) if role == WOLF]
            side = [s for s in range(len(state.roles)) if (s in pack) == bool(wolves)]
            names = listing(self.table.names[seat] for seat in pack)
            roles = zip(self.table.names, state.roles, strict=True)
            others = listing(
                f"{name} was the {role}" for name, role in roles if role in (SEER, DOCTOR)
            )
            reason = f"The village is {'overrun by' if wolves else 'rid of'} {names}; {others}"
            return Outcome(reason=reason, winners=[s for s in side if s not in state.fled])
        if not state.is_night:
            text = "the village votes"
            return [
                Prompt(seat, [Vote, Accuse, Unvote], text, optional=True) for seat in state.alive
            ]
        return [prompt for seat in state.alive for prompt in self._night_prompts(state, seat)]

    def _night_prompts(self, state: Village, seat: Seat) -> Iterator[Prompt]:
        kind, has_chosen = AT_NIGHT.get(state.roles[seat]), seat in state.choices
        if kind and not (kind is See and has_chosen):  # The others can change their minds.
            text = f"{{player}} to choose whom to {kind.__name__.lower()} tonight"
            yield Prompt(seat, [kind], text, optional=has_chosen, hidden=True)
        if kind is Kill and len(state.wolves()) > 1:
            yield Prompt(seat, [Howl], "{player} can howl", optional=True, hidden=True)

    def timer(self, state: Village) -> Timer:
        options = self.table.options
        return Timer(self.stage(state), options.night if state.is_night else options.day)

    def stage(self, view: Village) -> str:
        return f"{'night' if view.is_night else 'day'} {view.phase // 2 + 1}"

    def apply(self, state: Village, move: Move, turn: Turn) -> None:
        names, name = self.table.names, self.table.names[turn.seat]
        if not isinstance(move, Howl):
            state.choices.pop(turn.seat, None)
        if isinstance(move, Kill | See | Protect | Vote | Accuse):
            state.choices[turn.seat] = move.player
        match move:
            case Howl(words):
                self._tell_pack(state, turn, f"{name} howls: {words}")
            case Kill(player):
                self._tell_pack(state, turn, f"{name} would kill {names[player]}.")
            case See(player):
                state.seen.append(player)
                turn.tell(turn.seat, f"{names[player]} is a {state.roles[player]}.")
            case Unvote():
                turn.say(f"{name} abstains.")
            case Vote(player) | Accuse(player):
                votes = Counter(state.choices.values())
                turn.say(f"{name} votes for {names[player]}, who has {votes[player]}.")
                if votes.total() == len(state.alive) < 2 * max(votes.values()):
                    self.time_up(state, turn)

    def _tell_pack(self, state: Village, turn: Turn, text: str) -> None:
        for wolf in state.wolves():
            turn.tell(wolf, text)

    def time_up(self, state: Village, turn: Turn) -> None:
        if state.is_night:
            chosen = {state.roles[seat]: player for seat, player in state.choices.items()}
            anyone = turn.rng.choice([s for s in state.alive if s not in state.wolves()])
            if (victim := chosen.get(WOLF, anyone)) == chosen.get(DOCTOR):
                turn.say("Everyone wakes.")
            else:
                self._remove(state, victim, "was killed in the night", turn)
        else:
            votes = Counter(state.choices.values())
            leaders = [seat for seat, count in votes.items() if count == max(votes.values())]
            if len(leaders) == 1:
                self._remove(state, leaders[0], "is banished", turn)
            else:
                turn.say("Nobody is banished.")
        state.phase, state.choices = state.phase + 1, {}
        if not isinstance(self.status(state), Outcome):
            self._announce_phase(state, turn)

    def _announce_phase(self, state: Village, turn: Turn) -> None:
        alive = listing(self.table.names[seat] for seat in state.alive)
        task = "the village sleeps" if state.is_night else f"{alive} can vote NAME"
        turn.say(f"It is {self.stage(state)}, for {self.timer(state).seconds} seconds: {task}.")

    def _remove(self, state: Village, seat: Seat, how: str, turn: Turn) -> None:
        state.alive.remove(seat)
        state.choices = {s: named for s, named in state.choices.items() if seat not in (s, named)}
        turn.say(f"{self.table.names[seat]}, a {state.roles[seat]}, {how}!")

    def leave(self, state: Village, turn: Turn) -> None:
        if turn.seat in state.alive:
            state.fled.append(turn.seat)
            self._remove(state, turn.seat, "flees the village", turn)

    def is_out(self, state: Village, seat: Seat) -> bool:
        return seat not in state.alive

    def observe(self, state: Village, seat: Seat | None) -> Village:
        role = None if seat is None else state.roles[seat]
        own, seen = state.wolves() if role == WOLF else [seat], state.seen if role == SEER else []
        hidden = set(state.alive).difference(own, seen)
        roles = [UNKNOWN if s in hidden else each for s, each in enumerate(state.roles)]
        choices = {s: named for s, named in state.choices.items() if s in own or not state.is_night}
        return replace(state, roles=roles, choices=choices, seen=seen)

    def imagine(self, view: Village, rng: Random) -> Village:
        left = list((Counter(roles_for(len(view.roles))) - Counter(view.roles)).elements())
        rng.shuffle(left)
        return replace(view, roles=[left.pop() if role == UNKNOWN else role for role in view.roles])

    def evaluate(self, view: Village, seat: Seat) -> float:
        """Any choice is better than none, and one against a known enemy is best."""
        if seat not in view.choices:
            return 0
        role = view.roles[view.choices[seat]]
        return 1 if role == UNKNOWN else 2 if (role == WOLF) != (view.roles[seat] == WOLF) else -1

    def hand(self, view: Village, seat: Seat) -> referee.Document:
        names = self.table.names
        known = [s for s in view.alive if s != seat and view.roles[s] != UNKNOWN]
        facts = [f"{names[s]} is a {view.roles[s]}." for s in known]
        if view.roles[seat] == WOLF and known:
            facts.append("At night, howl WORDS talks to the pack.")
        return [" ".join([f"You are a {view.roles[seat]}.", *facts])]

    def render(self, view: Village) -> referee.Document:
        names = self.table.names
        votes = {seat: f" (votes {names[named]})" for seat, named in view.choices.items()}
        alive = [names[seat] + votes.get(seat, "") for seat in view.alive]
        dead = [f"{names[s]} ({role})" for s, role in enumerate(view.roles) if s not in view.alive]
        return [f"Alive: {listing(alive)}", *[f"Dead: {listing(dead)}"] * bool(dead)]


def votes(call: referee.Call) -> None:
    view, table = call.view, call.table
    if not (isinstance(view, Village) and table) or view.is_night:
        raise referee.Refusal("Votes are cast by day, in a match of Werewolf.")
    tally = Counter(view.choices.values()).most_common()
    call.reply(listing(f"{table.names[seat]} {count}" for seat, count in tally) or "No votes yet.")


@referee.hookimpl
def referee_commands() -> list[referee.Command]:
    return [referee.Command("votes", "Counts today's votes in Werewolf.", votes)]


@referee.hookimpl
def referee_games() -> list[type[Werewolf]]:
    return [Werewolf]
