// The panel with all that is known of the selection.

import { all, byId, make, parsed, required } from "./dom.js";
import { markWords } from "./words.js";

/** @import { Entry } from "./contents.js" */

/**
 * @param {Entry | undefined} entry
 * @param {string} linked The key of the card at the other end of the selected link, if a link is selected.
 * @param {string[]} words Those that are searched for.
 */
export function showPanel(entry, linked, words) {
  byId("panel").hidden = !entry;
  const details = parsed(entry?.markup ?? "");
  if (entry && linked) all("hgroup", details)[0].after(linkSummary(entry, linked));
  markWords(details, words);
  byId("details").replaceChildren(details);
  byId("details").scrollTop = 0;
  if (words.length && !linked) scrollToMark();
}

/**
 * Such as "Triage observes Jira", with the evidence.
 * @param {Entry} entry
 * @param {string} linked
 */
function linkSummary(entry, linked) {
  const sentences = entry.itemsLinking(linked).map((item) => {
    const verb = required(item.closest("section")?.querySelector("h3")).textContent.toLowerCase();
    return make("li", {}, make("bdi", {}, entry.name), ` ${verb} `, ...item.childNodes);
  });
  return make("ul", { id: "selected-link" }, ...sentences);
}

function scrollToMark() {
  const [details, [mark]] = [byId("details"), all("mark", byId("details"))];
  if (mark && mark.getBoundingClientRect().bottom > details.getBoundingClientRect().bottom) {
    details.scrollTop = mark.getBoundingClientRect().top - details.getBoundingClientRect().top - details.clientHeight / 2;
  }
}
