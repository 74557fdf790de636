// The page's state, and what follows from a change to it.

import { CRITERIA, FILTERS, writeAddress } from "./address.js";
import { Contents } from "./contents.js";
import { all, byId, required } from "./dom.js";
import { bounds } from "./geometry.js";
import { findMatches, showMatches } from "./matches.js";
import { showNotice } from "./notice.js";
import { showPanel } from "./panel.js";
import { cardAround, keyOf } from "./picture.js";
import { camera, framesOf, picture, showHighlight, showPicture, showRings } from "./stage.js";
import { wordsOf } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Entry } from "./entry.js" */

const root = document.documentElement;
// To look for its controls in the whole page would mean looking through the picture.
const header = required(document.querySelector("header"));
export const prefersDark = matchMedia("(prefers-color-scheme: dark)");
export let contents = new Contents(document);
/** @type {State} */
export let state = {};
/** @type {Entry[] | null} Null while nothing is searched for. */
export let matches = null;

/**
 * Shows a state, and keeps it in the address in place of the last one.
 * @param {State} changes
 */
export function update(changes) {
  show({ ...state, ...changes });
  writeAddress(state);
}

/**
 * A change that the Back button undoes.
 * @param {State} changes
 */
export function step(changes) {
  const left = camera.viewpoint;
  show({ ...state, ...changes });
  writeAddress(state, left);
}

/**
 * Shows a state from elsewhere, and says what it asks for that the page does not have.
 * @param {State} wanted
 * @param {Contents} newContents
 */
export function restore(wanted, newContents = contents) {
  if (newContents !== contents) [contents, state] = [newContents, {}];
  const lacking = Object.keys(wanted).filter((name) => wanted[name] && !isAvailable(name, wanted));
  update({ ...wanted, ...Object.fromEntries(lacking.map((name) => [name, ""])) });
  const named = lacking.filter((name) => name !== "link" || !lacking.includes("card"));
  showNotice(named.map((name) => `${absence(name, wanted[name])} `));
}

/** @param {string} name */
const choicesOf = (name) => all(`#${name} option`, header).map((option) => option.getAttribute("value") ?? "");

/**
 * @param {string} name
 * @param {State} wanted
 */
function isAvailable(name, wanted) {
  const value = wanted[name];
  if (name === "view") return contents.hasView(value);
  if (name === "card") return contents.entries.has(value);
  if (name === "link") return Boolean(contents.entries.get(wanted.card)?.itemsLinking(value).length);
  if (name === "show") return all("[data-show]", header).some(({ dataset }) => dataset.show === value);
  return !FILTERS.includes(name) || choicesOf(name).includes(value);
}

/**
 * @param {string} name
 * @param {string} value
 */
function absence(name, value) {
  const [, kind = "card", id = value] = /^(\w+):(.*)/s.exec(value) ?? [];
  if (name === "card") return `There is no ${kind} “${id}” here.`;
  if (name === "link") return `There is no link to “${id}” here.`;
  if (name === "view") return `There is no view “${value}” here.`;
  return `Nothing here has ${name === "show" ? value : `the ${name} “${value}”`}, so that filter is off.`;
}

/** @param {State} next */
function show(next) {
  const [before, hadMatches] = [state, Boolean(matches)];
  /** @param {string[]} names */
  const differs = (...names) => names.some((name) => next[name] !== before[name]);
  state = next;
  showNotice([]);
  showTheme();
  showControls();
  if (differs(...CRITERIA)) {
    matches = findMatches(contents, state);
    showMatches(matches, state);
  }
  if (differs("card", "link", "q")) showPanel(contents.entries.get(state.card), state.link, wordsOf(state.q));
  const hasOtherRoom = !state.card && (before.card || hadMatches !== Boolean(matches));
  if (picture !== contents.picture(viewName())) {
    showPicture(contents.picture(viewName()), contents.cards, { isMatrix: viewName() === "matrix" });
  } else if (hasOtherRoom && camera.prefersFit) camera.fit();
  showSpotlight();
}

const viewName = () => state.view || contents.firstView;

export function showTheme() {
  const theme = state.theme || root.dataset.firstTheme || (prefersDark.matches ? "dark" : "light");
  if (root.dataset.theme !== theme) root.dataset.theme = theme;
  byId("theme").setAttribute("aria-pressed", String(theme === "dark"));
}

function showControls() {
  for (const field of /** @type {HTMLInputElement[]} */ (all("input, select", header))) {
    // To set the same text again would end a word that an input method is composing.
    if (field.value !== state[field.id]) field.value = state[field.id];
  }
  for (const button of all("[data-view]", header)) button.setAttribute("aria-pressed", String(button.dataset.view === viewName()));
  for (const button of all("[data-show]", header)) button.setAttribute("aria-pressed", String(button.dataset.show === state.show));
  byId("panel").dataset.over = viewName();
}

// What the selection lights or, without one, the matches.
function highlight() {
  const entry = contents.entries.get(state.card);
  if (entry && state.link) return picture.along([[entry.key, state.link]]);
  if (entry?.kind === "way") return picture.along([entry.cards]);
  if (entry) return picture.around([entry.key, ...entry.cards]);
  if (matches && state.show === "exposure") return picture.along(matches.map(({ cards }) => cards));
  return matches && picture.among(new Set(matches.map(({ key }) => key)));
}

// Of the selected cell or badge, or else of the selected card.
export function selectedFrame() {
  const [link] = state.link ? picture.linksBetween(state.card, state.link) : [];
  return (link && picture.frameAround(link)) ?? picture.frame(state.card);
}

export function showSpotlight() {
  const [lit, selected] = [highlight(), selectedFrame()];
  const active = document.activeElement;
  const focused = active instanceof SVGElement && active.matches(":focus-visible") ? active : undefined;
  if (focused && focused === cardAround(focused)) lit?.keys.add(keyOf(focused));
  showHighlight(lit);
  showRings("selected", selected ? [selected] : []);
  const frame = focused && picture.frameAround(focused);
  showRings("focused", frame ? [frame] : []);
}

/** @param {{ readable: boolean }} options */
export function revealSelection({ readable }) {
  // The names of a cell's row and column are held in view, so their cards can stay away.
  const isLinkInMatrix = state.link && viewName() === "matrix";
  const neighbours = state.card && !isLinkInMatrix ? framesOf(highlight()?.keys ?? []) : [];
  // A way has no frame of its own, and nor has a group outside the overview.
  const frame = selectedFrame() ?? (neighbours.length ? bounds(neighbours) : undefined);
  if (frame) camera.reveal(frame, neighbours, readable);
}

/**
 * @param {string} card
 * @param {{ readable: boolean, link?: string }} options
 */
export function select(card, { readable, link = "" }) {
  step({ card, link });
  revealSelection({ readable });
}
