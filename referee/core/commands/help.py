"""Commands that explain the referee and its games."""

import msgspec

from referee.core import rulestext
from referee.core.commands.paging import reply_at_length, unread
from referee.core.documents import Block, Code, Line
from referee.core.durations import spell_duration
from referee.core.forms import Form
from referee.core.lobby import spell_option
from referee.core.records import Refusal
from referee.core.rulebook import Rulebook
from referee.core.schema import wanted
from referee.core.tablecall import Commands, TableCall
from referee.core.words import did_you_mean, key, listing, quoted, sentence

commands = Commands()


@commands.add("help [TOPIC]", "commands")
def help(call: TableCall) -> None:
    """Explains a command, a game or a move. !help commands lists every command."""
    topic = call.text.removeprefix(call.desk.settings.prefix_in(call.here)).removeprefix("!")
    reply_at_length(call, _help_on(call, topic) if key(topic) else _welcome(call))


def _welcome(call: TableCall) -> list[Block]:
    games = listing((f"!new {rulebook.info.name}" for rulebook in call.games()), "or")
    return [
        f"I referee turn-based games. {games} opens a match, others !join (or !bot seats a "
        "computer), and !start begins it. Then type your moves as they are, with no prefix.",
        "In a match: !moves, !sheet, !turn, !hand, !card NAME, !rules TOPIC, !undo, !resign. "
        "More: !help commands, !help GAME, !help VERB.",
    ]


def _help_on(call: TableCall, topic: str) -> list[Block]:
    every = call.desk.commands
    if key(topic) == "commands":
        return [f"{', '.join(f'!{command.name}' for command in every)}. Ask with: !help COMMAND"]
    if key(topic) in ("all", "full"):
        return [f"!{command.usage}: {command.help}" for command in every]
    lines: list[Block] = [
        f"!{command.usage}: {command.help}"
        for command in every
        if key(topic) in map(key, [command.name, *command.aliases])
    ]
    call.text = ""
    for rulebook in call.take_games()[: 1 if call.only_match() else None]:
        lines += [_move_help(f) for f in rulebook.grammar.forms.values() if f.is_called(topic)]
    if not lines and (game := call.find_game(topic)):
        return _game_help(call, game)
    for rulebook in call.take_games():
        lines = lines or list(rulestext.search(rulebook.info.rules, topic))
    if not lines:
        hint = did_you_mean(topic, (command.name for command in every)) or " Try !help commands."
        raise Refusal(f"I have no help on {quoted(topic)}.{hint}")
    return lines


def _move_help(form: Form) -> Line:
    return Line([f"{form.usage()}: {sentence(form.help)} For example: ", Code(form.move.example)])


def _game_help(call: TableCall, rulebook: Rulebook) -> list[Block]:
    info = rulebook.info
    clock = call.desk.settings.clock
    options = [f"clock={spell_duration(clock) if clock else 'off'} (time for each move)"]
    kind = msgspec.inspect.type_info(info.options)
    for field in kind.fields if isinstance(kind, msgspec.inspect.StructType) else ():
        schema = getattr(field.type, "extra_json_schema", None) or {}
        about = schema.get("description", wanted(field.type)).rstrip(".")
        options.append(f"{field.encode_name}={spell_option(field.default)} ({about})")
    examples = (form.move.example for form in rulebook.grammar.forms.values())
    return [
        f"{rulebook.summary()} !rules {info.name} has the rules.",
        f"Moves: {' | '.join(examples)}",
        f"Options for !new {info.name}: {' | '.join(options)}",
    ]


@commands.add("games")
def games(call: TableCall) -> None:
    """Lists the games that can be played here."""
    lines = [Line([Code(f"!new {game.info.name}"), f": {game.summary()}"]) for game in call.games()]
    reply_at_length(call, lines or ["No game is installed."])


@commands.add("rules [GAME] [TOPIC]", "rule")
def rules(call: TableCall) -> None:
    """Finds a ruling by its topic or by words in it: !rules speed."""
    rulebooks = call.take_games()
    if not call.text:
        if len(rulebooks) > 1 and not call.only_match():
            choices = listing((f"!rules {rulebook.info.name}" for rulebook in rulebooks), "or")
            raise Refusal(f"Which game? {choices}")
        reply_at_length(call, _contents(rulebooks[0]) if rulebooks else [])
        return
    for rulebook in rulebooks[: 1 if call.only_match() else None]:
        if found := rulestext.search(rulebook.info.rules, call.text):
            reply_at_length(call, found)
            return
    raise Refusal(f"No rule speaks of {quoted(call.text)}. !rules lists the topics.")


def _contents(rulebook: Rulebook) -> list[str]:
    info = rulebook.info
    topics = rulestext.topics(info.rules)
    lines = topics.pop("") or [rulebook.summary()]
    if topics:
        lines.append(f"!rules {info.name} TOPIC, or any word: {' | '.join(topics)}")
    return lines


@commands.add("more")
def more(call: TableCall) -> None:
    """Goes on with a long answer."""
    rest = unread(call)
    if not rest:
        raise Refusal("There is no more.")
    reply_at_length(call, rest)


@commands.add("ping")
def ping(call: TableCall) -> None:
    """Answers pong."""
    call.reply("pong")
