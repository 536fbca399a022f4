"""Applies each move and adjustment. The room hears that a secret thing was done, never what."""

from collections.abc import Iterator, Sequence

from referee import Change, Copy, Move, Refusal, Seat, Zone, counted, listing, plural
from tabletop import choices, moves
from tabletop.card_types import LARGEST_FIGURE, MOST_CARDS, TableCard
from tabletop.choices import Pick
from tabletop.dealer import Dealer, told
from tabletop.state import COUNTERS, TAPPED, TOKEN

_ENDS_TURN = {
    **dict.fromkeys([moves.Play, moves.PlayUnpaid, moves.PlayAs], "play"),
    moves.Draw: "draw",
    moves.Discard: "discard",
    moves.Buy: "buy",
}


class Action(Dealer):
    def apply(self, move: Move) -> None:
        state, seat = self.state, self.turn.seat
        state.may_bring_deck = [each for each in state.may_bring_deck if each != seat]
        self._do(move)
        is_last = _ENDS_TURN.get(type(move)) in self.setup.ends_turn and seat == state.on_turn
        self.settle()
        if (
            (is_last or isinstance(move, moves.End))
            and state.ranks is None
            and seat == state.on_turn
        ):
            self.end_turn(move.player if isinstance(move, moves.End) else None)
            self.settle()

    def _say(self, deed: str) -> None:
        self.turn.say(f"{self.table.names[self.turn.seat]} {deed}.")

    def _own(self, zone: str) -> Zone:
        return self.state.zone(zone, self.turn.seat)

    def _pile(self, at: int) -> Zone:
        return self._own("deck") if at == choices.OWN_DECK else self.state.zones[at]

    def _picked(self, picks: Sequence[Pick]) -> list[tuple[Copy, Zone]]:
        """Return each card that some picks come to, once.

        Beside a card that is named, `all` is no more than that card, as in `all Hut`.
        """
        named_in = {pick.card.zone for pick in picks if pick.way == "named"}
        picks = [pick for pick in picks if pick.way != "all" or pick.card.zone not in named_in]
        found: list[tuple[Copy, Zone]] = []
        for pick in sorted(picks, key=lambda each: each.way != "named"):
            zone = self.state.zones[pick.card.zone]
            left = [card for card in zone.cards if all(card is not other for other, _ in found)]
            if pick.way == "named":
                left = [card for card in left if pick.card.fits(card)][-pick.count :]
            elif pick.way == "top":
                left = left[-1:]
            elif pick.way == "random" and left:
                left = [self.turn.rng.choice(left)]
            elif zone.seen_by == "owner":  # The order of a hand would tell when each was drawn.
                left.sort(key=lambda card: card.name)
            found += [(card, zone) for card in left]
        return found

    def _do(self, move: Move) -> None:
        match move:
            case moves.Play() | moves.PlayUnpaid() | moves.PlayAs():
                self._play(move)
            case moves.Draw(count=count, pile=pile):
                self._say(self.draw(self.turn.seat, count, self._pile(pile)))
            case moves.Discard(picks):
                gone = [
                    self.carry(c, zone, self._own("discard")) for c, zone in self._picked(picks)
                ]
                self._say(f"discards {told(gone)}")
            case moves.Carry(cards=picks, place=place, face=face):
                target, picked = self.state.zones[place.zone], self._picked(picks)
                how = {"face_down": bool(face), "under": place.at_bottom}
                moved = [self.carry(card, zone, target, **how) for card, zone in picked]
                where = f"{'the bottom of ' * place.at_bottom}{self.place(target)}"
                self._say(f"moves {told(moved)} from {self._places(picked)} to {where}")
            case moves.Tap(picks) | moves.Untap(picks):
                self._tap(self._picked(picks), is_tapped=isinstance(move, moves.Tap))
            case moves.TurnOver(pick, face):
                self._turn_over(*self._picked([pick])[0], face)
            case moves.Reveal(picks, player):
                self._reveal(self._picked(picks), player)
            case moves.Look(count, pile):
                self._look(self._pile(pile), count)
            case moves.Search(pile, name):
                self._search(self._pile(pile), name)
            case moves.Shuffle(pile):
                self._pile(pile).shuffle(self.turn)
                self._say(f"shuffles {self.place(self._pile(pile))}")
            case moves.ShuffleIn(picks, pile):
                target, picked = self._pile(pile), self._picked(picks)
                moved = [self.carry(card, zone, target) for card, zone in picked]
                target.shuffle(self.turn)
                source = self._places(picked)
                self._say(f"shuffles {told(moved)} from {source} into {self.place(target)}")
            case moves.Give(picks, player):
                self._give(self._picked(picks), player)
            case moves.Token(count=count, name=name):
                self._make_tokens(name, count)
            case moves.Buy(picks):
                picked = self._picked(picks)
                paid = self._pay([card.name for card, _ in picked], "buy")
                bought = [self.carry(card, zone, self._own("discard")) for card, zone in picked]
                self._say(f"buys {told(bought)}{paid}")
            case moves.BringDeck(names):
                self._bring_deck(names)

    def _places(self, picked: Sequence[tuple[Copy, Zone]]) -> str:
        return listing(dict.fromkeys(self.place(zone) for _, zone in picked))

    def _play(self, move: moves.Play | moves.PlayUnpaid | moves.PlayAs) -> None:
        picked, cards = self._picked(move.cards), self.table.cards.of(TableCard)
        if isinstance(move, moves.PlayAs):
            target = f' as "{move.what}"'
        else:
            target = f" on {move.target}" if move.target else ""
        destination = self._own(self.setup.play_to)
        manner = move.manner if isinstance(move, moves.PlayUnpaid) else ""
        if manner == "face down" or destination.seen_by != "everyone":
            laid = [self.carry(card, zone, destination, face_down=True) for card, zone in picked]
            self._say(f"plays {told(laid)} face down{target}")
            return
        paid = "" if manner else self._pay([card.name for card, _ in picked], "play")
        played = [cards[card.name] for card, _ in picked if card.name in cards]
        for card, zone in picked:
            is_spent = card.name in cards and any(map(cards[card.name].is_a, self.setup.one_use))
            self.carry(card, zone, self._own("discard") if is_spent else destination)
        free = " for free" if manner else ""
        self._say(f"plays {told([card.name for card, _ in picked])}{target}{free}{paid}")
        for text in dict.fromkeys(self._read_out(played)):
            self.turn.say(text)
        gains = {
            c: sum(card.figure(column) for card in played) for column, c in self.setup.gains.items()
        }
        if now := [self.count(self.turn.seat, c, Change(n)) for c, n in gains.items() if n]:
            self.turn.say(f"That makes {listing(now)}.")

    def _read_out(self, played: Sequence[TableCard]) -> Iterator[str]:
        is_one = len({card.name for card in played}) == 1
        for card in (card for card in played if card.text):
            yield f'"{card.text}"' if is_one else f'{card.name}: "{card.text}"'

    def _pay(self, names: Sequence[str], verb: str) -> str:
        seat, cost, due = self.turn.seat, self.setup.cost, choices.price(self.table, names, verb)
        if why := choices.why_too_dear(self.state, seat, self.table, names, verb):
            raise Refusal(f"{why}.")
        if not (cost and due):
            return ""
        self.count(seat, cost.counter, Change(-due))
        return f" for {due} {cost.counter}"

    def _tap(self, picked: Sequence[tuple[Copy, Zone]], *, is_tapped: bool) -> None:
        for card, _ in picked:
            card.marks = {mark: n for mark, n in card.marks.items() if mark != TAPPED}
            card.marks |= {TAPPED: 1} if is_tapped else {}
        names = [card.name if zone.shows(card, None) else "" for card, zone in picked]
        self._say(f"{'taps' if is_tapped else 'untaps'} {told(names)}")

    def _turn_over(self, card: Copy, zone: Zone, face: str) -> None:
        card.hidden_by = self.turn.seat if face == "down" else None
        self._say(f"turns {card.name} face {face}")
        known = self.table.cards.of(TableCard).get(card.name)
        if face == "up" and known and known.text:
            self.turn.say(f'"{known.text}"')

    def _reveal(self, picked: Sequence[tuple[Copy, Zone]], player: Seat | None) -> None:
        seat, source = self.turn.seat, self._places(picked)
        names = told([card.name if card.hidden_by in (None, seat) else "" for card, _ in picked])
        self.turn.irreversible()
        if player is None:
            self._say(f"reveals {names} from {source}")
            return
        self._say(f"shows {self.table.names[player]} {told([''] * len(picked))} from {source}")
        self.turn.tell(player, f"{self.table.names[seat]} shows you {names}.")

    def _knowable(self, zone: Zone) -> list[str]:
        """Return what a player finds in a pile, from the top. Others' face-down cards stay so."""
        seat = self.turn.seat
        return [
            c.name if c.hidden_by in (None, seat) else "a face-down card" for c in zone.cards[::-1]
        ]

    def _look(self, zone: Zone, count: int) -> None:
        top = self._knowable(zone)[:count]
        self.turn.irreversible()
        self._say(f"looks at {plural(len(top), 'card')} from the top of {self.place(zone)}")
        self.turn.tell(
            self.turn.seat, f"From the top of the {zone.name}: {', '.join(top) or 'nothing'}."
        )

    def _search(self, zone: Zone, name: str) -> None:
        seat = self.turn.seat
        fitting = [c for c in zone.cards if c.name == name and c.hidden_by in (None, seat)]
        if fitting:
            taken = self.carry(fitting[-1], zone, self._own("hand"))
            self._say(f"searches {self.place(zone)}, and takes {told([taken])}")
        else:
            held = ", ".join(counted(sorted(self._knowable(zone)))) or "nothing"
            missing = f"There is no {name}. " if name else ""
            self.turn.tell(seat, f"{missing}The {zone.name} holds {held}.")
            self._say(f"searches {self.place(zone)}")
        if zone.seen_by == "nobody":
            zone.shuffle(self.turn)
            self.turn.say("It is shuffled.")

    def _give(self, picked: Sequence[tuple[Copy, Zone]], player: Seat) -> None:
        given = []
        for card, zone in picked:
            is_laid_out = self.rules[zone.name].is_laid_out
            target = self.state.zone(zone.name if is_laid_out else "hand", player)
            given.append(self.carry(card, zone, target))
        self.turn.irreversible()
        self._say(f"gives {self.table.names[player]} {told(given)}")

    def _make_tokens(self, name: str, count: int) -> None:
        table = self._own("table")
        if len(table.cards) + count > MOST_CARDS:
            raise Refusal(f"A zone holds at most {MOST_CARDS} cards.")
        for _ in range(count):
            table.add(name).marks = {TOKEN: 1}
        self._say(f"makes {plural(count, f'{name} token')}")

    def _bring_deck(self, names: Sequence[str]) -> None:
        deck, hand = self._own("deck"), self._own("hand")
        held, hand.cards = len(hand.cards), []
        deck.fill(names)
        deck.shuffle(self.turn)
        drawn = self.draw(self.turn.seat, held) if held else "keeps no hand"
        self._say(f"brings a deck of {plural(len(names), 'card')}, and {drawn}")

    def adjust(self, adjustment: Move) -> None:
        names = self.table.names
        match adjustment:
            case moves.SetCounter(seat, counter, change):
                self.turn.say(f"{names[seat]} has {self.count(seat, counter, change)}.")
            case moves.SetFigure(pick, figure, change):
                self._set_figure(self._picked([pick])[0][0], figure, change)
            case moves.Deal(seat, count):
                self.turn.say(f"{names[seat]} {self.draw(seat, count)}.")
            case moves.Decide(seat, "wins"):
                self.finish([seat])
            case moves.Decide(seat):
                self.put_out([seat])
        self.settle()

    def _set_figure(self, card: Copy, figure: str, change: Change) -> None:
        is_hidden, known = card.hidden_by is not None, self.table.cards.of(TableCard).get(card.name)
        if is_hidden and figure != COUNTERS:
            raise Refusal("A face-down card can have only counters.")
        printed = known.figures.get(figure, 0) if known and not is_hidden else 0
        now = change.applied_to(printed + card.marks.get(figure, 0), LARGEST_FIGURE)
        card.marks = {mark: n for mark, n in card.marks.items() if mark != figure}
        card.marks |= {figure: now - printed} if now != printed else {}
        self.turn.say(f"{'The face-down card' if is_hidden else card.name} has {figure} {now}.")
