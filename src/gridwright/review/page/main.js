// Signing in, opening files, and going between the views.

import { call, request, useToken } from "./api.js";
import { KEYS } from "./commands.js";
import { byId, fill, html } from "./dom.js";
import { act, askSecret, hush, report, shown } from "./notices.js";
import { showDocument, state } from "./review.js";
import { offerFormats } from "./saving.js";
import { countHeld, showWatches } from "./watches.js";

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
  for (;;) {
    try {
      return await call("about");
    } catch (error) {
      if (error.kind !== "AccessError") throw error;
      useToken(
        (await askSecret("Your token", "Paste what “gridwright serve --token” prints.")).trim(),
      );
    }
  }
}

async function showOpen(id) {
  const { documents } = await call("documents");
  const chosen = documents.find((each) => each.id === id);
  const option = (each) => html("option", { value: each.id }, each.name || "Untitled");
  fill(byId("documents"), documents.map(option));
  Object.assign(byId("documents"), { hidden: !documents.length, value: id });
  byId("close").hidden = !chosen;
  show(chosen ? "review" : "welcome");
  if (!chosen) return;
  document.title = `${chosen.name} – gridwright`;
  history.replaceState(null, "", `#document=${id}`);
  await showDocument(chosen);
}

async function open(file, password = "") {
  const headers = { "gridwright-password": encodeURIComponent(password) };
  try {
    const { id } = await call("documents", {
      method: "POST",
      body: file,
      query: { name: file.name },
      headers,
    });
    await showOpen(id);
  } catch (error) {
    if (error.kind !== "PasswordError") throw error;
    const given = await askSecret(
      password ? "That password is wrong" : "Password",
      `${file.name} is encrypted.`,
    );
    if (given) await open(file, given);
  }
}

async function close() {
  const { id, name, tables } = state.file;
  const isCorrected = tables.some(({ corrected }) => corrected);
  if (isCorrected && !confirm(`Close ${name}? Corrections that you have not saved are lost.`))
    return;
  state.file = null;
  await request(`documents/${id}`, { method: "DELETE" });
  await showOpen((await call("documents")).documents[0]?.id);
}

function takeFiles() {
  const openAll = (files) => [...files].forEach((file) => act(() => open(file)));
  byId("open").onclick = byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => (openAll(target.files), (target.value = ""));
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openAll(event.dataTransfer.files);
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

function onKey(event) {
  if (event.altKey || event.target.closest("input, select, dialog")) return;
  const held = event.ctrlKey || event.metaKey ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "";
  const key = held + event.key.toLowerCase();
  if (key === "o") byId("open").click();
  else if (key === "?") byId("show-keys").click();
  else if (key in KEYS && !byId("review").hidden) act(KEYS[key]);
  else return;
  event.preventDefault();
}

async function start() {
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", "/"); // the token leaves the address bar
  offerFormats((await signIn(link)).formats);
  await showOpen(link.get("document"));
  await countHeld();
}

offerThemes();
takeFiles();
addEventListener("keydown", onKey);
// A message is about what the user did last, so it goes when they do something else.
for (const type of ["keydown", "pointerdown", "drop"]) addEventListener(type, hush, true);
addEventListener("hashchange", () => act(start));
byId("show-keys").onclick = () => shown(byId("keys"));
byId("show-review").onclick = () => show(state.file ? "review" : "welcome");
byId("show-watches").onclick = () => (show("watches"), act(() => showWatches()));
byId("close").onclick = () => act(close);
byId("documents").onchange = ({ target: { value } }) => act(() => showOpen(value));
act(start);
