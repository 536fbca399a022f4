// Someone on matrix-js-sdk who trusts only cross-signed devices.

import { EventEmitter, once } from "node:events";
import { ClientEvent, MatrixEventEvent, RoomEvent, createClient } from "matrix-js-sdk";
import { OnlySignedDevicesIsolationMode } from "matrix-js-sdk/lib/crypto-api/index.js";

const PATIENCE = 30_000;

// The library is talkative, and has more than one logger.
for (const level of ["trace", "debug", "info", "warn", "error", "log"]) console[level] = () => {};

export class Player {
  #news = new EventEmitter();

  constructor({ url, id, device, token }, referee) {
    this.id = id;
    this.referee = referee;
    this.client = createClient({ baseUrl: url, userId: id, deviceId: device, accessToken: token });
  }

  async start() {
    const client = this.client;
    await client.initRustCrypto({ useIndexedDB: false });
    client.getCrypto().setDeviceIsolationMode(new OnlySignedDevicesIsolationMode());
    for (const news of [ClientEvent.Sync, RoomEvent.LocalEchoUpdated, MatrixEventEvent.Decrypted]) {
      client.on(news, () => this.#news.emit("news"));
    }
    await client.startClient({ initialSyncLimit: 1000 });
    await this.until(() => client.isInitialSyncComplete(), "a sync");
    await client.getCrypto().bootstrapCrossSigning({
      authUploadDeviceSigningKeys: (upload) => upload(null),
    });
  }

  /** The id of a new encrypted room. */
  async open(options) {
    const content = { algorithm: "m.megolm.v1.aes-sha2" };
    const state = [{ type: "m.room.encryption", content }];
    return (await this.client.createRoom({ ...options, initial_state: state })).room_id;
  }

  /** The id of the next room that this player is invited to, once they have joined it. */
  async accept() {
    const invited = () => this.client.getRooms().find((room) => room.getMyMembership() === "invite");
    const room = await this.until(invited, "an invitation");
    await this.client.joinRoom(room.roomId);
    await this.until(() => room.getMyMembership() === "join", "their own arrival");
    return room.roomId;
  }

  /** The referee's messages in a room, whether or not they could be decrypted. */
  replies(room) {
    const events = this.client.getRoom(room)?.getLiveTimeline().getEvents() ?? [];
    return events.filter((event) => event.getSender() === this.referee && !event.isState());
  }

  /** The first reply that matches, after the first `skip` of them. */
  hears(room, pattern, skip = 0) {
    const matches = (event) => !event.isDecryptionFailure() && pattern.test(textOf(event));
    return this.until(() => this.replies(room).slice(skip).find(matches), `${pattern}`);
  }

  async ask(room, text, pattern = /./) {
    const skip = this.replies(room).length;
    await this.client.sendTextMessage(room, text);
    return this.hears(room, pattern, skip);
  }

  async until(condition, what) {
    const signal = AbortSignal.timeout(PATIENCE);
    for (;;) {
      const value = condition();
      if (value) return value;
      await once(this.#news, "news", { signal }).catch(() => {
        throw new Error(`${this.id} never saw ${what}`);
      });
    }
  }
}

export function textOf(event) {
  return event.getContent().body ?? "";
}
