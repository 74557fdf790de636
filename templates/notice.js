// A line that says what the page did on its own, until the next step.

import { byId } from "./dom.js";

/** @param {(Node | string)[]} parts None takes it away. */
export function showNotice(parts) {
  byId("notice").hidden = !parts.length;
  byId("notice-text").replaceChildren(...parts);
}
