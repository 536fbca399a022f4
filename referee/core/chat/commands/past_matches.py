"""Commands that show what has been played: records, ratings, histories and pages."""

from dataclasses import replace

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.chat.event_choice import NO_TOURNAMENT, EventChoice
from referee.core.match.errands import Export
from referee.core.storage.histories import Finished, Results
from referee.core.storage.standings import Standing, Standings
from referee.core.tournament.bracket import Tournament
from referee.core.tournament.ranking import champions
from referee.core.values.documents import Bullets
from referee.core.values.durations import spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.text import key, listing, plural, quoted, safe_name

commands = Commands()

_MOST_RANKED = 10
_MOST_NAMESAKES = 3
_LONGEST_NAME = 6  # Words.
_VERSUS = ("v", "vs", "against", "and")
_LONGEST_HISTORY, _MATCHES_A_LINE = 100, 5
_MOST_EXPORTS = 5


@commands.add("record [PLAYER] [PLAYER]")
def record(call: ChatCall) -> None:
    """Shows your wins, draws, losses, rating and titles, or another player's; or how two
    players have done against each other."""
    standings = Standings(call.engine.store)
    if pair := None if _people(call, call.text) else _two_people(call):
        _head_to_head(call, *pair)
        return
    own = _titles(call, call.person.key) if not call.text else []
    if own and not standings.of(call.person.key):  # It was won by forfeits alone.
        call.reply(f"{safe_name(call.name)}: {own[0]}")
        return
    for person in _known(call, call.text)[:_MOST_NAMESAKES]:
        games = standings.of(person)
        parts = [*(_in_one_game(call, game) for game in games), *_titles(call, person)]
        call.reply(f"{games[0].name}: {' | '.join(parts)}")


def _titles(call: ChatCall, person: str) -> list[str]:
    """Return a part for the tournaments that a person has won, if any, the latest first."""
    won = [
        f"{each.given_name} (tournament {each.id})" if each.given_name else f"tournament {each.id}"
        for each in reversed(call.engine.organiser.tournaments.all())
        if each.stage == "finished"
        if any(each.entrants[seed].player.person.key == person for seed in champions(each))
    ]
    return [f"{plural(len(won), 'title')}: {listing(won, most=5)}"] if won else []


def _people(call: ChatCall, name: str) -> list[str]:
    """Return the keys of past players matching the name; "" or `me` falls back on the caller."""
    standings = Standings(call.engine.store)
    own = [call.person.key] if key(name) in ("", "me") and standings.of(call.person.key) else []
    if not key(name):
        return own
    here = call.engine.presence.called(name, call.here, must_be_exact=True)
    renamed = [person.key for person in here if standings.of(person.key)]
    exact = standings.people_named(name, must_be_exact=True)
    return exact or renamed or standings.people_named(name, must_be_exact=False) or own


def _known(call: ChatCall, name: str) -> list[str]:
    if people := _people(call, name):
        return people
    who = f"{quoted(name)} has" if name else "You have"
    raise Refusal(f"{who} not finished a match yet.")


def _two_people(call: ChatCall) -> tuple[str, str] | None:
    words = [word for word in call.text.replace(",", " ").split() if key(word) not in _VERSUS]
    unknown = ""
    for cut in range(1, min(len(words), _LONGEST_NAME)):
        names = " ".join(words[:cut]), " ".join(words[cut:])
        one, other = (_people(call, name) for name in names)
        if one and other:
            return one[0], other[0]
        unknown = names[bool(one)] if one or other else unknown
    if unknown:
        raise Refusal(f"{quoted(unknown)} has not finished a match yet.")
    return None


def _head_to_head(call: ChatCall, one: str, other: str) -> None:
    if one == other:
        raise Refusal("Name two different players.")
    names = [Standings(call.engine.store).of(person)[0].name for person in (one, other)]
    scores = (
        f"{_title(call, game)} {count['won']} won, {count['drew']} drawn, {count['lost']} lost"
        for game, count in Results(call.engine.store.db).head_to_head(one, other).items()
    )
    call.reply(f"{' against '.join(names)}: {' | '.join(scores) or 'no match has counted yet.'}")


def _title(call: ChatCall, game: str) -> str:
    rulebook = call.engine.games.get(game)
    return rulebook.info.title if rulebook else game


def _in_one_game(call: ChatCall, standing: Standing) -> str:
    rating = f"rating {standing.rating} from {plural(standing.rated, 'match')}"
    rulebook = call.engine.games.get(standing.game)
    start = rulebook.info.starting_score if rulebook else None
    score = "" if start is None else f"score {start + standing.gained}, "
    return (
        f"{_title(call, standing.game)} {standing.won} won, {standing.drew} drawn, "
        f"{standing.lost} lost, {score}{rating if standing.rated else 'unrated'}"
    )


@commands.add("history [GAME] [PLAYER]")
def history(call: ChatCall) -> None:
    """Lists your finished matches, the latest first, or another player's."""
    game, name = (None, call.text) if _people(call, call.text) else call.games.named_first()
    person, store = _known(call, name)[0], call.engine.store
    finished = Results(store.db).history(person, _LONGEST_HISTORY, game.info.name if game else "")
    lines = [_in_history(call, each) for each in finished]
    title = Standings(store).of(person)[0].name
    if game and not lines:
        raise Refusal(f"{title} has not finished a match of {game.info.title} yet.")
    pages = (lines[at : at + _MATCHES_A_LINE] for at in range(0, len(lines), _MATCHES_A_LINE))
    reply_at_length(call, [Bullets([*page], "" if n else title) for n, page in enumerate(pages)])


def _in_history(call: ChatCall, each: Finished) -> str:
    against = f" against {listing(each.opponents, most=2)}" if each.opponents else ""
    when = f", {spell_duration(call.engine.time.wall() - each.at, 1)} ago" if each.at else ""
    note = "" if each.counts else " (not counted)"
    return f"{_title(call, each.game)} match {each.match}: {each.result}{against}{when}{note}"


@commands.add("top [GAME]", "ratings", "leaderboard")
def top(call: ChatCall) -> None:
    """Lists the best-rated players. One with fewer than three proven opponents is provisional."""
    unranked = []
    for rulebook in [call.games.called(call.text)] if call.text else call.games.here():
        standings, game = Standings(call.engine.store), rulebook.info.name
        ranked = standings.top(game, _MOST_RANKED)
        provisional = standings.top(game, _MOST_RANKED - len(ranked), is_provisional=True)
        lines = [f"{n}. {s.name} {s.rating}" for n, s in enumerate(ranked, 1)]
        if lines := lines + [f"{s.name} {s.rating} (provisional)" for s in provisional]:
            call.reply(Bullets([*lines], rulebook.info.title))
        elif call.text or not rulebook.info.manual:
            unranked.append(rulebook.info.title)
    if unranked:
        call.reply(f"{listing(unranked)}: nobody has had a rated match yet.")


@commands.add("export [MATCH|tournament [N]]")
def export(call: ChatCall) -> None:
    """Makes a page to share of a finished match, by default your last, or of a past tournament."""
    first, *rest = call.text.split() or [""]
    engine, call = call.engine, call.with_match_number()
    if key(first) == "tournament":
        wanted, how = Export(call.incoming, tournament=_past_event(call, rest).id), ""
    elif key(call.text):
        raise Refusal(
            f"Type !export, with a match's number or tournament, not {quoted(call.text)}."
        )
    else:
        id = _finished(call)
        wanted, how = Export(call.incoming, id), f" They can run: referee replay {id} --html FILE"
    if not engine.settings.can_send_files(call.here):
        raise Refusal(f"I cannot send a page here, as my operator has not set [pages].{how}")
    if len(engine.errands.exports) >= _MOST_EXPORTS:
        raise Refusal("I have too many pages to make just now. Ask again in a minute.")
    engine.transaction.afterwards(lambda: engine.errands.exports.append(wanted))


def _past_event(call: ChatCall, words: list[str]) -> Tournament:
    choice, rest = EventChoice(call).named_first(words)
    if rest:
        raise Refusal(
            f"There is no tournament {quoted(' '.join(rest))} here. !tournaments lists them."
        )
    every = [found] if (found := choice.numbered()) else choice.in_view()
    past = [each for each in every if each.rounds and not each.is_open]
    if not past:
        why = f"Tournament {every[-1].id} has not been played to its end." if every else ""
        raise Refusal(why or NO_TOURNAMENT)
    return past[-1]


def _finished(call: ChatCall) -> int:
    store, id = call.engine.store, call.match_id
    if id is None:
        own = call.last_match()
        match, rooms = own and store.match(own), call.engine.settings.linked(call.here)
        closed = (id for room in rooms for id in store.match_ids(room, open=False, most=1))
        is_near = match and (call.here.private or call.is_in_room_of(match))
        id = own if is_near else max(closed, default=None)
    live = replace(call, match_id=id).watched()
    if live.match.is_open or not live.match.has_started:
        why = "is not over" if live.match.is_open else "was never played"
        raise Refusal(f"{live.title} {why}, so it has no page.")
    return live.match.id
