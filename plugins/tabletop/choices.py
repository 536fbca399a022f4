"""What a player can point at: cards, zones and players, each as the options of a move's field."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from referee import Chosen, Option, Record, Seat, Table, Zone, copies_in
from tabletop.card_types import TableCard, setup_of
from tabletop.state import TAPPED, Options, State

OWN_DECK = -1
_OTHER_NAMES = {
    "deck": ("library", "stock", "draw pile"),
    "table": ("play", "board", "field", "battlefield"),
    "discard": ("discard pile", "discards", "graveyard", "pile"),
}


class Pick(Record, frozen=True):  # type: ignore[misc]
    """One card, or what is taken from a zone without naming it."""

    card: Chosen
    way: Literal["named", "top", "random", "all"] = "named"
    count: int = 1


class Place(Record, frozen=True):  # type: ignore[misc]
    zone: int
    at_bottom: bool = False


def _named(view: State, table: Table[Options], zones: Sequence[Zone]) -> Iterator[Option]:
    for option in copies_in(view, zones):
        option.value, name = Pick(option.value), option.aliases[0]
        if name in table.cards:
            option.aliases = [*option.aliases, *table.cards[name].aliases]
        yield option


def _several(view: State, seat: Seat) -> Iterator[Option]:
    """Yield `2 Penny` and the like, up to `all Penny`, for the namesakes in a hand."""
    at, hand = next(each for each in _within_reach(view, seat) if each[1].name == "hand")
    for name, held in Counter(hand.names() if hand.seen_by == "owner" else ()).items():
        forms = (name, f"{name}s", f"{name.removesuffix('y')}ies")
        for count in range(2, held + 1):
            amounts = [str(count), f"{count} x", *(["all"] if count == held else [])]
            aliases = [f"{amount} {form}" for amount in amounts for form in forms]
            pick = Pick(Chosen(at, name=name), count=count)
            yield Option(pick, f"{count} x {name}", aliases=aliases)


def _spellings(view: State, zone: Zone) -> list[str]:
    taken = {each.name for each in view.zones}
    return [zone.name, *(name for name in _OTHER_NAMES.get(zone.name, ()) if name not in taken)]


def _within_reach(view: State, seat: Seat) -> Iterator[tuple[int, Zone]]:
    """Yield the seat's own zones and the shared ones, each with its place in the state."""
    return ((at, zone) for at, zone in enumerate(view.zones) if zone.owner in (seat, None))


def _unnamed(view: State, seat: Seat, *, has_all: bool = True) -> Iterator[Option]:
    """Yield a random card of the hand, the top card of each pile, and each zone as a whole."""
    for at, zone in _within_reach(view, seat):
        names, empty = _spellings(view, zone), "" if zone.cards else f"The {zone.name} is empty"
        if zone.name == "hand":
            more = ["a random card", "random", "a card at random", "at random"]
            yield Option(Pick(Chosen(at), "random"), "random card", empty, aliases=more)
        elif zone.seen_by == "nobody" or zone.name == "discard":
            tops = [f"top{card} of {name}" for name in names for card in (" card", "")]
            tops += ["top card"] if zone.name == "deck" else []
            yield Option(Pick(Chosen(at), "top"), tops[0], empty, aliases=tops)
        if has_all or zone.name == "hand":
            more = [*names, "all"] if zone.name == "hand" else names
            yield Option(Pick(Chosen(at), "all"), zone.name, empty, zone.owner, more)


def _laid_out(view: State, table: Table[Options]) -> list[Zone]:
    """Return the zones whose cards lie side by side for all to see."""
    rules = setup_of(table.cards).all_zones()
    return [z for z in view.zones if rules[z.name].is_laid_out]


def held(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    own = [zone for zone in view.zones if zone.owner == seat and zone.seen_by == "owner"]
    named = _named(view, table, own or [view.zone("hand", seat)])
    unnamed = [o for o in _unnamed(view, seat, has_all=False) if o.value.way != "top"]
    return [*named, *_several(view, seat), *unnamed]


def affordable(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    options, hand = held(view, seat, table), view.zone("hand", seat)
    for option in options:
        pick = option.value
        if pick.way == "random" and price(table, hand.names(), "play"):
            option.refusal = "Add free or face down, since a random card's cost is not known"
        elif pick.way != "random":
            names = (
                hand.names() if pick.way == "all" else [pick.card.find(view)[1].name] * pick.count
            )
            option.refusal = option.refusal or why_too_dear(view, seat, table, names, "play")
    return options


def for_sale(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    market = [zone for zone in _laid_out(view, table) if zone.is_shared]
    options = [o for o in _named(view, table, market) if o.aliases[0] in table.cards]
    for option in options:
        option.refusal = why_too_dear(view, seat, table, [option.aliases[0]], "buy")
    return options


def price(table: Table[Options], names: Sequence[str], verb: str) -> int:
    cost, cards = setup_of(table.cards).cost, table.cards.of(TableCard)
    if cost is None or cost.on != verb:
        return 0
    return sum(max(cards[name].figure(cost.column), 0) for name in names if name in cards)


def why_too_dear(
    view: State, seat: Seat, table: Table[Options], names: Sequence[str], verb: str
) -> str:
    cost, due = setup_of(table.cards).cost, price(table, names, verb)
    if cost is None or due <= (has := view.counters[seat][cost.counter]):
        return ""
    what = f"{names[0]} costs" if len(names) == 1 else "Those cost"
    free = f" (to pay nothing: play {names[0]} free)" if verb == "play" else ""
    return f"{what} {due} {cost.counter}, and you have {has}{free}"


def own_cards(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    """Return the cards that a seat holds or has laid out, and those that it can take unseen."""
    seen = [z for z in view.zones if z.seen_by == "owner"] + _laid_out(view, table)
    own = [zone for zone in seen if zone.owner == seat]
    unnamed = _unnamed(view, seat, has_all=False)
    return [*_named(view, table, own), *_several(view, seat), *unnamed]


def any_cards(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    seen = [z for z in view.zones if z.seen_by == "everyone" or z.owner == seat]
    return [*_named(view, table, seen), *_several(view, seat), *_unnamed(view, seat)]


def on_show(view: State, table: Table[Options]) -> list[Option]:
    return list(_named(view, table, _laid_out(view, table)))


def own_on_show(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    own = [zone for zone in _laid_out(view, table) if zone.owner in (seat, None)]
    return list(_named(view, table, own))


def untapped(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    return _with_tap(view, own_on_show(view, seat, table), 0, "is tapped already")


def tapped(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    return _with_tap(view, own_on_show(view, seat, table), 1, "is not tapped")


def _with_tap(view: State, options: list[Option], wanted: int, otherwise: str) -> list[Option]:
    for option in options:
        _, card = option.value.card.find(view)
        option.refusal = "" if card.marks.get(TAPPED, 0) == wanted else f"{option.name} {otherwise}"
    return options


def faces(view: State, seat: Seat, card: Pick) -> list[Option]:
    hidden_by = card.card.find(view)[1].hidden_by
    why_not_up = "It is face up already" if hidden_by is None else ""
    if hidden_by not in (None, seat):
        why_not_up = "Only the player who laid it face down can turn it up"
    return [
        Option("up", "face up", why_not_up, aliases=["up"]),
        Option("down", "face down", "" if hidden_by is None else "It is face down", None, ["down"]),
    ]


def piles(view: State, seat: Seat) -> list[Option]:
    """Return the zones that a seat can draw from, look into or shuffle. Its deck is implied."""
    return [
        Option(at, zone.name, "", zone.owner, _spellings(view, zone), implied=zone.name == "deck")
        for at, zone in _within_reach(view, seat)
        if zone.name != "hand"
    ]


def piles_or_deck(view: State, seat: Seat) -> list[Option]:
    """Return the `piles` for a move that is written without its usual one: `draw`."""
    return [replace(o, value=OWN_DECK) if o.implied else o for o in piles(view, seat)]


def places(view: State, seat: Seat, table: Table[Options]) -> Iterator[Option]:
    """Yield every zone and the bottom of each pile. Another player's needs their name."""
    rules = setup_of(table.cards).all_zones()
    for at, zone in enumerate(view.zones):
        names = _spellings(view, zone)
        if zone.owner not in (seat, None):
            names = [f"{table.names[zone.owner or 0]}'s {name}" for name in names]
        elif zone.owner == seat:
            names += [f"{own} {n}" for own in ("my", f"{table.names[seat]}'s") for n in names]
        if rules[zone.name].pile or zone.seen_by == "nobody":
            bottoms = [f"bottom of {the}{name}" for name in names for the in ("", "the ")]
            names += [f"top of {the}{name}" for name in names for the in ("", "the ")]
            yield Option(Place(at), names[0], aliases=names)
            yield Option(Place(at, at_bottom=True), bottoms[0], aliases=bottoms)
        else:
            yield Option(Place(at), names[0], aliases=names)


def players(view: State, table: Table[Options]) -> list[Option]:
    return [
        Option(seat, name, "" if seat in view.playing else f"{name} is out")
        for seat, name in enumerate(table.names)
    ]


def others(view: State, seat: Seat, table: Table[Options]) -> list[Option]:
    return [option for option in players(view, table) if option.value != seat]


def any_name(table: Table[Options]) -> list[Option]:
    return [Option(card.name, card.name, aliases=card.aliases) for card in table.cards]
