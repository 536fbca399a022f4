import subprocess
import sys

import pytest

from referee import Refusal
from referee.transports.base import NetworkError
from referee.transports.irc.irc_plugin import IrcNetwork
from referee.transports.irc.nicks_and_masks import Folding, listed
from tests.harness.irc import make_certificate

GOOD = {"url": "ircs://irc.example.org", "channels": ["#cards"]}


def test_good_settings_have_no_faults(tmp_path):
    settings = IrcNetwork(
        **GOOD,
        channel_keys={"#CARDS": "key"},
        password_env="SECRET",
        account="umpire",
        operators=["olga", "*!*@staff.example.org"],
    )
    assert list(settings.faults(tmp_path)) == []


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("url", "https://irc.example.org", "looks like ircs://"),
        ("url", "irc.example.org:6697", "looks like ircs://"),
        ("url", "ircs://irc.example.org:port", "malformed"),
        ("url", "ircs://irc..example.org", "malformed"),
        ("url", "ircs://me:hunter2@irc.example.org", "no user or password"),
        ("url", "ircs://irc.example.org/#cards", "list channels"),
        ("nick", "the referee", "not a nick"),
        ("nick", "referee\r\nQUIT", "not a nick"),
        ("channels", [], "at least one"),
        ("channels", ["cards"], "begin with #"),
        ("channels", ["#cards", "#Cards"], "twice"),
        ("channel_keys", {"#dice": "hunter2"}, "not in channels"),
        ("channel_keys", {"#cards": "hunter2 x"}, "one short word"),
        ("account", "umpire", "needs password_env"),
        ("password_env", "hunter2!", "not the password itself"),
        ("ca_file", "missing.pem", "cannot be read"),
        ("ca_file", __file__, "no PEM certificate"),
        ("cert_file", "missing.pem", "cannot be read"),
        ("cert_file", __file__, "no PEM certificate"),
        ("key_file", "key.pem", "without cert_file"),
        ("operators", ["olga!*@*"], "anyone who took the nick"),
        ("bridges", ["relay*"], "neither an account name nor"),
    ],
)
def test_a_fault_names_its_key_and_cause_but_no_secret(tmp_path, key, value, cause):
    ((found, said),) = IrcNetwork(**GOOD | {key: value}).faults(tmp_path)
    assert found == key
    assert cause in said
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("keys", "key", "cause"),
    [
        ({}, "cert_file", "name that in key_file"),
        ({"key_file": "other/key.pem"}, "key_file", "does not hold the certificate's private key"),
        ({"key_file": "missing.pem"}, "key_file", "missing.pem cannot be read"),
        ({"key_file": "locked.pem"}, "key_file", "has a passphrase"),
        ({"key_file": "key.pem", "url": "irc://host"}, "cert_file", "without TLS"),
    ],
)
def test_a_certificate_that_cannot_be_used_is_a_fault(tmp_path, keys, key, cause):
    make_certificate(tmp_path)
    make_certificate(tmp_path / "other")
    lock = "openssl pkey -in key.pem -aes128 -passout pass:hunter2 -out locked.pem"
    subprocess.run(lock.split(), cwd=tmp_path, check=True)
    ((found, said),) = IrcNetwork(**GOOD | keys, cert_file="cert.pem").faults(tmp_path)
    assert found == key
    assert cause in said


@pytest.mark.parametrize(
    ("url", "server", "channels"),
    [
        ("irc://host/#cards", ("host", 6667, False), ["#cards"]),
        ("ircs://host/cards", ("host", 6697, True), ["#cards"]),
        ("ircs://host:7000#cards", ("host", 7000, True), ["#cards"]),
        ("irc://[::1]:7000/%23%23a,#b/c", ("::1", 7000, False), ["##a", "#b/c"]),
    ],
)
def test_urls(tmp_path, url, server, channels):
    settings = IrcNetwork.from_url(url)
    assert (settings.server, settings.channels) == (server, channels)
    assert list(settings.faults(tmp_path)) == []


@pytest.mark.parametrize("url", ["irc://host", "irc://host/", "irc:///#cards", "irc://host/#a b"])
def test_a_url_needs_a_host_and_a_channel(url):
    with pytest.raises(Refusal):
        IrcNetwork.from_url(url)


def test_other_kinds_of_url_are_left_to_other_transports():
    assert IrcNetwork.from_url("https://matrix.example.org") is None


def test_only_urls_for_one_server_share_a_connection():
    first = IrcNetwork.from_url("irc://host/#a")
    assert first.joined_with(IrcNetwork.from_url("irc://HOST:6667/#b")).channels == ["#a", "#b"]
    assert first.joined_with(IrcNetwork.from_url("ircs://host/#b")) is None


def test_a_password_must_be_in_the_environment(tmp_path, monkeypatch):
    monkeypatch.delenv("SECRET", raising=False)
    with pytest.raises(NetworkError, match="SECRET is not set"):
        IrcNetwork(**GOOD, password_env="SECRET").transport(None, tmp_path)


def test_brackets_in_a_mask_are_not_wildcards():
    assert listed(["a[bc]!*@host"], "A[BC]!u@host", None, Folding())
    assert not listed(["a[bc]!*@host"], "ab!u@host", None, Folding())


def test_the_library_is_not_imported_until_it_is_needed():
    script = "import sys, referee.transports.irc; sys.exit('irc' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
