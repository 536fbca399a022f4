"""The referee's identity: made once, kept through kills and restores, and never another's."""

import asyncio
import base64
import json
import os
import shutil
import stat

import pytest
import vodozemac
from aiohttp import web

from referee.transports.matrix.cross_signing import Identity
from tests.harness import command
from tests.harness.matrix import PASSWORD, open_table
from tests.harness.processes import PATIENCE, hurried
from tests.harness.web import Site

QUERY = "/_matrix/client/v3/keys/query"
PUBLISH = "/_matrix/client/v3/keys/device_signing/upload"
SIGN = "/_matrix/client/v3/keys/signatures/upload"


def wait_for_signing(folder, seconds):
    module = "referee.transports.matrix.device_login"
    return hurried(folder, module, "SIGNING_PATIENCE", seconds)["PYTHONPATH"]


@pytest.fixture(autouse=True)
def patient_login(tmp_path, monkeypatch):
    """Have `connected` follow the attempt to sign, however slow the machine is."""
    monkeypatch.setenv("PYTHONPATH", wait_for_signing(tmp_path, 3600), prepend=os.pathsep)


@pytest.fixture
async def proxy(synapse):
    async with Site(synapse.url) as site:
        yield site


def is_signed(value, key):
    """Return whether a key has signed a value, checking with another library than the signer's."""
    [(key_id, public)] = key["keys"].items()
    signature = value.get("signatures", {}).get(key["user_id"], {}).get(key_id)
    signed = {name: part for name, part in value.items() if name not in ("signatures", "unsigned")}
    if signature:
        vodozemac.Ed25519PublicKey.from_base64(public).verify_signature(
            json.dumps(signed, sort_keys=True, separators=(",", ":")).encode(),
            vodozemac.Ed25519Signature.from_base64(signature),
        )
    return bool(signature)


async def published(account):
    """Return the account's master key, and whether it vouches for each device."""
    keys = await account.request("POST", "keys/query", {"device_keys": {account.id: []}})
    master, signer = (keys[f"{usage}_keys"].get(account.id) for usage in ("master", "self_signing"))
    devices = keys["device_keys"][account.id].values()
    vouched = [bool(signer) and is_signed(signer, master) and is_signed(d, signer) for d in devices]
    return master and master["keys"], vouched


async def make_identity(account):
    """Publish an identity as another client would, and return its master key."""
    public = vodozemac.Account().ed25519_key.to_base64()
    key = {"user_id": account.id, "usage": ["master"], "keys": {f"ed25519:{public}": public}}
    await account.request("POST", "keys/device_signing/upload", {"master_key": key})
    return key["keys"]


def count(referee, event):
    return sum(entry["event"] == event for entry in referee.events)


@pytest.mark.parametrize("keys", [{}, {"token_env": "TOKEN"}], ids=["password", "token"])
async def test_a_new_device_is_signed_once_before_it_speaks(serve, account, keys):
    referee = await serve(env={"TOKEN": account.token}, **keys)
    await referee.logged("cross-signed")
    await referee.logged("connected")
    events = [entry["event"] for entry in referee.events]
    assert events.index("cross-signed") < events.index("connected")
    master, vouched = await published(account)
    assert vouched == [True]
    await referee.crash_and_return()
    assert await published(account) == (master, [True])
    assert count(referee, "cross-signed") == 1

    [file] = referee.data.rglob("identity.json")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    for seed in json.loads(file.read_text())["seeds"].values():
        assert seed.rstrip("=") not in referee.log
        assert base64.b64decode(seed).hex() not in referee.log


async def test_slow_signing_holds_up_no_play_and_is_finished_later(serve, account, proxy, tmp_path):
    may_answer = asyncio.Event()

    async def dawdle(request):
        await may_answer.wait()
        return await proxy.forward(request)

    proxy.pages[QUERY] = dawdle
    wait_for_signing(tmp_path, 0.5)
    referee = await serve(homeserver=proxy.url)
    await referee.logged("connected")
    assert await published(account) == (None, [False])
    may_answer.set()
    await referee.logged("cross-signed")
    assert (await published(account))[1] == [True]


async def test_a_senseless_answer_about_keys_holds_up_no_play(serve, proxy):
    proxy.put(QUERY, {"master_keys": None})
    referee = await serve(homeserver=proxy.url)
    await referee.logged("connected")
    assert "made no sense" in (await referee.logged("will try again"))["cause"]


async def test_a_device_from_before_there_was_an_identity_is_signed(serve, account, proxy):
    proxy.put(QUERY, {"errcode": "M_UNRECOGNIZED"}, status=404)
    referee = await serve(homeserver=proxy.url)
    await referee.logged("connected")
    assert await published(account) == (None, [False])
    assert not list(referee.data.rglob("identity.json"))
    proxy.pages.clear()
    await referee.crash_and_return()
    assert (await published(account))[1] == [True]


@pytest.mark.parametrize("arrives", [False, True])
@pytest.mark.parametrize("path", [PUBLISH, SIGN])
async def test_a_kill_at_any_step_is_mended(serve, account, proxy, path, arrives):
    reached = asyncio.Event()

    async def hang(request):
        if arrives:
            await proxy.forward(request)
        reached.set()
        await asyncio.Future()

    proxy.pages[path] = hang
    referee = await serve(homeserver=proxy.url)
    await asyncio.wait_for(reached.wait(), PATIENCE)
    await referee.kill()
    before, _ = await published(account)
    proxy.pages.clear()
    await referee.connect()
    master, vouched = await published(account)
    assert vouched == [True] and before in (None, master)


async def test_a_backup_signs_a_new_device_with_the_same_identity(referee, account, tmp_path):
    await referee.logged("connected")
    master, _ = await published(account)
    command.referee("backup", tmp_path / "copy.db", "--data", referee.data)
    await referee.kill()
    shutil.rmtree(referee.data)
    referee.data.mkdir()
    shutil.copy(tmp_path / "copy.db", referee.data / "referee.db")
    await referee.connect()
    assert await published(account) == (master, [True, True])


async def test_keys_that_never_reached_the_store_are_not_lost(referee, account):
    await referee.logged("connected")
    master, _ = await published(account)
    for lost in ("referee.db*", "*/identity.json"):  # The second time, the store must have them.
        await referee.kill()
        for file in [*referee.data.glob(lost), *referee.data.rglob("keys.db")]:
            file.unlink()
        await referee.connect()
    assert await published(account) == (master, [True] * 3)


async def test_nothing_is_published_until_it_is_saved(serve, account, alice, tmp_path):
    obstacle = tmp_path / "data/matrix.home/identity.new"
    obstacle.mkdir(parents=True)
    referee = await serve()
    await alice.ask(await open_table(referee, alice, encrypted=True), "!ping", "pong")
    assert "cannot save" in (await referee.logged("will try again"))["cause"]
    assert await published(account) == (None, [False])
    obstacle.rmdir()
    await referee.logged("cross-signed")
    assert (await published(account))[1] == [True]


async def test_anothers_identity_is_replaced_only_when_asked(serve, account, alice):
    theirs = await make_identity(account)
    referee = await serve()
    await alice.ask(await open_table(referee, alice, encrypted=True), "!ping", "pong")
    assert "replace_identity = true" in (await referee.logged("not cross-signed"))["cause"]
    assert count(referee, "not cross-signed") == 1
    assert await published(account) == (theirs, [False])

    await referee.kill()
    referee = await serve(replace_identity=True)
    await referee.logged("connected")
    master, vouched = await published(account)
    assert master != theirs and vouched == [True]
    await referee.crash_and_return()
    assert await published(account) == (master, [True])
    assert PASSWORD not in referee.log


async def test_a_device_that_anothers_identity_has_signed_needs_no_warning(serve, account):
    theirs = Identity.new(account.id)
    await account.request("POST", "keys/device_signing/upload", theirs.publication())
    referee = await serve()
    await referee.logged("not cross-signed")
    keys = await account.request("POST", "keys/query", {"device_keys": {account.id: []}})
    [(name, device)] = keys["device_keys"][account.id].items()
    bare = {key: device[key] for key in device.keys() - {"signatures", "unsigned"}}
    signed = {account.id: {name: theirs.signed(bare, "self_signing")}}
    await account.request("POST", "keys/signatures/upload", signed)
    await referee.crash_and_return()
    assert count(referee, "not cross-signed") == 1


async def test_an_identity_that_is_made_meanwhile_is_kept(serve, account, proxy):
    theirs = []

    async def get_there_first(request):
        del proxy.pages[PUBLISH]
        theirs.append(await make_identity(account))
        return await proxy.forward(request)

    proxy.pages[PUBLISH] = get_there_first
    await (await serve(homeserver=proxy.url)).logged("not cross-signed")
    assert await published(account) == (theirs[0], [False])


async def test_keys_that_the_server_makes_up_are_not_signed(serve, account, proxy):
    false_key, uploads = vodozemac.Account().ed25519_key.to_base64(), []

    async def lie(request):
        answer = json.loads((await proxy.forward(request)).body)
        for name, device in answer["device_keys"][account.id].items():
            device["keys"][f"ed25519:{name}"] = false_key
        return web.json_response(answer)

    async def watch(request):
        uploads.append(await request.text())
        return await proxy.forward(request)

    proxy.pages |= {QUERY: lie, SIGN: watch}
    await (await serve(homeserver=proxy.url)).logged("connected")
    assert uploads and false_key not in "".join(uploads)
    assert (await published(account))[1] == [True]


@pytest.mark.parametrize(
    ("stage", "keys"),
    [("m.oauth", {}), ("org.matrix.cross_signing_reset", {"token_env": "TOKEN"})],
    ids=["password", "token and the older name"],
)
async def test_a_replacement_waits_for_approval_in_a_browser(
    serve, account, alice, proxy, tmp_path, stage, keys
):
    """The proxy asks as Synapse does under the Matrix Authentication Service."""
    url = "https://account.hs.test/?action=org.matrix.cross_signing_reset"
    challenge = {"session": "s1", "flows": [{"stages": [stage]}], "params": {stage: {"url": url}}}
    proofs, approved = [], False

    async def ask_for_approval(request):
        body = await request.json()
        proofs.append(body.get("auth"))
        if not approved or body.get("auth") != {"session": "s1"}:
            return web.json_response(challenge, status=401)
        user = {"type": "m.id.user", "user": account.id}
        body["auth"] = {"type": "m.login.password", "identifier": user, "password": PASSWORD}
        return await proxy.forward(request, json.dumps(body))

    theirs = await make_identity(account)
    proxy.pages[PUBLISH] = ask_for_approval
    env = hurried(tmp_path, "referee.transports.matrix.cross_signing", "APPROVAL_PAUSE", 0)
    env["TOKEN"] = account.token
    referee = await serve(homeserver=proxy.url, replace_identity=True, env=env, **keys)
    assert url in (await referee.logged("not cross-signed"))["cause"]
    room = await open_table(referee, alice, encrypted=True)
    await alice.ask(room, "!ping", "pong")
    assert await published(account) == (theirs, [False])

    approved = True
    await alice.ask(room, "!ping", "pong")  # It tries after each sync.
    await referee.logged("cross-signed")
    master, vouched = await published(account)
    assert master != theirs and vouched == [True]
    assert count(referee, "not cross-signed") == 1
    assert PASSWORD not in json.dumps(proofs)


async def test_a_token_is_told_when_a_replacement_needs_the_password(serve, account):
    theirs = await make_identity(account)
    referee = await serve(replace_identity=True, token_env="TOKEN", env={"TOKEN": account.token})
    assert "Use password_env" in (await referee.logged("not cross-signed"))["cause"]
    assert await published(account) == (theirs, [False])
