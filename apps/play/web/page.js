// Loads the window's program, and answers what it asks of the page (apps/play/src/platform/browser.rs).

import { tameInput } from "./input.js";
import { play } from "./sound.js";
import * as tercio from "./tercio.js";

const MAX_FILE_BYTES = 64 << 20;
const HIDDEN_FRAME_MS = 50;
/** A module with one SIMD instruction. */
const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11];

const [[cover], [progress], [status]] = [document.querySelectorAll("main"), document.querySelectorAll("progress"), document.querySelectorAll("p")];
const options = new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
/** @type {string[]} The replays that wait to be opened. */
const dropped = [];
/** @type {string | undefined} Why the address leads nowhere. */
let trouble;
let [hasStake, hasFailed] = [false, false];

/** @param {string} text */
function fail(text) {
  if (!hasFailed) status.textContent = text;
  [cover.hidden, progress.hidden, hasFailed, hasStake] = [false, true, true, false];
}

function lack() {
  if (typeof WebAssembly === "undefined") return "WebAssembly";
  if (!WebAssembly.validate(new Uint8Array(SIMD))) return "WebAssembly with SIMD";
  if (!document.createElement("canvas").getContext("webgl")) return "WebGL";
}

/** @type {Record<string, () => string | null | undefined>} */
const answers = {
  join: () => [...options.keys()].find((key) => /^tercio/i.test(key)),
  watch: () => options.get("watch"),
  at: () => String((options.get("at") ?? "0").split(":").reduce((seconds, part) => 60 * seconds + parseInt(part), 0)),
  log: () => options.get("log"),
  hidden: () => (document.hidden ? "" : null),
  dropped: () => dropped.pop(),
  trouble: () => trouble,
};

/** @type {Record<string, (text: string) => void>} */
const actions = {
  log: (line) => options.has("log") && console.log(line),
  failure: (why) => fail(`The game has stopped. Reload the page to go on. (${why})`),
  stake: (flag) => (hasStake = flag !== ""),
  address(fragment) {
    const parts = [fragment, options.has("log") ? "log" : ""].filter((it) => it).join("&");
    history.replaceState(null, "", location.pathname + (parts && `#${parts}`));
  },
  download(path) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([tercio.readFile(path) ?? ""]));
    link.download = path.split("/").pop() ?? "";
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
};

/** @type {Record<string, (...values: number[]) => unknown>} */
const imports = {
  ask: (what, length) => tercio.give(answers[tercio.textAt(what, length)]()),
  tell: (what, length, text, count) => actions[tercio.textAt(what, length)](tercio.textAt(text, count)),
  take: tercio.take,
  play,
};

/**
 * Reads a response, within a limit.
 * @param {URL | string} url
 * @param {(bytes: number) => void} onProgress
 */
async function download(url, onProgress = () => {}) {
  const response = await fetch(url, { mode: "same-origin" });
  if (!response.ok || !response.body) throw new Error(`the server says ${response.status}`);
  const [pieces, reader] = [/** @type {BlobPart[]} */ ([]), response.body.getReader()];
  for (let [piece, bytes] = [await reader.read(), 0]; !piece.done; piece = await reader.read()) {
    pieces.push(piece.value);
    onProgress((bytes += piece.value.length));
    if (bytes > MAX_FILE_BYTES) throw new Error("it is larger than the limit of 64 MiB");
  }
  return new Blob(pieces);
}

/**
 * Keeps a map or a tileset among the player's maps. Anything else is opened as a replay, and is not kept.
 * @param {string} name
 * @param {Blob} file
 */
async function receive(name, file) {
  // A file above the limit is cut, and opened as a replay so that the player is told.
  const lasts = /\.(map|t[ms][xj]|t[xj])$/i.test(name) && file.size <= MAX_FILE_BYTES;
  const [path, bytes] = [`${lasts ? "maps" : "opened"}/${name}`, await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer()];
  tercio.removeFile(path);
  tercio.appendFile(path, new Uint8Array(bytes), { lasts });
  if (!lasts) dropped.push(path);
}

/** @param {string} address */
async function fetchReplay(address) {
  try {
    const url = new URL(address, location.href);
    if (url.origin !== location.origin) throw new Error("this page opens only the replays of its own site");
    await receive("replay.tercio", await download(url));
  } catch (error) {
    trouble = `the replay cannot be fetched: ${error instanceof Error ? error.message : error}`;
  }
}

async function start() {
  const replay = options.get("replay");
  const [program] = await Promise.all([
    download("tercio-play.wasm", (bytes) => (progress.value = bytes)),
    tercio.open({ connected: (way) => actions.log(`connected over ${way}`) }).then(() => (replay ? fetchReplay(replay) : undefined)),
  ]);
  status.textContent = "Starting…";
  const module = await WebAssembly.compile(await program.arrayBuffer());
  const adapt = tameInput();
  const { exports } = await WebAssembly.instantiate(module, { env: importObject.env, page: imports, "./tercio.js": tercio });
  wasm_memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  wasm_exports = /** @type {typeof wasm_exports} */ (exports);
  tercio.attach(exports);
  wasm_exports.main();
  adapt();
  tercio.every(HIDDEN_FRAME_MS, () => document.hidden && !hasFailed && wasm_exports.frame());
  window.ondrop = (event) => {
    event.preventDefault();
    for (const file of event.dataTransfer?.files ?? []) receive(file.name, file);
  };
  cover.hidden = !hasFailed;
}

addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => hasStake && event.preventDefault());
addEventListener("error", (event) => actions.failure(event.message));
canvas.addEventListener("webglcontextlost", () => actions.failure("the browser has taken its graphics away"));
const lacking = lack();
if (lacking) fail(`This browser cannot run the game, because it lacks ${lacking}. Try a recent Firefox or Chrome, with hardware acceleration on.`);
else start().catch((error) => fail(`The game did not load: ${error.message}. Reload the page to try again.`));
