// Finds what the search and the filters ask for, and lists it.

import { FILTERS } from "./address.js";
import { all, byId, cardLink, make } from "./dom.js";
import { folded, markWords, placesOf, wordsOf } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Contents, Entry } from "./contents.js" */

const MOST_LISTED = 200;
const EXCERPT_BEFORE = 14;
const EXCERPT_LENGTH = 80;

/**
 * Those with the words in their names come first. Null if nothing is asked for.
 * @param {Contents} contents
 * @param {State} state
 */
export function findMatches(contents, state) {
  const words = wordsOf(state.q ?? "");
  const filters = FILTERS.filter((name) => state[name]);
  if (!words.length && !filters.length && !state.show) return null;
  /** @param {Record<string, string[]>} values */
  const passes = (values) => filters.every((name) => values[name]?.includes(state[name]));
  /**
   * A way passes if one of its loops does.
   * @type {(entry: Entry | undefined) => boolean}
   */
  const passesFilters = (entry) =>
    entry?.kind === "way"
      ? entry.cards.some((key) => key.startsWith("loop:") && passesFilters(contents.entries.get(key)))
      : Boolean(entry?.filters.some(passes));
  /** @param {Entry} entry */
  const fits = (entry) => passesFilters(entry) && words.every((word) => entry.searchable.text.includes(word));
  /** @param {Entry} entry */
  const isNamed = ({ name }) => words.every((word) => folded(name).includes(word));
  const candidates = state.show === "exposure" ? contents.ways : contents.cards;
  const found = candidates.filter((entry) => (state.show !== "warnings" || entry.hasWarnings) && fits(entry));
  if (!words.length) return found;
  return [...found.filter(isNamed), ...found.filter((entry) => !isNamed(entry))];
}

/**
 * @param {Entry[] | null} matches
 * @param {State} state
 */
export function showMatches(matches, state) {
  byId("results").hidden = !matches;
  if (!matches) return;
  const words = wordsOf(state.q);
  const total = matches.length === 1 ? "1 match" : `${matches.length || "No"} matches`;
  byId("tally").textContent = matches.length > MOST_LISTED ? `First ${MOST_LISTED} of ${total}` : total;
  byId("results").dataset.of = state.show;
  byId("matches").replaceChildren(...matches.slice(0, MOST_LISTED).map((entry) => listItem(entry, words)));
  byId("results").scrollTop = 0;
}

/** @param {string} key The selection. The match that was chosen last stays marked when there is none. */
export function markMatch(key) {
  for (const link of key ? all("a", byId("matches")) : []) link.ariaCurrent = link.dataset.card === key ? "true" : null;
}

/**
 * @param {Entry} entry
 * @param {string[]} words
 */
function listItem(entry, words) {
  const link = cardLink(entry.key, make("span", { dir: "auto" }, entry.name));
  if (entry.isCard) link.dataset.kind = entry.kind;
  const item = make("li", {}, link);
  const notInName = words.filter((word) => !folded(entry.name).includes(word));
  // A way's first line is its caption, which says how serious it is.
  const reason = notInName.length ? excerpt(entry, notInName) : !entry.isCard && entry.searchable.lines[0];
  if (reason) item.append(make("small", { dir: "auto" }, reason));
  markWords(item, words);
  return item;
}

/**
 * The first place in a panel that has one of the words.
 * @param {Entry} entry
 * @param {string[]} words
 */
function excerpt({ searchable }, words) {
  const line = searchable.lines.find((text) => words.some((word) => folded(text).includes(word))) ?? "";
  // Only one paragraph is folded letter by letter, since a prompt may run to pages.
  const paragraph = line.split("\n").find((text) => words.some((word) => folded(text).includes(word))) ?? "";
  const [[at] = [0]] = placesOf(paragraph, words);
  const start = at > EXCERPT_BEFORE ? at - EXCERPT_BEFORE : 0;
  return (start ? "…" : "") + paragraph.slice(start, start + EXCERPT_LENGTH);
}
