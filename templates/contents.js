// The pictures and panels that the page holds. Each is parsed when it is first needed.

import { all, required } from "./dom.js";
import { Entry } from "./entry.js";
import { Overview } from "./overview.js";
import { Picture } from "./picture.js";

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
      this.#pictures.set(view, view === "overview" ? new Overview(markup, this.entries) : new Picture(markup));
    }
    return required(this.#pictures.get(view));
  }
}
