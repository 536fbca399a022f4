"""`referee check` finds what an operator would otherwise find too late."""

import pytest

from tests.harness.command import ROOT, referee
from tests.harness.processes import ServedReferee

MATRIX = '[matrix.home]\nuser = "@referee:example.org"\npassword_env = "NOT_SET_ANYWHERE"\n'


def check(folder, text, status):
    (folder / "referee.toml").write_text(text)
    return referee("check", "referee.toml", cwd=folder, status=status)


def test_an_account_that_nobody_may_invite_is_a_fault(tmp_path):
    assert 'Write invited_by = ["@you:example.org"]' in check(tmp_path, MATRIX, 1).stdout


def test_a_password_that_is_not_set_is_only_a_warning(tmp_path):
    done = check(tmp_path, f'{MATRIX}invited_by = ["*"]', 0)
    assert "NOT_SET_ANYWHERE is not set" in done.stderr and "No faults" in done.stdout


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        (["cards.XLS"], 1, "not read from cards.XLS"),
        (["cards.toml.txt"], 1, "not read from cards.toml.txt"),
        (["cards.json", "more.toml"], 0, "not read from cards.json"),
        (["cards.csv"], 1, "cards.csv: is empty"),
        (["art.png"], 0, "holds no card file"),
    ],
)
def test_cards_that_would_be_silently_absent_are_named(tmp_path, files, status, words):
    (tmp_path / "mine").mkdir()
    for name in files:
        (tmp_path / "mine" / name).touch()
    done = check(tmp_path, 'cards = ["mine"]', status)
    assert words in done.stdout + done.stderr


async def test_serving_goes_on_past_what_the_release_let_through(site):
    (site.folder / "mine").mkdir()
    (site.folder / "mine" / "cards.csv").touch()
    served = await site.serve('cards = ["mine"]')
    assert "cards.csv" in (await served.logged("check the configuration"))["cause"]


@pytest.mark.parametrize("number", ["9" * 5000, "-" + "9" * 30, "0x" + "f" * 5000, "1_0" * 3000])
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_huge_number_is_named_in_our_own_words(tmp_path, number, quote):
    card = f'[[item]]\nname = "A"\neffects = [{{ do = "heal", hp = {quote}{number}{quote} }}]\n'
    (tmp_path / "cards.toml").write_text(f'game = "sccg"\n{card}')
    said = referee("check", "cards.toml", cwd=tmp_path, status=1).stdout
    assert ("hp: " if quote else "line 4 has a number") in said
    assert "sys." not in said and len(said) < 500


@pytest.mark.parametrize("line", ['metrics = "9464"', 'metrics = "a:99999"', 'keep_matches = "1y"'])
def test_a_bad_new_key_is_named(tmp_path, line):
    assert f"{line.split()[0]}: should be" in check(tmp_path, line, 1).stdout


async def test_the_example_serves_for_someone_who_uses_one_of_its_networks(site):
    example = (ROOT / "config" / "referee.example.toml").read_text()
    text = example.replace("ircs://irc.example.org:6697", site.server.url)
    text = text.replace('password_env = "REFEREE_IRC_PASSWORD"', "")
    env = {"REFEREE_MATRIX_PASSWORD": ""}
    served = await site.enter_async_context(ServedReferee(site.folder, text, env))
    await served.logged("irc joined")
    assert "is not set" in (await served.logged("network stopped", network="matrix.home"))["cause"]
