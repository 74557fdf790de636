// The page's state, which lives in the address so that a link or a reload brings it back, and its controls.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const root = document.documentElement;
const MOST_LISTED = 200;

const panels = new Map(all("[data-panel]").map((source) => [source.dataset.panel, source]));
const drawings = new Map(all("[data-picture]").map((source) => [source.dataset.picture, source]));
const pictures = new Map();
const searchables = new Map();
const fields = ["q", "owner", "tag", "trigger"].map(byId).filter(Boolean);
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const camera = new Camera(byId("stage"), byId("sheet"), {
  covers: [byId("panel"), byId("results")],
  onTap: tap,
  onRest: (area) => (byId("too-far").hidden = !picture.showDetails(area)),
});

let state = {};
let picture;
let matches = null;

function update(changes) {
  const [before, hadResults] = [state, !byId("results").hidden];
  state = { ...state, ...changes };
  if (!panels.has(state.card)) state.card = "";
  showTheme();
  showView();
  if (fields.some(({ id }) => state[id] !== before[id])) showMatches();
  if (state.card !== before.card) showPanel();
  if (!state.card && (before.card || hadResults === byId("results").hidden)) camera.refit();
  showLight();
  const address = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  try {
    history.replaceState(null, "", `#${address.toString().replaceAll("%3A", ":")}`);
  } catch {
    // A sandboxed frame has no address to keep.
  }
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) field.value = address.get(field.id) ?? "";
  for (const field of fields) if (field.selectedIndex < 0) field.selectedIndex = 0;
  const named = ["view", "theme", "card"].map((name) => [name, address.get(name) ?? ""]);
  update(Object.fromEntries([...named, ...fields.map(({ id, value }) => [id, value])]));
  revealSelection({ readable: true });
}

function showTheme() {
  const theme = state.theme || root.dataset.firstTheme || (darkSystem.matches ? "dark" : "light");
  if (root.dataset.theme !== theme) root.dataset.theme = theme;
  byId("theme").setAttribute("aria-pressed", theme === "dark");
}

function showView() {
  const name = drawings.has(state.view) ? state.view : root.dataset.firstView;
  if (!pictures.has(name)) pictures.set(name, new Picture(drawings.get(name).textContent));
  if (picture === pictures.get(name)) return;
  picture = pictures.get(name);
  camera.fit(picture);
  byId("picture").replaceChildren(picture.svg);
  for (const side of ["width", "height"]) byId("spotlight").setAttribute(side, picture[side]);
  for (const button of all("button[data-view]")) button.setAttribute("aria-pressed", button.dataset.view === name);
}

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function searchable(key) {
  if (!searchables.has(key)) {
    const { dataset, textContent } = panels.get(key);
    const texts = [...parsed(textContent).querySelectorAll("[data-searched]")].map((element) => element.textContent);
    const text = folded([...texts, dataset.keywords].join(" "));
    searchables.set(key, { name: texts[0], text, filters: JSON.parse(dataset.filters) });
  }
  return searchables.get(key);
}

function showMatches() {
  const words = folded(state.q).split(/\s+/).filter(Boolean);
  const filters = fields.filter(({ id }) => id !== "q" && state[id]);
  const passes = (values) => filters.every(({ id }) => values[id].includes(state[id]));
  const fits = ({ text, filters: own }) => words.every((word) => text.includes(word)) && own.some(passes);
  matches = words.length || filters.length ? [...panels.keys()].filter((key) => fits(searchable(key))) : null;
  byId("results").hidden = !matches;
  if (!matches) return;
  const isNamed = (key) => words.every((word) => folded(searchable(key).name).includes(word));
  matches = [...matches.filter(isNamed), ...matches.filter((key) => !isNamed(key))];
  const total = matches.length === 1 ? "1 match" : `${matches.length || "No"} matches`;
  byId("tally").textContent = matches.length > MOST_LISTED ? `First ${MOST_LISTED} of ${total}` : total;
  byId("results").querySelector("ul").replaceChildren(...matches.slice(0, MOST_LISTED).map(resultItem));
}

function resultItem(key) {
  const link = Object.assign(document.createElement("a"), { href: `#card=${key}`, textContent: searchable(key).name });
  Object.assign(link.dataset, { card: key, kind: key.split(":")[0] });
  const item = document.createElement("li");
  item.append(link);
  return item;
}

function showPanel() {
  byId("panel").hidden = !state.card;
  byId("details").replaceChildren(...(state.card ? [parsed(panels.get(state.card).textContent)] : []));
  byId("panel").scrollTop = 0;
}

function showLight() {
  const lit = state.card ? picture.around(state.card) : picture.among(new Set(matches ?? []));
  const focused = document.activeElement.matches(`:is(${CARDS}):focus-visible`) && keyOf(document.activeElement);
  const ring = (key, margin) => (picture.frame(key) ? outline(picture.frame(key), margin) : "");
  if (focused) lit.keys.add(focused);
  byId("veil").setAttribute("d", state.card || matches ? picture.veil(lit) : "");
  byId("lit-lines").replaceChildren(...picture.lines(lit));
  byId("selected").setAttribute("d", ring(state.card, 0));
  byId("focused").setAttribute("d", ring(focused, 6));
}

function revealSelection({ readable }) {
  if (!picture.frame(state.card)) return;
  const neighbours = [...picture.around(state.card).keys].map((key) => picture.frame(key)).filter(Boolean);
  camera.reveal(picture.frame(state.card), neighbours, readable);
}

function select(key, options) {
  update({ card: key });
  revealSelection(options);
}

function tap(target) {
  const badge = target.closest("g[data-badge]");
  const card = target.closest(CARDS);
  if (badge) select(endsOf(badge)[1], { readable: true });
  else select(card ? keyOf(card) : "", { readable: false });
}

function closePanel() {
  const card = picture.cards.get(state.card);
  const hadFocus = byId("panel").contains(document.activeElement);
  update({ card: "" });
  if (hadFocus) card?.focus({ preventScroll: true });
}

function clearSearch() {
  for (const field of fields) field.value = "";
  update(Object.fromEntries(fields.map(({ id }) => [id, ""])));
}

function download() {
  const href = URL.createObjectURL(new Blob([picture.standalone()], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${root.dataset.id}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function pressKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = target.matches("input, select");
  const scrollsPanel = key.startsWith("Arrow") && target.closest("#panel, #results");
  const chosen = target.matches(CARDS) ? keyOf(target) : target.id === "q" && key === "Enter" && matches?.[0];
  if (key === "Escape") state.card ? closePanel() : clearSearch();
  else if (chosen && (key === "Enter" || key === " ")) {
    select(chosen, { readable: true });
    byId("panel").focus();
  } else if (key === "/" && !isTyping) byId("q").focus();
  else if (isTyping || scrollsPanel || !camera.press(key)) return;
  event.preventDefault();
}

const actions = {
  theme: () => update({ theme: root.dataset.theme === "dark" ? "light" : "dark" }),
  download,
  clear: () => (clearSearch(), byId("q").focus()),
  close: closePanel,
  "zoom-in": () => camera.press("+"),
  "zoom-out": () => camera.press("-"),
  fit: () => camera.fit(),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const field of fields) field.addEventListener("input", () => update({ [field.id]: field.value, card: "" }));
for (const button of all("button[data-view]")) {
  button.addEventListener("click", () => {
    update({ view: button.dataset.view });
    revealSelection({ readable: false });
  });
}
addEventListener("click", (event) => {
  const link = event.target.closest("a[data-card]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  select(link.dataset.card, { readable: true });
  byId("panel").focus();
});
byId("stage").addEventListener("focusin", ({ target }) => {
  if (!target.matches(CARDS) || !target.matches(":focus-visible")) return;
  showLight();
  camera.reveal(picture.frame(keyOf(target)), [], true);
});
byId("stage").addEventListener("focusout", () => byId("focused").setAttribute("d", ""));
addEventListener("keydown", pressKey);
addEventListener("hashchange", readAddress);
darkSystem.addEventListener("change", showTheme);
readAddress();
