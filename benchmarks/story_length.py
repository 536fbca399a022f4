"""Prints how many characters the referee says in some matches, in the tree that it runs in.

The first run chooses the moves and writes them to a file, and later runs type those again. It uses
only what the latest release's benchmarks have too, so that both can be measured alike.
"""

import json
import sys
from pathlib import Path

from benchmarks.common import Core
from referee.app import logs
from referee.computer import search
from referee.core.values.documents import plain

MATCHES = 4
TABLES = {"sccg": ("sccg 2v2", "alice bob carol dave"), "smite2": ("smite2", "alice bob")}


def characters(game: str, folder: Path, script: Path) -> int:
    core, (terms, names) = Core(folder), TABLES[game]
    known = iter(json.loads(script.read_text())) if script.exists() else None
    typed, said = [], 0
    for match in range(1, MATCHES + 1):
        host, *guests = names.split()
        core.hear(host, f"!new {terms}")
        for guest in guests:
            core.hear(guest, "!join")
        core.replies()
        core.hear(host, "!start")
        for live in core.moments(match):
            typed.append(next(known) if known else _sensible_line(live))
            core.hear(*typed[-1])
            said += sum(len(line) for reply in core.replies() for line in plain(reply.document))
    script.write_text(json.dumps(typed))
    return said


def _sensible_line(live):
    from referee.core.match.errands import question_for  # Only the first run has or needs it.

    prompt = live.prompts[0]
    move = search.choose(question_for(live, prompt, "easy"))
    return live.match.players[prompt.seat].name, live.grammar.write(move, live.scope(prompt.seat))


if __name__ == "__main__":
    logs.configure("error")
    print(characters(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
