// Under `looparch preview`: where the reader was before a save, to put them back there after it.

import { all, byId } from "./dom.js";
import { state } from "./explorer.js";
import { camera, picture } from "./stage.js";

/** @import { Box } from "./geometry.js" */

const SCROLLED = ["details", "results", "filters"];
const FOCUSABLE = "a, button, select, [tabindex]";
const IDENTIFYING = ["id", "href", "aria-label", "data-view", "data-show"];

/** @param {Box} box */
const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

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
    const { x, y } = middleOf(camera.onStage(frame));
    const distance = key === state.card && camera.sees(frame) ? -1 : Math.hypot(x - middle.x, y - middle.y);
    return [{ key, distance, box: camera.onStage(frame) }];
  });
  return cards.toSorted((a, b) => a.distance - b.distance);
}

// Returns the function that puts the reader back.
export function rememberPlace() {
  const { viewpoint } = camera;
  const [cards, selected] = [anchors(), state.card];
  const scrolls = SCROLLED.map((id) => ({ id, top: byId(id).scrollTop, left: byId(id).scrollLeft }));
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const region = focused.closest("header, #details, #results, #stage");
  /** @param {ParentNode} within */
  const alike = (within) => all(FOCUSABLE, within).filter((control) => identityOf(control) === identityOf(focused));
  const position = region ? alike(region).indexOf(focused) : 0;

  return () => {
    if (region && !focused.isConnected) (alike(region)[position] ?? alike(region)[0])?.focus({ preventScroll: true });
    for (const { id, top, left } of scrolls) byId(id).scrollTo({ top, left });
    camera.restore(viewpoint);
    for (const { key, box } of viewpoint.prefersFit ? [] : cards) {
      // The selected card may have a new id.
      const frame = picture.frame(key === selected ? state.card : key);
      if (!frame) continue;
      camera.panBy(box.x - camera.onStage(frame).x, box.y - camera.onStage(frame).y);
      break;
    }
  };
}
