"""Every command by its purpose, with what it does in a few words."""

from collections.abc import Sequence

from referee.core.contract.command import Command
from referee.core.values.documents import Block, Bullets, Code, Line, Strong

_OURS = f"{__package__}."

PURPOSES = {
    "Before a match": {
        "new": "opens one",
        "tutorial": "teaches a game",
        "challenge": "asks one player",
        "join": "takes a seat",
        "bot": "seats a computer",
        "order": "sets who is first",
        "start": "begins",
        "rematch": "plays again",
        "matches": "lists the open ones",
        "mine": "lists yours",
        "seek": "finds opponents",
        "unseek": "stops that",
    },
    "Events": {
        "tournament": "runs one",
        "ready": "starts your pairing",
        "tournaments": "lists them",
        "season": "adds them up",
    },
    "While playing": {
        "sheet": "shows the board",
        "picture": "draws it, or a card",
        "turn": "says who is to move",
        "moves": "gives examples",
        "choices": "gives costs and effects",
        "hint": "suggests a move",
        "hand": "sends your cards",
        "back": "returns a guest to their seat",
        "log": "repeats moves",
        "notify": "sets when I mention you",
        "leave": "resigns",
    },
    "By agreement": {
        "undo": "takes a move back",
        "draw": "offers a draw",
        "pause": "stops the clock",
        "resume": "goes on",
        "cancel": "calls it off",
        "kick": "removes an absent player",
        "claim": "takes their seat",
        "handover": "gives yours away",
        "yes": "agrees",
        "no": "declines",
    },
    "By hand": {
        "adjust": "applies an effect",
        "object": "takes that back",
        "note": "adds a reminder",
        "roll": "rolls dice",
        "flip": "flips a coin",
    },
    "Cards and decks": {
        "card": "shows one",
        "cards": "finds and compares them",
        "decks": "lists decks",
        "deck show": "shows yours",
        "deck add": "adds to it",
        "deck remove": "takes from it",
        "deck save": "keeps it",
        "deck forget": "drops it",
    },
    "Your own cards": {
        "set new": "starts a set",
        "set add": "adds a card",
        "set begin": "takes many",
        "set done": "reads them",
        "set cancel": "drops them",
        "set remove": "takes one out",
        "set show": "shows a set",
        "set delete": "deletes one",
        "sets": "lists them",
        "playtest": "tries a card",
    },
    "Anything else": {
        "help": "explains a command, game or move",
        "games": "lists games",
        "rules": "finds a ruling",
        "record": "shows results",
        "history": "lists them",
        "export": "makes a page of one",
        "top": "ranks players",
        "more": "goes on with a long answer",
        "ping": "checks on me",
    },
    "For operators": {
        "health": "shows how I am",
        "reload": "reads my settings",
        "ban": "ignores someone",
        "unban": "ends that",
        "unrate": "wipes their ratings",
        "free": "empties a seat",
    },
}


def directory(commands: Sequence[Command], *, for_operator: bool) -> list[Block]:
    """Return bullet lists of the commands, grouped by purpose, with plugins' commands last."""
    own = {c.name for c in commands if getattr(c.run, "__module__", "").startswith(_OURS)}
    groups = {
        purpose: {name: gist for name, gist in gists.items() if name in own}
        for purpose, gists in PURPOSES.items()
        if for_operator or purpose != "For operators"
    }
    groups["From plugins"] = {c.name: c.help.rstrip(".") for c in commands if c.name not in own}
    return [
        Bullets(
            [Line([Code(f"!{name}"), f" {gist}"]) for name, gist in gists.items()],
            Line([Strong(purpose)]),
            ", ",
        )
        for purpose, gists in groups.items()
        if gists
    ]
