// The keyboard.

import { ZOOM_STEP, activate, clearCriteria, closePanel } from "./actions.js";
import { all, byId } from "./dom.js";
import { matches, select, state } from "./explorer.js";
import { camera } from "./stage.js";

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
  const scrollsText = key.startsWith("Arrow") && target.closest("#panel, #results, #errors");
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
