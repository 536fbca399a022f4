import subprocess
import sys
from pathlib import Path

import pytest

from referee.core.values.errors import Refusal
from referee.transports.matrix.matrix_settings import MatrixSettings

GOOD = {"homeserver": "https://hs.test", "user": "@referee:hs.test", "password_env": "PASSWORD"}


def faults(**keys):
    return dict(MatrixSettings(**GOOD | keys).faults(Path()))


def test_good_settings_have_no_faults():
    assert faults(invited_by=["*", "@*:hs.test"], operators=["@alice:hs.test"]) == {}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("homeserver", ""),
        ("homeserver", "ftp://hs.test"),
        ("homeserver", "@referee:hs.test"),
        ("homeserver", "https://hs.test:port"),
        ("homeserver", "https://referee:secret@hs.test"),
        ("user", "referee"),
        ("password_env", None),
        ("token_env", "TOKEN"),
        ("invited_by", ["hs.test"]),
        ("operators", ["alice"]),
        ("bridges", ["@bridge"]),
        ("display_name", " "),
        ("avatar", "missing.png"),
        ("avatar", "pyproject.toml"),
    ],
)
def test_a_fault_names_its_key(key, value):
    assert list(faults(**{key: value})) == [key]


@pytest.mark.parametrize("homeserver", [None, "hs.test", "https://hs.test/"])
def test_the_homeserver_is_sought_over_https_at_the_servers_name(homeserver):
    assert faults(homeserver=homeserver) == {}
    assert MatrixSettings(**GOOD | {"homeserver": homeserver}).site == "https://hs.test"


def test_the_advice_on_invitations_lets_in_one_person():
    settings = MatrixSettings(**GOOD | {"user": "@referee:matrix.org"})
    advice = dict(settings.oversights())["invited_by"]
    assert 'invited_by = ["@you:matrix.org"]' in advice and "*" not in advice


def test_a_password_in_place_of_its_variable_is_not_repeated():
    assert "hunter" not in faults(password_env="hunter 2!")["password_env"]


def test_a_room_is_named_by_its_id():
    settings = MatrixSettings(**GOOD)
    for room in ("!abc:hs.test", "!Nhcu5BS-UMnFX7hBVfVSoXiD7OgH6iRT-xyIuqDnpYQ"):
        assert settings.room(room) == room
    with pytest.raises(Refusal, match="not a Matrix room id"):
        settings.room("#cards:hs.test")


def test_the_plugin_loads_without_nio():
    code = "import sys, referee.transports.matrix; sys.exit('nio' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
