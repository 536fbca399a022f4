"""Other words for the verbs that many games have. A move gets those of its own first verb."""

from referee.core.contract.game import Synonyms

THESAURUS = {
    "attack": Synonyms(
        sure="""atk, att, hit, strike, swing, take a swing, punch, kick, smack, whack, thwack, slap,
            bash, bonk, bop, smash, slash, slice, stab, jab, poke, chop, bite, peck, sting, claw,
            maul, gore, ram, stomp, crush, pummel, clobber, wallop, shoot, snipe, fire, charge,
            go after, go for, go at, finish, finish off, kill, ko, knock out, take out,
            take down""",
        maybe="fight, beat, beat up, rush, tackle",
        filler="""declare, use, send, go in, damage, dmg, for the win, ftw, for the kill,
            for the ko, for lethal, in the face""",
    ),
    "end": Synonyms(
        sure="""end of turn, eot, finish my turn, finish turn, skip my turn, skip turn,
            pass the turn, skip my whole turn,
            that's my turn, that's it for my turn, turn over, i'm done,
            done with my turn, done for this turn, done for the turn, done for now, over to you,
            that's all from me, that's it from me, that's it for me, that's all for me""",
        maybe="""done, finished, your turn, your go, your move, go ahead, you're up, all yours,
            that's it, that's all, nothing else, nothing more, i'm good, stop here, stop there,
            nothing this turn""",
        filler="the, for, this, whole, entire, without doing anything",
    ),
    "block": Synonyms(
        sure="defend, def, guard, intercept, blocker, defender, in front, in the way",
        maybe="protect, shield, tank",
        filler="it, that, them, use, put, throw, send, step, jump, stand, of, the attack",
    ),
}
