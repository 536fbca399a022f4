"""The moves, as players type them."""

from typing import Annotated

from referee import Between, Move, OneOf, Option, SomeOf
from sccg import choices
from sccg.state import FighterId

_NOT_YOURS = "{name} is not one of your characters"
_NOT_FIELDED = "{name} is not on the field"

_RECOVERABLE = (Option("hp", "hp", aliases=["health"]), Option("mp", "mp", aliases=["magic"]))

_Actor = Annotated[str, OneOf(choices.actors, missing=_NOT_YOURS)]
_CardTarget = Annotated[FighterId | None, OneOf(choices.card_targets, missing=_NOT_FIELDED)]


class Pick(Move):
    """Choose your characters: those for the field first, then the reserves."""

    syntax = "pick|picks {roster}"
    example = "pick Sonic, Tails, Amy, Shadow, Rouge"
    roster: Annotated[
        tuple[str, ...],
        SomeOf(
            choices.characters,
            least=choices.roster_size,
            most=choices.roster_size,
            missing="{name} is not a character",
            saved_as="roster",
        ),
    ]


class PickRandom(Move):
    """Have your characters chosen at random."""

    syntax = "pick|picks [at] random|randomly"
    example = "pick random"


class Attack(Move):
    """Deal damage equal to AP. Each SP spent as a boost adds 1."""

    syntax = (
        "{who} attack|attacks|hit|hits {target} [boost|with-boost|+ {boost}] [sp]",
        "attack {target} with {who} [boost|+ {boost}]",
    )
    example = "Sonic attack Knuckles boost 5"
    who: Annotated[str, OneOf(choices.attackers, missing=_NOT_YOURS)]
    target: Annotated[FighterId, OneOf(choices.attack_targets, missing=_NOT_FIELDED)]
    boost: Annotated[int, Between(0, choices.speed, why=choices.why_speed)] = 0


class SpeedDefend(Move):
    """Spend SP: until your next turn only faster enemies reach, and each hit is that much less."""

    syntax = (
        "{who} speed-defend|speed-defends|speed-defense|speed-defence|defend|defends"
        " [for|with] {points} [sp]"
    )
    example = "Knuckles speed-defend 9"
    who: Annotated[str, OneOf(choices.defenders, missing=_NOT_YOURS)]
    points: Annotated[int, Between(1, choices.speed, why=choices.why_speed)]


class Cast(Move):
    """Use one of a character's own powers, or a chaotic spell."""

    syntax = "{who} cast|casts|use|uses {card} [on|at {target}] [boost|+ {boost}]"
    example = "Shadow cast Lazor on Amy"
    who: _Actor
    card: Annotated[
        str, OneOf(choices.powers_and_spells, missing="{name} is not a power, a spell or an item")
    ]
    target: _CardTarget = None
    boost: Annotated[int, Between(0, choices.most_boost, why=choices.why_boost)] = 0


class Use(Move):
    """Use a standard item. Each works once per player."""

    syntax = "{who} use|uses|cast|casts {card} [on|at {target}]"
    example = "Sonic use Rewind"
    who: _Actor
    card: Annotated[str, OneOf(choices.items, missing="{name} is not an item")]
    target: _CardTarget = None


class Equip(Move):
    """Put on a piece of equipment. Each works once per player."""

    syntax = "{who} equip|equips {card}"
    example = "Sonic equip Power Gloves"
    who: _Actor
    card: Annotated[str, OneOf(choices.equipment, missing="{name} is not equipment")]


class Unequip(Move):
    """Take off a piece of equipment, which is then gone."""

    syntax = "{who} unequip|unequips|de-equip|de-equips|remove|removes {card}"
    example = "Sonic unequip Power Gloves"
    who: Annotated[str, OneOf(choices.wearers, missing=_NOT_YOURS)]
    card: Annotated[str, OneOf(choices.worn, missing="That character is not wearing {name}")]


class GoSuper(Move):
    """Transform a character into its Super, with full stats. It takes two moves."""

    syntax = ("{who} [go|goes|turn|turns] super", "{who} transform|transforms")
    example = "Sonic super"
    who: Annotated[str, OneOf(choices.transformers, missing=_NOT_YOURS)]


class Replace(Move):
    """Bring in a reserve for a dead character, who can then never be revived."""

    syntax = "replace {who} [with|by {reserve}]"
    example = "replace Knuckles with Rouge"
    who: Annotated[str, OneOf(choices.replaceable, missing=_NOT_YOURS)]
    reserve: Annotated[str, OneOf(choices.reserves, missing="{name} is not in your reserve")] = ""


class Recover(Move):
    """While no enemy is on the field, regain 5 HP or 5 MP."""

    syntax = "{who} recover|recovers {stat}"
    example = "Sonic recover hp"
    who: Annotated[str, OneOf(choices.recoverers, missing=_NOT_YOURS)]
    stat: Annotated[str, OneOf(_RECOVERABLE)]


class Pass(Move):
    """Give up one move."""

    syntax = "pass [move]"
    example = "pass"


class End(Move):
    """Give up the rest of your turn."""

    syntax = ("end [my] [turn]", "pass [my] turn")
    example = "end"


PICKS = (PickRandom, Pick)
OPENINGS = (Equip, SpeedDefend, Cast)
PLAYS = (Attack, Cast, Use, SpeedDefend, Equip, Unequip, GoSuper, Replace, Recover, Pass, End)
