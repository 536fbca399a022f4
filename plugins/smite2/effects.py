"""The vocabulary that cards are written in, and the rules text for each word of it."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta

from referee import CardName, Record, listing, plural
from smite2.naming import times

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
GROUPS = get_args(Group)

Amount = Annotated[int, Meta(ge=1, le=99)]
Count = Annotated[int, Meta(ge=1, le=20)]
AtkChange = Annotated[int, Meta(ge=-99, le=99)]
HpChange = Annotated[int, Meta(ge=0, le=99)]


class Voice(NamedTuple):
    """The words of a card's text that depend on who hears it. The defaults speak to its holder."""

    your: str = "your"
    yours: str = "yours"
    your_turn: str = "your turn"
    you_play: str = "you play"
    draw: str = "draw"
    gain: str = "gain"
    enemy: str = "enemy"
    the_enemys: str = "the enemy's"
    the_strongest_enemy: str = "the strongest enemy"
    the_weakest_enemy: str = "the weakest enemy"
    uncapitalised: tuple[str, ...] = ()
    """The words that keep their case at the start of a sentence, as a player's name must."""


TO_HOLDER = Voice()


def naming_players(owner: str, enemy: str) -> Voice:
    """Return wording for card text that names both players: `Robo's Spells cost 1 less`."""
    return Voice(
        your=f"{owner}'s",
        yours=f"{owner}'s",
        your_turn=f"{owner}'s turn",
        you_play=f"{owner} plays",
        draw=f"{owner} draws",
        gain=f"{owner} gains",
        enemy=f"{enemy}'s",
        the_enemys=f"{enemy}'s",
        the_strongest_enemy=f"{enemy}'s strongest",
        the_weakest_enemy=f"{enemy}'s weakest",
        uncapitalised=(f"{owner}'s", f"{enemy}'s"),
    )


def naming_nobody(whoever: str = "a player") -> Voice:
    """Return wording for card text that says `whoever` and "they" in place of "you"."""
    return Voice(
        your="their",
        yours=f"{whoever}'s",
        your_turn=f"{whoever}'s turn",
        you_play=f"{whoever} plays",
        draw="they draw",
        gain="they gain",
        uncapitalised=("their",),
    )


_TRIGGER_TEXT: dict[Trigger, str] = {
    "played": "When played",
    "attacks": "After it attacks",
    "attacked": "After it is attacked",
    "dies": "When destroyed",
    "friend-dies": "When a unit of {voice.yours} dies",
    "item-played": "When {voice.you_play} an item",
    "turn-start": "At the start of {voice.your_turn}",
    "turn-end": "At the end of {voice.your_turn}",
    "expires": "When it runs out",
}
_TARGET_TEXT: dict[Target, str] = {
    "friends": "{voice.your} {units}",
    "other-friends": "{voice.your} other {units}",
    "enemies": "all {voice.enemy} {units}",
    "all-units": "all {units}",
    "self": "itself",
    "chosen-enemy": "a chosen enemy {unit}",
    "chosen-friend": "a chosen friendly {unit}",
    "strongest-enemy": "{voice.the_strongest_enemy} {unit}",
    "weakest-enemy": "{voice.the_weakest_enemy} {unit}",
    "attackers": "each attacking {unit}",
    "enemy-structure": "{voice.the_enemys} active structure",
    "own-structure": "{voice.your} active structure",
}


class Triggered(Record, kw_only=True, rename="kebab", tag_field="do"):
    """An effect that happens at a moment."""

    when: Trigger = "played"
    from_level: Count | None = None

    def text(self, voice: Voice) -> str:
        raise NotImplementedError

    def moment(self, voice: Voice) -> str:
        level = f", from level {self.from_level}" if self.from_level else ""
        return _TRIGGER_TEXT[self.when].format(voice=voice) + level


class Aimed(Triggered, kw_only=True):
    """An effect that happens to units or to a structure."""

    to: Target
    only: str = ""

    @property
    def is_chosen(self) -> bool:
        return self.to in ("chosen-enemy", "chosen-friend")

    def whom(self, voice: Voice = TO_HOLDER) -> str:
        return _whom(self.to, self.only, voice)

    def text(self, voice: Voice) -> str:
        return self.done_to(self.whom(voice))

    def done_to(self, whom: str) -> str:
        """Return the effect's text, with these words for its target."""
        raise NotImplementedError


class Damage(Aimed, kw_only=True, tag="damage"):
    to: Literal[Units, "enemy-structure"]
    amount: Amount

    def done_to(self, whom: str) -> str:
        return f"deal {self.amount} to {whom}"


class Heal(Aimed, kw_only=True, tag="heal"):
    to: Literal[Units, "own-structure"]
    amount: Amount

    def done_to(self, whom: str) -> str:
        return f"heal {whom} by {self.amount}"


class Buff(Aimed, kw_only=True, tag="buff"):
    to: Units
    atk: AtkChange = 0
    hp: HpChange = 0

    def done_to(self, whom: str) -> str:
        return f"give {whom} {stat_changes(self.atk, self.hp)}"


class Stun(Aimed, kw_only=True, tag="stun"):
    to: Units

    def done_to(self, whom: str) -> str:
        return f"stun {whom}"


class Destroy(Aimed, kw_only=True, tag="destroy"):
    to: Units

    def done_to(self, whom: str) -> str:
        return f"destroy {whom}"


class Summon(Triggered, kw_only=True, tag="summon"):
    token: CardName
    amount: Count = 1

    def text(self, voice: Voice) -> str:
        return f"summon {times(self.token, self.amount)}"


class Draw(Triggered, kw_only=True, tag="draw"):
    amount: Count = 1

    def text(self, voice: Voice) -> str:
        return f"{voice.draw} {plural(self.amount, 'card')}"


class LevelUp(Triggered, kw_only=True, tag="level-up"):
    amount: Count = 1

    def text(self, voice: Voice) -> str:
        return f"{voice.gain} {plural(self.amount, 'level')}"


class NewLocation(Triggered, kw_only=True, tag="new-location"):
    def text(self, voice: Voice) -> str:
        return "turn over a new location"


class Continuous(Record, kw_only=True, rename="kebab", tag_field="do"):
    """An effect that holds while its card is in play. A `shared` card serves both players."""

    only: str = ""

    def text(self, voice: Voice, shared: bool) -> str:
        raise NotImplementedError

    def moment(self, voice: Voice) -> str:
        return ""


class Aura(Continuous, kw_only=True, tag="aura"):
    to: Group = "friends"
    atk: AtkChange = 0
    hp: HpChange = 0

    def text(self, voice: Voice, shared: bool) -> str:
        whom = _whom("all-units" if shared else self.to, self.only, voice)
        return f"{whom} have {stat_changes(self.atk, self.hp)}"


class Discount(Continuous, kw_only=True, tag="discount"):
    amount: Count

    def text(self, voice: Voice, shared: bool) -> str:
        text = f"{_many(self.only or 'card')} cost {self.amount} less"
        return text if shared else f"{voice.your} {text}"


class Surcharge(Continuous, kw_only=True, tag="surcharge"):
    amount: Count

    def text(self, voice: Voice, shared: bool) -> str:
        text = f"{_many(self.only or 'card')} cost {self.amount} more"
        return text if shared else f"{voice.enemy} {text}"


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


def rules_text(
    effects: Iterable[Effect], voice: Voice, *, shared: bool = False, at_once: bool = False
) -> str:
    """Describe the effects, a sentence per run with one trigger; `at_once` omits "When played"."""
    sentences = []
    for moment, run in groupby(effects, lambda effect: effect.moment(voice)):
        text = listing(_clauses(run, voice, shared))
        if moment and not (at_once and moment == _TRIGGER_TEXT["played"]):
            text = f"{moment}: {text}"
        elif not text.startswith(voice.uncapitalised):
            text = text[0].upper() + text[1:]
        sentences.append(f"{text}.")
    return " ".join(sentences)


def _clauses(effects: Iterable[Effect], voice: Voice, shared: bool) -> Iterator[str]:
    """Yield each effect in words. A target is "it" or "them" if the effect before had it too."""
    named = ""
    for effect in effects:
        if isinstance(effect, Continuous):
            yield effect.text(voice, shared)
        elif isinstance(effect, Aimed) and effect.whom() == named:
            yield effect.done_to("it" if effect.is_chosen else "them")
        else:
            yield effect.text(voice)
        named = ""
        if isinstance(effect, Aimed) and (effect.is_chosen or effect.to in GROUPS):
            named = effect.whom()


def stat_changes(atk: int, hp: int) -> str:
    """Return `+1 ATK`, `+2 HP` or `+1/+2`."""
    if atk and hp:
        return f"{atk:+}/{hp:+}"
    return f"{atk:+} ATK" if atk else f"{hp:+} HP"


def _whom(target: Target, only: str, voice: Voice) -> str:
    unit = only or "unit"
    return _TARGET_TEXT[target].format(voice=voice, unit=unit, units=_many(unit))


def _many(noun: str) -> str:
    return f"{noun[:-3]}men" if noun.endswith("man") else plural(2, noun).removeprefix("2 ")
