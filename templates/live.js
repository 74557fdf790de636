// Under `looparch preview`: takes each new picture into the page as it stands, and shows what the save did.

import { Contents } from "./contents.js";
import { all, byId, cardLink, make, required } from "./dom.js";
import { editsOf, followedFilters } from "./edits.js";
import { contents, restore, revealSelection, showNotice, state } from "./explorer.js";
import { followers, withCode } from "./news.js";
import { rememberPlace } from "./place.js";
import { camera, framesOf } from "./stage.js";

/** @import { Entry } from "./contents.js" */

const MOST_NAMED = 3;

const { dataset: shown } = document.documentElement;
let isFetching = false;

/** @param {Document} page */
const policyOf = (page) => page.querySelector("meta[http-equiv]")?.getAttribute("content");

/** @param {string} revision */
async function catchUp(revision) {
  if (revision === shown.revision || isFetching) return;
  isFetching = true;
  // If the server has just gone, the next news says so.
  const markup = await fetch("/").then((response) => response.text()).catch(() => "");
  isFetching = false;
  const page = new DOMParser().parseFromString(markup, "text/html");
  if (!page.documentElement.dataset.revision) return;
  // The policy holds the hashes of the script and the style sheet.
  if (policyOf(page) === policyOf(document)) takeIn(page);
  else location.reload();
}

/** @param {Document} page */
function takeIn(page) {
  const [before, after] = [contents, new Contents(page)];
  const { newKeys, added, changed, removed } = editsOf(before, after);
  const [card, link] = [state.card, state.link].map((key) => newKeys.get(key) ?? key);
  const { remark = "" } = page.documentElement.dataset;
  const remarks = remark && remark !== shown.remark ? [make("span", {}, ...withCode(remark))] : [];
  const putBack = rememberPlace(newKeys);
  document.title = page.title;
  Object.assign(shown, page.documentElement.dataset);
  for (const part of all("[data-redrawn]")) part.replaceChildren(...required(page.getElementById(part.id)).childNodes);
  restore({ ...state, ...followedFilters(state, before, after), card, link }, after);
  putBack();
  if (camera.prefersFit) revealSelection({ readable: false });
  showNotice([...Object.entries({ added, changed, removed }).flatMap(sentenceOn), ...byId("notice-text").childNodes, ...remarks]);
  // Only a new card is worth moving the selected one for.
  const wanted = framesOf((added.length || state.card ? added : changed).map(({ key }) => key));
  if (wanted.length && !wanted.some((frame) => camera.sees(frame))) camera.reveal(wanted[0], framesOf([state.card]), false);
}

/** @param {[string, Entry[]]} edit Such as `added`, and its cards. */
function sentenceOn([edit, cards]) {
  const names = cards.slice(0, MOST_NAMED).flatMap(({ key, name }, index) => [
    index ? ", " : " ",
    edit === "removed" ? make("s", {}, name) : cardLink(key, name),
  ]);
  const rest = cards.length > MOST_NAMED ? ` and ${cards.length - MOST_NAMED} more` : "";
  const verb = make("strong", {}, edit[0].toUpperCase() + edit.slice(1));
  const keys = JSON.stringify(cards.map(({ key }) => key));
  return cards.length ? [make("span", { class: edit, "data-keys": keys }, verb, ...names, `${rest}. `)] : [];
}

Object.assign(followers, { onPicture: catchUp, onErrors: () => showNotice([]) });
// The answer to a button comes as news. So does the lack of one.
byId("arranging").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement && !target.ariaDisabled) fetch(`/${target.id}`, { method: "PUT" }).catch(() => {});
});
