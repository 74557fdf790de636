// Under `looparch preview`: reload when the picture changes, and show errors over the last good one.

const errors = Object.assign(document.createElement("pre"), { id: "errors", role: "alert", hidden: true });
document.querySelector("main").append(errors);

const kept = JSON.parse(sessionStorage.getItem("camera"));
sessionStorage.removeItem("camera");
if (kept) kept.isFitted ? camera.fit() : camera.moveTo(kept.x, kept.y, kept.zoom);

function showErrors(text) {
  Object.assign(errors, { textContent: text, hidden: !text });
}

let updates;

function receive({ data }) {
  const update = JSON.parse(data);
  if (update.revision === root.dataset.revision) return showErrors(update.errors);
  const { x, y, zoom, isFitted } = camera;
  sessionStorage.setItem("camera", JSON.stringify({ x, y, zoom, isFitted }));
  updates.close();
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
