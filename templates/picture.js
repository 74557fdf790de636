// One view's SVG. All that is known of its cards and links comes from their data attributes.

const CARDS = "g[data-loop], g[data-system]";
// Laying out text is what makes a large picture slow, so there only the cards that can be read keep theirs.
const MOST_CARDS_IN_FULL = 400;
const LEAST_ZOOM_FOR_DETAIL = 0.22;

// Loading its icons takes long too, so they follow in batches once it is up.
const ICONS_AT_ONCE = 20;

const parsed = (innerHTML) => Object.assign(document.createElement("template"), { innerHTML }).content;
const keyOf = ({ dataset }) => (dataset.loop ? `loop:${dataset.loop}` : `system:${dataset.system}`);
const endsOf = ({ dataset }) => [`loop:${dataset.linkLoop}`, `system:${dataset.linkSystem}`];

// A card's or a badge's frame in the picture's own units, read from attributes so that nothing is laid out.
function frameOf(group) {
  const rect = group.querySelector("rect");
  let [x, y, width, height, radius] = ["x", "y", "width", "height", "rx"].map((name) => +rect.getAttribute(name));
  for (let outer = group; outer.localName === "g"; outer = outer.parentNode) {
    const [, dx = 0, dy = 0] = /translate\((\S+) (\S+?)\)/.exec(outer.getAttribute("transform")) ?? [];
    [x, y] = [x + +dx, y + +dy];
  }
  return { x, y, width, height, radius };
}

function outline({ x, y, width, height, radius }, margin) {
  const r = radius + margin;
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  const corner = (dx, dy) => `a${r},${r} 0 0 1 ${dx * r},${dy * r}`;
  const sides = [`h${across}`, corner(1, 1), `v${down}`, corner(-1, 1), `h${-across}`, corner(-1, -1), `v${-down}`];
  return `M${x + radius},${y - margin}${sides.join("")}${corner(1, -1)}z`;
}

class Picture {
  cards = new Map();
  #frames = new Map();
  #links = new Map();
  #badges = new Map();
  #details = new Map();
  #waitingIcons;

  constructor(markup) {
    const isLarge = markup.match(/<g data-(?:loop|system)=/g)?.length > MOST_CARDS_IN_FULL;
    this.svg = parsed(isLarge ? markup.replaceAll('xlink:href="data:', 'data-href="data:') : markup).firstElementChild;
    this.#waitingIcons = [...this.svg.querySelectorAll("image[data-href]")];
    requestAnimationFrame(() => setTimeout(() => this.#loadIcons(ICONS_AT_ONCE)));
    [this.width, this.height] = ["width", "height"].map((name) => +this.svg.getAttribute(name));
    this.svg.setAttribute("role", "group");
    const add = (lists, key, item) => (lists.get(key) ?? lists.set(key, []).get(key)).push(item);
    for (const link of this.svg.querySelectorAll("g[data-link]")) {
      for (const end of endsOf(link)) add(this.#links, end, link);
      if (link.hasAttribute("data-badge")) this.#frames.set(link, frameOf(link));
      if (link.closest(CARDS)) add(this.#badges, link.closest(CARDS), link);
    }
    for (const card of this.svg.querySelectorAll(CARDS)) {
      this.cards.set(keyOf(card), card);
      this.#frames.set(card, frameOf(card));
      card.setAttribute("tabindex", "0");
      card.setAttribute("role", "button");
      card.setAttribute("aria-label", `${card.firstElementChild.textContent}, ${keyOf(card).split(":")[0]}`);
      // The first two are its title and its frame.
      if (isLarge) this.#details.set(card, [...card.children].slice(2));
    }
    this.showDetails(null);
  }

  #loadIcons(most) {
    for (const image of this.#waitingIcons.splice(0, most)) {
      image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", image.dataset.href);
      delete image.dataset.href;
    }
    if (this.#waitingIcons.length) setTimeout(() => this.#loadIcons(most));
  }

  frame(key) {
    return this.#frames.get(this.cards.get(key));
  }

  // `area` is what the window shows of the picture. Returns whether it is too far away for any detail.
  showDetails(area) {
    const meets = ({ x, y, width, height }) =>
      x < area.x + area.width && area.x < x + width && y < area.y + area.height && area.y < y + height;
    for (const [card, details] of this.#details) {
      const isWanted = area?.zoom >= LEAST_ZOOM_FOR_DETAIL && meets(this.#frames.get(card));
      if (isWanted === Boolean(details[0].parentNode)) continue;
      if (isWanted) card.append(...details);
      else card.replaceChildren(card.children[0], card.children[1]);
    }
    return this.#details.size > 0 && area?.zoom < LEAST_ZOOM_FOR_DETAIL;
  }

  // A card, its links whether lines or badges, and the cards at their other ends.
  around(key) {
    const links = this.#links.get(key) ?? [];
    return { keys: new Set([key, ...links.flatMap(endsOf)]), links };
  }

  // Some cards, and the links among them.
  among(keys) {
    const links = [...keys].flatMap((key) => (key.startsWith("loop:") && this.#links.get(key)) || []);
    return { keys, links: links.filter((link) => endsOf(link).every((end) => keys.has(end))) };
  }

  // Path data for a sheet over the picture, with a hole for each lit card and cell. Under the even-odd
  // rule, the outline of a badge that is not lit closes its part of the hole again.
  veil({ keys, links }) {
    const cards = [...keys].map((key) => this.cards.get(key)).filter(Boolean);
    const litBadges = new Set(links.filter((link) => this.#frames.has(link)));
    const onCards = new Set(cards.flatMap((card) => this.#badges.get(card) ?? []));
    const odd = [...litBadges, ...onCards].filter((badge) => litBadges.has(badge) !== onCards.has(badge));
    const holes = [...cards, ...odd].map((group) => outline(this.#frames.get(group), 1.5));
    return `M0,0h${this.width}v${this.height}H0z${holes.join("")}`;
  }

  // Copies of the lit lines, to lay over the veil.
  lines({ links }) {
    return links.filter((link) => !this.#frames.has(link)).map((line) => {
      const copy = document.createElementNS(this.svg.namespaceURI, "g");
      copy.setAttribute("transform", line.parentNode.getAttribute("transform"));
      copy.append(...[...line.querySelectorAll("path")].map((path) => path.cloneNode()));
      return copy;
    });
  }

  // The picture as a file of its own, in the page's present colours.
  standalone() {
    this.#loadIcons(Infinity);
    const copy = this.svg.cloneNode(true);
    const colours = getComputedStyle(document.documentElement);
    copy.setAttribute("role", "img");
    for (const card of copy.querySelectorAll(CARDS)) {
      for (const name of ["tabindex", "role", "aria-label"]) card.removeAttribute(name);
      const details = this.#details.get(this.cards.get(keyOf(card)));
      if (details && !details[0].parentNode) card.append(...details.map((detail) => detail.cloneNode(true)));
    }
    for (const name of ["fill", "stroke"]) {
      for (const shape of copy.querySelectorAll(`[${name}^="var("]`)) {
        shape.setAttribute(name, colours.getPropertyValue(shape.getAttribute(name).slice(4, -1)).trim());
      }
    }
    return new XMLSerializer().serializeToString(copy);
  }
}
