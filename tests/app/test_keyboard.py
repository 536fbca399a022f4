"""The interactive table, in a real pseudo-terminal."""

import os
import re
import sys

import pexpect
import pytest

from tests.harness.command import ROOT


@pytest.fixture
def launch(tmp_path):
    children = []

    def launch(*arguments):
        env = {**os.environ, "XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)}
        env |= {"LOGNAME": "alice", "TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
        env["COLUMNS"] = "300"
        command = ["-m", "referee", *arguments]
        child = pexpect.spawn(sys.executable, command, env=env, encoding="utf-8", timeout=120)
        child.setwinsize(50, 300)
        child.delaybeforesend = None
        children.append(child)
        return child

    yield launch
    for child in children:
        child.close(force=True)


def enter(child, line, *replies):
    child.send(f"{line}\r")
    for reply in replies:
        child.expect_exact(reply)


@pytest.mark.slow
def test_the_menu_offers_the_tutorial_to_one_who_presses_enter_after_a_key(launch):
    child = launch()
    child.expect_exact("Enter for 1")
    child.send("2\r")
    child.expect_exact("Press t, e, n or h")
    child.send("t")
    child.expect_exact("Try: play Archer")
    enter(child, "play Archer", "plays Archer", "Try: end")
    enter(child, "hint", "Hint: end")


@pytest.mark.slow
def test_two_keys_start_a_match_and_one_resumes_it(launch):
    child = launch()
    child.expect_exact("Enter for 1")
    child.send("1")
    child.expect_exact("Press t, e, n or h")
    child.send("e")
    child.expect_exact("Robo fields")
    enter(
        child, "pick Sonic, Tails, Amy, Shadow, Rouge", "SCCG match 1, round 1", "■" * 10, "alice>"
    )
    child.send("Sonic spe\t")
    child.expect_exact("ed-defend")
    enter(child, "4", "defence 4", "round 2", "alice>")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert child.wait() == 0

    child = launch()
    child.expect_exact("Resume SCCG match 1: alice has 3 moves left")
    child.expect_exact("Enter for r")
    enter(child, "", "round 2", "alice>")
    child.send("\x1b[A")
    child.expect_exact("speed-defend 4")


def test_at_a_shared_keyboard_a_hand_is_shown_only_when_its_owner_asks(launch):
    child = launch("play")
    child.expect_exact("alice>")
    enter(child, "!new smite2 first=creator", "opens")
    enter(child, "bob: !join", "joins")
    enter(child, "alice: !start", "begins")
    enter(child, "deck begin", "Send me your list")
    enter(child, "40 Nu Wa")
    enter(child, "deck done", "alice has chosen", "bob>")
    enter(child, "deck 40 mino", "bob has chosen")
    enter(child, "!deck forget x", "You have no deck")
    assert "when the others look away" in child.before
    assert not re.search("Nu Wa|Minotaur", child.before)
    enter(child, "!hand", "Nu Wa")


def test_at_a_shared_keyboard_nobody_is_named_for_a_hidden_prompt(launch):
    child = launch("play", "--plugins", str(ROOT / "examples/werewolf"))
    child.expect_exact("alice>")
    enter(child, "!new werewolf night=600", "opens")
    for name in ("bob", "carol", "dave", "erin"):
        enter(child, f"{name}: !join", "joins")
    enter(child, "alice: !start", "It is night 1", "Each in turn, while the others look away")
    enter(child, "!ping", "pong")
    assert not re.search("You are|to choose|bob>|carol>|dave>", child.before)
    enter(child, "bob: !hand", "You are a")
