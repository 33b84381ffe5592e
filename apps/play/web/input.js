// Makes the mouse, the keys and the clipboard behave as in a window of their own.

/** The browser keeps these: reloading, its tools, the address bar and pasting. */
const isBrowsers = (/** @type {KeyboardEvent} */ { code, key, ctrlKey, metaKey }) =>
  ["F5", "F12"].includes(code) || ((ctrlKey || metaKey) && ["v", "l"].includes(key));

/** Call it before the program starts, and call its result afterwards, once miniquad has set its own handlers. */
export function tameInput() {
  const keep = /** @type {(start: number, length: number) => void} */ (importObject.env.sapp_set_clipboard);
  importObject.env.sapp_set_clipboard = (/** @type {number} */ start, /** @type {number} */ length) => {
    keep(start, length);
    // A page without HTTPS has only the older call, which miniquad answers.
    if (navigator.clipboard) navigator.clipboard.writeText(clipboard ?? "");
    else document.execCommand("copy");
  };
  importObject.env.sapp_set_fullscreen = (/** @type {boolean} */ isOn) =>
    (isOn ? canvas.requestFullscreen() : document.exitFullscreen()).catch(() => {});
  // Where it can, full screen gives the game Escape and Ctrl+W too.
  /** @type {{ keyboard?: { lock(): Promise<void> } }} */ (navigator).keyboard?.lock().catch(() => {});

  return () => {
    canvas.onkeypress = null;
    canvas.onkeydown = (event) => {
      if (!isBrowsers(event)) event.preventDefault();
      const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
      wasm_exports.key_down(into_sapp_keycode(event.code), 0, event.repeat);
      if ([...event.key].length === 1 && !isCommand) wasm_exports.key_press(event.key.codePointAt(0) ?? 0);
    };
    // Alt by itself would open the browser's menu.
    canvas.addEventListener("keyup", (event) => event.preventDefault());
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("mousedown", (event) => (event.preventDefault(), canvas.focus()));
    // A drag goes on beyond the page's edge.
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.focus();
  };
}
