// Pan and zoom, by mouse, touch and keyboard.

/** @typedef {{ width: number, height: number }} Size */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {Box & { zoom: number }} VisibleArea The part of the picture that is in view, in its own units. */

const MOST_ZOOM = 4;
const ZOOM_STEP = 1.3;
const KEY_STEP = 80;
const MOST_TAP_DISTANCE = 5;
const LEAST_READABLE_ZOOM = 0.4;
const READING_ZOOM = 0.9;
const REVEAL_MARGIN = 16;
/** @type {Partial<Record<string, [number, number]>>} */
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Partial<Record<string, number>>} */
const ZOOM_KEYS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

/** @param {Box[]} frames */
function bounds(frames) {
  const [x, y] = [Math.min(...frames.map((frame) => frame.x)), Math.min(...frames.map((frame) => frame.y))];
  const width = Math.max(...frames.map((frame) => frame.x + frame.width)) - x;
  return { x, y, width, height: Math.max(...frames.map((frame) => frame.y + frame.height)) - y };
}

export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  // Until the user moves it, the picture follows the window's size.
  isFitted = true;
  // Whether it left the fitted view only to reveal something, and so goes back when the panel closes.
  #returnsToFit = false;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #dragDistance = 0;
  #settleTimer = 0;
  #size = { width: 1, height: 1 };

  /**
   * @param {HTMLElement} stage The window onto the picture.
   * @param {HTMLElement} sheet What holds the picture, and is moved.
   * @param {object} options
   * @param {Element[]} options.overlays The panels that may lie over the stage.
   * @param {(target: Element) => void} options.onTap Gets what was under a pointer that hardly moved.
   * @param {(area: VisibleArea) => void} options.onSettle Called once the picture has stopped moving.
   */
  constructor(stage, sheet, { overlays, onTap, onSettle }) {
    this.stage = stage;
    this.sheet = sheet;
    this.overlays = overlays;
    this.onSettle = onSettle;
    stage.addEventListener("pointerdown", (event) => this.#startDrag(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    // The first click of two may move the picture, so that the second would land on something else.
    stage.addEventListener("click", ({ detail, target }) => {
      const isTap = !detail || (detail === 1 && this.#dragDistance < MOST_TAP_DISTANCE);
      if (isTap && target instanceof Element) onTap(target);
    });
    // Chromium would else take a flick for a fling, and swallow the next tap as the one that stops it.
    /** @param {TouchEvent} event */
    const preventFling = (event) => this.#dragDistance >= MOST_TAP_DISTANCE && event.preventDefault();
    stage.addEventListener("touchmove", preventFling, { passive: false });
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    addEventListener("resize", () => (this.isFitted ? this.fit() : this.#settle()));
  }

  /** @param {Size} size */
  fit(size = this.#size) {
    this.#size = size;
    const [zoom, free] = [this.#fittingZoom(), this.#freeArea(0)];
    this.moveTo(free.x + (free.width - size.width * zoom) / 2, free.y + (free.height - size.height * zoom) / 2, zoom);
    this.isFitted = true;
  }

  // After a panel has come or gone. A view that the user chose stays.
  refit() {
    if (this.isFitted || this.#returnsToFit) this.fit();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} zoom
   */
  moveTo(x, y, zoom) {
    Object.assign(this, { x, y, zoom, isFitted: false });
    this.#returnsToFit = false;
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    if (!this.sheet.classList.contains("moving")) this.#settle();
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
    const free = this.#freeArea(REVEAL_MARGIN);
    /** @param {Size} size */
    const fitting = ({ width, height }) => Math.min(free.width / width, free.height / height);
    const together = bounds([frame, ...neighbours]);
    const least = readable ? LEAST_READABLE_ZOOM : Math.min(this.zoom, LEAST_READABLE_ZOOM);
    const box = fitting(together) >= least ? together : frame;
    const comesCloser = readable && this.zoom < LEAST_READABLE_ZOOM;
    const zoom = Math.min(comesCloser ? READING_ZOOM : this.zoom, fitting(box));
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
      const returnsToFit = !comesCloser && (this.isFitted || this.#returnsToFit);
      this.moveTo(x, y, zoom);
      this.#returnsToFit = returnsToFit;
    }
  }

  /**
   * Returns whether the key was one of the camera's.
   * @param {string} key
   */
  handleKey(key) {
    const pan = PAN_KEYS[key];
    const factor = ZOOM_KEYS[key];
    if (pan) this.moveTo(this.x + pan[0] * KEY_STEP, this.y + pan[1] * KEY_STEP, this.zoom);
    else if (factor) this.zoomBy(factor);
    else if (key === "0") this.fit();
    else return false;
    return true;
  }

  #fittingZoom() {
    const { width, height } = this.#freeArea(0);
    return Math.max(Math.min(width / this.#size.width, height / this.#size.height, 1.25), 0) || 1;
  }

  /**
   * Of the stage, what no panel hides.
   * @param {number} edge
   */
  #freeArea(edge) {
    const stage = this.stage.getBoundingClientRect();
    let { left, top, right, bottom } = stage;
    const boxes = this.overlays.map((overlay) => overlay.getBoundingClientRect());
    for (const box of boxes.filter(({ width }) => width)) {
      const isFullWidth = box.width > stage.width * 0.9;
      if (isFullWidth && box.top > stage.top + 1) bottom = box.top;
      else if (isFullWidth) top = box.bottom;
      else if (box.left > stage.left + stage.width / 3) right = box.left;
      else left = box.right;
    }
    const [x, y] = [left - stage.left + edge, top - stage.top + edge];
    return { x, y, width: right - left - 2 * edge, height: bottom - top - 2 * edge };
  }

  #settle() {
    const { x, y, zoom, stage } = this;
    this.sheet.classList.remove("moving");
    const [width, height] = [stage.clientWidth / zoom, stage.clientHeight / zoom];
    this.onSettle({ x: -x / zoom, y: -y / zoom, width, height, zoom });
  }

  /** @param {PointerEvent} event */
  #startDrag(event) {
    if (event.button) return;
    if (!this.#pointers.size) this.#dragDistance = 0;
    this.#pointers.set(event.pointerId, event);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    if (!event.buttons) {
      this.#pointers.delete(event.pointerId); // It was released outside a frame.
      return;
    }
    const other = [...this.#pointers.values()].find((pointer) => pointer.pointerId !== event.pointerId);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    this.#pointers.set(event.pointerId, event);
    this.#dragDistance += Math.hypot(dx, dy);
    if (this.#dragDistance < MOST_TAP_DISTANCE) return;
    this.#markMoving();
    this.moveTo(this.x + dx / this.#pointers.size, this.y + dy / this.#pointers.size, this.zoom);
    if (other) {
      /** @param {PointerEvent} pointer */
      const distance = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
      const [middleX, middleY] = [(event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2];
      this.#zoomAt(distance(event) / distance(last), middleX, middleY);
    }
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    this.#markMoving();
    // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    this.#zoomAt(Math.exp(-Math.max(-150, Math.min(pixels, 150)) / 500), event.clientX, event.clientY);
  }

  /**
   * @param {number} factor
   * @param {number} clientX
   * @param {number} clientY
   */
  #zoomAt(factor, clientX, clientY) {
    const { left, top } = this.stage.getBoundingClientRect();
    this.zoomBy(factor, clientX - left, clientY - top);
  }

  // During a gesture the browser moves a bitmap, and it draws sharply again afterwards.
  #markMoving() {
    this.sheet.classList.add("moving");
    clearTimeout(this.#settleTimer);
    this.#settleTimer = setTimeout(() => this.#settle(), 150);
  }
}
