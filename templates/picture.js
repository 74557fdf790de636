// One view's SVG. All that is known of its cards and links comes from their data attributes.

import { parsed, required, shape } from "./dom.js";
import { distance, frameOf, middleOf, nearestIn, originOf, outline, overlap } from "./geometry.js";

/** @import { VisibleArea } from "./camera.js" */
/** @import { Frame } from "./geometry.js" */
/**
 * Cards by key, such as `loop:triage`; links; and the steps of ways, each from one key to another.
 * @typedef {{ keys: Set<string>, links: SVGElement[], steps?: string[][] }} Highlight
 */

const CARDS = "g[data-loop], g[data-system], g[data-group]";
// Laying out text is what makes a large picture slow, so there only the cards that can be read keep theirs.
const MOST_CARDS_IN_FULL = 400;
const LEAST_ZOOM_FOR_DETAIL = 0.22;
// Loading its icons takes long too, so they follow in batches once it is up.
const ICONS_AT_ONCE = 20;
const BOW = 0.25;

/** @param {SVGElement} card */
export function keyOf({ dataset }) {
  if (dataset.group !== undefined) return `group:${dataset.group}`;
  return dataset.system ? `system:${dataset.system}` : `loop:${dataset.loop ?? dataset.member}`;
}

/** @param {SVGElement} link */
export const endsOf = ({ dataset }) => [
  dataset.linkLoop ? `loop:${dataset.linkLoop}` : `group:${dataset.linkGroup}`,
  dataset.linkSystem ? `system:${dataset.linkSystem}` : `group:${dataset.linkToGroup}`,
];

/**
 * The card that an element is, or is part of.
 * @param {Element} element
 * @returns {SVGElement | null}
 */
export const cardAround = (element) => element.closest(`${CARDS}, g[data-member]`);

/**
 * The line, badge or cell that an element is, or is part of.
 * @param {Element} element
 * @returns {SVGElement | null}
 */
export const linkAround = (element) => element.closest("g[data-link]");

/**
 * A badge that lies on no card is a cell of the matrix.
 * @param {SVGElement} link
 */
export const isCell = (link) => link.hasAttribute("data-badge") && !cardAround(link);

/**
 * @param {Element} svg
 * @param {string} selector
 */
const shapesIn = (svg, selector) => /** @type {SVGElement[]} */ ([...svg.querySelectorAll(selector)]);

/** @param {Element} group */
const placeOf = (group) => ({ transform: `translate(${originOf(group).x} ${originOf(group).y})` });

/** @param {Element} group */
const titleOf = (group) => group.children[0].textContent;

/**
 * @param {SVGElement} group
 * @param {string} label
 */
function makeButton(group, label) {
  group.setAttribute("tabindex", "0");
  group.setAttribute("role", "button");
  group.setAttribute("aria-label", label);
}

/** @type {<Key>(lists: Map<Key, SVGElement[]>, key: Key, item: SVGElement) => unknown} */
const addTo = (lists, key, item) => lists.get(key)?.push(item) ?? lists.set(key, [item]);

export class Picture {
  /** @type {Map<string, SVGElement>} By key. */
  cards = new Map();
  /** @type {Map<SVGElement, Frame>} Of each card and badge. */
  #frames = new Map();
  /** @type {Map<string, SVGElement[]>} By the key of either end. */
  #links = new Map();
  /** @type {Map<SVGElement, SVGElement[]>} By the card that they lie on. */
  #badges = new Map();
  /** @type {Map<SVGElement, Element[]>} In a large picture, what each card shows only from close by. */
  #details = new Map();
  #waitingIcons;

  /** @param {string} markup */
  constructor(markup, isMatrix = false) {
    this.isMatrix = isMatrix;
    const isLarge = (markup.match(/<g data-(?:loop|system)=/g) ?? []).length > MOST_CARDS_IN_FULL;
    const fragment = parsed(isLarge ? markup.replaceAll('xlink:href="data:', 'data-href="data:') : markup);
    this.svg = required(fragment.firstElementChild);
    this.#waitingIcons = shapesIn(this.svg, "image[data-href]");
    requestAnimationFrame(() => setTimeout(() => this.#loadIcons(ICONS_AT_ONCE)));
    this.width = Number(this.svg.getAttribute("width"));
    this.height = Number(this.svg.getAttribute("height"));
    this.svg.setAttribute("role", "group");
    for (const link of shapesIn(this.svg, "g[data-link]")) {
      for (const end of endsOf(link)) addTo(this.#links, end, link);
      if (link.hasAttribute("data-badge")) this.#frames.set(link, frameOf(link));
      const card = cardAround(link);
      if (card) addTo(this.#badges, card, link);
      else if (isCell(link)) makeButton(link, titleOf(link));
    }
    for (const card of shapesIn(this.svg, CARDS)) {
      this.addCard(card);
      // The first two are its title and its frame.
      if (isLarge) this.#details.set(card, [...card.children].slice(2));
    }
    this.showDetails(null);
  }

  /** @param {SVGElement} card */
  addCard(card) {
    this.cards.set(keyOf(card), card);
    this.#frames.set(card, frameOf(card));
    makeButton(card, `${titleOf(card)}, ${keyOf(card).split(":")[0]}`);
  }

  /** @param {number} most */
  #loadIcons(most) {
    for (const image of this.#waitingIcons.splice(0, most)) {
      image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", required(image.dataset.href));
      delete image.dataset.href;
    }
    if (this.#waitingIcons.length) setTimeout(() => this.#loadIcons(most));
  }

  /** @param {string} key */
  frame(key) {
    const card = this.cards.get(key);
    return card && this.#frames.get(card);
  }

  /**
   * A line has none.
   * @param {SVGElement} group
   */
  frameAround(group) {
    return this.#frames.get(group);
  }

  /**
   * The lines, badges or cells that join two cards.
   * @param {string} one
   * @param {string} other
   */
  linksBetween(one, other) {
    const [loop, system] = one.startsWith("system:") ? [other, one] : [one, other];
    return (this.#links.get(loop) ?? []).filter((link) => endsOf(link).includes(system));
  }

  /**
   * Returns whether the picture is too far away for any detail.
   * @param {VisibleArea | null} area
   */
  showDetails(area) {
    const isClose = area !== null && area.zoom >= LEAST_ZOOM_FOR_DETAIL;
    for (const [card, details] of this.#details) {
      const isWanted = isClose && overlap(area, required(this.#frames.get(card)));
      if (isWanted === Boolean(details[0].parentNode)) continue;
      if (isWanted) card.append(...details);
      else card.replaceChildren(card.children[0], card.children[1]);
    }
    return this.#details.size > 0 && area !== null && !isClose;
  }

  /**
   * Some cards, their links whether lines or badges, and the cards at the other ends.
   * @param {string[]} keys
   * @returns {Highlight}
   */
  around(keys) {
    const links = [...new Set(keys.flatMap((key) => this.#links.get(key) ?? []))];
    return { keys: new Set([...keys, ...links.flatMap(endsOf)]), links };
  }

  /**
   * Two cards, and what joins them.
   * @type {(one: string, other: string) => Highlight}
   */
  between(one, other) {
    return { keys: new Set([one, other]), links: this.linksBetween(one, other) };
  }

  /**
   * The cards and steps of some ways, with the badges and cells that say the same as a step.
   * @param {string[][]} allSteps
   * @returns {Highlight}
   */
  along(allSteps) {
    const steps = [...new Map(allSteps.map((step) => [step.join(), step])).values()];
    const links = steps.flatMap(([from, to]) => {
      const against = from.startsWith("loop:") ? "observe" : "act";
      return this.linksBetween(from, to).filter((link) => this.#frames.has(link) && link.dataset.link !== against);
    });
    return { keys: new Set(steps.flat()), links, steps };
  }

  /**
   * Some cards, and the links among them.
   * @param {Set<string>} keys
   * @returns {Highlight}
   */
  among(keys) {
    const links = [...keys].flatMap((key) => (key.startsWith("loop:") && this.#links.get(key)) || []);
    return { keys, links: links.filter((link) => endsOf(link).every((end) => keys.has(end))) };
  }

  /**
   * Path data for a layer that dims the picture, with a hole for each highlighted card and cell. Under the
   * even-odd rule, the outline of any other badge closes its part of the hole again.
   * @param {Highlight} highlight
   */
  dimmingPath({ keys, links }) {
    const cards = [...keys].map((key) => this.cards.get(key)).filter((card) => card !== undefined);
    const shown = new Set(links.filter((link) => this.#frames.has(link)));
    const onCards = new Set(cards.flatMap((card) => this.#badges.get(card) ?? []));
    const odd = [...shown, ...onCards].filter((badge) => shown.has(badge) !== onCards.has(badge));
    // The badges on a system's card are slices of one phrase, which stays whole.
    const cut = odd.filter((badge) => !cardAround(badge)?.dataset.system);
    const holes = [...cards, ...cut].map((group) => outline(required(this.#frames.get(group)), 1.5));
    return `M0,0h${this.width}v${this.height}H0z${holes.join("")}`;
  }

  /**
   * What lies over the dimming layer: copies of the highlighted lines with their labels, and an arrow for each step.
   * @param {Highlight} highlight
   */
  litLines({ links, steps = [] }) {
    const lines = links.filter((link) => !this.#frames.has(link));
    const copies = lines.map((line) => shape("g", placeOf(line), ...[...line.children].slice(1).map((part) => part.cloneNode(true))));
    return [...copies, ...steps.flatMap(([from, to]) => this.#arrow(from, to) ?? [])];
  }

  /**
   * It takes the route of the line between the two cards, if they have one. A trigger or a badge has none.
   * @type {(from: string, to: string) => SVGElement | undefined}
   */
  #arrow(from, to) {
    const [tail, head] = [this.frame(from), this.frame(to)];
    if (!tail || !head) return undefined;
    const line = this.linksBetween(from, to).find((link) => !this.#frames.has(link));
    if (line) {
      const [route, origin] = [required(line.querySelector("path")), originOf(line)];
      const [start, end] = [0, route.getTotalLength()].map((length) => {
        const { x, y } = route.getPointAtLength(length);
        return { x: origin.x + x, y: origin.y + y };
      });
      const isForward = distance(start, middleOf(tail)) + distance(end, middleOf(head)) < distance(start, middleOf(head)) + distance(end, middleOf(tail));
      return shape("path", { ...placeOf(line), d: required(route.getAttribute("d")), class: isForward ? "step" : "step back" });
    }
    // In the matrix it turns at the cell, and elsewhere it bows to one side, so that a step back lies apart.
    const [a, b] = [middleOf(tail), middleOf(head)];
    const cell = { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y) };
    const via = this.isMatrix ? cell : { x: (a.x + b.x + (b.y - a.y) * BOW) / 2, y: (a.y + b.y - (b.x - a.x) * BOW) / 2 };
    const [start, turn, end] = [nearestIn(tail, via), via, nearestIn(head, via)].map(({ x, y }) => `${x},${y}`);
    return shape("path", { d: `M${start} ${this.isMatrix ? "L" : "Q"}${turn} ${end}`, class: "step" });
  }

  // The picture as a file of its own, in the page's present colours.
  standalone() {
    this.#loadIcons(Infinity);
    const copy = /** @type {Element} */ (this.svg.cloneNode(true));
    const colours = getComputedStyle(document.documentElement);
    copy.setAttribute("role", "img");
    for (const button of shapesIn(copy, "[tabindex]")) {
      for (const name of ["tabindex", "role", "aria-label"]) button.removeAttribute(name);
    }
    for (const card of shapesIn(copy, CARDS)) {
      const details = this.#details.get(required(this.cards.get(keyOf(card))));
      if (details && !details[0].parentNode) card.append(...details.map((detail) => detail.cloneNode(true)));
    }
    for (const name of ["fill", "stroke"]) {
      for (const painted of copy.querySelectorAll(`[${name}^="var("]`)) {
        const variable = required(painted.getAttribute(name)).slice("var(".length, -1);
        painted.setAttribute(name, colours.getPropertyValue(variable).trim());
      }
    }
    return new XMLSerializer().serializeToString(copy);
  }
}
