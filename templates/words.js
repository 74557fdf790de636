// Finds typed words in text, whatever their case, accents and kind of quote or dash.

import { make } from "./dom.js";

/** @param {string} text */
export const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u200b\u00ad]/g, "")
    .replace(/[‘’‚ʼ′]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replaceAll("ς", "σ");

/** @param {string} query */
export const wordsOf = (query) => folded(query).split(/\s+/).filter(Boolean);

/**
 * @param {string} text
 * @param {string[]} words
 * @returns {[start: number, end: number][]} Where the words stand in the text as it is, in order.
 */
export function placesOf(text, words) {
  const whole = folded(text);
  if (!words.some((word) => whole.includes(word))) return [];
  // Folding changes lengths, so each folded character notes where it came from.
  /** @type {[number, number][]} */
  const origins = [];
  for (const { 0: letter, index } of text.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
    for (let left = folded(letter).length; left > 0; left--) origins.push([index, index + letter.length]);
  }
  /** @type {[number, number][]} */
  const places = [];
  for (const word of words) {
    for (let at = whole.indexOf(word); at >= 0; at = whole.indexOf(word, at + word.length)) {
      places.push([origins[at][0], origins[at + word.length - 1][1]]);
    }
  }
  return places.toSorted(([a], [b]) => a - b);
}

/**
 * @param {Node} within
 * @returns {Text[]}
 */
export function textsIn(within) {
  const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts;
}

/**
 * Wraps each of the words in a `mark`.
 * @param {Node} within
 * @param {string[]} words
 */
export function markWords(within, words) {
  for (const text of words.length ? textsIn(within) : []) {
    const pieces = document.createDocumentFragment();
    let done = 0;
    for (const [start, end] of placesOf(text.data, words)) {
      if (end <= done) continue;
      pieces.append(text.data.slice(done, start), make("mark", {}, text.data.slice(Math.max(start, done), end)));
      done = end;
    }
    if (done) text.replaceWith(pieces, text.data.slice(done));
  }
}
