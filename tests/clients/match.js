// An encrypted Smite 2 match, and how Element's library judges what the referee sent in it.

import assert from "node:assert/strict";
import { EventShieldColour, EventShieldReason } from "matrix-js-sdk/lib/crypto-api/index.js";
import { Player, textOf } from "./player.js";

const table = JSON.parse(process.env.TABLE);
const players = table.players.map((account) => new Player(account, table.referee));
const [alice, bob] = players;
/** For each turn that was handed over: to whom, and in which event. */
const turns = [];
let room;

/** Returns the reply once both have it, so that neither takes it for the answer to their own line. */
async function say(player, text, pattern) {
  const reply = await player.ask(room, text, pattern);
  for (const each of players) await each.until(() => copyOf(each, reply), "the reply");
  return reply;
}

function copyOf(player, event) {
  return player.replies(room).find((each) => each.getId() === event.getId());
}

async function play() {
  for (const player of players) await player.start();
  room = await alice.open({ invite: [bob.id] });
  await bob.accept();
  await alice.client.invite(room, table.referee);
  for (const player of players) await player.hears(room, /I referee games/);

  for (const player of players) await say(player, `${table.referee}: !notify on`);
  await say(alice, "!new smite2 first=creator location=Mid Lane");
  await say(bob, "!join");
  await say(alice, "!start");
  // She opens her own direct chat. He is invited to one as he sits down.
  alice.chat = await alice.open({ invite: [table.referee], is_direct: true });
  await alice.hears(alice.chat, /This chat is private/);
  await alice.client.sendTextMessage(alice.chat, "deck 40 The Minotaur");
  for (const player of players) await player.hears(room, /alice has chosen a deck/);
  await say(bob, "deck Bulwark");
  bob.chat = await bob.accept();
  for (const player of players) await player.hears(player.chat, /hand/i);
  await alice.ask(alice.chat, "!hand", /Minotaur/);
  await say(alice, "!ping", /pong/);

  // She can afford a Minotaur from the sixth round. He only ever ends his turn.
  for (let round = 1; round <= 30; round++) {
    for (const move of round < 6 ? [] : ["play Minotaur", "all attack tower"]) {
      let reply = textOf(await say(alice, move));
      if (/bob to block/.test(reply)) reply = textOf(await say(bob, "no block"));
      if (/is over: alice wins/.test(reply)) return `${round} rounds`;
    }
    turns.push([bob, await say(alice, "end")]);
    turns.push([alice, await say(bob, "end")]);
  }
  assert.fail("alice has not won after 30 rounds");
}

async function checkShields() {
  const faults = [];
  let count = 0;
  for (const player of players) {
    for (const event of [room, player.chat].flatMap((id) => player.replies(id))) {
      await player.client.decryptEventIfNeeded(event);
      const info = await player.client.getCrypto().getEncryptionInfoForEvent(event);
      if (!event.isEncrypted()) faults.push("not encrypted");
      else if (event.isDecryptionFailure()) faults.push(event.decryptionFailureReason);
      else if (info.shieldColour !== EventShieldColour.NONE) {
        faults.push(`a shield: ${EventShieldReason[info.shieldReason]}`);
      }
      count++;
    }
  }
  assert(count, "the referee said nothing");
  assert(!faults.length, `${faults.length} of ${count} events: ${[...new Set(faults)].join(", ")}`);
  return `${count} events`;
}

function checkNotifications() {
  const actions = (player, event) => player.client.getPushActionsForEvent(copyOf(player, event), true);
  assert(turns.length, "no turn was played");
  for (const [next, event] of turns) {
    const { notify, tweaks } = actions(next, event);
    assert(notify && tweaks.highlight, `${next.id} is not notified of: ${textOf(event)}`);
    const other = players.find((player) => player !== next);
    assert(!actions(other, event).tweaks.highlight, `${other.id} is notified of another's turn`);
  }
  return `${turns.length} turns`;
}

const report = (line) => process.stdout.write(`${line}\n`);
let status = 0;
for (const [name, check] of [
  ["The match is played to its end, with hands read in private", play],
  ["Every event of the referee's decrypts, and has no shield", checkShields],
  ["A player is notified of their turn", checkNotifications],
]) {
  try {
    const detail = await check();
    report(`ok      ${name}${detail ? ` (${detail})` : ""}`);
  } catch (error) {
    report(`FAILED  ${name}: ${error.message}`);
    if (check === play) report(alice.replies(room).slice(-5).map(textOf).join("\n"));
    status = 1;
  }
}
process.exit(status);
