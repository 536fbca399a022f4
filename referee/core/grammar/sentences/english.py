"""English's small words by what they do, and its other words for the verbs of many games."""

from collections.abc import Iterator
from enum import StrEnum, auto

from referee.core.contract.game import Synonyms


class Role(StrEnum):
    """A kind of word. What the models learn of a kind holds for its rarer words too."""

    POLITE = auto()
    GLUE = auto()
    ANY_VERB = auto()
    REMARK = auto()
    NEGATION = auto()
    CONDITION = auto()
    UNREAL = auto()
    """A word of wishing, wondering, reporting or another time."""
    TOWARDS = auto()
    WITH = auto()
    FOR = auto()
    OWNER = auto()
    SELF = auto()
    ALL = auto()
    ORDINAL = auto()
    TIMES = auto()
    AND = auto()
    THEN = auto()
    STOP = auto()
    """A mark or a word that ends a clause."""
    NAME = auto()
    NUMBER = auto()
    GAME = auto()
    """A word that only the game gives a meaning."""
    UNKNOWN = auto()


ARROW = ">"
PLEASE = frozenset(["please", "pls", "plz", ","])
ASKING_LEAVE = frozenset(["can i", "may i", "could i", "is it ok if", "please", "pls", "plz"])
PREPOSITIONS = (Role.TOWARDS, Role.WITH, Role.FOR)
JOINTS = (Role.AND, Role.THEN, Role.STOP)
MENTIONS = (Role.NAME, Role.NUMBER, Role.ALL)

WORDS = {
    Role.POLITE: """i, i'm, i'll, me, ok, k, kk, right, well, now, just, please, pls,
        plz, thanks, thank you, thx, ty, let's, let me, lemme, i'd like, i would like, can i, may i,
        could i, is it ok if, if that's ok, if i may, hmm, hm, um, umm, uh, oh, ah, eh, ugh, fine, sure, yeah, yep, yes, actually, also,
        sorry, lol, lmao, haha, xd, gg, this time, this turn, first move, second move, third move,
        last move, one move, my turn, here, there""",
    Role.GLUE: """the, a, an, his, her, its, some, of, another, a second, this, that, this one,
        that one, again, up, out, down, off, straight, card, points, point, pts, number""",
    Role.ANY_VERB: "take, put, place, play, use, choose, pick, select, go, get, give me, gimme",
    Role.REMARK: """is, are, be, being, there's, that's, it's, you, u, he, she, they, very, really,
        such, nice, good, great, bad, best, worst, better, love, hate, wow, ouch, can, needs""",
    Role.NEGATION: """no, nope, nah, not, never, nobody, no one, neither, nor, don't, doesn't,
        didn't, won't, can't, cannot, isn't, aren't, wasn't, hasn't, haven't, wouldn't, couldn't,
        shouldn't, ain't, kidding, jk, joking, nvm""",
    Role.CONDITION: "if, unless, when, whenever, until, till, whether, suppose, imagine, or",
    Role.UNREAL: """could, would, should, might, may, i'd, maybe, perhaps, probably, wish, hope,
        tempted, tempting, thinking, considering, planning, later, next turn, next round, next time,
        next game, soon, tomorrow, someday, eventually, last turn, last round, last time, last game,
        earlier, yesterday, ago, already, always, usually, often, ever, every time, every turn, yet,
        almost, nearly, was, were, been, did, had, went, gave, took, threw, made, said, says, told,
        saw, thought, forgot, who, what, why, how, which, where""",
    Role.TOWARDS: """on, onto, at, to, into, against, towards, toward, upon, target, targets,
        targeting, targetting, aimed at, aiming at, aim at""",
    Role.WITH: "with, w, using, by, from, via",
    Role.FOR: "for",
    Role.OWNER: "my, own, my own, our, friendly, your, ur, their, enemy, enemy's, opponent's",
    Role.SELF: "himself, herself, itself, self, themselves, themself, mine",
    Role.ALL: """all, everything, everyone, everybody, both, max, maximum, full, whole, entire,
        every, all in, whole board, everything else, everyone else, the rest, all but, all except,
        everyone but, everyone except, everything but, everything except""",
    Role.ORDINAL: "second, third, fourth, 1st, 2nd, 3rd",
    Role.TIMES: "x, times",
    Role.AND: "and, n, plus",
    Role.THEN: "then, and then, after that, after which, followed by, afterwards",
    Role.STOP: "but, so, because, cuz, cos, since, while, though, anyway",
}
ORDINALS = {"second": 2, "2 nd": 2, "third": 3, "3 rd": 3, "fourth": 4, "1 st": 1}
EXCEPTIONS = (" but", " except")
MINE = frozenset({"my", "own", "my own", "our", "friendly"})
RESPELLINGS = {"twice": ["x", "2"], "thrice": ["x", "3"], "okay": ["ok"], "alright": ["ok"]}

THESAURUS = {
    "attack": Synonyms(
        sure="""atk, att, hit, strike, swing, punch, kick, smack, whack, thwack, slap, bash, bonk,
            bop, smash, slam, slash, slice, stab, jab, poke, chop, bite, peck, sting, claw, maul,
            gore, ram, stomp, crush, pummel, clobber, wallop, shoot, snipe, fire, charge, lunge,
            go after, go for, go at, finish, finish off, kill, ko, knock out, take out,
            take down, beat up, rush, tackle""",
        maybe="fight, beat",
        filler="declare, use, send, go in, damage, dmg, for the win, ftw, for the kill",
    ),
    "end": Synonyms(
        sure="""end of turn, eot, finish my turn, finish turn, skip my turn, skip turn,
            pass the turn, that's my turn, turn over, i'm done, over to you, that's all from me""",
        maybe="""done, finished, your turn, ur turn, your go, ur go, your move, go ahead, you're up,
            all yours, that's it, that's all, nothing else, nothing more, i'm good""",
    ),
    "block": Synonyms(
        sure="defend, def, guard, intercept, blocker, in front, in the way, protect, shield, tank",
        filler="it, that, them, use, put, throw, send, step, jump, stand, of, the attack",
    ),
}


def inflections(verb: str) -> Iterator[str]:
    """Yield `attacks` and `attacking` for `attack`. Some are not words, which does no harm."""
    yield f"{verb}es" if verb.endswith(("s", "h", "x", "z", "o")) else f"{verb}s"
    yield from (f"{verb.removesuffix('y')}ies", f"{verb.removesuffix('e')}ing")
    yield f"{verb}{verb[-1]}ing"


def singulars(noun: str) -> tuple[str, ...]:
    if noun.endswith("men"):
        return (f"{noun[:-3]}man",)
    if noun.endswith("es"):
        return noun[:-1], noun[:-2], f"{noun[:-3]}y"
    return (noun[:-1],) if noun.endswith("s") else ()


def ending_of(word: str) -> str:
    """Return the `ing`, `ed`, `ly` or `s` that inflects a word, or nothing."""
    is_inflected = len(word) > 3 and not word.endswith(("eed", "ss"))
    return next((e for e in ("ing", "ed", "ly", "s") if is_inflected and word.endswith(e)), "")
