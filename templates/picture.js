// One view's SVG. All that is known of its cards and links comes from their data attributes.

import { parsed, required } from "./dom.js";
import { frameOf, originOf, outline, overlap } from "./geometry.js";

/** @import { VisibleArea } from "./camera.js" */
/** @import { Frame } from "./geometry.js" */
/** @typedef {{ keys: Set<string>, links: SVGElement[] }} Highlight Cards by key, such as `loop:triage`, and links. */

const CARDS = "g[data-loop], g[data-system], g[data-group]";
// Laying out text is what makes a large picture slow, so there only the cards that can be read keep theirs.
const MOST_CARDS_IN_FULL = 400;
const LEAST_ZOOM_FOR_DETAIL = 0.22;
// Loading its icons takes long too, so they follow in batches once it is up.
const ICONS_AT_ONCE = 20;

/** @param {SVGElement} card */
export function keyOf({ dataset }) {
  if (dataset.group !== undefined) return `group:${dataset.group}`;
  return dataset.system ? `system:${dataset.system}` : `loop:${dataset.loop ?? dataset.member}`;
}

/** @param {SVGElement} link */
export const endsOf = ({ dataset }) => [
  dataset.linkLoop ? `loop:${dataset.linkLoop}` : `group:${dataset.linkGroup}`,
  `system:${dataset.linkSystem}`,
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

/**
 * @template Key
 * @param {Map<Key, SVGElement[]>} lists
 * @param {Key} key
 * @param {SVGElement} item
 */
function addTo(lists, key, item) {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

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
  constructor(markup) {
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
   * The cards of some paths, and the link from each to the next.
   * @param {string[][]} paths
   * @returns {Highlight}
   */
  along(paths) {
    const links = paths.flatMap((path) => path.slice(1).flatMap((key, before) => this.linksBetween(path[before], key)));
    return { keys: new Set(paths.flat()), links: [...new Set(links)] };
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
    const holes = [...cards, ...odd].map((group) => outline(required(this.#frames.get(group)), 1.5));
    return `M0,0h${this.width}v${this.height}H0z${holes.join("")}`;
  }

  /**
   * Copies of the highlighted lines with their labels, to lay over the dimming layer.
   * @param {Highlight} highlight
   */
  copiesOfLines({ links }) {
    return links.filter((link) => !this.#frames.has(link)).map((line) => {
      const copy = document.createElementNS(this.svg.namespaceURI, "g");
      const { x, y } = originOf(line);
      copy.setAttribute("transform", `translate(${x} ${y})`);
      copy.append(...[...line.children].slice(1).map((shape) => shape.cloneNode(true)));
      return copy;
    });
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
      for (const shape of copy.querySelectorAll(`[${name}^="var("]`)) {
        const variable = required(shape.getAttribute(name)).slice("var(".length, -1);
        shape.setAttribute(name, colours.getPropertyValue(variable).trim());
      }
    }
    return new XMLSerializer().serializeToString(copy);
  }
}
