// The SVG of the overview and of the map, where one card stands for a group's loops or for several systems.

import { required, shape } from "./dom.js";
import { Picture, endsOf } from "./picture.js";

/** @import { Entry } from "./contents.js" */
/** @import { Highlight } from "./picture.js" */

// Of a row's frame: from its group's sides, and above its first baseline and below its last.
const ROW_INSET = 8;
const ROW_ASCENT = 13.5;
const ROW_DESCENT = 3.5;

/**
 * A row is only text. This gives it a frame, which can be tapped and lit.
 * @param {Element} row
 * @param {number} groupWidth
 */
function addFrame(row, groupWidth) {
  const baselines = [...row.querySelectorAll("text")].map((text) => Number(text.getAttribute("y")));
  const y = Math.min(...baselines) - ROW_ASCENT;
  const box = { x: ROW_INSET, y, width: groupWidth - 2 * ROW_INSET, height: Math.max(...baselines) + ROW_DESCENT - y };
  row.children[0].after(shape("rect", { ...box, rx: 3, fill: "none", "pointer-events": "all" }));
}

export class Overview extends Picture {
  /** @type {Map<string, string>} For a loop or a system, the key of the card that stands for it. */
  #standIns = new Map();
  #entries;

  /**
   * @param {string} markup
   * @param {Map<string, Entry>} entries
   */
  constructor(markup, entries) {
    super(markup);
    this.#entries = entries;
    for (const [key, card] of Array.from(this.cards)) {
      for (const member of entries.get(key)?.cards ?? []) this.#standIns.set(member, key);
      for (const row of /** @type {NodeListOf<SVGElement>} */ (card.querySelectorAll("g[data-member]"))) {
        if (!row.querySelector("rect")) addFrame(row, required(this.frameAround(card)).width);
        this.addCard(row);
      }
    }
  }

  /** @param {string} key */
  #cardFor(key) {
    return this.#standIns.get(key) ?? key;
  }

  /** @param {string} key */
  frame(key) {
    return super.frame(key) ?? super.frame(this.#cardFor(key));
  }

  /**
   * @param {string} one
   * @param {string} other
   */
  linksBetween(one, other) {
    return super.linksBetween(this.#cardFor(one), this.#cardFor(other));
  }

  /**
   * Of a group, the rows that have the link are lit too.
   * @type {Picture["between"]}
   */
  between(one, other) {
    const rows = required(this.#entries.get(other)).accesses.filter(({ key }) => this.#cardFor(key) === one);
    return { keys: new Set([one, other, ...rows.map(({ key }) => key)]), links: this.linksBetween(one, other) };
  }

  /**
   * A line may stand for only some of its group, so the selection's own panel says what it is linked to.
   * @param {string[]} keys The selection, and then the cards that it stands for.
   * @returns {Highlight}
   */
  around(keys) {
    const { accesses } = required(this.#entries.get(keys[0]));
    const links = accesses.flatMap(({ key, kind }) =>
      this.linksBetween(keys[0], key).filter(({ dataset }) => dataset.link === kind || dataset.link === "both"),
    );
    return { keys: new Set([...keys, ...accesses.map(({ key }) => key)]), links: [...new Set(links)] };
  }

  /**
   * @param {Set<string>} keys
   * @returns {Highlight}
   */
  among(keys) {
    const cards = new Set([...keys].map((key) => this.#cardFor(key)));
    return { keys, links: super.around([...cards]).links.filter((link) => endsOf(link).every((end) => cards.has(end))) };
  }

  /**
   * The outline of a row closes its part of the group's hole again.
   * @param {Highlight} highlight
   */
  dimmingPath({ keys, links }) {
    const cards = new Set([...keys].map((key) => this.#cardFor(key)));
    const dimRows = [...this.#standIns].filter(([row, group]) => cards.has(group) && !keys.has(row));
    return super.dimmingPath({ keys: new Set([...cards, ...dimRows.map(([row]) => row)]), links });
  }
}

// Its groups are also joined to each other, and its squares are rows that have their frames.
export class SquareMap extends Overview {
  /**
   * A card that stands for others lights all of its own lines and badges.
   * @param {string[]} keys
   * @returns {Highlight}
   */
  around(keys) {
    const isGroup = keys[0].startsWith("group:") && this.cards.has(keys[0]);
    return isGroup ? Picture.prototype.around.call(this, keys) : super.around(keys);
  }
}
