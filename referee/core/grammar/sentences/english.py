"""The small words of English, by what they do in a move. They are the same for every game."""

from collections.abc import Iterator
from enum import Enum, auto


class Role(Enum):
    POLITE = auto()
    """Harmless anywhere."""
    GLUE = auto()
    """Harmless in a clause that names something. "The end" is no move."""
    ANY_VERB = auto()
    """It can stand for the verb, where there is only one kind of move to choose."""
    HEDGE = auto()
    """As common in talk as in moves."""
    DOUBT = auto()
    """It may be a move, but never surely."""
    REMARK = auto()
    """It makes talk of its own clause, but a move may stand beside that: `ouch, no block`."""
    TALK = auto()
    """A negation, a condition, a wish, a report or another time: the whole line is talk."""
    TOWARDS = auto()
    WITH = auto()
    FOR = auto()
    OWNER = auto()
    SELF = auto()
    ALL = auto()
    ORDINAL = auto()
    AND = auto()
    THEN = auto()
    TIMES = auto()
    NAME = auto()
    NUMBER = auto()
    GAME = auto()
    """A word that only the game gives a meaning."""
    UNKNOWN = auto()


ARROW = ">"
PAUSES = frozenset([",", "so"])
YES_AND_NO = frozenset(["yes", "yeah", "yep", "no", "nope", "nah"])
PLEASE = frozenset(["please", "pls", "plz", ","])
SMALL_TALK = (Role.POLITE, Role.HEDGE, Role.DOUBT, Role.AND, Role.THEN)
PREPOSITIONS = (Role.TOWARDS, Role.WITH, Role.FOR)

WORDS = {
    Role.POLITE: """i, i'm, me, ok, okay, k, kk, alright, right, well, so, now, just, please, pls,
        plz, thanks, thank you, thx, ty, let's, let me, lemme, i'd like to, i would like to,
        i'd like, i would like, i choose to, i am, hmm, hmmm, hm, um, umm, uh, uhh, oh, ah, eh, ugh,
        fine, sure, yeah, yep, yes, actually, also, as well, this time, this turn, this round,
        for now, for me, from me, for my move, for my turn, for my first move, for my second move,
        for my third move, for my last move, use my last move to, first move, second move,
        third move, last move, first, finally, lastly, of course, here, there, screw it""",
    Role.GLUE: """the, a, an, his, her, its, some, of, another, a second, another copy of, this,
        that, again, up, out, down, off, have, has, make, goes, does, do, more, only, straight,
        directly, card, points, point, pts, each, number, let, makes, other, alone""",
    Role.ANY_VERB: """take, put, place, play, use, choose, pick, select, go, get, go with, go for,
        going with, give me, gimme, taking, putting, playing, choosing, picking, start with,
        can i have, can i get, could i have, could i get, may i have""",
    Role.HEDGE: """i'll, i will, s, lol, lmao, haha, hehe, heh, xd, sorry, time to, time for, time,
        too, guess, i guess, i suppose, in, try, we, gg, i'm going to, i'm gonna, next i, next i'll,
        next move, for my next move, next up""",
    Role.DOUBT: """will, ll, gonna, going to, is going to, is gonna, want to, wants to, wanna,
        i want, i think, it, him, them, nah, nope, vs, versus, next""",
    Role.REMARK: """no, nothing, none, is, are, be, being, there's, that's, it's, here's, you, u,
        he, she, they, very, really, such, nice, good, great, bad, best, worst, better, worse, love,
        loves, hate, hates, wow, ouch, can, got, need, needs, still, has to, have to, dies,
        stays, thanks for, thank you for, sorry for, sorry about""",
    Role.TALK: """not, never, nobody, neither, nor, no way, don't, doesn't, didn't, won't, can't,
        cannot, isn't, aren't, wasn't, weren't, hasn't, haven't, hadn't, wouldn't, couldn't,
        shouldn't, ain't, without, stop, could, would, should, might, may, must, i'd, ve, re, d, if,
        unless, when, whenever, once, until, till, before, after, because, since, while, whether,
        or, but, though, although, than, like, maybe, perhaps, probably, imagine, suppose, wish,
        hope, hoping, bet, tempted, tempting, thinking, considering, planning, plan, dare, later,
        next turn, next round, next time, next game, next match, next go, up next, my next turn,
        soon, tomorrow, someday, eventually, last turn, last round, last time, last game,
        earlier, yesterday, ago, already, always, usually, often, sometimes, ever, every time,
        every turn, yet, almost, nearly, was, were, been, did, had, went, gave, took, threw, made,
        said, says, told, saw, came, ate, thought, thinks, knew, forgot, lost, won, win, wins, who,
        whose, what, why, how, which, where, brb, afk, wait, kidding, jk, joking, btw, imo, tbh""",
    Role.TOWARDS: """on, onto, at, to, into, against, towards, toward, upon, target, targets,
        targeting, targetting, aimed at, aiming at, aim at""",
    Role.WITH: "with, w, using, by, from, via",
    Role.FOR: "for",
    Role.OWNER: """my, own, my own, our, friendly, your, ur, their, enemy, enemy's, opponent's,
        opposing""",
    Role.SELF: "himself, herself, itself, self, themselves, themself, mine",
    Role.ALL: """all, everything, everyone, everybody, both, max, maximum, full, whole, entire,
        every, all in, whole board, entire board, everything else, everyone else, the rest,
        everything i have, everything i have left, everything i've got, all i have, all i've got,
        everything that's left, everyone that's left, everything left, everyone left,
        all but, all except, everyone but, everyone except, everything but, everything except""",
    Role.ORDINAL: "second, third, fourth, 1st, 2nd, 3rd",
    Role.AND: "and, plus",
    Role.THEN: "then, and then, after that, followed by, afterwards",
    Role.TIMES: "x, times",
}
ORDINALS = {"second": 2, "2 nd": 2, "third": 3, "3 rd": 3, "fourth": 4, "1 st": 1}
EXCEPTIONS = (" but", " except")
MINE = frozenset({"my", "own", "my own", "our", "friendly"})

_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
RESPELLINGS = {word: [str(number)] for number, word in enumerate(_NUMBERS.split())} | {
    "twice": ["x", "2"],
    "thrice": ["x", "3"],
}


def inflections(verb: str) -> Iterator[str]:
    """`attacks`, `attacking` and `is attacking`. Some are not words, which does no harm."""
    yield f"{verb}es" if verb.endswith(("s", "h", "x", "z", "o")) else f"{verb}s"
    yield f"{verb.removesuffix('y')}ies"
    for ongoing in (f"{verb.removesuffix('e')}ing", f"{verb}{verb[-1]}ing"):
        yield from (ongoing, f"is {ongoing}")


def singulars(noun: str) -> tuple[str, ...]:
    if noun.endswith("men"):
        return (f"{noun[:-3]}man",)
    if noun.endswith("es"):
        return noun[:-1], noun[:-2], f"{noun[:-3]}y"
    return (noun[:-1],) if noun.endswith("s") else ()


def is_past(word: str) -> bool:
    return len(word) > 3 and word.endswith("ed") and not word.endswith("eed")
