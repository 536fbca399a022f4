"""The vocabulary that cards are written in, and the rules text for each word of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated, Literal

from msgspec import Meta

from referee import CardName, Record, listing, plural
from smite2.naming import times
from smite2.selectors import (
    CHOSEN,
    GROUPS,
    TO_HOLDER,
    Duration,
    ForEach,
    Group,
    Keyword,
    Provided,
    SharedKeyword,
    Target,
    Units,
    Voice,
    Where,
    many,
    spelt,
    whom,
)

Trigger = Literal[
    "played",
    "attacks",
    "attacked",
    "blocks",
    "damaged",
    "damages",
    "kills",
    "dies",
    "friend-dies",
    "enemy-dies",
    "friend-played",
    "item-played",
    "location-changes",
    "turn-start",
    "turn-end",
    "expires",
]
FULLY = 99
"""The amount of healing that stands for all of it."""

Amount = Annotated[int, Meta(ge=1, le=99)]
Count = Annotated[int, Meta(ge=1, le=20)]
AtkChange = Annotated[int, Meta(ge=-99, le=99)]
Players = Literal["own", "enemy", "both"]
HpChange = Annotated[int, Meta(ge=0, le=99)]


_TRIGGER_TEXT: dict[Trigger, str] = {
    "played": "When played",
    "attacks": "After it attacks",
    "attacked": "After it is attacked",
    "blocks": "After it blocks",
    "damaged": "After it takes damage",
    "damages": "After it damages {a_unit}",
    "kills": "After it kills {a_unit}",
    "dies": "When destroyed",
    "friend-dies": "When {a_unit} of {voice.yours} dies",
    "enemy-dies": "When {a_unit} of {voice.the_enemys} dies",
    "friend-played": "When {voice.you_play} another {unit}",
    "item-played": "When {voice.you_play} {an_item}",
    "location-changes": "When the location changes",
    "turn-start": "At the start of {voice.your_turn}",
    "turn-end": "At the end of {voice.your_turn}",
    "expires": "When it runs out",
}
ABOUT_A_CARD = [
    "attacks",
    *(when for when, text in _TRIGGER_TEXT.items() if re.search("(unit|item)}", text)),
]
ABOUT_A_LIVING_UNIT = ("friend-played", "attacks", "damages")


class Triggered(Record, kw_only=True, rename="kebab", tag_field="do"):
    """An effect that happens at a moment."""

    when: Trigger = "played"
    about: str = ""
    """The kind, class or tribe that the card which sets it off must have."""
    from_level: Count | None = None
    provided: Provided | None = None
    chance: Annotated[int, Meta(ge=1, le=100)] = 100

    def text(self, voice: Voice) -> str:
        raise NotImplementedError

    def moment(self, voice: Voice) -> str:
        unit, item = self.about or "unit", self.about or "item"
        nouns = {"unit": unit, "a_unit": _one(unit), "an_item": _one(item)}
        victim = f" {_one(self.about)}" if self.when == "attacks" and self.about else ""
        parts = (
            _TRIGGER_TEXT[self.when].format(voice=voice, **nouns) + victim,
            self.from_level and f"from level {self.from_level}",
            self.provided and self.provided.text(voice),
            self.chance < 100 and f"with a {self.chance}% chance",
        )
        return ", ".join(part for part in parts if part)

    @property
    def stands_alone(self) -> bool:
        """Whether it needs its own sentence, lest its last words seem to be another's too."""
        return self.chance < 100


class Scaled(Triggered, kw_only=True):
    """An effect with amounts, which can be multiplied."""

    for_each: ForEach | None = None

    def scale(self, voice: Voice) -> str:
        return f" {self.for_each.text(voice)}" if self.for_each else ""

    @property
    def stands_alone(self) -> bool:
        return super().stands_alone or self.for_each is not None


class Aimed(Scaled, kw_only=True):
    """An effect that happens to units or to a structure."""

    to: Target
    only: str = ""
    where: Where | None = None

    @property
    def is_chosen(self) -> bool:
        return self.to in CHOSEN

    def whom(self, voice: Voice = TO_HOLDER) -> str:
        return whom(self.to, self.only, voice, self.where)

    def text(self, voice: Voice) -> str:
        return self.done_to(self.whom(voice), voice) + self.scale(voice)

    def done_to(self, whom: str, voice: Voice) -> str:
        """Return the effect's text, with these words for its target."""
        raise NotImplementedError


class Damage(Aimed, kw_only=True, tag="damage"):
    amount: Amount

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"deal {self.amount} to {whom}"


class Heal(Aimed, kw_only=True, tag="heal"):
    to: Literal[Units, "own-structure"]
    amount: Amount

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"heal {whom} {'fully' if self.amount == FULLY else f'by {self.amount}'}"


class Buff(Aimed, kw_only=True, tag="buff"):
    to: Units
    atk: AtkChange = 0
    hp: AtkChange = 0
    keywords: tuple[Keyword, ...] = ()
    until: Duration | None = None

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"give {whom} {gains(self.atk, self.hp, self.keywords)}{self.span(voice)}"

    def span(self, voice: Voice) -> str:
        if self.until is None:
            return ""
        return " this turn" if self.until == "end-of-turn" else f" until {voice.your} next turn"

    @property
    def stands_alone(self) -> bool:
        return super().stands_alone or self.until is not None


class Stun(Aimed, kw_only=True, tag="stun"):
    to: Units

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"stun {whom}"


class Destroy(Aimed, kw_only=True, tag="destroy"):
    to: Units

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"destroy {whom}"


class Return(Aimed, kw_only=True, tag="return"):
    to: Units

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"return {whom} to hand"


class Silence(Aimed, kw_only=True, tag="silence"):
    """The loss of a unit's text, its keywords and all that it has been given."""

    to: Units

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"silence {whom}"


class Steal(Aimed, kw_only=True, tag="steal"):
    to: Literal["chosen-enemy", "random-enemy", "strongest-enemy", "weakest-enemy", "enemies"]

    def done_to(self, whom: str, voice: Voice) -> str:
        return f"take control of {whom}"


class ForPlayer(Scaled, kw_only=True):
    """An effect for its own player, for the enemy or for both."""

    amount: Count = 1
    player: Players = "own"

    def done_by(self, verb: str, voice: Voice) -> str:
        others = {"enemy": voice.the_enemy, "both": "each player"}
        return f"{others[self.player]} {verb}s" if self.player in others else voice.does(verb)


class Summon(ForPlayer, kw_only=True, tag="summon"):
    token: CardName

    def text(self, voice: Voice) -> str:
        verb = "summon" if self.player == "own" else self.done_by("summon", voice)
        return f"{verb} {times(self.token, self.amount)}{self.scale(voice)}"


class Draw(ForPlayer, kw_only=True, tag="draw"):
    def text(self, voice: Voice) -> str:
        return f"{self.done_by('draw', voice)} {plural(self.amount, 'card')}{self.scale(voice)}"


class Discard(ForPlayer, kw_only=True, tag="discard"):
    def text(self, voice: Voice) -> str:
        cards = plural(self.amount, "random card")
        return f"{self.done_by('discard', voice)} {cards}{self.scale(voice)}"


class Recover(Triggered, kw_only=True, tag="recover"):
    """The return of random cards from the discard pile to the hand."""

    amount: Count = 1
    only: str = ""

    def text(self, voice: Voice) -> str:
        noun = self.only or "card"
        cards = f"{self.amount} random {noun if self.amount == 1 else many(noun)}"
        return f"return {cards} from {voice.your} discard pile to hand"


class LevelUp(ForPlayer, kw_only=True, tag="level-up"):
    def text(self, voice: Voice) -> str:
        return f"{self.done_by('gain', voice)} {plural(self.amount, 'level')}{self.scale(voice)}"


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

    @property
    def stands_alone(self) -> bool:
        return False


class Aura(Continuous, kw_only=True, tag="aura"):
    to: Literal[Group, "self"] = "friends"
    atk: AtkChange = 0
    hp: HpChange = 0
    keywords: tuple[SharedKeyword, ...] = ()
    from_level: Count | None = None
    provided: Provided | None = None
    for_each: ForEach | None = None

    def text(self, voice: Voice, shared: bool) -> str:
        units = whom("all-units" if shared else self.to, self.only, voice)
        subject = "it has" if self.to == "self" else f"{units} have"
        scale = f" {self.for_each.text(voice)}" if self.for_each else ""
        return f"{subject} {gains(self.atk, self.hp, self.keywords)}{scale}"

    def moment(self, voice: Voice) -> str:
        level = f"from level {self.from_level}" if self.from_level else ""
        test = self.provided.text(voice).replace("if", "while", 1) if self.provided else ""
        text = ", ".join(filter(None, [level, test]))
        return text[:1].upper() + text[1:]

    @property
    def stands_alone(self) -> bool:
        return self.for_each is not None or self.to == "self"


class Price(Continuous, kw_only=True):
    """A change to what its own player's cards cost, or the enemy's, or both."""

    amount: Count
    player: Players

    def cards(self, voice: Voice, shared: bool) -> str:
        whose = {"own": voice.your, "enemy": voice.enemy, "both": "all"}[self.player]
        return f"{'' if shared else whose} {many(self.only or 'card')}".strip()


class Discount(Price, kw_only=True, tag="discount"):
    player: Players = "own"

    def text(self, voice: Voice, shared: bool) -> str:
        return f"{self.cards(voice, shared)} cost {self.amount} less"


class Surcharge(Price, kw_only=True, tag="surcharge"):
    player: Players = "enemy"

    def text(self, voice: Voice, shared: bool) -> str:
        return f"{self.cards(voice, shared)} cost {self.amount} more"


class Empower(Continuous, kw_only=True, tag="empower"):
    """More damage from each effect of its player's items."""

    amount: Count

    def text(self, voice: Voice, shared: bool) -> str:
        text = f"{many(self.only or 'Item')} deal {self.amount} more damage"
        return text if shared else f"{voice.your} {text}"


Effect = (
    Damage
    | Heal
    | Buff
    | Stun
    | Destroy
    | Return
    | Silence
    | Steal
    | Summon
    | Draw
    | Discard
    | Recover
    | LevelUp
    | NewLocation
    | Aura
    | Discount
    | Surcharge
    | Empower
)


def rules_text(
    effects: Iterable[Effect], voice: Voice, *, shared: bool = False, at_once: bool = False
) -> str:
    """Describe the effects, a sentence per run with one trigger; `at_once` omits "When played"."""
    sentences = []
    for run in _runs(effects, voice):
        moment = run[0].moment(voice)
        text = listing(_clauses(run, voice, shared))
        if moment and not (at_once and moment == _TRIGGER_TEXT["played"]):
            text, at_once = f"{moment}: {text}", False  # The next might seem to share this moment.
        elif not text.startswith(voice.uncapitalised):
            text = text[0].upper() + text[1:]
        sentences.append(f"{text}.")
    return " ".join(sentences)


def _runs(effects: Iterable[Effect], voice: Voice) -> Iterator[list[Effect]]:
    """Yield the effects that share each sentence."""
    for _, of_moment in groupby(effects, lambda effect: effect.moment(voice)):
        for stands_alone, run in groupby(of_moment, lambda effect: effect.stands_alone):
            together: list[Effect] = []
            for effect in run:
                together.append(effect)
                # After `the enemy draws 1 card and`, a verb would seem to be the enemy's too.
                if stands_alone or getattr(effect, "player", "own") != "own":
                    yield together
                    together = []
            if together:
                yield together


def _clauses(effects: Iterable[Effect], voice: Voice, shared: bool) -> Iterator[str]:
    """Yield each effect in words. A target is "it" or "them" if the effect before had it too."""
    named = ""
    for effect in effects:
        if isinstance(effect, Continuous):
            yield effect.text(voice, shared)
        elif isinstance(effect, Aimed) and effect.whom() == named:
            yield effect.done_to("it" if effect.is_chosen else "them", voice)
        else:
            yield effect.text(voice)
        named = ""
        if isinstance(effect, Aimed) and (effect.is_chosen or effect.to in GROUPS):
            named = effect.whom()


def gains(atk: int, hp: int, keywords: Iterable[str] = ()) -> str:
    """Return `+1 ATK`, `+2 HP`, `+1/+2`, or `+1/+2 and taunt`."""
    figures = [f"{atk:+} ATK"] if atk else [f"{hp:+} HP"] if hp else []
    return listing([*([f"{atk:+}/{hp:+}"] if atk and hp else figures), *map(spelt, keywords)])


def _one(noun: str) -> str:
    is_vowel = noun[0].lower() in "aeiou" and not noun.lower().startswith("uni")
    return f"{'an' if is_vowel else 'a'} {noun}"
