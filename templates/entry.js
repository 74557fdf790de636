// What has a panel: a card, a group of the overview, or a way of exposure. All that is known of it is in that panel.

import { all, parsed, required } from "./dom.js";
import { folded, textsIn } from "./words.js";

export class Entry {
  /** @type {{ name: string, lines: string[], text: string, filters: Record<string, string[]>[] } | undefined} */
  #searchable;
  #source;

  /** @param {HTMLElement} source The inert script that holds its panel. */
  constructor(source) {
    this.#source = source;
    // Such as `loop:triage`.
    this.key = required(source.dataset.panel);
    this.kind = this.key.slice(0, this.key.indexOf(":"));
    this.isCard = this.kind === "loop" || this.kind === "system";
    this.hasWarnings = "warned" in source.dataset;
    // The keys of a group's loops, or of the cards along a way.
    this.cards = source.dataset.cards?.split(" ") ?? [];
  }

  get markup() {
    return this.#source.textContent;
  }

  get searchable() {
    if (!this.#searchable) {
      const panel = parsed(this.markup);
      const lines = textsIn(panel).map(({ data }) => data.trim()).filter(Boolean);
      const filters = JSON.parse(this.#source.dataset.filters ?? "[]");
      this.#searchable = { name: all("h2", panel)[0].textContent, lines, text: folded(lines.join(" ")), filters };
    }
    return this.#searchable;
  }

  get name() {
    return this.searchable.name;
  }

  /**
   * The items of its panel that stand for its link with another card, one for each direction.
   * @param {string} key
   */
  itemsLinking(key) {
    return all("li[data-linked]", parsed(this.markup)).filter(({ dataset }) => dataset.linked === key);
  }
}
