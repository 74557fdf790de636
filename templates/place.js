// Under `looparch preview`: where the reader was before a save, to put them back there after it.

import { all, byId } from "./dom.js";
import { state } from "./explorer.js";
import { distance, middleOf } from "./geometry.js";
import { camera, picture } from "./stage.js";

const SCROLLED = ["details", "results", "filters"];
const FOCUSABLE = "a, button, select, [tabindex]";
const IDENTIFYING = ["id", "href", "aria-label", "data-view", "data-show"];

/**
 * What stays the same of a control when it is made anew.
 * @param {HTMLElement} control
 */
const identityOf = (control) => IDENTIFYING.map((name) => control.getAttribute(name)).join();

// The selected card and then all others, those nearest the middle of the stage first, with their places on it.
function anchors() {
  const middle = middleOf(camera.freeArea());
  const cards = [...picture.cards].flatMap(([key, card]) => {
    const frame = picture.frameAround(card);
    if (!frame) return [];
    const box = camera.onStage(frame);
    return [{ key, box, away: key === state.card && camera.sees(frame) ? -1 : distance(middleOf(box), middle) }];
  });
  return cards.toSorted((a, b) => a.away - b.away);
}

/**
 * Returns the function that puts the reader back.
 * @param {Map<string, string>} newKeys Of the cards that the save has renamed.
 */
export function rememberPlace(newKeys) {
  const { viewpoint } = camera;
  const cards = anchors();
  const scrolls = SCROLLED.map((id) => ({ id, top: byId(id).scrollTop, left: byId(id).scrollLeft }));
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const region = focused.closest("header, #details, #results, #stage, #arranging");
  /** @param {ParentNode} within */
  const alike = (within) => all(FOCUSABLE, within).filter((control) => identityOf(control) === identityOf(focused));
  const position = region ? alike(region).indexOf(focused) : 0;

  return () => {
    if (region && !focused.isConnected) (alike(region)[position] ?? alike(region)[0])?.focus({ preventScroll: true });
    for (const { id, top, left } of scrolls) byId(id).scrollTo({ top, left });
    camera.restore(viewpoint);
    for (const { key, box } of viewpoint.prefersFit ? [] : cards) {
      const frame = picture.frame(newKeys.get(key) ?? key);
      if (!frame) continue;
      camera.panBy(box.x - camera.onStage(frame).x, box.y - camera.onStage(frame).y);
      break;
    }
  };
}
