import json
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import Bullets, Code, Coloured, Either, Grid, Line, Piece, Side, Stat, Strong
from referee.core.values.documents import Columns, plain
from referee.transports.matrix.rendering import LARGEST, html, notices, size

# The part of the Matrix specification's list that the referee has a use for.
ALLOWED = {"p", "br", "strong", "em", "code", "pre", "ul", "li", "del", "font"}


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


def test_a_side_says_all_that_the_plain_text_does():
    pieces = [fighter("Knuckles", 36, notes=["defence 9"]), fighter("Amy", 0, notes=["dead"])]
    document = ["Round 2", Side(0, "bob", ["items 10"], pieces, ["reserves Rouge"])]
    [notice] = notices(document)
    assert notice["msgtype"] == "m.notice"
    assert notice["body"] == "\n".join(plain(document))
    page = Page(notice["formatted_body"])
    for fact in ("bob (items 10)", "HP 36/40", "SP 3", "defence 9", "dead", "reserves Rouge"):
        assert fact in page.text


@pytest.mark.parametrize(
    ("health", "filled"),
    [(45, "🟩" * 5), (40, "🟩" * 5), (39, "🟩" * 4), (16, "🟨🟨"), (1, "🟥"), (0, ""), (-3, "")],
)
def test_a_bar_is_full_only_when_whole_and_empty_only_at_nothing(health, filled):
    text = Page(html([Side(0, "bob", pieces=[fighter("Amy", health)])])).text
    assert "bob" + filled + "⬜\ufe0f" * (5 - len(filled)) + " Amy HP" in text


def test_a_group_stands_apart_and_what_has_fallen_is_struck_out():
    towers = [fighter("Gate", 0, spent=True, group="Walls"), fighter("Keep", 9, group="Walls")]
    markup = html([Side(0, "bob", pieces=[*towers, fighter("Amy", 40)])])
    walls, units = (Page(part + "</p>").text for part in markup.split("</p>")[:2])
    assert walls == "bobWalls: Gate · 🟥 Keep HP 9/40 SP 3" and "<del>Gate</del>" in markup
    assert "Amy" in units


def test_a_list_is_a_list_in_both_bodies_and_the_full_layout_is_taken():
    [notice] = notices([Either([Bullets(["one", "two"], "Both"), Bullets(["three"])], ["brief"])])
    assert notice["body"] == "Both\n- one\n- two\n- three"
    assert notice["formatted_body"].endswith("<ul><li>one</li><li>two</li><li>three</li></ul>")


def test_a_table_is_lines_of_words_without_its_tags():
    table = Columns(["#", "Player", "Points"], [["1", "alice", "3"], ["2", "bob", "0"]])
    markup = html([table])
    assert Page(markup).tags.count("td") == 6
    lines = re.sub(r"</?t(able|head|body|r|h|d)>", "", markup).split("<br>")
    assert lines == ["# Player Points", "1 alice 3", "2 bob 0", ""]


def test_a_name_is_only_ever_text():
    name = '<a href="https://matrix.to/#/@bob:hs.test">@room</a> & <b>'
    side = Side(0, name, [name], [Piece(name), Piece(name, group=name)], [name])
    listed = Bullets([name, Line([Coloured(name, "red")])], name)
    [notice] = notices([f"{name} joins.", side, listed])
    page = Page(notice["formatted_body"])
    assert "a" not in page.tags and "b" not in page.tags
    assert page.text.replace("\N{WORD JOINER}", "").count(name) == 10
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
pieces = st.builds(Piece, text, st.lists(stats, max_size=3), texts, st.booleans(), text)
documents = st.lists(
    text
    | st.builds(Line, st.lists(text | st.builds(Strong, text) | st.builds(Code, text), max_size=3))
    | st.builds(Side, st.just(0), text, texts, st.lists(pieces, max_size=3), texts)
    | st.builds(Bullets, texts, text)
    | st.builds(Either, texts, texts)
    | st.builds(Grid, st.lists(texts, max_size=3)),
    max_size=4,
)


@given(documents, documents)
def test_any_document_is_well_formed_and_merging_never_inflates(first, second):
    page = Page(html(first))
    assert set(page.tags) <= ALLOWED
    assert page.attributes <= {"color", "data-mx-color"}
    assert size(first + second) <= size(first) + size(second)
