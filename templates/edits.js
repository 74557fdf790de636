// Under `looparch preview`: what a save did, told from the panels before and after it.

import { FILTERS } from "./address.js";
import { all, parsed } from "./dom.js";
import { textsIn } from "./words.js";

/** @import { State } from "./address.js" */
/** @import { Contents, Entry } from "./contents.js" */

// A link is its loop's, so a system has not changed when a loop begins to use it.
/** @type {Record<string, string>} */
const OWN_PARTS = { loop: "h2, .facts, section", system: "h2, .facts, section:not(:has([data-linked]))" };

/**
 * What some parts of a panel say, in any order, with keys for the names of other cards.
 * @type {(card: Entry, parts: string, newKeys?: Map<string, string>) => string}
 */
function factsOf(card, parts, newKeys) {
  const panel = parsed(card.markup);
  for (const link of all("a[data-card]", panel)) link.textContent = newKeys?.get(link.dataset.card ?? "") ?? link.dataset.card ?? "";
  return [card.kind, ...all(parts, panel).flatMap(textsIn).map(({ data }) => data)].toSorted().join("\n");
}

/**
 * Pairs each that is gone with the new one that is like it, if there is just one.
 * @type {(gone: [string, string][], come: [string, string][]) => Map<string, string>} From names and likenesses.
 */
function paired(gone, come) {
  return new Map(gone.flatMap(([name, likeness]) => {
    const alike = come.filter(([, other]) => other === likeness);
    return alike.length === 1 ? [[name, alike[0][0]]] : [];
  }));
}

/**
 * A card that has only a new id counts as changed.
 * @param {Contents} before
 * @param {Contents} after
 */
export function editsOf(before, after) {
  const gone = before.cards.filter(({ key }) => !after.entries.has(key));
  const come = after.cards.filter(({ key }) => !before.entries.has(key));
  /** @type {(card: Entry) => [string, string]} */
  const likeness = (card) => [card.key, factsOf(card, "section")];
  const newKeys = paired(gone.map(likeness), come.map(likeness));
  const renamed = new Set(newKeys.values());
  const changed = after.cards.filter((card) => {
    const [old, parts] = [before.entries.get(card.key), OWN_PARTS[card.kind]];
    return old ? old.markup !== card.markup && factsOf(old, parts, newKeys) !== factsOf(card, parts) : renamed.has(card.key);
  });
  return { newKeys, changed, added: come.filter(({ key }) => !renamed.has(key)), removed: gone.filter(({ key }) => !newKeys.has(key)) };
}

/**
 * The state's filters, with the new name of a value that is gone if just one new value keeps the same cards.
 * @type {(state: State, before: Contents, after: Contents) => State}
 */
export function followedFilters(state, before, after) {
  return Object.fromEntries(FILTERS.filter((filter) => state[filter]).map((filter) => {
    const [old, now] = [cardsByChoice(filter, before), cardsByChoice(filter, after)];
    const renamed = paired([...old].filter(([value]) => !now.has(value)), [...now].filter(([value]) => !old.has(value)));
    return [filter, renamed.get(state[filter]) ?? state[filter]];
  }));
}

/** @type {(filter: string, contents: Contents) => Map<string, string>} For each value, the keys of the cards that it keeps. */
function cardsByChoice(filter, contents) {
  const cards = new Map();
  for (const { key, filters } of contents.cards) {
    for (const value of new Set(filters.flatMap((values) => values[filter] ?? []))) {
      cards.set(value, `${cards.get(value) ?? ""} ${key}`);
    }
  }
  return cards;
}
