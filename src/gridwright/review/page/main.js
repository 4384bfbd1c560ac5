// Signing in, opening files, and going between the views.

import { ApiError, call, request, useToken } from "./api.js";
import { KEYS } from "./commands.js";
import { byId, fill, html } from "./dom.js";
import { act, askSecret, hush, report, sentence, shown, tell } from "./notices.js";
import { queue, refresh, showQueue, startQueue } from "./queue.js";
import { choose, drawTable, edit, selection, showDocument, state } from "./review.js";
import { offerFormats } from "./saving.js";
import { countHeld, showWatches } from "./watches.js";

const WRONG_TOKEN = "That token is wrong";

function show(view) {
  for (const section of document.querySelectorAll(".view")) section.hidden = section.id !== view;
  byId("show-review").ariaCurrent = view !== "watches";
  byId("show-watches").ariaCurrent = view === "watches";
}

async function signIn(link) {
  if (link.has("token")) useToken(link.get("token"));
  if (link.has("ticket")) {
    useToken(link.get("ticket"));
    await call("token", { method: "POST" }).then(({ token }) => useToken(token), report);
  }
  for (let title = link.has("token") ? WRONG_TOKEN : "Your token"; ; title = WRONG_TOKEN) {
    try {
      return await call("about");
    } catch (error) {
      if (error.kind !== "AccessError") throw error;
      const text = "Paste what “gridwright serve --token” prints.";
      useToken((await askSecret(title, text, { mayCancel: false })).trim());
    }
  }
}

// Makes a call, and again with a password if it needs one. Gives undefined if the user cancels.
async function unlocking(name, send) {
  for (let password = ""; ; ) {
    try {
      return await send({ "gridwright-password": encodeURIComponent(password) });
    } catch (error) {
      if (error.kind !== "PasswordError") throw error;
      const title = password ? "That password is wrong" : "Password";
      if (!(password = await askSecret(title, `${name} is encrypted.`))) return;
    }
  }
}

// Without `id`, the document that was used last, unless there is a queue to start from.
async function showOpen(id, queued) {
  const { documents } = await call("documents");
  const chosen = queued ?? documents.find((each) => each.id === id) ?? (!queue.isOn && documents[0]);
  const listed = queued ? [queued, ...documents.filter((each) => each.id !== id)] : documents;
  const option = (each) => html("option", { value: each.id }, each.name || "Untitled");
  fill(byId("documents"), listed.map(option));
  Object.assign(byId("documents"), { hidden: !listed.length, value: chosen?.id });
  Object.assign(byId("close"), { hidden: !chosen || Boolean(queued) });
  queue.file = state.file = null;
  show(chosen || queue.isOn ? "review" : "welcome");
  const isOpen = (headers) => call(`documents/${chosen.id}`, { headers });
  if (!chosen || !(await unlocking(chosen.name, isOpen))) return queue.isOn || show("welcome");
  document.title = `${chosen.name} – gridwright`;
  history.replaceState(null, "", queued ? "/" : `#document=${chosen.id}`);
  await showDocument(chosen);
}

async function showQueued(file, table) {
  if (file === queue.file && state.file.tables.some(({ number }) => number === table))
    return choose(table);
  const send = (headers) => call(`queue/files/${file}`, { method: "POST", headers });
  const heading = await unlocking("The file", send);
  if (heading) await showOpen(heading.id, { ...heading, shown: table });
}

// The files that cannot be read are told of together, and last.
async function openAll(files) {
  const faults = [];
  let last;
  for (const file of files) {
    const settings = { method: "POST", body: file, query: { name: file.name } };
    try {
      last = (await unlocking(file.name, (headers) => call("documents", { ...settings, headers }))) ?? last;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const { message } = error;
      faults.push(message.includes(file.name) ? message : `${file.name}: ${sentence(message)}`);
    }
  }
  if (last) await showOpen(last.id);
  if (faults.length) tell(faults.join("\n"), "error");
}

async function close() {
  await request(`documents/${byId("documents").value}`, { method: "DELETE" });
  history.replaceState(null, "", "/");
  await showOpen();
}

async function forget() {
  if (!confirm(`Delete all corrections of ${state.file.name}? This cannot be undone.`)) return;
  await request(`documents/${state.file.id}/corrections`, { method: "DELETE" });
  await showDocument({ ...state.file, shown: null });
}

async function remedy({ option, value, page, area }) {
  if (option === "area") return drawTable(area.split(",").map(Number), Number(page));
  if (option === "locale") return edit({ edit: "set_locale", locale: value });
  const query = { [option]: option === "visibility" ? "all" : value };
  await showOpen((await call(`documents/${state.file.id}/reading`, { method: "POST", query })).id);
}

function takeFiles() {
  const take = ([...files]) => act(() => openAll(files));
  byId("open").onclick = byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => (take(target.files), (target.value = ""));
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
}

function offerThemes() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem("theme") ?? "";
  byId("theme").onclick = () => {
    const isDark = dataset.theme
      ? dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("theme", (dataset.theme = isDark ? "light" : "dark"));
  };
}

function keyOf({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
  const isCtrl = ctrlKey || metaKey;
  // With Alt, a Mac gives another character than the key's letter.
  const name = altKey && !/^\w+$/.test(key) ? code.replace("Key", "") : key;
  const held = [isCtrl && "ctrl", altKey && "alt", shiftKey && "shift"].filter(Boolean);
  return [...held, name?.toLowerCase()].join("+");
}

function onKey(event) {
  const [key, { target }] = [keyOf(event), event];
  if (target.closest("dialog") || (target.matches("input") && /^ctrl.*[yz]$/.test(key))) return;
  if (key === "ctrl+o") byId("open").click();
  else if (key === "f1") byId("show-keys").click();
  else if (key in KEYS && !byId("review").hidden) {
    selection.editor.close();
    act(KEYS[key]);
  } else return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

async function start() {
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", "/"); // the token leaves the address bar
  const { formats, has_queue: hasQueue } = await signIn(link);
  offerFormats(formats);
  byId("combined").hidden = byId("combined").disabled = !(queue.isOn = hasQueue);
  await showOpen(link.get("document"));
  if (hasQueue) await startQueue(showQueued);
  await countHeld();
}

offerThemes();
takeFiles();
addEventListener("remedy", ({ detail }) => act(() => remedy(detail)));
addEventListener("listed", showQueue);
addEventListener("edited", () => refresh().catch(report));
// A message is about what the user did last, so it goes when they do something else.
for (const type of ["keydown", "pointerdown", "drop"]) addEventListener(type, hush, true);
addEventListener("keydown", onKey, true); // before a cell takes the key for typing
addEventListener("hashchange", () => act(start));
byId("show-keys").onclick = () => shown(byId("keys"));
byId("show-review").onclick = () => show(state.file || queue.isOn ? "review" : "welcome");
byId("show-watches").onclick = () => (show("watches"), act(() => showWatches()));
byId("forget").onclick = () => act(forget);
byId("cancel-question").onclick = () => byId("question").close();
byId("close").onclick = () => act(close);
byId("documents").onchange = ({ target: { value } }) => act(() => showOpen(value));
act(start);
