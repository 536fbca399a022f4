"""Who may be named in the room as asked, late, refused or having moved. So far, everyone."""

from collections.abc import Sequence

from referee.core.contract.game import Prompt
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat


def public_prompts(live: LiveMatch) -> Sequence[Prompt]:
    return live.prompts


def public_name(live: LiveMatch, seat: Seat) -> str:
    return live.match.players[seat].name
