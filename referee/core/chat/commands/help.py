"""Commands that explain the referee and its games."""

import msgspec

from referee.core.chat.call import ChatCall
from referee.core.chat.commands import rules_search
from referee.core.chat.commands.directory import directory
from referee.core.chat.commands.registry import Commands, reply_at_length, unread
from referee.core.contract.command import Command
from referee.core.contract.validation import wanted
from referee.core.grammar.syntax import Form
from referee.core.match.rulebook import Rulebook
from referee.core.match.terms import CONDITIONS, spell_options
from referee.core.match.wording import move_list
from referee.core.values.documents import Block, Bullets, Code, Either, Line, Span
from referee.core.values.durations import spell_clock
from referee.core.values.errors import Refusal
from referee.core.values.text import did_you_mean, key, listing, quoted, sentence

commands = Commands()


@commands.add("help [TOPIC]", "commands")
def help(call: ChatCall) -> None:
    """Explains a command, a game or a move. !help commands lists every command."""
    topic = call.text.removeprefix(call.engine.settings.prefix_in(call.here)).removeprefix("!")
    topic = topic or ("commands" if call.typed_name == "commands" else "")
    reply_at_length(call, _help_on(call, topic) if key(topic) else _welcome(call))


def _welcome(call: ChatCall) -> list[Block]:
    games = listing((f"`!new {rulebook.info.name}`" for rulebook in call.games.here()), "or")
    steps = [
        f"{games} opens a match.",
        "Others `!join`, or `!bot` seats a computer, and `!start` begins it.",
        "Then say your moves in plain words, with no prefix.",
    ]
    more = [
        "In a match: `!sheet`, `!moves`, `!choices`, `!hand`, `!card NAME`, `!undo`, `!resign`.",
        "More: `!tutorial`, `!hint`, `!help commands`, `!help GAME`, `!help VERB`, `!rules TOPIC`.",
    ]
    opening = "I referee turn-based games."
    full: list[Block] = [Bullets(list(map(_with_code, steps)), opening), *map(_with_code, more)]
    return [Either(full, [_with_code(" ".join(each)) for each in ([opening, *steps], more)])]


def _with_code(text: str) -> Line:
    """Return our own text as a line in which whatever is between backticks is code."""
    spans: list[Span] = [Code(part) if n % 2 else part for n, part in enumerate(text.split("`"))]
    return Line(spans)


def _help_on(call: ChatCall, topic: str) -> list[Block]:
    every = call.commands
    if key(topic) == "commands":
        return directory(every, for_operator=call.incoming.operator)
    if key(topic) in ("all", "full"):
        return list(map(_command_help, every))
    lines: list[Block] = [
        _command_help(command) for command in every if key(topic) in map(key, command.names)
    ]
    for rulebook in call.games.own_first()[: 1 if call.only_match() else None]:
        lines += [_move_help(f) for f in rulebook.grammar.forms.values() if f.is_called(topic)]
    if not lines and (game := call.games.find(topic)):
        return _game_help(call, game)
    for rulebook in call.games.own_first():
        lines = lines or list(rules_search.search(rulebook.info.rules, topic))
    if not lines:
        hint = did_you_mean(topic, (command.name for command in every)) or " Try !help commands."
        raise Refusal(f"I have no help on {quoted(topic)}.{hint}")
    return lines


def _command_help(command: Command) -> Line:
    return Line([Code(f"!{command.usage}"), f": {command.help}"])


def _move_help(form: Form) -> Line:
    return Line([f"{form.usage()}: {sentence(form.help)} For example: ", Code(form.move.example)])


def _game_help(call: ChatCall, rulebook: Rulebook) -> list[Block]:
    info = rulebook.info
    options = {
        f"clock={spell_clock(call.engine.settings.clock)}": "for each move, or in all as 5m+3s"
    }
    own = {field.encode_name for field in msgspec.structs.fields(info.options)}
    unsaid = own if info.adjustments and not info.manual else own | {"manual"}
    common = {f"{n}={value}": about for n, (value, about) in CONDITIONS.items() if n not in unsaid}
    common |= {"2v2": "fixed teams"} if info.teams else {}
    kind, usual = msgspec.inspect.type_info(info.options), msgspec.to_builtins(info.options())
    for field in kind.fields if isinstance(kind, msgspec.inspect.StructType) else ():
        schema = getattr(field.type, "extra_json_schema", None) or {}
        about = schema.get("description", wanted(field.type)).rstrip(".")
        default = {field.encode_name: usual.get(field.encode_name, field.default)}
        options[spell_options(default)] = about
    settings = (Line([Code(option), f" ({about})"]) for option, about in (options | common).items())
    return [
        Line([f"{rulebook.summary()} ", Code(f"!rules {info.name}"), " has the rules."]),
        move_list("Moves", ((form, form.move.example) for form in rulebook.grammar.forms.values())),
        Bullets(list(settings), f"Options for !new {info.name}"),
    ]


@commands.add("games")
def games(call: ChatCall) -> None:
    """Lists the games that can be played here."""
    lines = [
        Line([Code(f"!new {game.info.name}"), f": {game.summary()}"]) for game in call.games.here()
    ]
    reply_at_length(call, [Bullets([line]) for line in lines] or ["No game is installed."])


@commands.add("rules [GAME] [TOPIC]", "rule")
def rules(call: ChatCall) -> None:
    """Finds a ruling by its topic or by words in it: !rules speed."""
    rulebooks, topic = call.games.meant()
    if not topic:
        if len(rulebooks) > 1 and not call.only_match():
            choices = listing((f"!rules {rulebook.info.name}" for rulebook in rulebooks), "or")
            raise Refusal(f"Which game? {choices}")
        reply_at_length(call, _contents(rulebooks[0]) if rulebooks else [])
        return
    for rulebook in rulebooks[: 1 if call.only_match() else None]:
        if found := rules_search.search(rulebook.info.rules, topic):
            reply_at_length(call, [Bullets([ruling]) for ruling in found])
            return
    raise Refusal(f"No rule speaks of {quoted(topic)}. !rules lists the topics.")


def _contents(rulebook: Rulebook) -> list[Block]:
    info = rulebook.info
    topics = dict(rules_search.topics(info.rules))
    lines: list[Block] = [*topics.pop("")] or [rulebook.summary()]
    if topics:
        lines.append(Bullets(list(topics), f"!rules {info.name} TOPIC, or any word"))
    return lines


@commands.add("more")
def more(call: ChatCall) -> None:
    """Goes on with a long answer."""
    rest = unread(call)
    if not rest:
        raise Refusal("There is no more.")
    reply_at_length(call, rest)


@commands.add("ping")
def ping(call: ChatCall) -> None:
    """Answers pong."""
    call.reply("pong")
