"""Recognises commands, and lines that are put to the referee but are nothing that it knows."""

from dataclasses import replace

from referee.core.chat.acting.meanings import Meaning, Misfit, Run
from referee.core.chat.acting.moving import not_a_move
from referee.core.chat.commands import AFTER_MOVES, built_in
from referee.core.chat.reading.line import ChatLine
from referee.core.values.text import is_slip, key, quoted


def with_prefix(line: ChatLine) -> Run | None:
    return command_in(line) if line.call.prefixed and not _opens_a_move(line) else None


def without_prefix(line: ChatLine) -> Run | None:
    """Return the command in a line that names us or is private, unless it is yes or no."""
    is_put_to_us = line.call.incoming.is_for_us or line.call.incoming.named
    return command_in(line) if is_put_to_us and line.reply not in ("yes", "no") else None


def command_in(line: ChatLine) -> Run | None:
    """Return the line's command, if any. Unprefixed, one with no arguments must stand alone."""
    call, words = line.call, line.text.split()
    for length in (2, 1):
        name, rest = " ".join(words[:length]).lower().rstrip(".,:!"), " ".join(words[length:])
        command = line.commands.get(name)
        if command and (call.prefixed or command.usage != command.name or not rest):
            return Run(replace(call, text=rest, typed_name=name), command)
    return None


def _opens_a_move(line: ChatLine) -> bool:
    """Return whether a line begins as one of its writer's moves, which its command gives way to."""
    words = line.text.split()[:2]
    verb = key(words[0]) if words else ""
    if verb in AFTER_MOVES and any(first == verb for first, _ in _openings(line)):
        return True
    if len(words) < 2 or not key(words[1]) or " ".join(words).lower() in line.commands:
        return False
    return (key(words[0]), key(words[1])) in _openings(line)


def _openings(line: ChatLine) -> set[tuple[str, str]]:
    games = (line.call.engine.games.get(seating.game) for seating in line.seatings)
    return {opening for game in games if game for opening in game.grammar.openings}


def game_name(line: ChatLine) -> Run | None:
    """Return the `new` command for `!GAME` or `!play GAME`, alone or with `option=value`."""
    if not line.is_for_us:
        return None
    verb, _, rest = line.text.partition(" ")
    call = replace(line.call, text=rest if key(verb) == "play" else line.text, typed_name="new")
    rulebook, options = call.games.named_first()
    if rulebook is None or (options and "=" not in options):
        return None
    return Run(call, built_in("new"))


def misfit(line: ChatLine) -> Meaning | None:
    """Return an error reply to an unrecognised line, or `None` if it may not be for us."""
    if not line.is_for_us:
        return None
    call, word = line.call, line.text.split()[0].lower()
    is_verb = key(word) != "" and any(first == key(word) for first, _ in _openings(line))
    near = [] if is_verb else _commands_like(line, word)
    if not (near or is_verb or call.incoming.is_for_us):
        return None
    if call.incoming.unplayable:
        return Misfit(call.incoming.unplayable)
    if near:
        return Misfit(f"Did you mean !{near[0]}?")
    if running := [each for each in line.attempts if each.reader]:
        return running[0].playing(None, not_a_move(line.text))
    return Misfit(f"I do not know {quoted(line.text)}. !help says what I can do.")


def _commands_like(line: ChatLine, word: str) -> list[str]:
    has_arguments = " " in line.text and not line.call.prefixed  # "hit him" is no slip for !hint.
    return [
        name
        for name, command in line.commands.items()
        if name[0] == word[0] and is_slip(word, name, 8)
        if command.usage != command.name or not has_arguments
    ]
