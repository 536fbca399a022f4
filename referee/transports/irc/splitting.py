"""Fitting text into IRC lines, which are limited in bytes."""

BOLD = "\x02"

_LINE = 512
_BOTS_PREFIXES = tuple("!.@~$%&`")
_LONGEST_USERHOST = 20 + len("@") + 64


def room_for_text(nick: str, target: str) -> int:
    """Return how many bytes of a PRIVMSG's text survive once the server has put our mask in front.

    This allows for the longest mask, because a server can change our host without saying so.
    """
    return _LINE - _LONGEST_USERHOST - len(f":{nick}! PRIVMSG {target} :\r\n".encode())


def cut(text: str, most: int) -> tuple[str, str]:
    """Split text at the best break into a beginning of at most `most` bytes, and the rest."""
    head, rest = _cut(text, most)
    return head, (BOLD + rest if rest and head.count(BOLD) % 2 else as_no_command(rest))


def as_no_command(line: str) -> str:
    """Return a line that no bot will take for a command. A player's free text can begin a line, and
    ChanServ would take `!op me` as our order."""
    return f"\N{ZERO WIDTH SPACE}{line}" if line.lstrip().startswith(_BOTS_PREFIXES) else line


def count_pieces(text: str, most: int) -> int:
    count = 0
    while text:
        count, text = count + 1, cut(text, most)[1]
    return count


def _cut(text: str, most: int) -> tuple[str, str]:
    encoded = text.encode()
    if len(encoded) <= most:
        return text, ""
    fitting = len(encoded[:most].decode(errors="ignore"))
    for separator in (" | ", " "):
        # A break in the first half would waste more of a line than it is worth.
        place = text.rfind(separator, fitting // 2, fitting + len(separator))
        if place > 0:
            return text[:place], text[place + len(separator) :]
    return text[:fitting], text[fitting:]
