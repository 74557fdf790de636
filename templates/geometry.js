// Rectangles in a picture's own units. They are read from attributes, so that nothing is laid out.

import { required } from "./dom.js";

/** @typedef {{ width: number, height: number }} Size */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point & Size} Box */
/** @typedef {Box & { radius: number }} Frame The rounded rectangle of a card or a badge. */

/** @type {(a: Box, b: Box) => boolean} */
export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** @param {Box} box */
export const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

/** @type {(box: Box, to: Point) => Point} */
export const nearestIn = ({ x, y, width, height }, to) => ({
  x: Math.min(Math.max(to.x, x), x + width),
  y: Math.min(Math.max(to.y, y), y + height),
});

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Box[]} boxes */
export function bounds(boxes) {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

/**
 * Where a group's shapes count from, after its own shift and that of every group around it.
 * @param {Element} group
 */
export function originOf(group) {
  let [x, y] = [0, 0];
  for (let outer = group; outer.localName === "g"; outer = required(outer.parentElement)) {
    const [, dx = 0, dy = 0] = /translate\((\S+) (\S+?)\)/.exec(outer.getAttribute("transform") ?? "") ?? [];
    [x, y] = [x + Number(dx), y + Number(dy)];
  }
  return { x, y };
}

/**
 * @param {Element} group
 * @returns {Frame}
 */
export function frameOf(group) {
  const rect = required(group.querySelector("rect"));
  const [x, y, width, height, radius] = ["x", "y", "width", "height", "rx"].map((name) => Number(rect.getAttribute(name)));
  const origin = originOf(group);
  return { x: origin.x + x, y: origin.y + y, width, height, radius };
}

/**
 * Path data for a frame.
 * @param {Frame} frame
 * @param {number} margin
 */
export function outline({ x, y, width, height, radius }, margin) {
  const r = radius + margin;
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  /** @type {(dx: number, dy: number) => string} */
  const corner = (dx, dy) => `a${r},${r} 0 0 1 ${dx * r},${dy * r}`;
  const sides = [`h${across}`, corner(1, 1), `v${down}`, corner(-1, 1), `h${-across}`, corner(-1, -1), `v${-down}`];
  return `M${x + radius},${y - margin}${sides.join("")}${corner(1, -1)}z`;
}
