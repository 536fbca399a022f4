"""`referee forget`: one person is found, taken out of play, and erased."""

from contextlib import suppress
from pathlib import Path

from referee.app.link import folder_for
from referee.core.engine import play, tournaments
from referee.core.engine.engine import Engine
from referee.core.storage import erasing
from referee.core.storage.tournaments import Tournaments
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.people import Who
from referee.core.values.person_names import PersonNames
from referee.core.values.text import listing, plural, quoted
from referee.loading.plugins import Plugins


def forget(engine: Engine, plugins: Plugins, data: Path, typed: str) -> str:
    """A mask can fit several ids, and all are erased. Gives what was done."""
    people, who = erasing.everyone(engine.store), Who.typed(typed, None)
    keys = [each for each in people if who.fits_key(each)]
    if not who.is_pattern and "/" not in typed and ":" not in typed:
        named = (each for each, names in people.items() if PersonNames([*names]).exactly(typed))
        keys += [each for each in named if each not in keys]
    if not keys:
        raise Refusal(
            f"Nothing is stored about {quoted(typed, 80)}. Give a name, account, mask or id."
        )
    if len(keys) > 1 and not who.is_pattern:
        raise Refusal(f"Nothing has changed. Which is it: {listing(keys, 'or', 10)}?")
    matches = 0
    for each in keys:
        network, _, id = each.partition("/")
        person = Person(network, id, "")
        with engine.transaction.begin():
            _take_out_of_play(engine, person)
        engine.store.flush()
        kinds = [kind for kind in plugins.transports() if network.startswith(f"{kind.section}.")]
        with engine.store.transaction():
            matches += erasing.erase(engine.store, person, people[each])
            for kind in kinds:
                kind.forget_notes(erasing.TransportNotes(engine.store, network), id)
        for kind in kinds:
            kind.forget(folder_for(network, data), id)
    erasing.compact(engine.store)
    return (
        f"Forgot {listing(keys, most=10)}, and {plural(matches, 'match')} that they were in. "
        "The others' results stay. Backups, logs and exported pages are not changed."
    )


def _take_out_of_play(engine: Engine, person: Person) -> None:
    for event in Tournaments(engine.store).open():
        seed = event.entrant_for(person)
        if seed is not None and not event.entrants[seed].is_out:
            tournaments.drop(engine, event, seed, is_barred=False)
    for match in erasing.matches_of(engine.store, person):
        with suppress(Refusal):  # One that cannot be loaded is erased all the same.
            if match.is_open:
                play.cancel(engine, engine.matches.load(match.id), "A player has been erased.")
    bans = engine.bans.in_force()
    engine.bans.replace([ban for ban in bans if ban.who.id.casefold() != person.id.casefold()])
