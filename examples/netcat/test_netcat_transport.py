"""With the package installed, `referee serve` finds it by its entry point."""

import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest


@pytest.fixture
def connect(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "referee.toml").write_text(f"[netcat.here]\nport = {port}\n")
    command = [sys.executable, "-m", "referee", "serve", "--config", tmp_path / "referee.toml"]
    with ExitStack() as stack:
        referee = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(referee.kill)
        assert any("netcat listening" in line for line in referee.stderr)

        def person(name):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 30))
            stream = stack.enter_context(connection.makefile("rw", encoding="utf-8"))

            def say(text, until):
                print(text, file=stream, flush=True)
                heard = []
                while not heard or until not in heard[-1]:
                    heard.append(stream.readline())
                    assert heard[-1], heard
                return "".join(heard)

            print(name, file=stream)
            return say

        yield person


def test_a_match_is_played_and_a_hand_reaches_its_owner_alone(connect):
    alice, bob = connect("alice"), connect("bob")
    alice("!new smite2 first=creator", "opens")
    bob("!join", "bob joins")
    alice("!start", "to choose a deck")
    bob("deck random", "alice to choose")
    assert "(private) referee: Your hand" in alice("/msg deck random", "Your hand")
    assert bob("!ping", "pong").count("Your hand") == 1
    assert "bob wins" in alice("!resign", "is over")


def test_a_name_that_is_taken_is_refused(connect):
    connect("alice")("!ping", "pong")
    assert "nobody here has" in connect("ALICE")("", "name")
