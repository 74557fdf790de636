// Under `looparch preview`: what a save did, told from the panels before and after it.

import { FILTERS } from "./address.js";
import { all, parsed } from "./dom.js";

/** @import { State } from "./address.js" */
/** @import { Contents } from "./contents.js" */
/** @import { Entry } from "./entry.js" */

/**
 * @param {Contents} before
 * @param {Contents} after
 */
export function editedCards(before, after) {
  /** @param {Entry} card */
  const isNew = ({ key }) => !before.entries.has(key);
  const added = after.cards.filter(isNew);
  const changed = after.cards.filter((card) => !isNew(card) && before.entries.get(card.key)?.markup !== card.markup);
  return { added, changed };
}

/**
 * The new values of what the state names and the save has renamed.
 * @param {State} state
 * @param {Contents} before
 * @param {Contents} after
 * @returns {State}
 */
export function renames(state, before, after) {
  const cards = ["card", "link"].map((name) => [name, renamedCard(state[name], before, after)]);
  const filters = FILTERS.map((name) => [name, state[name] && renamedChoice(name, state[name], before, after)]);
  return Object.fromEntries([...cards, ...filters].filter(([, value]) => value));
}

/**
 * All that a panel says but for the card's name, id and warnings.
 * @param {Entry} card
 */
const factsOf = (card) => all("section", parsed(card.markup)).map(({ textContent }) => textContent).join("\n");

/**
 * A card that is gone was renamed if just one new card of its kind has the same facts.
 * @param {string} key
 * @param {Contents} before
 * @param {Contents} after
 */
function renamedCard(key, before, after) {
  const gone = before.entries.get(key);
  if (!gone?.isCard || after.entries.has(key)) return undefined;
  const alike = editedCards(before, after).added.filter((card) => card.kind === gone.kind && factsOf(card) === factsOf(gone));
  return alike.length === 1 ? alike[0].key : undefined;
}

/**
 * For each value of a filter, the keys of the cards that it keeps.
 * @param {string} filter
 * @param {Contents} contents
 */
function cardsByChoice(filter, contents) {
  /** @type {Map<string, string>} */
  const cards = new Map();
  for (const { key, filters } of contents.cards) {
    for (const value of new Set(filters.flatMap((values) => values[filter] ?? []))) {
      cards.set(value, `${cards.get(value) ?? ""} ${key}`);
    }
  }
  return cards;
}

/**
 * A value that is gone was renamed if just one new value keeps the same cards.
 * @param {string} filter
 * @param {string} value
 * @param {Contents} before
 * @param {Contents} after
 */
function renamedChoice(filter, value, before, after) {
  const [old, now] = [cardsByChoice(filter, before), cardsByChoice(filter, after)];
  const alike = [...now.keys()].filter((choice) => !old.has(choice) && now.get(choice) === old.get(value));
  return !now.has(value) && alike.length === 1 ? alike[0] : undefined;
}
