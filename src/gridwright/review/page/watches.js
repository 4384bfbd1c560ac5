// Watches: their history, and a snapshot beside the last good one.

import { call } from "./api.js";
import { byId, counted, empty, fill, html, icon, keepingFocus } from "./dom.js";
import { badge, findingElement } from "./findings.js";
import { gridTable } from "./grid.js";
import { mark, single } from "./marks.js";
import { act, tell } from "./notices.js";

const TONES = { accepted: "ok", quarantined: "doubt", failed: "error" };
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const chosen = { name: null, snapshot: null, held: [] };
const ticked = new Map(); // by watch and snapshot, the labels that are only new names for columns

function aliases() {
  const key = `${chosen.name} ${chosen.snapshot.snapshot}`;
  return ticked.get(key) ?? ticked.set(key, {}).get(key);
}

const path = (part) => `watches/${encodeURIComponent(chosen.name)}/${part}`;
const toneOf = (snapshot) => (snapshot.needs_review ? "doubt" : (TONES[snapshot.status] ?? "note"));
const when = (snapshot) => WHEN.format(new Date(snapshot.taken));

export async function countHeld() {
  const listed = await call("watches");
  const held = listed.watches.reduce((sum, watch) => sum + watch.held, 0);
  Object.assign(byId("held-count"), { hidden: !held, textContent: held });
  return listed;
}

export async function showWatches(name = chosen.name, number, row) {
  const { store, watches } = await countHeld();
  watches.sort((one, other) => Boolean(other.held) - Boolean(one.held));
  const watch = watches.find((each) => each.name === name) ?? watches[0];
  if (!watch) {
    const command = html("code", {}, "gridwright watch add NAME URL");
    return fill(byId("watch"), empty(`No watches in ${store}`, "Start one with ", command, "."));
  }
  chosen.name = watch.name;
  const { snapshots } = await call(path("history"));
  const isWanted = (each) => (number ? each.snapshot === number : each.needs_review);
  chosen.snapshot = snapshots.find(isWanted) ?? snapshots[0];
  showList(watches, snapshots);
  const query = { snapshot: chosen.snapshot.snapshot, row };
  const review = chosen.snapshot.status !== "failed" && (await call(path("review"), { query }));
  chosen.held = review ? review.held : [];
  fill(byId("watch"), report(watch, chosen.snapshot, review));
}

function showList(watches, snapshots) {
  const entry = (key, isCurrent, number, name, ...parts) => {
    const onclick = () => act(() => showWatches(name, number));
    return html(
      "button",
      { class: "entry", "data-key": key, "aria-current": isCurrent, onclick },
      parts,
    );
  };
  const past = (each) =>
    entry(
      `snapshot ${each.snapshot}`,
      each === chosen.snapshot,
      each.snapshot,
      chosen.name,
      html("span", {}, when(each)),
      html("span", { class: ["badge", toneOf(each)] }, each.status),
    );
  const watch = ({ name, source, held }) => [
    entry(
      `watch ${name}`,
      false,
      undefined,
      name,
      html("b", {}, name),
      held > 0 && html("span", { class: "count" }, `${held} held`),
      html("small", {}, source),
    ),
    name === chosen.name &&
      html(
        "div",
        { class: "history", role: "group", "aria-label": "History" },
        snapshots.map(past),
      ),
  ];
  const list = byId("watch-list");
  keepingFocus(list, () =>
    fill(list, html("h3", {}, `Watches · ${watches.length}`), watches.map(watch)),
  );
}

function card(title, aside, ...content) {
  const header = html("header", {}, html("h2", {}, title), html("span", { class: "faint" }, aside));
  return html("section", { class: "card" }, header, content);
}

function report(watch, snapshot, review) {
  const isHeld = review && review.held.includes(snapshot.snapshot);
  const rejection = chosen.held.length > 1 ? `Reject all ${chosen.held.length}` : "Reject";
  const header = html(
    "header",
    {},
    html("h1", {}, watch.name),
    badge(toneOf(snapshot), snapshot.status),
    html("span", { class: "faint" }, `Snapshot ${snapshot.snapshot}, ${when(snapshot)}`),
    html("span", { class: "spring" }),
    isHeld &&
      html("button", { onclick: () => act(() => decide("reject")) }, icon("error"), rejection),
    review.is_pending &&
      review.table &&
      html(
        "button",
        { class: "primary", onclick: () => act(() => decide("accept")) },
        icon("ok"),
        "Accept",
      ),
  );
  const parts = [
    reasons(snapshot, isHeld ? review.renames : []),
    review && [pair(review), changes(review.diff)],
  ];
  return html("div", { class: "report" }, header, parts);
}

function reasons({ events, error, needs_review: isHeld }, renames) {
  const told = events.map(({ action, message }) => ({
    severity: action === "accept" ? "note" : "doubt",
    message,
  }));
  if (error) told.push({ severity: "error", message: error });
  const rename = ({ key, label }) => {
    const onchange = ({ target }) => (aliases()[key] = target.checked ? label : undefined);
    const box = html("input", { type: "checkbox", onchange });
    box.checked = Boolean(aliases()[key]);
    return html(
      "label",
      {},
      box,
      `“${label}” is only a new label: keep the column's old name in exports`,
    );
  };
  const title = error ? "Why it failed" : isHeld ? "Why it is held" : "What changed";
  return told.length > 0 && card(title, "", told.map(findingElement), renames.map(rename));
}

function pair({ good, good_table: before, snapshot, table, diff }) {
  const about = (each) => `Snapshot ${each.snapshot}, ${when(each)}`;
  const own = card("This snapshot", about(snapshot), marked(table, diff, "new"), pager(table));
  if (good.snapshot === snapshot.snapshot) return own;
  return html(
    "div",
    { class: "pair" },
    card("Last good", about(good), marked(before, diff, "old")),
    own,
  );
}

function marked(table, diff, side) {
  if (!table) return empty("No table", "The page did not have it.");
  const grid = gridTable(table.grid, table);
  const blamed = mark(
    grid,
    "doubt",
    table.marks.map(({ cell }) => single(...cell)),
  );
  const changed = mark(
    grid,
    "changed",
    diff?.changes.flatMap((each) => cellsOf(table, each, side)) ?? [],
  );
  for (const element of [...blamed, ...changed]) element.title = "Changed";
  return html("div", { class: "scroll", tabindex: 0 }, grid);
}

// A change names its row by key, and has the value on each side.
function cellsOf({ records }, change, side) {
  const isRow = ({ values }) => change.row.every((key) => values.includes(key));
  const { values = [], cells } = records.rows.find(isRow) ?? {};
  const named = records.columns.findIndex(({ name }) => name === change.column);
  const column = named < 0 ? values.indexOf(change[side]) : named;
  return values[column] === change[side] ? [single(...cells[column])] : [];
}

function pager(table) {
  if (!table || table.stop - table.start === table.grid.height) return null;
  const turn = (label, name, row) => {
    const onclick = () => act(() => showWatches(chosen.name, chosen.snapshot.snapshot, row));
    const button = html("button", { class: "plain", "aria-label": label, onclick }, icon(name));
    return Object.assign(button, { disabled: row < 0 || row >= table.grid.height });
  };
  const rows = html(
    "span",
    { class: "faint" },
    `${table.start + 1}–${table.stop} of ${counted(table.grid.height, "row")}`,
  );
  const buttons = [
    turn("Earlier rows", "left", table.start - 1),
    rows,
    turn("Later rows", "right", table.stop),
  ];
  return html("div", { class: ["bar", "pager"] }, buttons);
}

function changes(diff) {
  if (!diff || !(diff.added || diff.removed || diff.changed)) return null;
  const line = (tag, texts) =>
    html(
      "tr",
      {},
      texts.map((text) => html(tag, { class: tag === "th" && "head" }, text)),
    );
  const rows = diff.changes.map((each) =>
    line("td", [each.row.join(", "), each.column, each.old, each.new]),
  );
  const table = (title, head, body) =>
    body.length > 0 &&
    html(
      "div",
      { class: "scroll", tabindex: 0 },
      html(
        "table",
        { class: "grid" },
        html("caption", {}, title),
        html("thead", {}, line("th", head)),
        html("tbody", {}, body),
      ),
    );
  const whole = (title, records) =>
    table(
      title,
      Object.keys(records[0] ?? {}),
      records.map((record) => line("td", Object.values(record))),
    );
  const counts = `${counted(diff.changed, "value")} changed, ${counted(diff.added, "row")} added, ${diff.removed} removed`;
  return card(
    "Records",
    counts,
    table("Changed", ["Row", "Column", "Before", "Now"], rows),
    whole("Added", diff.added_rows),
    whole("Removed", diff.removed_rows),
  );
}

// The server refuses a decision about what has been decided since, and the page then catches up.
async function decide(decision) {
  const { snapshot } = chosen.snapshot;
  const json = decision === "accept" ? { snapshot, aliases: aliases() } : { held: chosen.held };
  await call(path(decision), { json }).finally(() => showWatches(chosen.name, snapshot));
  byId("watch-list").querySelector("[aria-current=true]")?.focus();
  const told = json.held?.length > 1 ? `${json.held.length} snapshots are` : `Snapshot ${snapshot} is`;
  tell(`${told} ${decision}ed`);
}
