// Short ways to find and make elements.

/**
 * For what the page's markup always has. Returns it, or throws.
 * @template T
 * @param {T | null | undefined} value
 */
export function required(value) {
  if (value === null || value === undefined) throw new Error("The page lacks a part that its script needs.");
  return value;
}

/** @param {string} id */
export const byId = (id) => required(document.getElementById(id));

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {string} innerHTML */
export const parsed = (innerHTML) => Object.assign(document.createElement("template"), { innerHTML }).content;

/** @typedef {Record<string, string | number>} Attributes */

/** @type {<Made extends Element>(made: Made, attributes: Attributes, children: (Node | string)[]) => Made} */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const make = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Node[]) => SVGElement} */
export const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * A link that selects a card.
 * @param {string} key
 * @param {(Node | string)[]} children
 */
export const cardLink = (key, ...children) =>
  make("a", { href: `#card=${encodeURIComponent(key).replace("%3A", ":")}`, "data-card": key }, ...children);
