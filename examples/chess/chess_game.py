"""Chess for Referee. python-chess knows the rules, and this file only translates."""

import json
import re
from typing import Annotated

import chess
import chess.svg

import referee
from referee import Call, Command, GameInfo, Grid, Outcome, Prompt, Refusal, Seat, Text, Turn

RULES = """
The first seat is White. Type a move by itself, as Nf3 or g1f3. After a third repetition or fifty
quiet moves, the player on turn can claim a draw. !board shows White in capitals; !pgn exports.
"""
LAST_MOVE = {"square light lastmove": "#9fc5f0", "square dark lastmove": "#6b9bd8"}
WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
IN_WORDS = {r"^\d+\.+ *|,? please|(\.|[!?]*![!?]*|\?\?)$|^pawn (to )?": ""}
IN_WORDS |= {r" *(e\.? ?p\.?|(check ?)?mate|check)$|(?<=[1-8]) (to )?(?=[a-h][1-8])": ""}
IN_WORDS |= {r"^[0o]\W?[0o]\W?[0o]": "O-O-O", r"^[0o]\W?[0o]": "O-O", r"[(/]([qrbn])\)?": r"=\1"}
IN_WORDS |= {figurine: p.upper().strip("P") for p, figurine in chess.UNICODE_PIECE_SYMBOLS.items()}
IN_WORDS |= {f"^{chess.piece_name(p)} (to )?": chess.piece_symbol(p).upper() for p in range(2, 7)}
IN_WORDS |= {"takes ": "x", "^castles? (king ?side|short)$": "O-O"}
IN_WORDS |= {"^castles? (queen ?side|long)$": "O-O-O"}


class Position(referee.Record):
    played: list[str] = []
    # No position from before a capture or a pawn's move can recur, so a board is built from there.
    fen: str = chess.STARTING_FEN
    since: list[str] = []
    claimed: bool = False

    def board(self) -> chess.Board:
        board = chess.Board(self.fen)
        for uci in self.since:
            board.push(chess.Move.from_uci(uci))
        return board


def read_move(text: str, view: Position) -> str | None:
    board = view.board()
    for words, notation in IN_WORDS.items():
        text = re.sub(words, notation, text, flags=re.IGNORECASE)
    # Another case is tried only if this one is no notation at all: Bxc3 is never bxc3.
    for spelling in (text, text.capitalize(), text.lower(), text.upper()):
        try:
            move = board.parse_san(spelling)
            return board.san(move) if move else None
        except chess.AmbiguousMoveError:
            raise Refusal(
                f"{spelling} could be more than one piece: add its file or rank"
            ) from None
        except chess.IllegalMoveError:
            why = ", in check" * board.is_check() + ". A bishop is a capital B" * (text[0] == "b")
            why += ". A promotion ends as in =Q" * bool(re.fullmatch("[a-h].*[18]", text))
            raise Refusal(f"{spelling} is not legal{why}") from None
        except chess.InvalidMoveError:
            continue
    return None


def legal_moves(view: Position) -> list[str]:
    board = view.board()
    central = sorted(board.legal_moves, key=lambda m: chess.square_distance(m.to_square, chess.E4))
    return list(map(board.san, central))


class Play(referee.Move):
    """Move a piece, in algebraic notation or from square to square."""

    syntax = "[i] [play|move] {notation}"
    example = "Nf3"
    notation: Annotated[str, Text(check=read_move, examples=legal_moves)]


class Claim(referee.Move):
    """End the game as a draw, by repetition or the fifty-move rule."""

    syntax = "[i] declare|claim [a] draw"
    example = "claim a draw"


class Chess(referee.OpenGame[Position]):
    info = GameInfo(
        "chess", "Chess", Position, [Play, Claim], "Type moves such as Nf3", RULES, pictures=True
    )

    def setup(self, turn: Turn) -> Position:
        turn.say(f"{self.table.names[0]} is White.")
        return Position()

    def status(self, state: Position) -> list[Prompt] | Outcome:
        board, seat = state.board(), len(state.played) % 2
        if end := board.outcome(claim_draw=state.claimed):
            reason = end.termination.name.replace("_", " ").capitalize()
            return Outcome([] if end.winner is None else [[1 - seat]], reason)
        if board.halfmove_clock >= 7 and board.can_claim_draw():  # No claim comes sooner.
            return [Prompt(seat, [Play, Claim], "{player} to move, or to claim a draw")]
        return [Prompt(seat, [Play], closed="There is no draw to claim. !draw offers one.")]

    def apply(self, state: Position, move: Play | Claim, turn: Turn) -> None:
        if isinstance(move, Claim):
            state.claimed = True
            return
        board = state.board()
        turn.say(f"{board.fullmove_number}{'...' if turn.seat else '.'} {move.notation}.")
        state.played.append(move.notation)
        state.since.append(board.push_san(move.notation).uci())
        if board.halfmove_clock == 0:
            state.fen, state.since = board.fen(), []

    def render(self, view: Position) -> referee.Document:
        ranks = str(view.board()).splitlines()
        rows = [[str(8 - at), *rank.split()] for at, rank in enumerate(ranks)]
        return [Grid([*rows, ["/", *chess.FILE_NAMES]])]

    def drawing(self, view: Position) -> str:
        board, last = chess.Board(), None
        for notation in view.played:
            last = board.push_san(notation)
        checked = board.king(board.turn) if board.is_check() else None
        return chess.svg.board(board, lastmove=last, check=checked, colors=LAST_MOVE)

    def evaluate(self, view: Position, seat: Seat) -> float:
        board, own = view.board(), chess.BLACK if seat else chess.WHITE
        material = sum(
            worth * (len(board.pieces(kind, own)) - len(board.pieces(kind, not own)))
            for kind, worth in WORTH.items()
        )
        return material + sum(len(board.attackers(own, s)) for s in (chess.D4, chess.E5)) / 10


def pgn(call: Call) -> None:
    if not (isinstance(call.view, Position) and call.table):
        raise Refusal("Your latest match was not one of chess.")
    result = "*"
    if end := call.outcome:
        result = "1-0" if end.ranks == [[0]] else "0-1" if end.ranks == [[1]] else "1/2-1/2"
    tags = zip(("White", "Black", "Result"), (*call.table.names, result), strict=True)
    moves = (san if n % 2 else f"{n // 2 + 1}. {san}" for n, san in enumerate(call.view.played))
    headers = (f"[{tag} {json.dumps(text, ensure_ascii=False)}]" for tag, text in tags)
    call.reply(*headers, " ".join([*moves, result]))


@referee.hookimpl
def referee_games() -> list[type[Chess]]:
    return [Chess]


@referee.hookimpl
def referee_commands() -> list[Command]:
    return [Command("pgn", "Gives your current or latest game of chess as PGN.", pgn)]
