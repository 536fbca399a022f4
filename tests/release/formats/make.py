"""Writes a store in today's format, with one of everything that can be stored."""

import sys
from pathlib import Path

from referee.app import logs
from referee.core.values.messages import Address
from tests.harness.hall import IRC, Hall

CHARGING, BLOCKING, LOBBY = (Address(IRC.network, f"#{room}") for room in ("a", "b", "c"))


def make(file):
    hall = Hall(seed=None)  # So that the finished match is rated.
    hall.referee.entered([CHARGING, BLOCKING, LOBBY])

    def say(room, *lines):
        for line in lines:
            hall.say(*line.split(": "), room)

    hall.start("sccg", room=IRC)
    say(IRC, "alice: pick random", "bob: !resign")

    hall.start("sccg field=2 reserves=0", room=CHARGING)
    say(CHARGING, "alice: pick Sonic, Shadow", "bob: pick Knuckles, Amy")
    say(CHARGING, "alice: Sonic speed-defend 1", "bob: Knuckles speed-defend 9")
    say(CHARGING, "alice: Shadow cast Lazor on Amy", "bob: !draw")

    hall.start('smite2 first=creator location="Mid Lane"', room=BLOCKING)
    say(BLOCKING, "alice: deck 40 The Minotaur", "alice: !deck save Bulls")
    say(BLOCKING, "bob: deck 40 The Minotaur", *["alice: end", "bob: end"] * 5)
    say(BLOCKING, "alice: play Minotaur; end", "bob: play Minotaur; end")
    say(BLOCKING, "alice: Minotaur attack tower")

    say(LOBBY, "alice: !new sccg items=3", "alice: !join team red", "alice: !bot hard")
    hall.hear("carol", "!ping", event="$seen")  # Its reply stays in the outbox.
    hall.referee.engine.time.note_alive()
    hall.store.flush()
    hall.store.db.execute("VACUUM INTO ?", [str(file)])


if __name__ == "__main__":
    logs.configure("error")
    make(Path(sys.argv[1]))
