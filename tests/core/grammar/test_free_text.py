"""`Text`, and names that must be spelt exactly."""

from typing import Annotated

import pytest

from referee import GameInfo, Move, OneOf, OpenGame, Option, Prompt, Record, Refusal, Text
from referee.testing import ChatTable
from tests.harness.games import Add


class Notes(Record):
    values: list[str] = []


def table_with(*kinds):
    class Notebook(OpenGame[Notes]):
        info = GameInfo("notes", "Notes", Notes, [*kinds, Add])

        def setup(self, turn):
            return Notes()

        def status(self, state):
            return [Prompt(0, self.info.moves)]

        def apply(self, state, move, turn):
            state.values += [str(getattr(move, name)) for name in move.__struct_fields__]
            turn.say(state.values[-1])

        def render(self, view):
            return []

    table = ChatTable(Notebook)
    table.start("alice", "bob")
    return table


def values_after(line, *kinds):
    table = table_with(*kinds)
    table.play("alice", line)
    table.restart()
    return table.state.values


class Note(Move):
    syntax, example = "note {words}", "note this"
    words: Annotated[str, Text()]


@pytest.mark.parametrize(
    "text",
    [
        "Let's kill Bob",
        "Who, me?",
        "this; add 1",
        "I don't think so",
        'a\\b "quoted" ‘curly’',
        "two  spaces",
        "then !resign",
        "*bold* <b>x</b> {player}",
        "ＷＩＤＥ café 🐺",
        "...",
    ],
)
def test_text_arrives_as_it_was_typed(text):
    assert values_after(f"note {text}", Note) == [text]
    assert values_after(f"!NOTE {text}", Note) == [text]


def test_a_move_can_be_chained_before_text():
    assert values_after("add 2; note a; b?", Note) == ["2", "a; b?"]


def test_text_that_is_missing_is_asked_for():
    assert "note" in table_with(Note).refuse("alice", "!note")


class Letter(Move):
    syntax, example = "write {words} to {reader}", "write hello to mum"
    words: Annotated[str, Text()]
    reader: Annotated[str, OneOf(["mum", "dad"])]


def test_text_can_come_before_another_field():
    assert values_after("write Off to Rome! to dad", Letter) == ["Off to Rome!", "dad"]


def five_letters(text, view):
    if not (len(text) == 5 and text.isalpha()):
        return None
    if text.upper() in view.values:
        raise Refusal(f"{text} has been tried")
    return text.upper()


class Word(Move):
    syntax, example = "{word}", "crane"
    word: Annotated[str, Text(check=five_letters)]


def test_a_check_gives_the_value_or_refuses_or_calls_it_conversation():
    table = table_with(Word)
    table.play("alice", "crane")
    assert table.state.values == ["CRANE"]
    assert table.refuse("alice", "Crane") == "alice: Crane has been tried."
    for line in ("no idea", "hmm"):
        assert table.say("alice", line).everything() == ""
    assert table.refuse("alice", "slate?") == "alice: Did you mean: slate? Say yes."


def naming(*names, exact=False):
    class Pick(Move):
        syntax, example = "pick {name}", f"pick {names[0]}"
        name: Annotated[str, OneOf([Option(name, name) for name in names], exact=exact)]

    return Pick


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("names", [("Bxc3", "bxc3"), ("red +2", "red 2"), ("C#", "C")])
def test_the_exact_spelling_wins_a_tie(names, exact):
    for name in names:
        assert values_after(f"pick {name}", naming(*names, exact=exact)) == [name]


@pytest.mark.parametrize("typed", ["hous", "huose", "houses"])
def test_an_exact_name_is_not_guessed(typed):
    table = table_with(naming("house", "garden", exact=True))
    assert "Did you mean" not in table.refuse("alice", f"pick {typed}")
    assert table.say("alice", "yes").everything() == ""


@pytest.mark.parametrize(("typed", "name"), [("HOUSE", "house"), ("e5", "E5"), ("E5", "e5")])
def test_case_matters_only_between_options_that_differ_by_it(typed, name):
    assert values_after(f"pick {typed}", naming(name, "garden", exact=True)) == [name]
