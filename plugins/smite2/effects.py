"""The vocabulary that cards are written in, and the rules text for each word of it."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated, Literal, get_args

from msgspec import Meta

from referee import CardName, Record, listing, plural

Trigger = Literal[
    "played",
    "attacks",
    "attacked",
    "dies",
    "friend-dies",
    "item-played",
    "turn-start",
    "turn-end",
    "expires",
]
Group = Literal["friends", "other-friends", "enemies", "all-units"]
Units = Literal[
    Group, "self", "chosen-enemy", "chosen-friend", "strongest-enemy", "weakest-enemy", "attackers"
]
Target = Literal[Units, "enemy-structure", "own-structure"]

Amount = Annotated[int, Meta(ge=1, le=99)]
Count = Annotated[int, Meta(ge=1, le=20)]
AtkChange = Annotated[int, Meta(ge=-99, le=99)]
HpChange = Annotated[int, Meta(ge=0, le=99)]

_TRIGGER_TEXT: dict[Trigger, str] = {
    "played": "When played",
    "attacks": "After it attacks",
    "attacked": "After it is attacked",
    "dies": "When destroyed",
    "friend-dies": "When a unit of yours dies",
    "item-played": "When you play an item",
    "turn-start": "At the start of your turn",
    "turn-end": "At the end of your turn",
    "expires": "When it runs out",
}
_TARGET_TEXT: dict[Target, str] = {
    "friends": "your {units}",
    "other-friends": "your other {units}",
    "enemies": "all enemy {units}",
    "all-units": "all {units}",
    "self": "itself",
    "chosen-enemy": "a chosen enemy {unit}",
    "chosen-friend": "a chosen friendly {unit}",
    "strongest-enemy": "the strongest enemy {unit}",
    "weakest-enemy": "the weakest enemy {unit}",
    "attackers": "each attacking {unit}",
    "enemy-structure": "the enemy's active structure",
    "own-structure": "your active structure",
}


class Triggered(Record, kw_only=True, rename="kebab", tag_field="do"):
    """An effect that happens at a moment."""

    when: Trigger = "played"
    from_level: Count | None = None

    def text(self) -> str:
        raise NotImplementedError

    def moment(self) -> str:
        level = f", from level {self.from_level}" if self.from_level else ""
        return _TRIGGER_TEXT[self.when] + level


class Aimed(Triggered, kw_only=True):
    """An effect that happens to units or to a structure."""

    to: Target
    only: str = ""

    @property
    def is_chosen(self) -> bool:
        return self.to in ("chosen-enemy", "chosen-friend")

    def whom(self) -> str:
        return _whom(self.to, self.only)


class Damage(Aimed, kw_only=True, tag="damage"):
    to: Literal[Units, "enemy-structure"]
    amount: Amount

    def text(self) -> str:
        return f"deal {self.amount} to {self.whom()}"


class Heal(Aimed, kw_only=True, tag="heal"):
    to: Literal[Units, "own-structure"]
    amount: Amount

    def text(self) -> str:
        return f"heal {self.whom()} by {self.amount}"


class Buff(Aimed, kw_only=True, tag="buff"):
    to: Units
    atk: AtkChange = 0
    hp: HpChange = 0

    def text(self) -> str:
        return f"give {self.whom()} {stat_changes(self.atk, self.hp)}"


class Stun(Aimed, kw_only=True, tag="stun"):
    to: Units

    def text(self) -> str:
        return f"stun {self.whom()}"


class Destroy(Aimed, kw_only=True, tag="destroy"):
    to: Units

    def text(self) -> str:
        return f"destroy {self.whom()}"


class Summon(Triggered, kw_only=True, tag="summon"):
    token: CardName
    amount: Count = 1

    def text(self) -> str:
        return f"summon {self.token}" + (f" x{self.amount}" if self.amount > 1 else "")


class Draw(Triggered, kw_only=True, tag="draw"):
    amount: Count = 1

    def text(self) -> str:
        return f"draw {plural(self.amount, 'card')}"


class LevelUp(Triggered, kw_only=True, tag="level-up"):
    amount: Count = 1

    def text(self) -> str:
        return f"gain {plural(self.amount, 'level')}"


class NewLocation(Triggered, kw_only=True, tag="new-location"):
    def text(self) -> str:
        return "turn over a new location"


class Continuous(Record, kw_only=True, rename="kebab", tag_field="do"):
    """An effect that holds while its card is in play. A `shared` card serves both players."""

    only: str = ""

    def text(self, shared: bool) -> str:
        raise NotImplementedError


class Aura(Continuous, kw_only=True, tag="aura"):
    to: Group = "friends"
    atk: AtkChange = 0
    hp: HpChange = 0

    def text(self, shared: bool) -> str:
        whom = _whom("all-units" if shared else self.to, self.only)
        return f"{whom} have {stat_changes(self.atk, self.hp)}"


class Discount(Continuous, kw_only=True, tag="discount"):
    amount: Count

    def text(self, shared: bool) -> str:
        return f"{'' if shared else 'your '}{_many(self.only or 'card')} cost {self.amount} less"


class Surcharge(Continuous, kw_only=True, tag="surcharge"):
    amount: Count

    def text(self, shared: bool) -> str:
        return f"{'' if shared else 'enemy '}{_many(self.only or 'card')} cost {self.amount} more"


Effect = (
    Damage
    | Heal
    | Buff
    | Stun
    | Destroy
    | Summon
    | Draw
    | LevelUp
    | NewLocation
    | Aura
    | Discount
    | Surcharge
)


def rules_text(effects: Iterable[Effect], *, shared: bool = False, at_once: bool = False) -> str:
    """A sentence for each run of effects with one trigger. `at_once` omits "When played"."""
    sentences = []
    for moment, run in groupby(effects, lambda e: e.moment() if isinstance(e, Triggered) else ""):
        text = listing(_clauses(run, shared))
        if moment and not (at_once and moment == _TRIGGER_TEXT["played"]):
            text = f"{moment}: {text}"
        sentences.append(f"{text[0].upper()}{text[1:]}.")
    return " ".join(sentences)


def _clauses(effects: Iterable[Effect], shared: bool) -> Iterator[str]:
    """Each effect in words. A target is "it" or "them" when the effect before had it too."""
    named = ""
    for effect in effects:
        text = effect.text() if isinstance(effect, Triggered) else effect.text(shared)
        if isinstance(effect, Aimed) and effect.whom() == named:
            text = text.replace(named, "it" if effect.is_chosen else "them")
        named = ""
        if isinstance(effect, Aimed) and (effect.is_chosen or effect.to in get_args(Group)):
            named = effect.whom()
        yield text


def stat_changes(atk: int, hp: int) -> str:
    """`+1 ATK`, `+2 HP` or `+1/+2`."""
    if atk and hp:
        return f"{atk:+}/{hp:+}"
    return f"{atk:+} ATK" if atk else f"{hp:+} HP"


def _whom(target: Target, only: str) -> str:
    unit = only or "unit"
    return _TARGET_TEXT[target].format(unit=unit, units=_many(unit))


def _many(noun: str) -> str:
    return f"{noun[:-3]}men" if noun.endswith("man") else plural(2, noun).removeprefix("2 ")
