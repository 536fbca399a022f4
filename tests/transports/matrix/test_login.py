"""Passwords, tokens, and losing them."""

import stat

from tests.harness.matrix import PASSWORD, open_table


async def gives_up(referee, cause):
    await referee.wait_for_lines(lambda line: cause in line, cause)
    assert await referee.wait() != 0


async def test_a_wrong_password_is_one_clear_line(serve):
    referee = await serve(env={"MATRIX_PASSWORD": "not-the-password"})
    await gives_up(referee, "refused to log")
    assert "not-the-password" not in referee.log


async def test_a_missing_password_names_its_variable(serve):
    await gives_up(await serve(password_env="NOT_SET"), "NOT_SET")


async def test_secrets_stay_out_of_the_log_and_in_private_files(referee, encrypted_room, alice):
    await alice.say(encrypted_room, "some conversation")
    await alice.ask(encrypted_room, "!card Knuckles")
    assert await referee.stop() == 0
    for secret in (PASSWORD, "syt_", "some conversation", "Knuckles"):
        assert secret not in referee.log
    for name in ("login.json", "keys.db"):
        [file] = referee.data.rglob(name)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_a_revoked_token_is_replaced_by_logging_in_again(referee, encrypted_room, alice):
    await alice.ask(encrypted_room, "!new sccg")
    await referee.account.request("POST", "logout/all", {})
    await referee.logged("connected", count=2)
    await meet_new_device(alice, referee)
    await alice.ask(encrypted_room, "!matches", "alice")
    assert sum(entry["event"] == "will try again" for entry in referee.events) < 5


async def test_lost_keys_mean_a_new_device(referee, encrypted_room, alice):
    await referee.kill()
    next(referee.data.rglob("keys.db")).unlink()
    await referee.connect()
    await meet_new_device(alice, referee)
    await alice.ask(encrypted_room, "!ping", "pong")


async def meet_new_device(player, referee):
    latest = [entry["device"] for entry in referee.events if entry["event"] == "logged in"][-1]
    player.client.olm.add_changed_users({referee.id})
    await player.client.keys_query()
    assert latest in player.client.device_store[referee.id]


async def test_a_token_serves_until_it_is_revoked(account, serve, alice):
    referee = await serve(token_env="TOKEN", env={"TOKEN": account.token})
    room = await open_table(referee, alice, encrypted=True)
    await referee.crash_and_return()
    await alice.ask(room, "!ping", "pong")
    await account.request("POST", "logout", {})
    await gives_up(referee, "does not accept the access token in TOKEN")
    assert account.token not in referee.log


async def test_a_token_whose_keys_are_elsewhere_is_refused(account, serve):
    referee = await serve(token_env="TOKEN", env={"TOKEN": account.token})
    await referee.logged("connected")
    await referee.kill()
    next(referee.data.rglob("keys.db")).unlink()
    await referee.start()
    await gives_up(referee, "Use the token of a fresh login")


async def test_someone_elses_token_is_refused(serve, alice):
    referee = await serve(token_env="TOKEN", env={"TOKEN": alice.account.token})
    await gives_up(referee, f"The login is {alice.id}'s")
