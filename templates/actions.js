// What buttons, taps and keys do.

import { CRITERIA } from "./address.js";
import { all, byId } from "./dom.js";
import { contents, matches, select, selectedFrame, state, step } from "./explorer.js";
import { cardAround, endsOf, isCell, keyOf, linkAround } from "./picture.js";
import { camera, picture } from "./stage.js";

export const ZOOM_STEP = 1.3;
const PAN_STEP = 80;
// Safari ends a composition just before its last key, which then has only this code to show for it.
const COMPOSING_KEY_CODE = 229;

/** @type {Partial<Record<string, () => void>>} */
const CAMERA_KEYS = {
  ArrowLeft: () => camera.panBy(PAN_STEP, 0),
  ArrowRight: () => camera.panBy(-PAN_STEP, 0),
  ArrowUp: () => camera.panBy(0, PAN_STEP),
  ArrowDown: () => camera.panBy(0, -PAN_STEP),
  "+": () => camera.zoomBy(ZOOM_STEP),
  "=": () => camera.zoomBy(ZOOM_STEP),
  "-": () => camera.zoomBy(1 / ZOOM_STEP),
  0: () => camera.fit(),
};

/**
 * Selects what was tapped, or what had the focus when Enter was pressed.
 * @param {Element} target
 * @param {{ readable: boolean }} options
 */
export function activate(target, { readable }) {
  const [link, card] = [linkAround(target), cardAround(target)];
  const [loop, system] = link ? endsOf(link) : [];
  if (target instanceof HTMLElement && target.dataset.heading) step({ card: target.dataset.heading, link: "" });
  else if (link && card) select(system, { readable: true });
  else if (link && contents.entries.has(loop)) select(loop, { readable: readable && isCell(link), link: system });
  else select(card ? keyOf(card) : "", { readable });
}

export function closePanel() {
  const [link] = state.link ? picture.linksBetween(state.card, state.link) : [];
  const [origin, frame] = [link && isCell(link) ? link : picture.cards.get(state.card), selectedFrame()];
  const hadFocus = byId("panel").contains(document.activeElement);
  step({ card: "", link: "" });
  // On a phone the list of matches comes back, and may lie where the card is.
  if (frame && !camera.prefersFit && !byId("results").hidden) camera.reveal(frame, [], false);
  const [chosen] = matches ? all("[aria-current]", byId("matches")) : [];
  if (hadFocus) (chosen ?? origin ?? byId("stage")).focus({ preventScroll: !chosen });
}

export function clearCriteria() {
  step(Object.fromEntries(CRITERIA.map((name) => [name, ""])));
}

export function download() {
  const href = URL.createObjectURL(new Blob([picture.standalone()], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${document.documentElement.dataset.id}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {KeyboardEvent} event */
export function pressKey(event) {
  const { key, target } = event;
  if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  const action = actionOf(key, target);
  if (!action) return;
  event.preventDefault();
  action();
}

/**
 * @param {string} key
 * @param {Element} target
 */
function actionOf(key, target) {
  if (key === "Escape") return state.card ? closePanel : clearCriteria;
  if (["ArrowDown", "ArrowUp"].includes(key) && target.matches("#q, #matches a")) {
    return () => moveInList(target, key === "ArrowDown" ? 1 : -1);
  }
  if (key === "Enter" && target.id === "q") return selectFirstMatch;
  if (target.matches("input, select")) return undefined;
  if (["Enter", " "].includes(key) && target.matches("#picture [tabindex]")) {
    return () => {
      activate(target, { readable: true });
      byId("details").focus();
    };
  }
  if (key === "/") return () => byId("q").focus();
  const scrollsText = key.startsWith("Arrow") && target.closest("#panel, #results, #messages");
  return scrollsText ? undefined : CAMERA_KEYS[key];
}

function selectFirstMatch() {
  if (!matches?.length) return;
  select(matches[0].key, { readable: true });
  byId("details").focus();
}

/**
 * The search box counts as the top of the list.
 * @param {Element} from
 * @param {number} by
 */
function moveInList(from, by) {
  const stops = [byId("q"), ...(matches ? all("#matches a") : [])];
  stops[stops.findIndex((stop) => stop === from) + by]?.focus();
}
