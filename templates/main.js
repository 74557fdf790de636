// Connects the page's controls, and shows what the address asks for.

import { ZOOM_STEP, activate, clearCriteria, closePanel, download, pressKey } from "./actions.js";
import { readAddress } from "./address.js";
import { byId } from "./dom.js";
import { prefersDark, restore, revealSelection, select, showNotice, showSpotlight, showTheme, state, step, update } from "./explorer.js";
import { Gestures } from "./gestures.js";
import { camera, picture, showRings } from "./stage.js";

const BUTTONS = {
  theme: () => update({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" }),
  download,
  clear: () => {
    clearCriteria();
    byId("q").focus();
  },
  close: closePanel,
  dismiss: () => showNotice([]),
  "zoom-in": () => camera.zoomBy(ZOOM_STEP),
  "zoom-out": () => camera.zoomBy(1 / ZOOM_STEP),
  fit: () => camera.fit(),
};

/**
 * For the links and buttons that come and go with the contents.
 * @param {MouseEvent} event
 */
function click(event) {
  const control = event.target instanceof Element && event.target.closest("a[data-card], [data-view], [data-show]");
  if (!(control instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { card, view, show } = control.dataset;
  if (card) {
    select(card, { readable: true });
    byId("details").focus();
  } else if (view) {
    step({ view });
    revealSelection({ readable: byId("panel").contains(control) });
  } else if (show) step({ show: show === state.show ? "" : show, card: "", link: "" });
}

/** @param {Event} event */
function input({ target }) {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const changes = { [target.id]: target.value, card: "", link: "" };
  // A search is one step, however many letters it has.
  if (target.id === "q" && state.q && target.value && !state.card) update(changes);
  else step(changes);
}

/** @param {FocusEvent} event */
function focusInPicture({ target }) {
  const frame = target instanceof SVGElement && target.matches(":focus-visible") && picture.frameAround(target);
  if (!frame) return;
  showSpotlight();
  camera.reveal(frame, [], true);
}

/** @param {PopStateEvent} event */
function goBackOrForward({ state: saved }) {
  // The theme is no step, so only an address that was typed or followed changes it.
  restore(saved ? { ...readAddress(), theme: state.theme } : readAddress());
  if (saved?.viewpoint) camera.restore(saved.viewpoint);
  revealSelection({ readable: !saved?.viewpoint });
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
new Gestures(camera, (target) => activate(target, { readable: false })).listen();
addEventListener("click", click);
addEventListener("input", input);
addEventListener("keydown", pressKey);
addEventListener("popstate", goBackOrForward);
byId("stage").addEventListener("focusin", focusInPicture);
byId("stage").addEventListener("focusout", () => showRings("focused", []));
prefersDark.addEventListener("change", showTheme);
restore(readAddress());
revealSelection({ readable: true });
