"""Commands that only an operator can give."""

from contextlib import suppress
from statistics import median

from referee.core.chat.call import ChatCall
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.engine.bans import Ban
from referee.core.engine.health import Event
from referee.core.storage.standings import Standings
from referee.core.values.documents import Block, Bullets
from referee.core.values.durations import CENTURY, read_duration, spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.people import Who
from referee.core.values.text import listing, plural, quoted

commands = Commands()

_MOST_BANS = 500
_MOST_WORDS_OF_TIME = 4


def _check_operator(call: ChatCall) -> None:
    if not call.incoming.operator:
        raise Refusal("Only an operator can do that.")


@commands.add("health")
def health(call: ChatCall) -> None:
    """Shows an operator the connections, the queues, and what has happened since the start."""
    _check_operator(call)
    engine, health, store = call.engine, call.engine.health, call.engine.store
    lines = [f"Up {spell_duration(engine.time.wall() - health.started_at)}"]
    for network, is_up in health.connections().items():
        waiting = engine.outbox.count(network)
        lines += [f"{network} {'connected' if is_up else 'NOT connected'}, {waiting} waiting"]
    if delays := health.delays:
        lines += [f"replies take {median(delays):.2f} s, and lately up to {max(delays):.2f} s"]
    lines += [plural(store.count_open(), "open match")]
    events: tuple[Event, ...] = ("moves", "timeouts", "forfeits", "faults")
    lines += [", ".join(plural(health.counts[event], event[:-1]) for event in events)]
    size = store.file.stat().st_size if store.file else 0
    lines += [f"store {size / 1e6:.1f} MB, slowest save {store.slowest_save * 1000:.0f} ms"]
    _answer(call, Bullets([*lines]))


@commands.add("reload")
def reload(call: ChatCall) -> None:
    """Has me read my configuration and cards again. For operators."""
    _check_operator(call)
    call.engine.transaction.afterwards(lambda: call.engine.errands.reloads.append(call.incoming))


@commands.add("ban PERSON [TIME]")
def ban(call: ChatCall) -> None:
    """Has me ignore someone, for good or for a time such as 2h. Name them as they are called here,
    or by account, mask or Matrix id. By itself it lists the bans. For operators."""
    _check_operator(call)
    bans, now = call.engine.bans, call.engine.time.wall()
    if not call.text:
        lines = [Bullets([f"{each.who}{_length(each, now)}"]) for each in bans.in_force()]
        reply_at_length(call, lines or ["Nobody is banned. To ban someone: !ban PERSON [TIME]"])
        return
    name, seconds = _name_and_time(call)
    new = Ban(_meant(call, name), name, seconds and now + seconds)
    others = [each for each in bans.in_force() if each.who != new.who]
    if len(others) >= _MOST_BANS:
        raise Refusal(f"There are {_MOST_BANS} bans already. !unban someone first.")
    bans.replace([*others, new])
    seats = call.engine.store.seatings(str(new.who))
    numbers = listing(str(seating.match) for seating in seats)
    still = f" They keep their seat in match {numbers}: see !free and !cancel." if seats else ""
    _answer(call, f"I am ignoring {new.who}{_length(new, now)}.{still}")


def _length(ban: Ban, now: float) -> str:
    return f" for {spell_duration(ban.until - now)}" if ban.until else ""


def _name_and_time(call: ChatCall) -> tuple[str, float | None]:
    words = call.text.split()
    for cut in range(max(1, len(words) - _MOST_WORDS_OF_TIME), len(words)):
        with suppress(Refusal):
            seconds = read_duration("TIME", " ".join(words[cut:]), CENTURY)
            return " ".join(words[: cut - (cut > 1 and words[cut - 1] == "for")]), seconds
    if words[1:] and not _people_called(call, call.text) and "/" not in words[0]:
        read_duration("The time", " ".join(words[1:]), CENTURY)  # It says what is wrong.
    return call.text, None


@commands.add("unban PERSON")
def unban(call: ChatCall) -> None:
    """Lifts a ban. For operators."""
    _check_operator(call)
    bans, typed = call.engine.bans.in_force(), call.text.casefold()
    lifted = [b for b in bans if typed in map(str.casefold, (b.typed, b.who.id, str(b.who)))]
    if not lifted:
        who = str(_meant(call, call.text)).casefold()
        lifted = [each for each in bans if str(each.who).casefold() == who]
    if not lifted:
        raise Refusal(f"There is no ban on {quoted(call.text)}. !ban lists them.")
    call.engine.bans.replace([each for each in bans if each not in lifted])
    _answer(call, f"I hear {listing(str(each.who) for each in lifted)} again.")


@commands.add("unrate PERSON")
def unrate(call: ChatCall) -> None:
    """Wipes someone's ratings, in every game, and so takes them off !top. For operators."""
    _check_operator(call)
    standings, who = Standings(call.engine.store), _meant(call, call.text)
    people = list(filter(who.fits_key, standings.rated_people()))
    if not people:
        raise Refusal(f"{who} has no rating.")
    for person in people:
        standings.unrate(person)
    _answer(call, f"The ratings of {listing(people, most=3)} start again.")


def _answer(call: ChatCall, answer: Block) -> None:
    """Send the reply as urgent, so a full outbox cannot drop it and thereby undo the command."""
    call.engine.replies.post(call.here, [answer], urgent=True, asked=True)


def _people_called(call: ChatCall, name: str) -> list[str]:
    here = call.engine.presence.called(name, call.here, must_be_exact=True)
    elsewhere = Standings(call.engine.store).people_named(name, must_be_exact=True)
    return [person.key for person in here] or elsewhere


def _meant(call: ChatCall, name: str) -> Who:
    if not name:
        raise Refusal(f"Name them: !{call.typed_name} PERSON")
    people = [] if set(name) & set("@/:") else _people_called(call, name)
    if len(people) > 1:
        raise Refusal(f"Which: {listing(people, 'or', 4)}?")
    return Who.keyed(people[0]) if people else Who.typed(name, call.here.network)
