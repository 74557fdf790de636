// Under `looparch preview`: reload when the picture changes, and show errors over the last good one.

import { camera } from "./explorer.js";
import { required } from "./picture.js";

const errors = Object.assign(document.createElement("pre"), { id: "errors", role: "alert", hidden: true });
required(document.querySelector("main")).append(errors);

/** @type {{ x: number, y: number, zoom: number, isFitted: boolean } | null} The camera before the reload. */
const kept = JSON.parse(sessionStorage.getItem("camera") ?? "null");
sessionStorage.removeItem("camera");
if (kept?.isFitted) camera.fit();
else if (kept) camera.moveTo(kept.x, kept.y, kept.zoom);

/** @param {string} text */
function showErrors(text) {
  Object.assign(errors, { textContent: text, hidden: !text });
}

/** @type {EventSource | undefined} */
let updates;

/** @param {MessageEvent<string>} event */
function receive({ data }) {
  /** @type {{ revision: string, errors: string }} */
  const message = JSON.parse(data);
  if (message.revision === document.documentElement.dataset.revision) return showErrors(message.errors);
  const { x, y, zoom, isFitted } = camera;
  sessionStorage.setItem("camera", JSON.stringify({ x, y, zoom, isFitted }));
  updates?.close();
  location.reload();
}

// A browser keeps only six connections to one server, so a hidden tab gives up its own.
function listen() {
  updates?.close();
  if (document.hidden) return;
  const onerror = () => showErrors("The preview has stopped. Start it again with `looparch preview`.");
  updates = Object.assign(new EventSource("/updates"), { onmessage: receive, onerror });
}

document.addEventListener("visibilitychange", listen);
listen();
