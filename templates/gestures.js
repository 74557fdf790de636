// Drags, pinches, taps and the wheel.

import { distance } from "./geometry.js";

/** @import { Camera } from "./camera.js" */

const MOST_TAP_DISTANCE = 5;

export class Gestures {
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #dragDistance = 0;
  /** @type {Element | null} */
  #pressed = null;
  #camera;

  /**
   * @param {Camera} camera
   * @param {(target: Element) => void} onTap Gets what was under a pointer that hardly moved.
   */
  constructor(camera, onTap) {
    this.#camera = camera;
    this.onTap = onTap;
  }

  listen() {
    const { stage } = this.#camera;
    stage.addEventListener("pointerdown", (event) => this.#startDrag(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    // The first click of two may move the picture, so that the second would land on something else.
    stage.addEventListener("click", ({ detail, target }) => {
      const isTap = !detail || (detail === 1 && this.#dragDistance < MOST_TAP_DISTANCE);
      // A browser moves a finger's tap to a small control close by, even from one that was hit.
      const exact = detail && this.#pressed?.closest("svg [tabindex]") ? this.#pressed : target;
      if (isTap && exact instanceof Element) this.onTap(exact);
    });
    // Chromium would else take a flick for a fling, and swallow the next tap as the one that stops it.
    /** @param {TouchEvent} event */
    const preventFling = (event) => this.#dragDistance >= MOST_TAP_DISTANCE && event.preventDefault();
    stage.addEventListener("touchmove", preventFling, { passive: false });
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** @param {PointerEvent} event */
  #startDrag(event) {
    if (event.button) return;
    if (!this.#pointers.size) this.#dragDistance = 0;
    this.#pressed = event.pointerType === "touch" ? document.elementFromPoint(event.clientX, event.clientY) : null;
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
    this.#camera.markMoving();
    this.#camera.panBy(dx / this.#pointers.size, dy / this.#pointers.size);
    if (other) {
      const [middleX, middleY] = [(event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2];
      this.#zoomAt((distance(event, other) || 1) / (distance(last, other) || 1), middleX, middleY);
    }
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    this.#camera.markMoving();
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
    const { left, top } = this.#camera.stage.getBoundingClientRect();
    this.#camera.zoomBy(factor, clientX - left, clientY - top);
  }
}
