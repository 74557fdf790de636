// Under `looparch preview`: takes each new picture into the page as it stands, and shows what the save did.

import { Contents } from "./contents.js";
import { all, byId, cardLink, required } from "./dom.js";
import { editedCards, renames } from "./edits.js";
import { contents, restore, revealSelection, state } from "./explorer.js";
import { followNews } from "./news.js";
import { showNotice } from "./notice.js";
import { rememberPlace } from "./place.js";
import { camera, framesOf, showRings } from "./stage.js";

/** @import { Entry } from "./entry.js" */

const MOST_NAMED = 3;

let shownRevision = document.documentElement.dataset.revision;
let isFetching = false;

/** @param {Document} page */
const policyOf = (page) => page.querySelector("meta[http-equiv]")?.getAttribute("content");

/** @param {string} revision */
async function catchUp(revision) {
  if (revision === shownRevision || isFetching) return;
  isFetching = true;
  // If the server has just gone, the next news says so.
  const markup = await fetch("/").then((response) => response.text()).catch(() => "");
  isFetching = false;
  const page = new DOMParser().parseFromString(markup, "text/html");
  if (!page.documentElement.dataset.revision) return;
  shownRevision = page.documentElement.dataset.revision;
  // The policy holds the hashes of the script and the style sheet.
  if (policyOf(page) === policyOf(document)) takeIn(page);
  else location.reload();
}

/** @param {Document} page */
function takeIn(page) {
  const [before, after] = [contents, new Contents(page)];
  const [putBack, renamed] = [rememberPlace(), renames(state, before, after)];
  document.title = page.title;
  document.documentElement.dataset.id = page.documentElement.dataset.id;
  for (const part of all("[data-redrawn]")) part.replaceChildren(...required(page.getElementById(part.id)).childNodes);
  restore({ ...state, ...renamed }, after);
  putBack();
  if (camera.prefersFit) revealSelection({ readable: false });
  const { added, changed } = editedCards(before, after);
  showEdits(added.filter(({ key }) => !Object.values(renamed).includes(key)), changed);
}

/**
 * @param {Entry[]} added
 * @param {Entry[]} changed
 */
function showEdits(added, changed) {
  const [addedFrames, changedFrames] = [added, changed].map((cards) => framesOf(cards.map(({ key }) => key)));
  showRings("changed", [...addedFrames, ...changedFrames]);
  byId("changed").animate({ opacity: [1, 1, 1, 0] }, 4000);
  // Only a new card is worth moving the selected one for.
  const wanted = added.length || state.card ? addedFrames : changedFrames;
  if (wanted.length && !wanted.some((frame) => camera.sees(frame))) {
    camera.reveal(wanted[0], framesOf([state.card]), false);
  }
  if (!added.length) return;
  const links = added.slice(0, MOST_NAMED).flatMap(({ key, name }, index) => [index ? ", " : "", cardLink(key, name)]);
  const rest = added.length > MOST_NAMED ? ` and ${added.length - MOST_NAMED} more` : "";
  showNotice([...byId("notice-text").childNodes, "Added ", ...links, `${rest}.`]);
}

followNews(catchUp);
