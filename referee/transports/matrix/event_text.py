"""What a Matrix event says, once its markup is gone. Anyone can put anything in an event."""

import re
from collections.abc import Callable
from contextlib import suppress
from html.parser import HTMLParser
from itertools import dropwhile
from typing import Any, Literal
from urllib.parse import unquote

import msgspec
from markdown_it import MarkdownIt

from referee.core.values.records import Record
from referee.core.values.text import clean, safe_name

_PUNCTUATION = re.compile(r"[^\w\s'()-]")
_THUMBS = {"\N{THUMBS UP SIGN}": "yes", "\N{THUMBS DOWN SIGN}": "no"}
USER_ID = re.compile(
    # Not inside a word or an address, nor the `<@name:server>` by which a relay knows someone.
    r"(?<![\w/<])@[^\s:@]{1,255}:(?:[\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:.]+\])(?::\d{1,5}\b)?"
)
_USER_LINK = re.compile(r"(?:https://matrix\.to/#/(?:@|%40)|matrix:u/)([^\s/?#]+)(?:\?\S*)?")
_MARKDOWN = MarkdownIt("zero", {"maxNesting": 3}).enable(["link", "escape"])
LONGEST_MARKUP = 4000
"""The most characters that either parser is given, since both can be made slow."""


class Said(Record):
    text: str
    addressed: bool = False
    edited: bool = False
    named: bool = False
    """Whether the text ended with a mention of us, which "thanks @referee" does too."""
    thread: str | None = None
    reacts_to: str | None = None
    """The id of the event on which this is a thumb, up or down."""


class _Relation(msgspec.Struct, rename={"reply_to": "m.in_reply_to"}):
    rel_type: str | None = None
    reply_to: Any = None
    event_id: Any = None


class _Content(msgspec.Struct, rename={"relation": "m.relates_to", "new": "m.new_content"}):
    msgtype: Literal["m.text"]  # Notices are what bots say, and no bot may answer one.
    body: str
    formatted_body: str | None = None
    relation: _Relation | None = None
    new: "_Content | None" = None


class _Event(msgspec.Struct):
    type: Literal["m.room.message"]
    content: _Content


def read(
    source: object,
    own_id: str,
    own_name: str | None,
    name_of: Callable[[str], str | None] = lambda _: None,
    *,
    is_direct: bool = False,
) -> Said | None:
    """Parse a text message or thumbs-up/down reaction into a `Said`; return `None` for others."""
    if thumb := _thumb(source):
        return thumb
    try:
        content = msgspec.convert(source, _Event).content
    except (msgspec.ValidationError, UnicodeError, RecursionError):
        return None
    relation = content.relation or _Relation()
    edited = relation.rel_type == "m.replace"
    if edited and content.new:
        content = content.new
    text = _storable(content.body)
    if relation.reply_to:
        text = _without_quotation(text)
    # In a direct room, `* Amber Imp` with no space before it is part of a deck list.
    if _is_edit_fallback(text) and not (is_direct and text.startswith("*")):
        text, edited = text.strip().removeprefix("*"), True
    text, labels = with_bare_ids(text.strip(), _storable(content.formatted_body or ""))

    def display_name(mention: re.Match[str]) -> str:
        user = mention[0]
        name = name_of(user) or labels.get(user) or localpart(user)
        # Someone else chose it, so it must not add a command or a move to this person's line.
        return safe_name(_PUNCTUATION.sub(" ", clean(name))) or user

    names = [name for name in (own_name, localpart(own_id)) if name]
    mentions = [own_id, *(f"@{name}" for name in names)]
    after, before = _after_name(text, names, mentions), None
    if after is not None:
        text = after
    elif before := _before_mention(text, mentions):
        text = before
    is_in_thread = relation.rel_type == "m.thread" and isinstance(relation.event_id, str)
    thread = _storable(relation.event_id) if is_in_thread else None
    return Said(USER_ID.sub(display_name, text), after is not None, edited, bool(before), thread)


def _thumb(source: object) -> Said | None:
    """Return a thumbs-up or thumbs-down reaction as a yes or a no, or `None` for other events."""
    match source:
        case {
            "type": "m.reaction",
            "content": {"m.relates_to": {"event_id": str(event), "key": str(key)}},
        } if key[:1] in _THUMBS and len(key) <= 3:
            return Said(_THUMBS[key[0]], reacts_to=_storable(event))
    return None


def localpart(user_id: str) -> str:
    return user_id.removeprefix("@").partition(":")[0]


def _storable(text: str) -> str:
    """Return the text with `?` for each lone surrogate, which JSON allows but UTF-8 does not."""
    return text.encode(errors="replace").decode()


def _without_quotation(text: str) -> str:
    """Strip the quoted message with which older clients begin a reply."""
    return "\n".join(dropwhile(lambda line: line.startswith(">"), text.split("\n")))


def _is_edit_fallback(text: str) -> bool:
    """Return whether text looks like an edit (`* new text`), and not a list of several bullets."""
    first, *others = text.strip().split("\n")
    return first.startswith("* ") and not any(line.lstrip().startswith("* ") for line in others)


def _after_name(text: str, names: list[str], mentions: list[str]) -> str | None:
    """Return what follows a leading `name:` or mention. A bare `name is slow` gives `None`."""
    name, mention = _any_of(names), _any_of(mentions)
    # `@referee:other.org` is somebody else.
    pattern = rf"(?:{mention})(?!:\S)(?:\s*[:,]|\s|$)|(?:{name})\s*[:,]"
    found = re.match(pattern, text, re.IGNORECASE)
    return text[found.end() :].lstrip() if found else None


def _before_mention(text: str, mentions: list[str]) -> str | None:
    """Return what precedes a mention at the end, with any question mark, or else `None`."""
    found = re.search(rf"\s(?:{_any_of(mentions)})[.!]?( ?\?)?\Z", text, re.IGNORECASE)
    return text[: found.start()].rstrip().removesuffix(",") + (found[1] or "") if found else None


def _any_of(words: list[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def with_bare_ids(body: str, html: str) -> tuple[str, dict[str, str]]:
    """Return the body with mentions as user ids and Markdown unescaped, and each id's link text."""
    labels: dict[str, str] = {}
    if len(body) <= LONGEST_MARKUP and ("](" in body or "\\" in body):
        body = _without_markdown(body, labels)
    text = body = _USER_LINK.sub(lambda link: _user_at(link[0]) or link[0], body)
    # The body has only a pill's label. From the last, so that the earlier ones stay in place.
    for user, label, earlier in reversed(_pills(html)):
        *before, after = text.split(label, earlier + 1)
        if user not in body and len(before) > earlier:
            text = label.join(before).removesuffix("@") + user + after
            labels[user] = label
    return text, labels


def _user_at(address: str) -> str | None:
    link = _USER_LINK.fullmatch(address.strip())
    user = f"@{unquote(link[1])}" if link else ""
    return user if USER_ID.fullmatch(user) else None


def _without_markdown(body: str, labels: dict[str, str]) -> str:
    parts: list[str] = []
    start, address = 0, ""
    for token in _MARKDOWN.parseInline(body)[0].children or ():
        if token.type == "link_open":
            start, address = len(parts), str(token.attrs["href"])
        elif token.type == "link_close":
            label = "".join(parts[start:])
            if user := _user_at(address):
                labels[user] = label
            parts[start:] = [user or f"[{label}]({address})"]  # Its label alone might be a move.
        else:
            parts.append("\n" if token.type == "hardbreak" else token.content)
    return "".join(parts)


def _pills(html: str) -> list[tuple[str, str, int]]:
    """Return each linked mention's user and label, and how often the label occurs before it."""
    parser = _PillParser()
    with suppress(AssertionError):  # How the parser rejects `<![nonsense`.
        parser.feed(html.rpartition("</mx-reply>")[2][:LONGEST_MARKUP])
    return parser.pills


class _PillParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pills: list[tuple[str, str, int]] = []
        self._text = ""
        self._user: str | None = None
        self._start = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self._user, self._start = _user_at(dict(attrs).get("href") or ""), len(self._text)

    def handle_data(self, data: str) -> None:
        self._text += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self._user and (label := self._text[self._start :].strip()):
            self.pills.append((self._user, label, self._text.count(label, 0, self._start)))
            self._user = None
