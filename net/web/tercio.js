// The browser's half of Tercio's feature `web`: connections to a relay, files that last, and a clock that
// runs in a hidden tab. Call `open`, give this module to the WebAssembly module as its import
// "./tercio.js", and call `attach`. Every other export is for the Rust half.

const [DATAGRAM, STREAM, OPENED, CLOSED] = [0, 1, 2, 3];
const TICK_MS = 10;
/** WebTransport has this long to itself before a WebSocket is tried too. */
const HEAD_START_MS = 1000;
const RETRY_MS = 500;
/** How long one attempt may take, and how long a closing connection may take over its last messages. */
const ATTEMPT_MS = 5000;
/** The relay takes no more of the stream in one WebSocket message. */
const PIECE_BYTES = 16 << 10;
/** A file's first bytes are stored at once, and what is appended after this long. */
const STORE_MS = 1000;

if (typeof document === "undefined") {
  // This is the worker. A hidden tab gets no frames and few timers, but it still gets messages.
  setInterval(() => postMessage(null), TICK_MS);
}

/** @typedef {{ invite: string, web_transport: string, certificate_hashes: number[][] }} Description */
/** @typedef {{ name: string, send(kind: number, bytes: Uint8Array<ArrayBuffer>): void, close(): void }} Link */
/** @typedef {(kind: number, bytes?: Uint8Array) => void} Report */
/** @typedef {{ pieces: Uint8Array[], time: number, storedPieces: number, isFleeting?: boolean }} StoredFile */

/** @type {{ memory: WebAssembly.Memory, tercio_poll?: () => void } | undefined} */
let wasm;
let [relayUrl, invitation, slot] = [new URL("about:blank"), "", 0];
/** @type {Uint8Array} What `take` will copy. */
let given = new Uint8Array();
/** @type {Set<() => void>} */
const onTick = new Set();

/** @type {((way: string) => void) | undefined} */
let onConnected;

/**
 * Loads the page's files, takes a slot for this tab, and looks for the relay.
 * @param {{ relay?: string, connected?: (way: string) => void }} options `relay` is the URL of its `--web` address, if
 *   that is not the page's folder. `connected` hears whether each connection is over "WebTransport" or "WebSocket".
 */
export async function open({ relay = ".", connected } = {}) {
  [relayUrl, onConnected] = [new URL(relay, location.href), connected];
  new Worker(import.meta.url, { type: "module" }).onmessage = () => onTick.forEach((tick) => tick());
  const describing = describe().then((it) => (invitation = it.invite), () => {});
  await Promise.all([describing, loadFiles().catch(noteTrouble), takeSlot()]);
  addEventListener("pagehide", storeFiles);
  every(STORE_MS, storeFiles);
}

/**
 * Starts serving a WebAssembly instance.
 * @param {WebAssembly.Exports} exports
 */
export function attach(exports) {
  wasm = /** @type {typeof wasm} */ (/** @type {unknown} */ (exports));
  onTick.add(poll);
}

/**
 * Calls `action` about this often, in a hidden tab too. A match needs its updates there.
 * @param {number} ms
 * @param {() => void} action
 */
export function every(ms, action) {
  let due = 0;
  onTick.add(() => {
    if (performance.now() >= due) {
      due = performance.now() + ms;
      action();
    }
  });
}

const poll = () => wasm?.tercio_poll?.();

/** @param {number} ms */
function sleep(ms) {
  const due = performance.now() + ms;
  return new Promise((resolve) => {
    const tick = () => performance.now() >= due && resolve(onTick.delete(tick));
    onTick.add(tick);
  });
}

/** Two tabs must not share a key, so each holds a lock. A reloaded one asks for the lock that it had. */
async function takeSlot() {
  /** @type {(number: number, options: LockOptions) => Promise<boolean>} */
  const hold = (number, options) =>
    new Promise((resolve) => {
      const keep = (/** @type {Lock | null} */ lock) => (resolve(!!lock), lock && new Promise(() => {}));
      navigator.locks.request(`tercio slot ${number}`, options, keep).catch(() => resolve(false));
    });
  try {
    const before = sessionStorage.getItem("tercio slot");
    slot = Number(before);
    if (navigator.locks && !(before && (await hold(slot, { signal: AbortSignal.timeout(1000) })))) {
      for (slot = 0; slot < 256 && !(await hold(slot, { ifAvailable: true })); ) slot++;
    }
    sessionStorage.setItem("tercio slot", String(slot));
  } catch (error) {
    noteTrouble(error);
  }
}

// Memory.

/** @type {(start: number, length: number) => Uint8Array<ArrayBuffer>} */
export const bytesAt = (start, length) => new Uint8Array(wasm?.memory.buffer ?? new ArrayBuffer(0), start >>> 0, length >>> 0);
/** @type {(start: number, length: number) => string} */
export const textAt = (start, length) => new TextDecoder().decode(bytesAt(start, length));
export const take = (/** @type {number} */ start) => bytesAt(start, given.length).set(given);

/** @param {Uint8Array | string | null | undefined} value */
export function give(value) {
  if (value === null || value === undefined) return -1;
  given = typeof value === "string" ? new TextEncoder().encode(value) : value;
  return given.length;
}

/** @param {ArrayLike<number>[]} pieces */
function concat(pieces) {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((start, piece) => (whole.set(piece, start), start + piece.length), 0);
  return whole;
}

export const monotonic_ms = () => performance.now();
export const unix_ms = () => Date.now();
export const random = (/** @type {number} */ length) => give(crypto.getRandomValues(new Uint8Array(length)));
export const tab_slot = () => slot;
export const relay_url = () => give(relayUrl.href);
export const relay_invitation = () => give(invitation);

// Connections.

/** @type {Map<number, { inbox: Uint8Array[], link?: Link }>} */
const connections = new Map();
let lastHandle = 0;
/** @type {Description | undefined} The latest, which serves while the relay's TCP port is crowded. */
let description;

/** @returns {Promise<Description>} A restarted relay has other certificates, so each dial asks again. */
async function describe() {
  const response = await fetch(new URL("relay.json", relayUrl), { signal: AbortSignal.timeout(ATTEMPT_MS) });
  return (description = await response.json());
}

/** @type {(relay: Description, report: Report) => Promise<Link>} */
async function openWebTransport(relay, report) {
  const pin = (/** @type {number[]} */ hash) => ({ algorithm: "sha-256", value: new Uint8Array(hash) });
  const session = new WebTransport(relay.web_transport, { serverCertificateHashes: relay.certificate_hashes.map(pin) });
  const close = () => session.close();
  session.closed.catch(() => {});
  await session.ready;
  const stream = await session.createBidirectionalStream();
  // Safari has only the newer of the two ways to write datagrams.
  const datagrams = /** @type {WebTransportDatagramDuplexStream & { createWritable?(): WritableStream }} */ (session.datagrams);
  const writers = [datagrams.createWritable?.() ?? datagrams.writable, stream.writable].map((it) => it.getWriter());
  const read = (/** @type {number} */ kind, /** @type {ReadableStream} */ from) =>
    from.pipeTo(new WritableStream({ write: (bytes) => report(kind, bytes) })).catch(() => {});
  read(DATAGRAM, datagrams.readable);
  read(STREAM, stream.readable).then(() => report(CLOSED)).then(close);
  return {
    name: "WebTransport",
    send: (kind, bytes) => writers[kind].write(bytes).catch(() => {}),
    // The relay closes once it has read to the end of the stream.
    close: () => (writers[STREAM].close().catch(() => {}), sleep(ATTEMPT_MS).then(close)),
  };
}

/** @type {(report: Report) => Promise<Link>} */
async function openWebSocket(report) {
  const socket = new WebSocket(new URL("socket", relayUrl).href.replace("http", "ws"));
  socket.binaryType = "arraybuffer";
  await new Promise((resolve, reject) => ([socket.onopen, socket.onclose] = [resolve, reject]));
  socket.onmessage = ({ data }) => report(new Uint8Array(data)[0], new Uint8Array(data, 1));
  socket.onclose = () => report(CLOSED);
  return {
    name: "WebSocket",
    send(kind, bytes) {
      if (socket.readyState !== WebSocket.OPEN || (kind === DATAGRAM && socket.bufferedAmount > PIECE_BYTES)) return;
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        socket.send(concat([[kind], bytes.subarray(start, start + PIECE_BYTES)]));
      }
    },
    close: () => socket.close(),
  };
}

/**
 * Tries both ways once. The first to open becomes the connection's link, and any later one is closed.
 * @param {number} handle
 */
async function attempt(handle) {
  const isWanted = () => connections.has(handle) && !connections.get(handle)?.link;
  /** @param {(report: Report) => Promise<Link>} open */
  async function adopt(open) {
    let isChosen = false;
    /** @type {Report} */
    const report = (kind, bytes) => {
      if (isChosen) connections.get(handle)?.inbox.push(concat([[kind], bytes ?? []]));
      poll();
    };
    const [link, connection] = [await open(report), connections.get(handle)];
    if (!connection || connection.link) return link.close();
    [connection.link, isChosen] = [link, true];
    onConnected?.(link.name);
    report(OPENED);
  }
  const fresh = await describe().catch(() => undefined);
  const relay = fresh ?? description;
  if (!relay) throw new Error("the relay does not answer");
  await Promise.race([adopt((report) => openWebTransport(relay, report)).catch(() => {}), sleep(HEAD_START_MS)]);
  // A relay that was down just now may be back with another certificate, which the next attempt learns.
  if (isWanted() && !fresh) await sleep(RETRY_MS);
  else if (isWanted()) await Promise.race([adopt(openWebSocket), sleep(ATTEMPT_MS)]);
}

export function dial() {
  const handle = ++lastHandle;
  connections.set(handle, { inbox: [] });
  (async () => {
    while (connections.has(handle) && !connections.get(handle)?.link) await attempt(handle).catch(() => sleep(RETRY_MS));
  })();
  return handle;
}

/** @type {(handle: number, kind: number, start: number, length: number) => void} */
export const send = (handle, kind, start, length) => connections.get(handle)?.link?.send(kind, bytesAt(start, length).slice());
export const receive = (/** @type {number} */ handle) => give(connections.get(handle)?.inbox.shift());

/** @param {number} handle */
export function hang_up(handle) {
  connections.get(handle)?.link?.close();
  connections.delete(handle);
}

// Files. Each is stored as pieces under the keys [path, number], so appending costs only what is appended.

/** @type {Map<string, StoredFile>} */
const files = new Map();
/** @type {Set<string>} */
const unstored = new Set();
/** @type {IDBDatabase | undefined} */
let database;
/** @type {string | undefined} */
let trouble;

const noteTrouble = (/** @type {unknown} */ error) => (trouble = `the browser stores nothing: ${error}`);

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => ([request.onsuccess, request.onerror] = [() => resolve(request.result), () => reject(request.error)]));

async function loadFiles() {
  const opening = indexedDB.open("tercio");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: ["path", "number"] });
  database = await done(opening);
  for (const { path, time, bytes } of await done(database.transaction("files").objectStore("files").getAll())) {
    const pieces = files.get(path)?.pieces ?? [];
    files.set(path, { pieces, time, storedPieces: pieces.push(bytes) });
  }
}

/** Each file has a transaction of its own, so one that does not fit keeps no other out. */
function storeFiles() {
  for (const path of unstored) {
    try {
      storeFile(path);
      unstored.delete(path);
    } catch (error) {
      noteTrouble(error);
    }
  }
}

/** @param {string} path */
function storeFile(path) {
  if (!database) return;
  const transaction = database.transaction("files", "readwrite");
  const [file, store] = [files.get(path), transaction.objectStore("files")];
  if (!file?.storedPieces) store.delete(IDBKeyRange.bound([path, 0], [path, Infinity]));
  if (file && !file.isFleeting) {
    const [number, bytes] = [file.storedPieces, concat(file.pieces.splice(file.storedPieces))];
    file.storedPieces = file.pieces.push(bytes);
    store.put({ path, number, time: file.time, bytes });
  }
  transaction.oncomplete = () => (trouble = undefined);
  transaction.onabort = () => {
    noteTrouble(transaction.error);
    if (file) file.storedPieces = 0;
    unstored.add(path);
  };
  transaction.commit();
}

/**
 * Adds to a file, which is created if it is absent.
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {{ lasts?: boolean }} options A file that does not last goes with the page.
 */
export function appendFile(path, bytes, { lasts = true } = {}) {
  const file = files.get(path) ?? { pieces: [], time: 0, storedPieces: 0, isFleeting: !lasts };
  file.time = Math.floor(Date.now() / 1000);
  files.set(path, file);
  if (lasts) unstored.add(path);
  if (file.pieces.push(bytes) === 1) queueMicrotask(storeFiles);
}

/** @param {string} path */
export function removeFile(path) {
  if (files.delete(path)) unstored.add(path);
  queueMicrotask(storeFiles);
}

/** @param {string} path */
export function readFile(path) {
  const file = files.get(path);
  return file && concat(file.pieces);
}

/** @type {(path: number, length: number) => number} */
export const file_read = (path, length) => give(readFile(textAt(path, length)));
/** @type {(path: number, length: number, start: number, count: number) => void} */
export const file_append = (path, length, start, count) => appendFile(textAt(path, length), bytesAt(start, count).slice());
/** @type {(path: number, length: number) => void} */
export const file_remove = (path, length) => removeFile(textAt(path, length));
export const file_list = () => give([...files].map(([path, { time }]) => `${time} ${path}\0`).join(""));
export const file_trouble = () => give(trouble);
