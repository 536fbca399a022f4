"""What else players call each move. The referee knows the usual words for attack, block and end."""

from referee import Move, Synonyms
from smite2 import moves

_COMBAT = (
    "combat, going to combat, go to combat, moving to combat, move to combat, unit, run, throw"
)
_THE_HAND = "this, these, it, them, my, a, the, hand, cards, 1, 5, with, opening, starting"

SYNONYMS: dict[type[Move], Synonyms] = {
    moves.ChooseDeck: Synonyms(
        sure="choose, pick, take, use, play, go with, go, give me, gimme, try, run, lock in",
        filler="starter",
    ),
    moves.RandomDeck: Synonyms(
        sure="random, randomly, randomise, randomize, surprise me, any deck, pick for me",
        maybe="choose for me, whatever, you pick, you choose",
        filler="""choose, pick, take, use, go, go with, give me, gimme, roll, a, at, 1, it, is fine,
            starter, for me""",
    ),
    moves.Keep: Synonyms(
        sure="no mulligan, no mull, no redraw, stay, stick with",
        maybe="looks good, looks fine, i'm good, are fine, is fine, good enough",
        filler=f"{_THE_HAND}, snap, easy",
    ),
    moves.Mulligan: Synonyms(
        sure="mull, mulli, redraw, new hand, fresh hand, reshuffle, reroll",
        maybe="shuffle, ship, toss, throw",
        filler=f"{_THE_HAND}, take, give me, gimme, get, deal, draw, back, new, another, 5, ones",
    ),
    moves.Play: Synonyms(
        sure="""use, drop, slam, deploy, put down, put out, put, place, bring out, bring in, bring,
            come down, come out, go down, lay down, throw down, throw out, activate, equip, give,
            pay, tap out, from hand, from my hand, to the field, into play, get out, out there,
            pop, call, call in, plant, hit the field, hit the board, here comes,
            enter the field, enter play, come in, buy""",
        maybe="spend",
        filler="""hand, field, board, battlefield, in play, mana, cost, gold, item, minion, god,
            effect, ability, stun, buff, heal, deal, damage, dmg, ping, zap, draw""",
    ),
    moves.AttackUnit: Synonyms(sure="into, trade, send, fight", maybe="eat", filler=_COMBAT),
    moves.AttackStructure: Synonyms(
        sure="into, send, push, siege, face, go face, all in, chip",
        maybe="go",
        filler=_COMBAT,
    ),
    moves.Block: Synonyms(
        sure="chump, chump block, take the hit, soak",
        filler="unit, in order, in that order, behind, behind him, behind her, tower, as",
    ),
    moves.NoBlock: Synonyms(
        sure="""no, pass, no blocker, no blockers, no defender, no defenders, no defense,
            no defence, don't block, won't block, not blocking, do not block, not gonna block,
            not going to block, don't defend, won't defend, not defending, do not defend,
            let it through, let them through, let it hit, let it go, let it fall, unblocked,
            not to block, not to defend, choose not to block, choose not to defend, take the hit,
            take the damage""",
        maybe="take, take it, nope, nah, none, go ahead, let the tower fall, let the tower go",
        filler="it, that, this, the, damage, dmg, this one",
    ),
    moves.End: Synonyms(
        sure="done attacking",
        maybe="""skip, skip combat, nothing to play, no play, no plays, no attack, no attacks,
            no more attacks, not attacking, not playing anything""",
    ),
}
