// The page's state, and what follows from a change to it.

import { CRITERIA, FILTERS, writeAddress } from "./address.js";
import { Contents } from "./contents.js";
import { all, byId, required } from "./dom.js";
import { bounds } from "./geometry.js";
import { findMatches, markMatch, showMatches } from "./matches.js";
import { showPanel } from "./panel.js";
import { cardAround, keyOf } from "./picture.js";
import { camera, framesOf, picture, showHighlight, showPicture, showRings } from "./stage.js";
import { wordsOf } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Entry } from "./contents.js" */

const root = document.documentElement;
// To look for its controls in the whole page would mean looking through the picture.
const header = required(document.querySelector("header"));
export const prefersDark = matchMedia("(prefers-color-scheme: dark)");
// On a touch screen, the focus in the search box would bring up a keyboard.
const hasKeyboard = !matchMedia("(pointer: coarse)").matches;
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

/**
 * Says what the page did on its own, until the next step. The cards that it names are marked for as long.
 * @param {(Node | string)[]} parts None takes it away.
 */
export function showNotice(parts) {
  byId("notice").hidden = !parts.length;
  byId("notice-text").replaceChildren(...parts);
  showSpotlight();
}

/** @param {"added" | "changed"} edit */
const noticed = (edit) => all(`.${edit}`, byId("notice")).flatMap(({ dataset }) => JSON.parse(required(dataset.keys)));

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
  const [before, hadMatches, focused] = [state, Boolean(matches), document.activeElement];
  const mayLoseFocus = focused?.closest("#panel, #results");
  /** @param {string[]} names */
  const differs = (...names) => names.some((name) => next[name] !== before[name]);
  state = next;
  showTheme();
  showControls();
  if (differs(...CRITERIA)) {
    matches = findMatches(contents, state);
    showMatches(matches, state);
  }
  markMatch(state.card);
  if (differs("card", "link", "q")) showPanel(contents.entries.get(state.card), state.link, wordsOf(state.q));
  const hasOtherRoom = !state.card && (before.card || hadMatches !== Boolean(matches));
  if (picture !== contents.picture(viewName())) {
    showPicture(contents.picture(viewName()), contents.cards);
  } else if (hasOtherRoom && camera.prefersFit) camera.fit();
  showNotice([]);
  if (mayLoseFocus && !focused?.getClientRects().length) {
    byId(state.card ? "details" : hadMatches && hasKeyboard ? "q" : "stage").focus({ preventScroll: true });
  }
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
  root.dataset.over = viewName();
}

// What the selection lights or, without one, the matches.
function highlight() {
  const entry = contents.entries.get(state.card);
  if (entry && state.link) return picture.between(entry.key, state.link);
  if (entry?.kind === "way") return picture.along(entry.steps);
  if (entry) return picture.around([entry.key, ...entry.cards]);
  if (matches && state.show === "exposure") return picture.along(matches.flatMap(({ steps }) => steps));
  return matches && picture.among(new Set(matches.map(({ key }) => key)));
}

// Of the selected cell or badge, or else of the selected card.
export function selectedFrame() {
  const [link] = state.link ? picture.linksBetween(state.card, state.link) : [];
  return (link && picture.frameAround(link)) ?? picture.frame(state.card);
}

export function showSpotlight() {
  const [lit, active] = [highlight(), document.activeElement];
  const focused = active instanceof SVGElement && active.matches(":focus-visible") ? active : undefined;
  if (focused && focused === cardAround(focused)) lit?.keys.add(keyOf(focused));
  for (const edit of /** @type {const} */ (["added", "changed"])) {
    for (const key of noticed(edit)) lit?.keys.add(key);
    showRings(edit, [...new Set(framesOf(noticed(edit)))]);
  }
  showHighlight(lit);
  showRings("selected", [selectedFrame()]);
  showRings("focused", [focused && picture.frameAround(focused)]);
}

/** @param {{ readable: boolean }} options */
export function revealSelection({ readable }) {
  const lit = state.card ? highlight() : null;
  // In the matrix the cells matter, since the names of their rows and columns are held in view.
  const cells = lit && picture.isMatrix ? lit.links.flatMap((cell) => picture.frameAround(cell) ?? []) : [];
  const neighbours = cells.length ? [...cells, ...(state.link ? [] : framesOf([state.card]))] : framesOf(lit?.keys ?? []);
  // A way has no frame of its own, and nor has a group outside the overview.
  const frame = cells[0] ?? selectedFrame() ?? (neighbours.length ? bounds(neighbours) : undefined);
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
