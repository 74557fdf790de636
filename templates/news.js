// Under `looparch preview`: listens to the server, and shows its errors.

import { byId, make } from "./dom.js";

/** @typedef {{ message: string, place?: string, excerpt?: string, hint: string }} Problem */
/** @typedef {{ revision: string, problems: Problem[] }} News The revision is empty until a picture could be drawn. */

// The server speaks every second, even with nothing new.
const LONGEST_SILENCE_MILLISECONDS = 4000;
const STOPPED = "The preview has stopped, so this page may be out of date. Start it again with `looparch preview`.";
const SILENT = "The preview does not answer, so this page may be out of date. If you suspended it, resume it with `fg`.";

/** @type {{ onPicture: (revision: string) => void, onErrors?: () => void }} Until there is a picture, the page only waits for one. */
export const followers = { onPicture: () => location.reload() };
let shownErrors = "";
/** @type {EventSource | undefined} */
let updates;
let watchdog = 0;

/** @param {string} text It has code between backticks. */
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", {}, part) : part));

/**
 * @param {string} summary Empty if all is well.
 * @param {Problem[]} problems
 */
function showErrors(summary, problems = []) {
  const errors = JSON.stringify([summary, problems]);
  if (errors === shownErrors) return;
  shownErrors = errors;
  byId("errors").hidden = !summary;
  byId("error-count").replaceChildren(...withCode(summary));
  byId("error-list").replaceChildren(...problems.map(problemItem));
  if (summary) followers.onErrors?.();
}

/** @param {Problem} problem */
function problemItem({ message, place, excerpt, hint }) {
  const item = make("li", {}, make("p", {}, ...(place ? [make("strong", {}, place), " "] : []), ...withCode(message)));
  if (excerpt) item.append(make("pre", {}, excerpt));
  if (hint) item.append(make("p", {}, make("strong", {}, "Fix:"), " ", ...withCode(hint)));
  return item;
}

function expectNews() {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => showErrors(SILENT), LONGEST_SILENCE_MILLISECONDS);
}

// A browser keeps only six connections to one server, so a hidden tab gives up its own.
function listen() {
  updates?.close();
  clearTimeout(watchdog);
  if (document.hidden) return;
  expectNews();
  updates = new EventSource("/updates");
  updates.addEventListener("error", () => {
    clearTimeout(watchdog);
    showErrors(STOPPED);
  });
  updates.addEventListener("message", ({ data }) => {
    /** @type {News} */
    const { revision, problems } = JSON.parse(data);
    expectNews();
    const tally = problems.length === 1 ? "1 error" : `${problems.length} errors`;
    showErrors(problems.length ? tally : "", problems);
    if (revision) followers.onPicture(revision);
  });
}

document.addEventListener("visibilitychange", listen);
listen();
