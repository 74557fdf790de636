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

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A link that selects a card.
 * @param {string} key
 * @param {(Node | string)[]} children
 */
export const cardLink = (key, ...children) =>
  make("a", { href: `#card=${encodeURIComponent(key).replace("%3A", ":")}`, "data-card": key }, ...children);
