// Plays the program's clips.

import { bytesAt } from "./tercio.js";

/** @type {{ context: AudioContext, output: AudioNode } | undefined} */
let audio;
/** @type {Map<number, AudioBuffer>} By their addresses in the program's memory. */
const clips = new Map();

// A browser allows sound only once the player has touched the page.
for (const name of ["pointerup", "keydown"]) {
  addEventListener(name, () => {
    if (!audio && typeof AudioContext !== "undefined") {
      const context = new AudioContext();
      audio = { context, output: new DynamicsCompressorNode(context) };
      audio.output.connect(context.destination);
    }
    audio?.context.resume();
  });
}

/** @type {(start: number, length: number, sampleRate: number, left: number, right: number, pitch: number) => void} */
export function play(start, length, sampleRate, left, right, pitch) {
  if (audio?.context.state !== "running") return;
  const { context, output } = audio;
  const buffer = clips.get(start) ?? new AudioBuffer({ length, sampleRate });
  if (!clips.has(start)) buffer.copyToChannel(new Float32Array(bytesAt(start, 4 * length).slice().buffer), 0);
  clips.set(start, buffer);
  const source = new AudioBufferSourceNode(context, { buffer, playbackRate: pitch });
  const sides = new ChannelMergerNode(context, { numberOfInputs: 2 });
  [left, right].forEach((gain, side) => source.connect(new GainNode(context, { gain })).connect(sides, 0, side));
  sides.connect(output);
  source.start();
}
