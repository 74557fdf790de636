// The pictures and panels that the page holds. Each is parsed when it is first needed.

import { all, parsed, required } from "./dom.js";
import { Overview, SquareMap } from "./overview.js";
import { Picture } from "./picture.js";
import { folded, textsIn } from "./words.js";

// What has a panel: a card, a group of the overview or the map, or a way of exposure. All that is known of it is in that panel.
export class Entry {
  /** @type {{ lines: string[], text: string } | undefined} */
  #searchable;
  #source;

  /** @param {HTMLElement} source The inert script that holds its panel. */
  constructor(source) {
    this.#source = source;
    // Such as `loop:triage`.
    this.key = required(source.dataset.panel);
    this.name = required(source.dataset.name);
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

  /** @returns {string[][]} Of a way: the keys of the cards that each step leads from and to. */
  get steps() {
    return this.#source.dataset.steps?.split(" ").map((step) => step.split(">")) ?? [];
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

export class Contents {
  /** @type {Map<string, Picture>} */
  #pictures = new Map();
  #sources;

  /** @param {Document} page */
  constructor(page) {
    this.#sources = new Map(all("[data-picture]", page).map((source) => [required(source.dataset.picture), source]));
    this.firstView = required(page.documentElement.dataset.firstView);
    this.entries = new Map(all("[data-panel]", page).map((source) => [required(source.dataset.panel), new Entry(source)]));
    this.cards = [...this.entries.values()].filter(({ isCard }) => isCard);
    this.ways = [...this.entries.values()].filter(({ kind }) => kind === "way");
  }

  /** @param {string} view */
  hasView(view) {
    return this.#sources.has(view);
  }

  /** @param {string} view */
  picture(view) {
    if (!this.#pictures.has(view)) {
      const markup = required(this.#sources.get(view)).textContent;
      const Grouped = { overview: Overview, map: SquareMap }[view];
      this.#pictures.set(view, Grouped ? new Grouped(markup, this.entries) : new Picture(markup, view === "matrix"));
    }
    return required(this.#pictures.get(view));
  }
}
