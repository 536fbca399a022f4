"""House-made games that are only their moves, so that the reader meets many shapes of move.

They have no rules and no synonyms. A position says which moves are open, and never changes.
"""

from typing import Annotated

from referee import (
    Between,
    Document,
    GameInfo,
    Move,
    OneOf,
    OpenGame,
    Option,
    Prompt,
    Record,
    Seat,
    SomeOf,
    Table,
    Turn,
)


class Scene(Record):
    open: list[str] = []
    """The names of the classes of the open moves."""
    default: str = ""
    things: dict[str, list[str]] = {}
    """What can be named, by its kind."""
    least: int = 1
    most: int = 10


def one_of(kind: str) -> OneOf:
    return OneOf(lambda view: view.things.get(kind, ()))


def opponents(seat: Seat, table: Table[Record]) -> list[Option]:
    return [
        Option(s, name, "That is you" if s == seat else "") for s, name in enumerate(table.names)
    ]


Amount = Annotated[int, Between(lambda view: view.least, lambda view: view.most)]
Opponent = Annotated[Seat, OneOf(opponents)]


class Toy(OpenGame[Scene]):
    def setup(self, turn: Turn) -> Scene:
        return Scene([move.__name__ for move in self.info.moves])

    def status(self, state: Scene) -> list[Prompt]:
        moves = {move.__name__: move for move in self.info.moves}
        default = moves[state.default]() if state.default else None
        return [Prompt(0, [moves[name] for name in state.open], default=default)]

    def apply(self, state: Scene, move: Move, turn: Turn) -> None:
        turn.say(f"{move}.")

    def render(self, view: Scene) -> Document:
        return [f"{kind}: {', '.join(names)}" for kind, names in view.things.items()]


class Fold(Move):
    syntax = example = "fold"


class Check(Move):
    syntax = example = "check"


class Call(Move):
    syntax = example = "call"


class Bet(Move):
    syntax, example = "bet {amount}", "bet 50"
    amount: Amount


class Raise(Move):
    syntax, example = "raise [to] {amount}", "raise to 200"
    amount: Amount


class Poker(Toy):
    info = GameInfo("poker", "Poker", Scene, [Fold, Check, Call, Bet, Raise], seats=(3, 3))


class Go(Move):
    syntax, example = "go {direction}", "go north"
    direction: Annotated[str, one_of("exits")]


class Take(Move):
    syntax, example = "take {item}", "take Rope"
    item: Annotated[str, one_of("on the floor")]


class Give(Move):
    syntax, example = "give {item} to {player}", "give Rope to bob"
    item: Annotated[str, one_of("carried")]
    player: Opponent


class Fight(Move):
    syntax, example = "fight {monster} with {weapon}", "fight Troll with Axe"
    monster: Annotated[str, one_of("monsters")]
    weapon: Annotated[str, one_of("weapons")]


class Rest(Move):
    syntax = example = "rest"


class Dungeon(Toy):
    info = GameInfo("dungeon", "Dungeon", Scene, [Go, Take, Give, Fight, Rest], seats=(3, 3))


class Income(Move):
    syntax = example = "income"


class Steal(Move):
    syntax, example = "steal [from] {player}", "steal from bob"
    player: Opponent


class Claim(Move):
    syntax, example = "claim {role}", "claim Duke"
    role: Annotated[str, one_of("roles")]


class Challenge(Move):
    syntax = example = "challenge"


class Allow(Move):
    syntax = example = "allow"


class Bluff(Toy):
    info = GameInfo("bluff", "Bluff", Scene, [Income, Steal, Claim, Challenge, Allow], seats=(3, 3))


class Remove(Move):
    syntax, example = "remove {count} from {heap}", "remove 2 from Red"
    count: Amount
    heap: Annotated[str, one_of("heaps")]


class Heaps(Toy):
    info = GameInfo("heaps", "Heaps", Scene, [Remove], seats=(2, 2))


class Buy(Move):
    syntax, example = "buy {count} {goods}", "buy 2 Silk"
    count: Amount
    goods: Annotated[str, one_of("for sale")]


class Sell(Move):
    syntax, example = "sell {count} {goods}", "sell 2 Rum"
    count: Amount
    goods: Annotated[str, one_of("in the hold")]


class Sail(Move):
    syntax, example = "sail [to] {port}", "sail to Lisbon"
    port: Annotated[str, one_of("ports")]


class Board(Move):
    syntax, example = "board {player}", "board bob"
    player: Opponent


class End(Move):
    syntax, example = "end [turn]", "end"


class Pay(Move):
    syntax, example = "pay [toll]", "pay"


class Refuse(Move):
    syntax = example = "refuse"


class Harbour(Toy):
    info = GameInfo(
        "harbour", "Harbour", Scene, [Buy, Sell, Sail, Board, End, Pay, Refuse], seats=(3, 3)
    )


class Send(Move):
    syntax, example = "send {players}", "send bob, carol"
    players: Annotated[tuple[Seat, ...], SomeOf(opponents)]


class Quest(Toy):
    info = GameInfo("quest", "Quest", Scene, [Send], seats=(5, 5))


class Plant(Move):
    syntax, example = "plant {seed} in {field}", "plant Barley in North Field"
    seed: Annotated[str, one_of("seeds")]
    field: Annotated[str, one_of("empty fields")]


class Harvest(Move):
    syntax, example = "harvest {crop}", "harvest Turnips"
    crop: Annotated[str, one_of("ripe")]


class Hire(Move):
    syntax, example = "hire {count} [workers]", "hire 2"
    count: Amount


class Visit(Move):
    syntax, example = "visit {player}", "visit bob"
    player: Opponent


class Lend(Move):
    syntax = example = "lend"


class Farm(Toy):
    """The game that is left out of training."""

    info = GameInfo(
        "farm", "Farm", Scene, [Plant, Harvest, Hire, Visit, End, Lend, Refuse], seats=(3, 3)
    )


TOYS = [Poker, Dungeon, Bluff, Heaps, Harbour, Quest, Farm]
