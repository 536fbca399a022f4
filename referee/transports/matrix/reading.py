"""What a Matrix event says, once its markup is gone. Anyone can put anything in an event."""

import html
import re
from itertools import dropwhile
from typing import Any, Literal
from urllib.parse import unquote

import msgspec

from referee.core.values.records import Record

_LEADING_PILL = re.compile(
    r"""\s*(?:<p>)?<a href=["']https://matrix\.to/#/([^"'?]+)[^>]*>([^<]{1,256})</a>"""
)


class Said(Record):
    text: str
    addressed: bool = False
    edited: bool = False


class _Relation(msgspec.Struct, rename={"reply_to": "m.in_reply_to"}):
    rel_type: str | None = None
    reply_to: Any = None


class _Content(msgspec.Struct, rename={"relation": "m.relates_to", "new": "m.new_content"}):
    msgtype: Literal["m.text"]  # Notices are what bots say, and no bot may answer one.
    body: str
    formatted_body: str | None = None
    relation: _Relation | None = None
    new: "_Content | None" = None


class _Event(msgspec.Struct):
    type: Literal["m.room.message"]
    content: _Content


def read(source: object, own_id: str, own_name: str | None) -> Said | None:
    """What a person typed, or None for any other kind of event."""
    try:
        content = msgspec.convert(source, _Event).content
    except (msgspec.ValidationError, UnicodeError, RecursionError):
        return None
    relation = content.relation or _Relation()
    edited = relation.rel_type == "m.replace"
    if edited and content.new:
        content = content.new
    # JSON can spell half of a surrogate pair, which nothing downstream could store.
    text = content.body.encode(errors="replace").decode()
    if relation.reply_to:
        text = _without_quotation(text)
    text = text.strip()

    names = [own_name, localpart(own_id)]
    mentions = [own_id, _pill_label(content, own_id), *(f"@{name}" for name in names if name)]
    rest = _after_name(text, names, mentions)
    return Said(text if rest is None else rest, addressed=rest is not None, edited=edited)


def localpart(user_id: str) -> str:
    return user_id.removeprefix("@").partition(":")[0]


def _without_quotation(text: str) -> str:
    """Older clients begin a reply with the message that it answers."""
    return "\n".join(dropwhile(lambda line: line.startswith(">"), text.split("\n")))


def _pill_label(content: _Content, own_id: str) -> str | None:
    """What the sender's client calls us, if the message begins with a mention of us."""
    pill = _LEADING_PILL.match((content.formatted_body or "").rpartition("</mx-reply>")[2])
    return html.unescape(pill[2]).strip() if pill and unquote(pill[1]) == own_id else None


def _after_name(text: str, names: list[str | None], mentions: list[str | None]) -> str | None:
    """What follows `name:` or a mention. A bare `name is slow` is conversation."""
    name, mention = _any_of(names), _any_of(mentions)
    markdown = rf"\[(?:{name}|{mention})\]\(https://matrix\.to/\S+?\)"
    # `@referee:other.org` is somebody else.
    pattern = rf"(?:{markdown}|{mention})(?!:\S)(?:\s*[:,]|\s|$)|(?:{name})\s*[:,]"
    found = re.match(pattern, text, re.IGNORECASE)
    return text[found.end() :].lstrip() if found else None


def _any_of(words: list[str | None]) -> str:
    return "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
