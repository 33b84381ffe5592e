import * as tercio from "./tercio.js";

await tercio.open();
const { instance } = await WebAssembly.instantiateStreaming(fetch("browser.wasm"), { "./tercio.js": tercio });
tercio.attach(instance.exports);
const game = /** @type {Record<string, () => number>} */ (instance.exports);
game.main();

const [[rope], [button], [note]] = [document.querySelectorAll("input"), document.querySelectorAll("button"), document.querySelectorAll("output")];
button.onclick = game.pull;
tercio.every(5, () => {
  rope.valueAsNumber = game.update();
  note.value = `A pull takes ${game.latency_ms()} ms.`;
});
