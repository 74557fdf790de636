// The page's state lives in its address, so that a link, a reload and the Back button bring it back.

/** @import { Viewpoint } from "./camera.js" */
/**
 * An empty text is the default. `link` is the other end of the selected card's link, `q` the search,
 * and `show` either `warnings` or `exposure`.
 * @typedef {Record<string, string>} State
 */

export const FILTERS = ["owner", "tag", "trigger", "fact"];
// All that narrows the list of matches.
export const CRITERIA = ["q", ...FILTERS, "show"];

/** @returns {State} */
export function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(["view", "theme", "card", "link", ...CRITERIA].map((name) => [name, address.get(name) ?? ""]));
}

/**
 * @param {State} state
 * @param {Viewpoint} [left] Given for a new step, with the viewpoint that Back shall return to.
 */
export function writeAddress(state, left) {
  const values = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  const address = `#${values.toString().replaceAll("%3A", ":")}`;
  try {
    if (left && address !== (location.hash || "#")) {
      history.replaceState({ viewpoint: left }, "");
      history.pushState({}, "", address);
    } else history.replaceState({}, "", address);
  } catch {
    // A sandboxed frame has no address to keep.
  }
}
