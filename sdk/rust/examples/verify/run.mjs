// Verifies replays with the WebAssembly build: node run.mjs verify.wasm FILE...
import { readFileSync } from "node:fs";

const [module, ...paths] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(module));
const { memory, buffer, verify_buffer } = instance.exports;

function bytes(length) {
  const start = buffer(length) >>> 0; // This may grow the memory, so it comes first.
  return new Uint8Array(memory.buffer, start, length);
}

for (const path of paths) {
  const replay = readFileSync(path);
  bytes(replay.length).set(replay);
  const length = verify_buffer();
  const line = `${path}: ${new TextDecoder().decode(bytes(Math.abs(length)))}`;
  if (length > 0) {
    console.log(line);
  } else {
    console.error(line);
    process.exitCode = 1;
  }
}
