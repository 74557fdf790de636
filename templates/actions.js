// What buttons, taps and keys do.

import { CRITERIA } from "./address.js";
import { byId } from "./dom.js";
import { contents, select, selectedFrame, state, step } from "./explorer.js";
import { cardAround, endsOf, isCell, keyOf, linkAround } from "./picture.js";
import { camera, picture } from "./stage.js";

export const ZOOM_STEP = 1.3;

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
  if (hadFocus) (origin ?? byId("stage")).focus({ preventScroll: true });
}

export function clearCriteria() {
  step(Object.fromEntries(CRITERIA.map((name) => [name, ""])));
}

export function download() {
  const href = URL.createObjectURL(new Blob([picture.standalone()], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${document.documentElement.dataset.id}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
