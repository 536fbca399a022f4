import json
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.core.values.documents import Code, Grid, Line, Piece, Side, Stat, Strong, plain
from referee.transports.matrix.markup import html
from referee.transports.matrix.rendering import LARGEST, notices, size

# The part of the Matrix specification's list that the referee has a use for.
ALLOWED = {"p", "br", "strong", "em", "code", "pre", "table", "tr", "td", "span"}


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text, self.open = [], set(), "", []
        self.feed(markup)
        self.close()
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        if tag != "br":
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data.replace("\xa0", " ")


def fighter(name, health, **more):
    return Piece(name, [Stat("HP", health, 40, bar=True), Stat("SP", 3)], **more)


def test_a_side_is_a_table_that_says_all_that_the_plain_text_does():
    pieces = [fighter("Knuckles", 36, notes=["defence 9"]), fighter("Amy", 0, notes=["dead"])]
    document = ["Round 2", Side(0, "bob", ["items 10"], pieces, ["reserves Rouge"])]
    [notice] = notices(document)
    assert notice["msgtype"] == "m.notice"
    assert notice["body"] == "\n".join(plain(document))
    page = Page(notice["formatted_body"])
    assert page.tags.count("tr") == 2
    for fact in ("bob (items 10)", "HP 36/40", "SP 3", "defence 9", "dead", "reserves Rouge"):
        assert fact in page.text


@pytest.mark.parametrize(
    ("health", "filled"), [(45, 8), (40, 8), (39, 7), (20, 4), (1, 1), (0, 0), (-3, 0)]
)
def test_a_bar_is_full_only_when_whole_and_empty_only_at_nothing(health, filled):
    text = Page(html([Side(0, "bob", pieces=[fighter("Amy", health)])])).text
    assert "■" * filled + "□" * (8 - filled) + " HP" in text


def test_a_name_is_only_ever_text():
    name = '<a href="https://matrix.to/#/@bob:hs.test">@room</a> & <b>'
    [notice] = notices([f"{name} joins.", Side(0, name, [name], [Piece(name)], [name])])
    page = Page(notice["formatted_body"])
    assert "a" not in page.tags and "b" not in page.tags
    assert page.text.replace("\N{WORD JOINER}", "").count(name) == 5
    assert "@room" not in notice["body"] + notice["formatted_body"]
    assert notice["m.mentions"] == {}


@pytest.mark.parametrize(
    "document", [[f"Line {n} {'é' * 80}" for n in range(900)], ["😀<" * 30_000, "The end."]]
)
def test_what_is_too_big_is_split_with_nothing_lost(document):
    parts = notices(document)
    assert len(parts) > 1
    assert all(len(json.dumps(part)) <= LARGEST for part in parts)
    assert "".join(part["body"] for part in parts).replace("\n", "") == "".join(document)


text = st.text(max_size=12) | st.sampled_from(["<b>", "</td>", "&amp;", "@room"])
texts = st.lists(text, max_size=3)
stats = st.builds(Stat, text, st.integers(-9, 99), st.none() | st.integers(-1, 99), st.booleans())
pieces = st.builds(Piece, text, st.lists(stats, max_size=3), texts, st.booleans())
documents = st.lists(
    text
    | st.builds(Line, st.lists(text | st.builds(Strong, text) | st.builds(Code, text), max_size=3))
    | st.builds(Side, st.just(0), text, texts, st.lists(pieces, max_size=3), texts)
    | st.builds(Grid, st.lists(texts, max_size=3)),
    max_size=4,
)


@given(documents, documents)
def test_any_document_is_well_formed_and_merging_never_inflates(first, second):
    page = Page(html(first))
    assert set(page.tags) <= ALLOWED
    assert page.attributes <= {"data-mx-color"}
    assert size(first + second) <= size(first) + size(second)
