// Takes pictures with Chromium. Each line of input is [action, ...arguments], and gets one back.

import { createInterface } from "node:readline";
import { context as bundler } from "esbuild";
import { chromium } from "playwright-core";
import { layoutFaults } from "./layout.js";

const WIDTHS = { desktop: 1200, phone: 360 };
const path = (name) => `${process.argv[2]}/${name}.png`;

const bundle = await bundler({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["index.html", "hydrogen.js", "../node_modules/hydrogen-view-sdk/lib-build/sw.js"],
  entryNames: "[name]",
  bundle: true,
  format: "esm",
  outdir: "served",
  write: false,
  external: ["crypto", "fs", "path"],
  loader: { ".html": "copy", ".svg": "file", ".woff": "file", ".woff2": "file" },
  logLevel: "error",
});
const { port } = await bundle.serve({ host: "127.0.0.1", port: 0 });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // Chromium's sandbox does not start as root.
  chromiumSandbox: process.getuid() !== 0,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({ deviceScaleFactor: 2 });
const tile = (event) => `[data-event-id="${event}"]`;
let session;

const actions = {
  async login(homeserver, user, password) {
    await page.goto(`http://127.0.0.1:${port}/?${new URLSearchParams({ homeserver })}`);
    await page.fill("#username", user);
    await page.fill("#password", password);
    await page.press("#password", "Enter");
    await page.waitForSelector(".SessionView");
    session = page.url().match(/.*#\/session\/\d+/)[0];
  },

  /** Shows these events alone, at each width. Returns the faults in the replies on a phone. */
  async hydrogen(name, room, events, replies) {
    await page.goto(`${session}/room/${room}`);
    const content = `.Timeline_scroller > ul > :not(${events.map(tile)}) { display: none }`;
    const style = await page.addStyleTag({ content });
    for (const event of events) await page.waitForSelector(`${tile(event)} .Timeline_messageBody`);
    await page.evaluate(() => document.fonts.ready);
    for (const [device, width] of Object.entries(WIDTHS)) {
      await page.setViewportSize({ width, height: 400 });
      const hidden = await page.$eval(
        ".Timeline_scroller",
        (scroller) => scroller.firstChild.offsetHeight - scroller.clientHeight,
      );
      await page.setViewportSize({ width, height: 400 + Math.max(0, hidden) });
      await page.screenshot({ path: path(`matrix-${name}-${device}`) });
    }
    const bodies = replies.map((event) => `${tile(event)} .Timeline_messageBody`);
    const faults = await page.$$eval(bodies.join(), layoutFaults);
    await style.evaluate((element) => element.remove());
    return faults;
  },

  async terminal(name, html) {
    const sheet = await browser.newPage({ deviceScaleFactor: 2 });
    await sheet.setContent(html);
    await sheet.locator("pre").screenshot({ path: path(name) });
    await sheet.close();
  },
};

try {
  for await (const line of createInterface(process.stdin)) {
    const [action, ...rest] = JSON.parse(line);
    console.log(JSON.stringify((await actions[action](...rest)) ?? null));
  }
} finally {
  await browser.close();
  await bundle.dispose();
}
