"""What else players call each move. The referee knows the usual words for attack and end."""

from referee import Move, Synonyms
from sccg import moves

_OPENING = "for my defensive move, as my defensive move, defensive move, open with"
_SPEED = """speed, sp, spd, speed point, spend, put, burn, add, dump, pay, invest, use, sink, pour,
    commit, remaining, last, left, extra, behind it, into it, on it"""
_BOOST = f"""{_SPEED}, boosted, boosting, boost it, bonus, no boost, without boost, no speed,
    unboosted"""
_CASTING = """fire, fire off, throw, toss, hurl, lob, chuck, shoot, launch, unleash, release, blast,
    zap, activate, trigger, perform, set off, send, drop, play, call, call down, summon, pop"""
_WITH_A_CARD = f"""{_OPENING}, {_BOOST}, power, spell, chaotic spell, special, ability, move, item,
    attack, heal"""

SEARCH_WORDS = {
    "heal": ["regenerate", "revive"],
    "cost": ["item-points"],
    "health": ["hp"],
    "magic": ["mp"],
    "attack": ["ap"],
    "speed": ["sp"],
}

SYNONYMS: dict[type[Move], Synonyms] = {
    moves.Pick: Synonyms(
        sure="choose, select, team, my team, roster, my roster, lineup, line up, squad, start with",
        filler="""with, in, as, is, are, be, will be, can wait, wait, field, on the field, front,
            up front, starters, start, lead, main, active, 2, 3, characters, keep, hold""",
        last="""reserve, reserves, bench, benched, backup, backups, back up, subs, substitutes,
            spares, replacements, in the back, back, behind them""",
    ),
    moves.PickRandom: Synonyms(
        sure="random, randomly, randomise, randomize, surprise me, pick for me, choose for me",
        filler="""pick, choose, go, go with, take, give me, gimme, roll, a, at, the, for, it, 5,
            team, roster, characters, you, ones""",
    ),
    moves.Attack: Synonyms(
        sure="basic, basic attack, normal attack, regular attack, melee",
        filler=f"{_BOOST}, normal, normally, regular, plain, standard, physical, auto",
    ),
    moves.SpeedDefend: Synonyms(
        sure="defense, defence, def, defensive, defensively, guard, block, dodge, evade, sd",
        filler=f"{_OPENING}, {_SPEED}, set, put up, go, in, as, stance, worth",
    ),
    moves.Cast: Synonyms(
        sure=f"{_CASTING}, charge, charge up, start charging, put up, raise, take",
        filler=f"{_WITH_A_CARD}, all of them, everyone, all enemies, whole team, the team",
    ),
    moves.Use: Synonyms(
        sure=f"{_CASTING}, eat, drink, open, take, give, feed",
        filler=f"{_WITH_A_CARD}, revive, bring back, buy",
    ),
    moves.Equip: Synonyms(
        sure="""eq, wear, put on, put, give, don, wield, grab, pick up, get, take, carry, hold,
            strap on, slip on, throw on, slap, attach, hop in, hop into, get in, get into,
            climb in, climb into, suit up, gear up, arm""",
        filler=f"{_OPENING}, use, go, equipment",
    ),
    moves.Unequip: Synonyms(
        sure="""take off, off, drop, ditch, discard, strip, get rid of, shed, put away, put down,
            out of""",
        maybe="lose",
        filler="take, pull, get, come, hop, climb, from",
    ),
    moves.GoSuper: Synonyms(
        sure="become, super form, power up, transformation",
        filler="go, turn, use, activate, form, mode, into, move, spend, 2",
    ),
    moves.Replace: Synonyms(
        sure="""swap, switch, sub, substitute, bring in, bring, send in, send out, send, come in,
            put in, call in, call up, tag in, step in, take over, replacement, in for,
            call forth, take place""",
        filler="""in, out, call, take, rip, dead, fallen, reserve, reserves, bench, place, spot,
            slot, in place of, instead of, field""",
    ),
    moves.Recover: Synonyms(
        sure="heal, regain, restore, regen, regenerate, rest, gain",
        maybe="take, add, give, get",
        filler="back, bonus, as",
    ),
    moves.Pass: Synonyms(
        sure="skip, waste a move, burn a move, burn 1 move",
        filler="1, this 1, a, this, the, my, of, move, last, on",
    ),
    moves.End: Synonyms(
        sure="pass the rest, skip the rest, no more moves, pass all 3 moves, pass all my moves",
        filler="of, move, remaining",
    ),
}
