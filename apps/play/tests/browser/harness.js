// A relay, native players and headless Chromium, all on loopback. scripts/test-web sets the environment.

import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";

/** Far beyond any real wait. It only turns a hang into a failure. */
const PATIENCE_MS = 120_000;

/** The command, and the folders of the page and of the native and the WebAssembly examples. */
export const { TERCIO, PAGE, EXAMPLES, WEB_EXAMPLES } = process.env;

const SCRATCH = mkdtempSync(join(tmpdir(), "tercio-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));
export const scratch = () => mkdtempSync(join(SCRATCH, "it-"));

/** Lines that can be awaited in order. */
class Lines extends EventEmitter {
  all = [];
  #read = 0;

  add(line) {
    this.all.push(line);
    this.emit("line");
  }

  async next(isWanted) {
    for (const signal = AbortSignal.timeout(PATIENCE_MS); ; this.#read++) {
      if (this.#read === this.all.length) {
        await once(this, "line", { signal }).catch(() => {
          throw new Error(`nothing fits ${isWanted} after:\n${this.all.slice(-20).join("\n")}`);
        });
      }
      if (isWanted(this.all[this.#read])) return this.all[this.#read++];
    }
  }
}

/** A program that ends with the test. */
export function start(t, program, args) {
  const [env, lines] = [{ ...process.env, TERCIO_HOME: scratch() }, new Lines()];
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] });
  createInterface(child.stdout).on("line", (line) => lines.add(line));
  t.after(() => child.kill("SIGKILL"));
  const event = async (name) => JSON.parse(await lines.next((line) => JSON.parse(line).event === name));
  const summary = async () => JSON.parse(await lines.next((line) => "final_hash" in JSON.parse(line)));
  return { lines, event, summary, kill: () => (child.kill("SIGKILL"), once(child, "exit")) };
}

export const tercio = (t, ...args) => start(t, TERCIO, [...args, "--json"]);
export const run = (...args) => execFileSync(TERCIO, args, { encoding: "utf8", maxBuffer: 1 << 28 });

export async function startRelay(t, flags = [], root = PAGE) {
  const data = scratch();
  const on = (listen, web) => tercio(t, "relay", "--data", data, "--listen", listen, "--web", web, "--web-root", root, ...flags);
  let relay = on("127.0.0.1:0", "127.0.0.1:0");
  const listening = await relay.event("listening");
  async function restart() {
    await relay.kill();
    await (relay = on(listening.address, listening.web)).event("listening");
  }
  return { ...listening, data, restart };
}

/** A folder with the page of the example `browser`, and the programs of all examples. */
export function examplePage() {
  const root = scratch();
  cpSync(new URL("../../../../sdk/rust/examples/browser", import.meta.url), root, { recursive: true });
  cpSync(join(PAGE, "tercio.js"), join(root, "tercio.js"));
  cpSync(WEB_EXAMPLES, root, { recursive: true, filter: (path) => path === WEB_EXAMPLES || /\/[a-z]+\.wasm$/.test(path) });
  return root;
}

export async function startBrowser(t, flags = []) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), ...flags];
  // These would keep a hidden tab as lively as a shown one.
  const ignoreDefaultArgs = ["--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding"];
  const browser = await puppeteer.launch({ executablePath, args, ignoreDefaultArgs, protocolTimeout: PATIENCE_MS });
  t.after(() => browser.close());
  return browser;
}

/** The game in a tab. Its places are given as in a window of 1280 by 720, whatever the tab's `scale` of that. */
export class Tab {
  log = new Lines();
  requests = [];
  #screen = "";

  static async open(browser, url, { scale = 0.5, density = 1, prepare } = {}) {
    const tab = Object.assign(new Tab(), { page: await browser.newPage(), scale, density });
    tab.page.on("console", (message) => tab.#hear(message.text()));
    tab.page.on("pageerror", (error) => tab.log.add(`error: ${error.message}`));
    tab.page.on("request", (request) => tab.requests.push(request.url()));
    tab.page.on("dialog", (dialog) => (tab.log.add(`asked ${dialog.type()}`), dialog.accept()));
    await tab.page.setViewport({ width: 1280 * scale, height: 720 * scale, deviceScaleFactor: density });
    if (prepare) await tab.page.evaluateOnNewDocument(prepare);
    await tab.page.goto(`${url}${url.includes("#") ? "&" : "#"}log`);
    return tab;
  }

  #hear(line) {
    if (line.startsWith("screen: ")) this.#screen = line.slice("screen: ".length);
    this.log.add(line);
  }

  /** Waits for a line of the log, and returns the rest of it. */
  async expect(start) {
    return (await this.log.next((line) => line.startsWith(start))).slice(start.length).trim();
  }

  /** Waits until a form shows a text that starts so. Returns the last such text, and its middle. */
  async see(start) {
    for (const signal = AbortSignal.timeout(PATIENCE_MS); ; ) {
      const [, text, x, y] = this.#screen.split("\t").findLast((it) => it.startsWith(start))?.match(/(.*) @(\d+),(\d+)$/) ?? [];
      if (text) return { text, x: x / this.density, y: y / this.density };
      await once(this.log, "line", { signal }).catch(() => {
        throw new Error(`no "${start}" after:\n${this.log.all.slice(-9).join("\n")}`);
      });
    }
  }

  async click(...texts) {
    for (const text of texts) {
      const { x, y } = await this.see(text);
      await this.page.mouse.click(x, y);
    }
  }

  clickAt(x, y, button = "left") {
    return this.page.mouse.click(x * this.scale, y * this.scale, { button });
  }

  async useMenu(...texts) {
    await this.clickAt(33, 16);
    await this.click(...texts);
  }

  async boxTheBase() {
    await this.page.mouse.move(300 * this.scale, 80 * this.scale);
    await this.page.mouse.down();
    await this.page.mouse.move(970 * this.scale, 500 * this.scale, { steps: 2 });
    await this.page.mouse.up();
  }

  async reload() {
    this.#screen = "";
    await this.page.reload();
  }

  drop(name, bytes) {
    const drop = (name, base64) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    };
    return this.page.evaluate(drop, name, bytes.toString("base64"));
  }

  /** Puts another tab in front of it. */
  async hide() {
    await (await this.page.browser().newPage()).bringToFront();
    await this.page.waitForFunction(() => document.hidden, { polling: 100 });
  }
}
