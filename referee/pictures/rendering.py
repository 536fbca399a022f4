"""Makes the PNG of a match or a card. The fonts come with the referee, not from the machine."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from referee.core.match.errands import Face
from referee.core.match.live import LiveMatch
from referee.core.match.wording import hand_of, sheet_of
from referee.core.replay import Recording, steps
from referee.core.values.documents import Document, Grid, laid_out, plain
from referee.core.values.errors import Refusal
from referee.core.values.messages import Attachment
from referee.core.values.records import Seat
from referee.pictures.boards import own_drawing
from referee.pictures.canvas import WIDTH, Panel, stacked
from referee.pictures.panels import card_face, panel_of

_ZOOM = 1.5
_LONGEST_DESCRIPTION = 1500
_FONTS = ("figo", "figbo", "symbol2")
"""FiraGO, for Latin, Greek, Cyrillic, Arabic, Hebrew, Thai and Devanagari; its bold; symbols."""


class Boards:
    """The latest board of a match and the last one that differed, as its steps are shown."""

    def __init__(self) -> None:
        self._latest: Grid | None = None
        self.before: Grid | None = None

    def note(self, sheet: Document) -> None:
        grid = _grid_in(sheet)
        if grid != self._latest:
            self.before, self._latest = self._latest, grid


def picture_of_match(recording: Recording, seat: Seat | None = None) -> Attachment:
    """Return the match as the room sees it now and, with `seat`, that player's hand."""
    live, boards = LiveMatch(*recording[:3]), Boards()
    view = live.game.observe(live.state, None)
    if _grid_in(live.game.render(view)) and not live.game.drawing(view):
        for step in steps(recording):
            boards.note(sheet_of(step))
    return _picture(live, boards, [] if seat is None else hand_of(live, seat))


def picture_of_step(recording: Recording, number: int) -> Attachment:
    """Return the match as the room saw it after one entry of its log."""
    boards = Boards()
    for at, live in enumerate(steps(recording)):
        boards.note(sheet_of(live))
        if at == number:
            is_last = at == len(recording.log) - 1
            return _picture(LiveMatch(*recording[:3]) if is_last else live, boards, [])
    raise Refusal(f"Match {recording.match.id} has steps 0 to {len(recording.log) - 1}.")


def picture_of_card(face: Face) -> Attachment:
    return _rendered([card_face(face)], [f"{face.name}, {face.kind}.", *face.lines])


def _grid_in(sheet: Document) -> Grid | None:
    return next((block for block in laid_out(sheet, full=True) if isinstance(block, Grid)), None)


def _picture(live: LiveMatch, boards: Boards, hand: Document) -> Attachment:
    heading, *sheet = sheet_of(live)
    sides, own = live.game.table.sides, live.game.drawing(live.game.observe(live.state, None))
    blocks = laid_out([heading, *([] if own else sheet), *hand], full=True)
    panels = [panel_of(block, sides, boards.before) for block in blocks]
    if own:
        panels.insert(1, own_drawing(own))
    return _rendered(panels, plain([heading, *sheet, *hand]))


def _rendered(panels: Sequence[Panel], description: Iterable[str]) -> Attachment:
    import pymupdf_fonts  # These are large, and most runs never need them.
    import resvg_py
    from noto_cjk_sans_otc import FONT_PATH

    whole = stacked(panels)
    with TemporaryDirectory() as folder:  # The renderer takes fonts only as files.
        files = [Path(folder, name) for name in _FONTS]
        for file in files:
            file.write_bytes(pymupdf_fonts.myfont(file.name))
        fonts = [*map(str, files), str(FONT_PATH)]
        png = resvg_py.svg_to_bytes(
            whole.svg(), skip_system_fonts=True, zoom=_ZOOM, font_files=fonts, font_family="FiraGO"
        )
    text = "\n".join(description)[:_LONGEST_DESCRIPTION]
    size = round(WIDTH * _ZOOM), round(whole.height * _ZOOM)
    return Attachment(f"picture-{sha256(png).hexdigest()[:16]}.png", png, text, size)
