// What has a panel: a card, a group of the overview, or a way of exposure. All that is known of it is in that panel.

import { all, parsed, required } from "./dom.js";
import { folded, textsIn } from "./words.js";

export class Entry {
  /** @type {{ lines: string[], text: string } | undefined} */
  #searchable;
  #source;

  /** @param {HTMLElement} source The inert script that holds its panel. */
  constructor(source) {
    this.#source = source;
    // Such as `loop:triage`.
    this.key = required(source.dataset.panel);
    this.kind = this.key.slice(0, this.key.indexOf(":"));
    this.hasWarnings = "warned" in source.dataset;
    // The keys of the cards that it stands for, or of those along a way.
    this.cards = source.dataset.cards?.split(" ") ?? [];
    this.isCard = !this.cards.length;
  }

  get markup() {
    return this.#source.textContent;
  }

  get searchable() {
    if (!this.#searchable) {
      const lines = textsIn(parsed(this.markup)).map(({ data }) => data.trim()).filter(Boolean);
      this.#searchable = { lines, text: folded(lines.join(" ")) };
    }
    return this.#searchable;
  }

  /** @returns {Record<string, string[]>[]} It passes the filters if one of these sets of values passes them all. */
  get filters() {
    return JSON.parse(this.#source.dataset.filters ?? "[]");
  }

  // The other end and the direction of each of its links.
  get accesses() {
    return this.#linkItems().map(({ dataset }) => ({ key: required(dataset.linked), kind: dataset.access }));
  }

  get name() {
    return required(this.#source.dataset.name);
  }

  /**
   * The items of its panel that stand for its link with another card, one for each direction.
   * @param {string} key
   */
  itemsLinking(key) {
    return this.#linkItems().filter(({ dataset }) => dataset.linked === key);
  }

  #linkItems() {
    return all("li[data-linked]", parsed(this.markup));
  }
}
