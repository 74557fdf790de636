// The names of a matrix's rows and columns, held at the stage's edges once their cards have left it.

import { byId, make, required } from "./dom.js";

/** @import { Camera } from "./camera.js" */
/** @import { Entry } from "./contents.js" */
/** @import { Box } from "./geometry.js" */
/** @import { Picture } from "./picture.js" */

// Further away, the rows are too close for a line of text.
const LEAST_ZOOM_FOR_HEADINGS = 0.3;
const MOST_HEADING_SIZE = 13;
// The size of the text, as a share of the zoom.
const HEADING_SIZE_PER_ZOOM = 30;

export class Headings {
  /** @type {{ label: HTMLElement, frame: Box }[]} */
  #labels = [];
  #strip;
  #kind;

  /** @param {"loop" | "system"} kind Loops head the rows, and systems the columns. */
  constructor(kind) {
    this.#kind = kind;
    this.#strip = byId(`${kind}-headings`);
  }

  /**
   * @param {Picture} picture
   * @param {Entry[]} cards None, unless the picture is a matrix.
   */
  fill(picture, cards) {
    this.#labels = cards.filter(({ kind }) => kind === this.#kind).map(({ key, name }) => ({
      label: make("div", { "data-heading": key, title: name, hidden: "" }, make("bdi", {}, name)),
      frame: required(picture.frame(key)),
    }));
    this.#strip.replaceChildren(...this.#labels.map(({ label }) => label));
    this.#strip.hidden = true;
  }

  /** @param {Set<string>} keys */
  light(keys) {
    for (const { label } of this.#labels) label.classList.toggle("lit", keys.has(label.dataset.heading ?? ""));
  }

  /** @param {Camera} camera */
  follow(camera) {
    if (!this.#labels.length) return;
    const isRows = this.#kind === "loop";
    const first = camera.onStage(this.#labels[0].frame);
    this.#strip.hidden = camera.zoom < LEAST_ZOOM_FOR_HEADINGS || (isRows ? first.x : first.y) > -12 * camera.zoom;
    if (this.#strip.hidden) return;
    this.#strip.style.fontSize = `${Math.min(MOST_HEADING_SIZE, HEADING_SIZE_PER_ZOOM * camera.zoom)}px`;
    this.#strip.classList.toggle("roomy", camera.zoom >= 1);
    const room = isRows ? camera.stage.clientHeight : camera.stage.clientWidth;
    for (const { label, frame } of this.#labels) {
      const { x, y, width, height } = camera.onStage(frame);
      const [start, length] = isRows ? [y, height] : [x, width];
      label.hidden = start + length < 0 || start > room;
      if (label.hidden) continue;
      label.style.setProperty(isRows ? "top" : "left", `${start}px`);
      label.style.setProperty(isRows ? "height" : "width", `${length}px`);
    }
  }
}
