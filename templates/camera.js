// Which part of the picture is in view.

import { bounds, overlap } from "./geometry.js";

/** @import { Box, Size } from "./geometry.js" */
/** @typedef {Box & { zoom: number }} VisibleArea The part of the picture that is in view, in its own units. */
/** @typedef {{ x: number, y: number, zoom: number, prefersFit: boolean }} Viewpoint */

const MOST_ZOOM = 4;
const MOST_FITTING_ZOOM = 1.25;
const LEAST_READABLE_ZOOM = 0.6;
const READING_ZOOM = 0.9;
const REVEAL_MARGIN = 16;
const SETTLE_MILLISECONDS = 150;

export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  // Until the user moves it or comes closer, the picture goes back to fitting the window whenever it can.
  prefersFit = true;
  // The zoom to go back to, after backing away to show a card's neighbours.
  #wantedZoom = 1;
  #settleTimer = 0;
  #size = { width: 1, height: 1 };

  /**
   * @param {HTMLElement} stage The window onto the picture.
   * @param {HTMLElement} sheet What holds the picture, and is moved.
   * @param {object} options
   * @param {Element[]} options.overlays The panels that may lie over the stage.
   * @param {Element[]} options.headings They lie over it too, but come and go as the picture moves.
   * @param {() => void} options.onMove
   * @param {(area: VisibleArea) => void} options.onSettle Called once the picture has stopped moving.
   */
  constructor(stage, sheet, { overlays, headings, onMove, onSettle }) {
    this.stage = stage;
    this.sheet = sheet;
    this.overlays = overlays;
    this.headings = headings;
    this.onMove = onMove;
    this.onSettle = onSettle;
    // The stage also changes size when the header wraps, or errors come in above it.
    let { clientWidth, clientHeight } = stage;
    new ResizeObserver(() => {
      if (stage.clientWidth !== clientWidth || stage.clientHeight !== clientHeight) this.restore(this.viewpoint);
      ({ clientWidth, clientHeight } = stage);
    }).observe(stage);
  }

  /** @returns {Viewpoint} */
  get viewpoint() {
    return { x: this.x, y: this.y, zoom: this.zoom, prefersFit: this.prefersFit };
  }

  /** @param {Viewpoint} viewpoint */
  restore({ x, y, zoom, prefersFit }) {
    if (prefersFit) this.fit();
    else this.moveTo(x, y, zoom);
  }

  /** @param {Size} size */
  fit(size = this.#size) {
    this.#size = size;
    const [zoom, free] = [this.#fittingZoom(), this.freeArea()];
    this.moveTo(free.x + (free.width - size.width * zoom) / 2, free.y + (free.height - size.height * zoom) / 2, zoom);
    this.prefersFit = true;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} zoom
   */
  moveTo(x, y, zoom) {
    Object.assign(this, { x, y, zoom, prefersFit: false });
    this.#wantedZoom = zoom;
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    this.onMove();
    if (!this.sheet.classList.contains("moving")) this.#settle();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  panBy(dx, dy) {
    this.moveTo(this.x + dx, this.y + dy, this.zoom);
  }

  /** @param {number} factor */
  zoomBy(factor, aboutX = this.stage.clientWidth / 2, aboutY = this.stage.clientHeight / 2) {
    const zoom = Math.min(Math.max(this.zoom * factor, this.#fittingZoom() / 2), MOST_ZOOM);
    const growth = zoom / this.zoom;
    this.moveTo(aboutX - (aboutX - this.x) * growth, aboutY - (aboutY - this.y) * growth, zoom);
  }

  /**
   * Brings a frame out from under the panels or in from the edge.
   * @param {Box} frame
   * @param {Box[]} neighbours They come too, if all can be read at once.
   * @param {boolean} readable Whether to also come close enough to read.
   */
  reveal(frame, neighbours, readable) {
    const shownHeadings = () => this.headings.filter((strip) => !strip.hasAttribute("hidden")).length;
    const before = shownHeadings();
    this.#bringIn(frame, neighbours, readable);
    if (shownHeadings() > before) this.#bringIn(frame, neighbours, readable);
  }

  /**
   * @param {Box} frame
   * @param {Box[]} neighbours
   * @param {boolean} readable
   */
  #bringIn(frame, neighbours, readable) {
    const free = this.freeArea(REVEAL_MARGIN, [...this.overlays, ...this.headings]);
    /** @param {Size} size */
    const fitting = ({ width, height }) => Math.min(free.width / width, free.height / height);
    const together = bounds([frame, ...neighbours]);
    // A picture that fits the window may shrink a little further, to make way for the panel.
    const least = readable ? LEAST_READABLE_ZOOM : Math.min(this.zoom, LEAST_READABLE_ZOOM) * (2 / 3);
    const box = fitting(together) >= least ? together : frame;
    const comesCloser = readable && this.#wantedZoom < LEAST_READABLE_ZOOM;
    const wantedZoom = comesCloser ? READING_ZOOM : this.#wantedZoom;
    const zoom = Math.min(readable ? wantedZoom : this.zoom, fitting(box));
    /**
     * @param {"x" | "y"} axis
     * @param {"width" | "height"} size
     */
    const place = (axis, size) => {
      const [first, last] = [free[axis], free[axis] + free[size] - box[size] * zoom];
      const now = this[axis] + box[axis] * this.zoom;
      return (comesCloser ? (first + last) / 2 : Math.min(Math.max(now, first), last)) - box[axis] * zoom;
    };
    const [x, y] = [place("x", "width"), place("y", "height")];
    if (zoom > 0 && Math.hypot(x - this.x, y - this.y, (zoom - this.zoom) * 1000) > 1) {
      const prefersFit = this.prefersFit && !comesCloser;
      this.moveTo(x, y, zoom);
      this.prefersFit = prefersFit;
      this.#wantedZoom = wantedZoom;
    }
  }

  /**
   * Where a part of the picture is on the stage.
   * @param {Box} box
   */
  onStage({ x, y, width, height }) {
    const { zoom } = this;
    return { x: this.x + x * zoom, y: this.y + y * zoom, width: width * zoom, height: height * zoom };
  }

  /** @param {Box} box */
  sees(box) {
    return overlap(this.onStage(box), this.freeArea(REVEAL_MARGIN));
  }

  // Of the stage, what no panel hides.
  freeArea(margin = 0, overlays = this.overlays) {
    const stage = this.stage.getBoundingClientRect();
    let { left, top, right, bottom } = stage;
    const boxes = overlays.map((overlay) => overlay.getBoundingClientRect());
    for (const box of boxes.filter(({ width }) => width)) {
      const isFullWidth = box.width > stage.width * 0.9;
      if (isFullWidth && box.bottom > stage.bottom - 1) bottom = box.top;
      else if (isFullWidth) top = Math.max(top, box.bottom);
      else if (box.left > stage.left + stage.width / 3) right = box.left;
      else left = Math.max(left, box.right);
    }
    const [x, y] = [left - stage.left + margin, top - stage.top + margin];
    return { x, y, width: right - left - 2 * margin, height: bottom - top - 2 * margin };
  }

  // During a gesture the browser moves a bitmap, and it draws sharply again afterwards.
  markMoving() {
    this.sheet.classList.add("moving");
    clearTimeout(this.#settleTimer);
    this.#settleTimer = setTimeout(() => this.#settle(), SETTLE_MILLISECONDS);
  }

  #fittingZoom() {
    const { width, height } = this.freeArea();
    return Math.max(Math.min(width / this.#size.width, height / this.#size.height, MOST_FITTING_ZOOM), 0) || 1;
  }

  #settle() {
    const { x, y, zoom, stage } = this;
    this.sheet.classList.remove("moving");
    const [width, height] = [stage.clientWidth / zoom, stage.clientHeight / zoom];
    this.onSettle({ x: -x / zoom, y: -y / zoom, width, height, zoom });
  }
}
