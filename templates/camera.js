// Pan and zoom, by mouse, touch and keyboard.

const MOST_ZOOM = 4;
const ZOOM_STEP = 1.3;
const KEY_STEP = 80;
const TAP_SLACK = 5;
const LEAST_READABLE_ZOOM = 0.4;
const READING_ZOOM = 0.9;
const EDGE = 16;

function bounds(frames) {
  const [x, y] = [Math.min(...frames.map((frame) => frame.x)), Math.min(...frames.map((frame) => frame.y))];
  const width = Math.max(...frames.map((frame) => frame.x + frame.width)) - x;
  return { x, y, width, height: Math.max(...frames.map((frame) => frame.y + frame.height)) - y };
}

class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  // Until the user moves it, the picture follows the window's size.
  isFitted = true;
  // Whether it left the fitted view only to reveal something.
  #isOnLoan = false;
  #pointers = new Map();
  #travel = 0;
  #settling;
  #size = { width: 1, height: 1 };

  // `covers` may lie over the stage. `onTap` gets what was under a pointer that hardly moved, and `onRest`
  // the part of the picture that is in view once it has stopped moving.
  constructor(stage, sheet, { covers, onTap, onRest }) {
    Object.assign(this, { stage, sheet, covers, onRest });
    stage.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    // The first click of two may move the picture, so that the second would land on something else.
    const isTap = ({ detail }) => !detail || (detail === 1 && this.#travel < TAP_SLACK);
    stage.addEventListener("click", (event) => isTap(event) && onTap(event.target));
    // Chromium would else take a flick for a fling, and swallow the next tap as the one that stops it.
    const claim = (event) => this.#travel >= TAP_SLACK && event.preventDefault();
    stage.addEventListener("touchmove", claim, { passive: false });
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    addEventListener("resize", () => (this.isFitted ? this.fit() : this.#rest()));
  }

  fit(size = this.#size) {
    this.#size = size;
    const [zoom, free] = [this.#fittingZoom(), this.#freeArea(0)];
    this.moveTo(free.x + (free.width - size.width * zoom) / 2, free.y + (free.height - size.height * zoom) / 2, zoom);
    this.isFitted = true;
  }

  // After a panel has come or gone. A view that the user chose stays.
  refit() {
    if (this.isFitted || this.#isOnLoan) this.fit();
  }

  moveTo(x, y, zoom) {
    Object.assign(this, { x, y, zoom, isFitted: false });
    this.#isOnLoan = false;
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    if (!this.sheet.classList.contains("moving")) this.#rest();
  }

  zoomBy(factor, aboutX = this.stage.clientWidth / 2, aboutY = this.stage.clientHeight / 2) {
    const zoom = Math.min(Math.max(this.zoom * factor, this.#fittingZoom() / 2), MOST_ZOOM);
    const growth = zoom / this.zoom;
    this.moveTo(aboutX - (aboutX - this.x) * growth, aboutY - (aboutY - this.y) * growth, zoom);
  }

  // Brings a frame out from under the panels or in from the edge, with its `company` if they can all be read
  // at once. With `readable`, it also comes close enough to read.
  reveal(frame, company, readable) {
    const free = this.#freeArea(EDGE);
    const fitting = ({ width, height }) => Math.min(free.width / width, free.height / height);
    const together = bounds([frame, ...company]);
    const least = readable ? LEAST_READABLE_ZOOM : Math.min(this.zoom, LEAST_READABLE_ZOOM);
    const box = fitting(together) >= least ? together : frame;
    const comesCloser = readable && this.zoom < LEAST_READABLE_ZOOM;
    const zoom = Math.min(comesCloser ? READING_ZOOM : this.zoom, fitting(box));
    const place = (axis, size) => {
      const [first, last] = [free[axis], free[axis] + free[size] - box[size] * zoom];
      const now = this[axis] + box[axis] * this.zoom;
      return (comesCloser ? (first + last) / 2 : Math.min(Math.max(now, first), last)) - box[axis] * zoom;
    };
    const [x, y] = [place("x", "width"), place("y", "height")];
    if (zoom > 0 && Math.hypot(x - this.x, y - this.y, (zoom - this.zoom) * 1000) > 1) {
      const isOnLoan = !comesCloser && (this.isFitted || this.#isOnLoan);
      this.moveTo(x, y, zoom);
      this.#isOnLoan = isOnLoan;
    }
  }

  // Whether the key was one of the camera's.
  press(key) {
    const pan = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[key];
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

  // Of the stage, what no panel covers.
  #freeArea(edge) {
    const stage = this.stage.getBoundingClientRect();
    let { left, top, right, bottom } = stage;
    for (const box of this.covers.map((cover) => cover.getBoundingClientRect()).filter(({ width }) => width)) {
      const isFullWidth = box.width > stage.width * 0.9;
      if (isFullWidth && box.top > stage.top + 1) bottom = box.top;
      else if (isFullWidth) top = box.bottom;
      else if (box.left > stage.left + stage.width / 3) right = box.left;
      else left = box.right;
    }
    const [x, y] = [left - stage.left + edge, top - stage.top + edge];
    return { x, y, width: right - left - 2 * edge, height: bottom - top - 2 * edge };
  }

  #rest() {
    const { x, y, zoom, stage } = this;
    this.sheet.classList.remove("moving");
    this.onRest({ x: -x / zoom, y: -y / zoom, width: stage.clientWidth / zoom, height: stage.clientHeight / zoom, zoom });
  }

  #press(event) {
    if (event.button) return;
    if (!this.#pointers.size) this.#travel = 0;
    this.#pointers.set(event.pointerId, event);
  }

  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    if (!event.buttons) return void this.#pointers.delete(event.pointerId); // It was released outside a frame.
    const other = [...this.#pointers.values()].find((pointer) => pointer.pointerId !== event.pointerId);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    this.#pointers.set(event.pointerId, event);
    this.#travel += Math.hypot(dx, dy);
    if (this.#travel < TAP_SLACK) return;
    this.#keepMoving();
    this.moveTo(this.x + dx / this.#pointers.size, this.y + dy / this.#pointers.size, this.zoom);
    if (other) {
      const reach = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
      this.#zoomAt(reach(event) / reach(last), (event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2);
    }
  }

  #wheel(event) {
    event.preventDefault();
    this.#keepMoving();
    // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    this.#zoomAt(Math.exp(-Math.max(-150, Math.min(pixels, 150)) / 500), event.clientX, event.clientY);
  }

  #zoomAt(factor, clientX, clientY) {
    const { left, top } = this.stage.getBoundingClientRect();
    this.zoomBy(factor, clientX - left, clientY - top);
  }

  // During a gesture the browser moves a bitmap, and it draws sharply again afterwards.
  #keepMoving() {
    this.sheet.classList.add("moving");
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#rest(), 150);
  }
}
