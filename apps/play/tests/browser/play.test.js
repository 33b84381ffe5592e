import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { examplePage, EXAMPLES, PAGE, run, scratch, start, startBrowser, startRelay, Tab, tercio } from "./harness.js";

const CORPUS = new URL("../../../../replays/corpus/", import.meta.url).pathname;

/** Flags that send browsers to a UDP port where nothing answers, as behind a firewall. */
async function blockedUdp(t) {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  t.after(() => socket.close());
  await once(socket, "listening");
  return ["--public-address", `127.0.0.1:${socket.address().port}`];
}

for (const way of ["WebTransport", "WebSocket"]) {
  test(`a link leads to a match with a native bot over ${way}, which outlasts a reload, a hidden tab and its relay`, async (t) => {
    const relay = await startRelay(t, way === "WebSocket" ? await blockedUdp(t) : []);
    const bot = tercio(t, "join", relay.address, "--fingerprint", relay.fingerprint, "--match", "duel", "--bot", "--seat", "0:skill=easy", "--seed", "7");
    const { invite } = await bot.event("joined");
    const tab = await Tab.open(await startBrowser(t), `${relay.page}#${invite}`);
    async function order(act) {
      await tab.boxTheBase();
      await act();
      await tab.expect("ran command");
    }

    assert.equal(await tab.expect("connected over"), way);
    await tab.click("Ready @");
    await tab.expect("started");
    await order(() => tab.page.keyboard.press("h"));

    await tab.reload();
    await tab.expect("asked beforeunload");
    await tab.expect("started");
    await order(() => tab.clickAt(800, 400, "right"));

    const before = bot.lines.all.length;
    await tab.hide();
    await setTimeout(30_000);
    assert.deepEqual(bot.lines.all.slice(before).filter((it) => /"(away|left)"/.test(it)), []);
    await tab.page.bringToFront();

    await relay.restart();
    assert.equal(await tab.expect("connected over"), way);
    await order(() => tab.page.keyboard.press("s"));
    await tab.useMenu("Resign", "Yes, resign");
    const [hash, summary] = [await tab.expect("ended"), await bot.summary()];
    assert.deepEqual([hash, summary.confirmation], [summary.final_hash, "agreed"]);

    const replays = join(relay.data, "replays");
    while (readdirSync(replays).length === 0) await setTimeout(50);
    const replay = join(replays, readdirSync(replays)[0]);
    assert.match(run("verify", replay, "--signed-by", relay.signing_key, "--json"), new RegExp(hash));
    assert.match(run("replay", "export", replay).split("\n").filter((it) => /"player":1/.test(it)).join(" "), /hold.*move.*stop.*resign/i);
    assert.deepEqual(tab.requests.filter((it) => !it.startsWith(relay.page) && !it.startsWith("data:")), []);
  });
}

test("two tabs meet by a copied link and a password, and a name, a replay and a skirmish last", async (t) => {
  const [relay, browser, downloadPath] = [await startRelay(t), await startBrowser(t), scratch()];
  await browser.defaultBrowserContext().overridePermissions(relay.page, ["clipboard-read", "clipboard-sanitized-write"]);
  const host = await Tab.open(browser, relay.page, { density: 2 });
  await host.click("Your name");
  await host.page.keyboard.type("<b>Ana</b>");
  await host.click("Host a match", "None");
  await host.page.keyboard.type("sesame");
  await host.click("Open the lobby", "Copy");
  await host.see("Copied");
  const link = await host.page.evaluate(() => navigator.clipboard.readText());

  const guest = await Tab.open(browser, link, { prepare: () => delete window.WebTransport });
  await guest.click("The match's password");
  await guest.page.keyboard.type("sesame\n");
  await guest.expect("joined");
  await guest.see("The match starts when every player is ready");
  await guest.click("Ready @");
  await guest.see("Ready ✓");
  await host.page.bringToFront();
  await host.click("Ready @");
  await host.expect("started");
  await host.useMenu("Resign", "Yes, resign");
  const hash = await host.expect("ended");
  assert.equal(await guest.expect("ended"), hash);

  await host.click("Main menu", "Skirmish", "Start @");
  await host.expect("started");
  await host.boxTheBase();
  await host.page.keyboard.press("h");
  await host.expect("ran command");
  await host.reload();
  await host.click("Continue");
  await host.expect("started");
  await host.useMenu("Main menu", "Yes, leave");
  await host.see("<b>Ana</b>");

  await (await browser.target().createCDPSession()).send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
  await host.click("Replays and saved games", "Download");
  const downloaded = () => readdirSync(downloadPath).find((it) => it.endsWith(".tercio"));
  while (!downloaded()) await setTimeout(50);
  assert.equal(JSON.parse(run("verify", join(downloadPath, downloaded()), "--json").split("\n")[0]).final_hash, hash);
});

test("a ladder's link keeps its ticket through a reload", async (t) => {
  const relay = await startRelay(t, ["--http", "127.0.0.1:0"]);
  const headers = { authorization: `Bearer ${readFileSync(join(relay.data, "http.token"), "utf8").trim()}` };
  const created = await fetch(`http://${relay.http}/matches`, { method: "POST", headers, body: '{"seats": [{}, {}]}' });
  const tab = await Tab.open(await startBrowser(t), (await created.json()).links[1]);
  const seat = await tab.expect("joined");
  await tab.see("Ready @");
  await tab.reload();
  assert.equal(await tab.expect("joined"), seat);
});

test("the corpus verifies, whether it is linked to or dropped", async (t) => {
  const root = scratch();
  cpSync(PAGE, root, { recursive: true });
  cpSync(CORPUS, join(root, "corpus"), { recursive: true });
  const names = readdirSync(CORPUS).filter((it) => it.endsWith(".tercio"));
  const natively = (name) => JSON.parse(run("verify", join(CORPUS, name), "--json").split("\n")[0]);
  const [relay, browser] = [await startRelay(t, [], root), await startBrowser(t)];

  const tab = await Tab.open(browser, `${relay.page}#replay=corpus/${names[0]}&at=0:02`);
  assert.notEqual(await tab.expect("sought turn"), "0");
  await tab.hide();
  await tab.drop("notes.txt", Buffer.from("no replay"));
  await tab.see("That did not work");
  for (const name of names) {
    await tab.drop(name, readFileSync(join(CORPUS, name)));
    const { status, final_hash } = natively(name);
    assert.equal(await tab.expect("verified:"), `${status} ${final_hash}`, name);
  }

  const elsewhere = await Tab.open(browser, `${relay.page}#replay=${relay.page.replace("127.0.0.1", "localhost")}corpus/${names[0]}`);
  assert.match((await elsewhere.see("The replay cannot be fetched")).text, /its own site/);
});

test("a game of one's own plays a native peer", async (t) => {
  const relay = await startRelay(t, [], examplePage());
  const native = start(t, join(EXAMPLES, "browser"), [relay.invite]);
  const { page } = await Tab.open(await startBrowser(t), relay.page);
  await page.waitForFunction(() => document.querySelector("input").valueAsNumber !== 0);
  await page.click("button");
  const rope = (await native.lines.next(() => true)).match(/at (-?20)\./)[1];
  await page.waitForFunction((rope) => document.querySelector("input").value === rope, {}, rope);
  assert.match(await page.$eval("output", (it) => it.value), /takes [1-9]/);
});

test("a browser that cannot run the game is told why", async (t) => {
  const [relay, browser] = [await startRelay(t), await startBrowser(t, ["--disable-3d-apis"])];
  const { page } = await Tab.open(browser, relay.page);
  assert.match(await page.$eval("main", (it) => it.innerText), /because it lacks WebGL/);
});
