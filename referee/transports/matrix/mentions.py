"""The many ways in which clients write a mention, all turned into a bare user id."""

import re
from contextlib import suppress
from html.parser import HTMLParser
from urllib.parse import unquote

from markdown_it import MarkdownIt

USER_ID = re.compile(
    # Not inside a word or an address, nor the `<@name:server>` by which a relay knows someone.
    r"(?<![\w/<])@[^\s:@]{1,255}:(?:[\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:.]+\])(?::\d{1,5}\b)?"
)
_USER_LINK = re.compile(r"(?:https://matrix\.to/#/(?:@|%40)|matrix:u/)([^\s/?#]+)(?:\?\S*)?")
_MARKDOWN = MarkdownIt("zero", {"maxNesting": 3}).enable(["link", "escape"])
LONGEST_MARKUP = 4000
"""The most characters that either parser is given, since both can be made slow."""


def with_bare_ids(body: str, html: str) -> tuple[str, dict[str, str]]:
    """Return the body with a user id for each mention and without Markdown's escapes, together with
    what the sender calls each user whom it links."""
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
