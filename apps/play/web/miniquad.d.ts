// What the page uses of miniquad's gl.js, which is a classic script.

declare const canvas: HTMLCanvasElement;
declare const importObject: { env: WebAssembly.ModuleImports };
declare let clipboard: string | null;
declare let wasm_memory: WebAssembly.Memory;
declare let wasm_exports: Record<string, (...values: (number | boolean)[]) => void>;
declare function into_sapp_keycode(code: string): number;
