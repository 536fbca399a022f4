"""The parts from which effects are composed: whom they reach, what they count, and keywords."""

from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta

from referee import Record, plural

Group = Literal["friends", "other-friends", "enemies", "all-units", "other-units"]
Chosen = Literal["chosen-enemy", "chosen-friend", "chosen-unit"]
Units = Literal[
    Group,
    Chosen,
    "self",
    "random-enemy",
    "random-friend",
    "random-own",
    "strongest-enemy",
    "weakest-enemy",
    "attackers",
    "that-unit",
]
Target = Literal[Units, "enemy-structure", "own-structure"]
GROUPS, CHOSEN = get_args(Group), get_args(Chosen)

SharedKeyword = Literal["taunt", "haste", "lifesteal", "deathtouch", "windfury"]
"""The keywords that an aura can give."""
Keyword = Literal[SharedKeyword, "stealth", "shield", "cannot-attack", "cannot-block"]
Duration = Literal["end-of-turn", "next-turn"]
Figure = Annotated[int, Meta(ge=0, le=99)]


class Voice(NamedTuple):
    """The words of a card's text that depend on who hears it. The defaults speak to its holder."""

    your: str = "your"
    yours: str = "yours"
    your_turn: str = "your turn"
    you_play: str = "you play"
    you: str = ""
    """The subject of what the player does, where it needs one."""
    verb_ending: str = ""
    enemy: str = "enemy"
    the_enemy: str = "the enemy"
    the_enemys: str = "the enemy's"
    the_strongest_enemy: str = "the strongest enemy"
    the_weakest_enemy: str = "the weakest enemy"
    uncapitalised: tuple[str, ...] = ()
    """The words that keep their case at the start of a sentence, as a player's name must."""

    def does(self, verb: str) -> str:
        """Return `draw`, `Robo draws` or `they draw`."""
        return f"{self.you} {verb}{self.verb_ending}".strip()


TO_HOLDER = Voice()


def naming_players(owner: str, enemy: str) -> Voice:
    """Return wording for card text that names both players: `Robo's Spells cost 1 less`."""
    return Voice(
        your=f"{owner}'s",
        yours=f"{owner}'s",
        your_turn=f"{owner}'s turn",
        you_play=f"{owner} plays",
        you=owner,
        verb_ending="s",
        enemy=f"{enemy}'s",
        the_enemy=enemy,
        the_enemys=f"{enemy}'s",
        the_strongest_enemy=f"{enemy}'s strongest",
        the_weakest_enemy=f"{enemy}'s weakest",
        uncapitalised=(f"{owner}'s", f"{enemy}'s", f"{enemy} "),
    )


def naming_nobody(whoever: str = "a player") -> Voice:
    """Return wording for card text that says `whoever` and "they" in place of "you"."""
    return Voice(
        your="their",
        yours=f"{whoever}'s",
        your_turn=f"{whoever}'s turn",
        you_play=f"{whoever} plays",
        you="they",
        uncapitalised=("their",),
    )


class Bounds(Record, kw_only=True, rename="kebab", frozen=True):  # type: ignore[misc]
    at_least: Figure | None = None
    at_most: Figure | None = None

    def admit(self, figure: int) -> bool:
        return (self.at_least or 0) <= figure and (self.at_most is None or figure <= self.at_most)

    def span(self) -> str:
        if self.at_most is None:
            return f"{self.at_least} or more"
        if self.at_least is None:
            return f"{self.at_most} or less"
        return f"{self.at_least} to {self.at_most}"


class Where(Bounds, kw_only=True, frozen=True):  # type: ignore[misc]
    """A filter on units, by one of their figures."""

    stat: Literal["atk", "hp", "cost", "damage"]

    def text(self) -> str:
        return (
            f"with {self.span()} {self.stat.upper() if self.stat in ('atk', 'hp') else self.stat}"
        )


Counted = Literal[Group, "hand", "enemy-hand", "discards"]
_COUNTED_TEXT: dict[str, str] = {
    "friends": "{noun} of {voice.yours}",
    "other-friends": "other {noun} of {voice.yours}",
    "enemies": "{noun} of {voice.the_enemys}",
    "all-units": "{noun} in play",
    "other-units": "other {noun} in play",
    "hand": "{noun} in {voice.your} hand",
    "enemy-hand": "{noun} in {voice.the_enemys} hand",
    "discards": "{noun} in {voice.your} discard pile",
}


def _noun(of: str, only: str) -> str:
    return only or ("unit" if of in GROUPS else "card")


class ForEach(Record, frozen=True):  # type: ignore[misc]
    """What an effect's amounts are multiplied by the number of."""

    of: Counted
    only: str = ""

    def text(self, voice: Voice) -> str:
        noun = _noun(self.of, self.only)
        return f"for each {_COUNTED_TEXT[self.of].format(noun=noun, voice=voice)}"


class Provided(Bounds, kw_only=True, frozen=True):  # type: ignore[misc]
    """A condition on how many there are of something. The `target` counts while it is in play."""

    of: Literal[Counted, "target", "own-damage"]
    only: str = ""

    def text(self, voice: Voice) -> str:
        if self.of == "target":
            return "if it survives" if self.admit(1) else "if that kills it"
        if self.of == "own-damage":
            is_any = (self.at_least, self.at_most) == (1, None)
            return "if it is damaged" if is_any else f"if it has {self.span()} damage"
        things = _COUNTED_TEXT[self.of].format(noun=many(_noun(self.of, self.only)), voice=voice)
        return f"if there are {self.span()} {things}"


_TARGET_TEXT: dict[str, str] = {
    "friends": "{voice.your} {units}",
    "other-friends": "{voice.your} other {units}",
    "enemies": "all {voice.enemy} {units}",
    "all-units": "all {units}",
    "other-units": "all other {units}",
    "self": "itself",
    "chosen-enemy": "a chosen enemy {unit}",
    "chosen-friend": "a chosen friendly {unit}",
    "chosen-unit": "a chosen {unit}",
    "random-enemy": "a random enemy {unit}",
    "random-friend": "another random friendly {unit}",
    "random-own": "a random friendly {unit}",
    "strongest-enemy": "{voice.the_strongest_enemy} {unit}",
    "weakest-enemy": "{voice.the_weakest_enemy} {unit}",
    "attackers": "each attacking {unit}",
    "that-unit": "that {unit}",
    "enemy-structure": "{voice.the_enemys} active structure",
    "own-structure": "{voice.your} active structure",
}


def whom(target: str, only: str, voice: Voice, where: Where | None = None) -> str:
    unit = only or "unit"
    text = _TARGET_TEXT[target].format(voice=voice, unit=unit, units=many(unit))
    return f"{text} {where.text()}" if where else text


def many(noun: str) -> str:
    return f"{noun[:-3]}men" if noun.endswith("man") else plural(2, noun).removeprefix("2 ")


def spelt(keyword: str) -> str:
    return keyword.replace("-", " ")
