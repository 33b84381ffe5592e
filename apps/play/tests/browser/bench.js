// Compares the browser with a native build: the standard battle, and a command's latency on one link.

import { createSocket } from "node:dgram";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { examplePage, EXAMPLES, run, start, startBrowser, startRelay, Tab } from "./harness.js";

const ONE_WAY_MS = 40;
const RUNS = 5;
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Passes UDP on to `link.target` after a delay, and the answers back. */
async function slowLink(t) {
  const bind = () => (t.after(() => sockets.pop().close()), sockets[sockets.push(createSocket("udp4").bind(0, "127.0.0.1")) - 1]);
  const [sockets, inner, link] = [[], new Map(), {}];
  const later = (socket, bytes, port) => setTimeout(() => sockets.includes(socket) && socket.send(bytes, port, "127.0.0.1"), ONE_WAY_MS);
  const outer = bind().on("message", (bytes, { port }) => {
    if (!inner.has(port)) inner.set(port, bind().on("message", (answer) => later(outer, answer, port)));
    later(inner.get(port), bytes, link.target);
  });
  await once(outer, "listening");
  return Object.assign(link, { address: `127.0.0.1:${outer.address().port}` });
}

test("the standard battle", async (t) => {
  const [relay, costs] = [await startRelay(t, [], examplePage()), { native: [], browser: [] }];
  const page = await (await startBrowser(t)).newPage();
  await page.goto(`${relay.page}relay.json`);
  for (let round = 0; round < RUNS; round++) {
    const native = JSON.parse(run("bench", "battle", "--json"));
    const [ms, hash] = await page.evaluate(async () => {
      const imports = { "./tercio.js": await import("./tercio.js") };
      const { exports } = (await WebAssembly.instantiateStreaming(fetch("battle.wasm"), imports)).instance;
      const [scene, began] = [exports.set_up(), performance.now()];
      const hash = BigInt.asUintN(64, exports.fight(scene)).toString(16).padStart(16, "0");
      return [performance.now() - began, hash];
    });
    if (!native.final_hash.startsWith(hash)) throw new Error(`the browser's hash is ${hash}`);
    costs.native.push((1e6 * native.wall_ms) / native.unit_ticks);
    costs.browser.push((1e6 * ms) / native.unit_ticks);
  }
  const [native, browser] = [median(costs.native), median(costs.browser)];
  t.diagnostic(`${browser.toFixed(1)} ns per unit and tick, against ${native.toFixed(1)}: ${(browser / native).toFixed(2)} times`);
});

test(`a command over WebTransport, with a round trip of ${2 * ONE_WAY_MS} ms`, async (t) => {
  const link = await slowLink(t);
  const relay = await startRelay(t, ["--public-address", link.address], examplePage());
  link.target = Number(relay.address.split(":")[1]);
  const native = start(t, join(EXAMPLES, "browser"), [relay.invite]);
  const { page } = await Tab.open(await startBrowser(t), relay.page, { prepare: () => delete window.WebSocket });
  // It pulls a little less often than the native peer, so the match lasts about a minute.
  await page.evaluate(() => setInterval(() => document.querySelector("button").click(), 257));
  t.diagnostic(`native: ${await native.lines.next(() => true)}`);
  t.diagnostic(`browser: ${await page.$eval("output", (it) => it.value)}`);
});
