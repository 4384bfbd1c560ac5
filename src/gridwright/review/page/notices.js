// Messages and questions, and the queue that runs the user's actions in order.

import { ApiError } from "./api.js";
import { byId } from "./dom.js";

let fading;

export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());

export function tell(message, tone = "") {
  Object.assign(byId("notice"), { textContent: message, className: tone });
  clearTimeout(fading);
  if (!tone) fading = setTimeout(hush, 4000);
}

export const hush = () => byId("notice").replaceChildren();

// Resolves to the value of the button that closed it, or to "".
export function shown(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

export async function askSecret(title, text, { mayCancel = true } = {}) {
  byId("cancel-question").hidden = !mayCancel;
  byId("question-title").textContent = title;
  byId("question-text").textContent = text;
  const secret = (await shown(byId("question"))) && byId("secret").value;
  byId("secret").value = "";
  return secret;
}

export function report(error) {
  tell(sentence(error.message), "error");
  if (!(error instanceof ApiError)) reportError(error);
}

let queue = Promise.resolve();
let waiting = 0;
let [begun, dropped] = [0, 0];

// The actions that are waiting were meant for what was on show, and that has turned out stale.
export const dropWaiting = () => (dropped = begun);

// Those that still wait are not saved yet, so the browser asks before it leaves the page.
addEventListener("beforeunload", (event) => waiting && event.preventDefault());

// An action starts once the one before it is done, so each sees the table that the last one left.
export function act(action) {
  document.body.ariaBusy = ++waiting > 0;
  const number = ++begun;
  queue = queue
    .then(() => number > dropped && action())
    .catch(report)
    .finally(() => (document.body.ariaBusy = --waiting > 0));
  return queue;
}
