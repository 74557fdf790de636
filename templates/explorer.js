// The page's state, which lives in the address so that a link or a reload brings it back, and its controls.

import { Camera } from "./camera.js";
import { Picture, cardAround, endsOf, isCard, keyOf, outline, parsed, required } from "./picture.js";

/** @typedef {Record<string, string>} State `view`, `theme`, the selected `card`, and each field by its id. */
/** @typedef {{ name: string, text: string, filters: Record<string, string[]>[] }} SearchEntry */

/** @param {string} id */
const byId = (id) => required(document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const root = document.documentElement;
const MOST_LISTED = 200;

const panels = new Map(all("[data-panel]").map((source) => [required(source.dataset.panel), source]));
const pictureSources = new Map(all("[data-picture]").map((source) => [required(source.dataset.picture), source]));
/** @type {Map<string, Picture>} */
const pictures = new Map();
/** @type {Map<string, SearchEntry>} */
const searchEntries = new Map();
const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ (all("#q, #owner, #tag, #trigger"));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
export const camera = new Camera(byId("stage"), byId("sheet"), {
  overlays: [byId("panel"), byId("results")],
  onTap: tap,
  onSettle: (area) => (byId("too-far").hidden = !picture.showDetails(area)),
});

/** @type {State} */
let state = {};
/** @type {Picture} The view that is shown. */
let picture;
/** @type {string[] | null} The keys of the cards that are found, or null while nothing is searched for. */
let matches = null;

/** @param {State} changes */
function update(changes) {
  const [before, hadResults] = [state, !byId("results").hidden];
  state = { ...state, ...changes };
  if (!panels.has(state.card)) state.card = "";
  showTheme();
  showView();
  if (fields.some(({ id }) => state[id] !== before[id])) showMatches();
  if (state.card !== before.card) showPanel();
  if (!state.card && (before.card || hadResults === byId("results").hidden)) camera.refit();
  showHighlight();
  const address = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  try {
    history.replaceState(null, "", `#${address.toString().replaceAll("%3A", ":")}`);
  } catch {
    // A sandboxed frame has no address to keep.
  }
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) field.value = address.get(field.id) ?? "";
  for (const field of fields) {
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
  }
  const named = ["view", "theme", "card"].map((name) => [name, address.get(name) ?? ""]);
  update(Object.fromEntries([...named, ...fields.map(({ id, value }) => [id, value])]));
  revealSelection({ readable: true });
}

function showTheme() {
  const theme = state.theme || root.dataset.firstTheme || (prefersDark.matches ? "dark" : "light");
  if (root.dataset.theme !== theme) root.dataset.theme = theme;
  byId("theme").setAttribute("aria-pressed", String(theme === "dark"));
}

function showView() {
  const name = pictureSources.has(state.view) ? state.view : required(root.dataset.firstView);
  if (!pictures.has(name)) pictures.set(name, new Picture(required(pictureSources.get(name)).textContent));
  if (picture === pictures.get(name)) return;
  picture = required(pictures.get(name));
  camera.fit(picture);
  byId("picture").replaceChildren(picture.svg);
  byId("spotlight").setAttribute("width", String(picture.width));
  byId("spotlight").setAttribute("height", String(picture.height));
  for (const button of all("button[data-view]")) {
    button.setAttribute("aria-pressed", String(button.dataset.view === name));
  }
}

/** @param {string} text */
const normalised = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** @param {string} key */
function searchEntry(key) {
  if (!searchEntries.has(key)) {
    const { dataset, textContent } = required(panels.get(key));
    const texts = [...parsed(textContent).querySelectorAll("[data-searched]")].map((element) => element.textContent);
    const text = normalised([...texts, dataset.keywords].join(" "));
    searchEntries.set(key, { name: texts[0], text, filters: JSON.parse(required(dataset.filters)) });
  }
  return required(searchEntries.get(key));
}

function showMatches() {
  const words = normalised(state.q).split(/\s+/).filter(Boolean);
  const filters = fields.filter(({ id }) => id !== "q" && state[id]);
  /** @param {Record<string, string[]>} values */
  const passes = (values) => filters.every(({ id }) => values[id].includes(state[id]));
  /** @param {SearchEntry} entry */
  const fits = ({ text, filters: own }) => words.every((word) => text.includes(word)) && own.some(passes);
  matches = words.length || filters.length ? [...panels.keys()].filter((key) => fits(searchEntry(key))) : null;
  byId("results").hidden = !matches;
  if (!matches) return;
  /** @param {string} key */
  const isNamed = (key) => words.every((word) => normalised(searchEntry(key).name).includes(word));
  matches = [...matches.filter(isNamed), ...matches.filter((key) => !isNamed(key))];
  const total = matches.length === 1 ? "1 match" : `${matches.length || "No"} matches`;
  byId("tally").textContent = matches.length > MOST_LISTED ? `First ${MOST_LISTED} of ${total}` : total;
  required(byId("results").querySelector("ul")).replaceChildren(...matches.slice(0, MOST_LISTED).map(resultItem));
}

/** @param {string} key */
function resultItem(key) {
  const link = Object.assign(document.createElement("a"), { href: `#card=${key}`, textContent: searchEntry(key).name });
  Object.assign(link.dataset, { card: key, kind: key.split(":")[0] });
  const item = document.createElement("li");
  item.append(link);
  return item;
}

function showPanel() {
  byId("panel").hidden = !state.card;
  byId("details").replaceChildren(...(state.card ? [parsed(required(panels.get(state.card)).textContent)] : []));
  byId("panel").scrollTop = 0;
}

/**
 * @param {Element} element
 * @returns {element is SVGElement}
 */
const isFocusedCard = (element) => isCard(element) && element.matches(":focus-visible");

/**
 * Path data for a ring around a card, or none if the picture lacks it.
 * @param {string} key
 * @param {number} margin
 */
function ring(key, margin) {
  const frame = picture.frame(key);
  return frame ? outline(frame, margin) : "";
}

function showHighlight() {
  const highlight = state.card ? picture.around(state.card) : picture.among(new Set(matches ?? []));
  const active = document.activeElement;
  const focused = active && isFocusedCard(active) ? keyOf(active) : "";
  if (focused) highlight.keys.add(focused);
  byId("veil").setAttribute("d", state.card || matches ? picture.dimmingPath(highlight) : "");
  byId("lit-lines").replaceChildren(...picture.copiesOfLines(highlight));
  byId("selected").setAttribute("d", ring(state.card, 0));
  byId("focused").setAttribute("d", ring(focused, 6));
}

/** @param {{ readable: boolean }} options */
function revealSelection({ readable }) {
  const frame = picture.frame(state.card);
  if (!frame) return;
  const neighbours = [...picture.around(state.card).keys].flatMap((key) => picture.frame(key) ?? []);
  camera.reveal(frame, neighbours, readable);
}

/**
 * @param {string} key
 * @param {{ readable: boolean }} options
 */
function select(key, options) {
  update({ card: key });
  revealSelection(options);
}

/** @param {Element} target */
function tap(target) {
  const badge = target.closest("g[data-badge]");
  const card = cardAround(target);
  if (badge instanceof SVGElement) select(endsOf(badge)[1], { readable: true });
  else select(card ? keyOf(card) : "", { readable: false });
}

function closePanel() {
  const card = picture.cards.get(state.card);
  const hadFocus = byId("panel").contains(document.activeElement);
  update({ card: "" });
  if (hadFocus) card?.focus({ preventScroll: true });
}

function clearSearch() {
  for (const field of fields) field.value = "";
  update(Object.fromEntries(fields.map(({ id }) => [id, ""])));
}

function download() {
  const href = URL.createObjectURL(new Blob([picture.standalone()], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${root.dataset.id}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * The card that Enter selects: the one with the focus, or from the search box the first match.
 * @param {Element} target
 * @param {string} key
 */
function chosenCard(target, key) {
  if (isCard(target)) return keyOf(target);
  return target.id === "q" && key === "Enter" ? matches?.[0] : undefined;
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  const isTyping = target.matches("input, select");
  const scrollsPanel = key.startsWith("Arrow") && target.closest("#panel, #results");
  const chosen = chosenCard(target, key);
  if (key === "Escape" && state.card) closePanel();
  else if (key === "Escape") clearSearch();
  else if (chosen && (key === "Enter" || key === " ")) {
    select(chosen, { readable: true });
    byId("panel").focus();
  } else if (key === "/" && !isTyping) byId("q").focus();
  else if (isTyping || scrollsPanel || !camera.handleKey(key)) return;
  event.preventDefault();
}

const actions = {
  theme: () => update({ theme: root.dataset.theme === "dark" ? "light" : "dark" }),
  download,
  clear: () => {
    clearSearch();
    byId("q").focus();
  },
  close: closePanel,
  "zoom-in": () => camera.handleKey("+"),
  "zoom-out": () => camera.handleKey("-"),
  fit: () => camera.fit(),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const field of fields) field.addEventListener("input", () => update({ [field.id]: field.value, card: "" }));
for (const button of all("button[data-view]")) {
  button.addEventListener("click", () => {
    update({ view: required(button.dataset.view) });
    revealSelection({ readable: false });
  });
}
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-card]");
  if (!(link instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  select(required(link.dataset.card), { readable: true });
  byId("panel").focus();
});
byId("stage").addEventListener("focusin", ({ target }) => {
  if (!(target instanceof Element) || !isFocusedCard(target)) return;
  showHighlight();
  camera.reveal(required(picture.frame(keyOf(target))), [], true);
});
byId("stage").addEventListener("focusout", () => byId("focused").setAttribute("d", ""));
addEventListener("keydown", pressKey);
addEventListener("hashchange", readAddress);
prefersDark.addEventListener("change", showTheme);
readAddress();
