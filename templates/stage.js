// The picture that is shown, and the marks that lie over it.

import { Camera } from "./camera.js";
import { byId, shape } from "./dom.js";
import { outline } from "./geometry.js";
import { Headings } from "./headings.js";

/** @import { Entry } from "./contents.js" */
/** @import { Frame } from "./geometry.js" */
/** @import { Highlight, Picture } from "./picture.js" */

const SIGN_SIZE = 24;

const headings = [new Headings("loop"), new Headings("system")];
/** @type {Picture} */
export let picture;

export const camera = new Camera(byId("stage"), byId("sheet"), {
  overlays: [byId("panel"), byId("results")],
  headings: [byId("loop-headings"), byId("system-headings")],
  onMove: () => {
    for (const strip of headings) strip.follow(camera);
  },
  onSettle: (area) => (byId("too-far").hidden = !picture.showDetails(area)),
});

/** @type {string[]} */
let warnedKeys = [];

/**
 * @param {Picture} next
 * @param {Entry[]} cards
 */
export function showPicture(next, cards) {
  picture = next;
  for (const strip of headings) strip.fill(picture, picture.isMatrix ? cards : []);
  camera.fit(picture);
  byId("picture").replaceChildren(picture.svg);
  byId("spotlight").setAttribute("width", String(picture.width));
  byId("spotlight").setAttribute("height", String(picture.height));
  warnedKeys = cards.filter(({ hasWarnings }) => hasWarnings).map(({ key }) => key);
  byId("warned").replaceChildren(...warningSigns(warnedKeys));
}

/** @param {Iterable<string>} keys */
export const framesOf = (keys) => [...keys].flatMap((key) => picture.frame(key) ?? []);

/** @param {string[]} keys */
const warningSigns = (keys) => [...new Set(framesOf(keys))].map(warningSign);

/** @param {Frame} frame */
function warningSign({ x, y, width, height }) {
  // On a square of the map, or a row, it must leave most of that in sight.
  const scale = Math.min(1, (0.6 * height) / SIGN_SIZE);
  const corner = `translate(${x + width} ${y}) scale(${scale})`;
  return shape("use", { href: "#warning-sign", x: -SIGN_SIZE * 0.7, y: -SIGN_SIZE * 0.3, transform: corner });
}

/**
 * Dims all but the highlight.
 * @param {Highlight | null} highlight
 */
export function showHighlight(highlight) {
  byId("veil").setAttribute("d", highlight ? picture.dimmingPath(highlight) : "");
  byId("lit-lines").replaceChildren(...(highlight ? picture.litLines(highlight) : []));
  // A sign juts out of its card, where the dimming layer would cut it.
  byId("lit-signs").replaceChildren(...warningSigns(warnedKeys.filter((key) => highlight?.keys.has(key))));
  for (const strip of headings) strip.light(highlight?.keys ?? new Set());
}

/**
 * @param {"selected" | "focused" | "added" | "changed"} kind
 * @param {(Frame | undefined)[]} frames
 */
export function showRings(kind, frames) {
  byId(kind).setAttribute("d", frames.map((frame) => (frame ? outline(frame, 0) : "")).join(""));
}
