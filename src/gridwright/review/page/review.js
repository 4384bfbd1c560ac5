// The document under review: which table and page are on show, and the edits made to them.

import { call } from "./api.js";
import { byId, counted, empty, fill } from "./dom.js";
import { showFields } from "./fields.js";
import {
  doubtfulFirst,
  doubtsOf,
  showChecks,
  showProgress,
  showTableList,
  titleOf,
} from "./findings.js";
import { gridTable, recordsTable, sourcePaper } from "./grid.js";
import { Lines } from "./lines.js";
import { lightOnPointing, mark, single } from "./marks.js";
import { act, dropWaiting, report, sentence, tell } from "./notices.js";
import { Selection } from "./selection.js";
import { Sheet } from "./sheet.js";

const PREVIEW = 0;
const LISTS = ["line_items", "transactions"]; // the kinds that are checked against fields
const root = byId("review");

export const state = { file: null, table: null, asRecords: false };
export const sheet = new Sheet();
export const lines = new Lines(sheet, {
  onRedraw: (change) => act(() => edit({ edit: "redraw", page: sheet.page, ...change })),
  onDone: () => (selection.paint(), selection.focus()),
});
export const selection = new Selection(root, byId("table"), {
  onMove: () => (lines.offerAround(chosenBox()), enableTools()),
  onLeave: (at) => act(() => goTo([at])),
  onRecordEdit: () => {
    state.asRecords = false; // values are edited as they are written, not as they were typed
    render();
    selection.moveTo(selection.head);
  },
  onTexts: type,
});
lightOnPointing(root);
byId("search").oninput = showList;
addEventListener("resize", () => state.table?.frame && sheet.element.isConnected && sheet.reveal());

// What was typed shows at once, and stays on show while earlier edits are being answered.
const typed = new Set();

function type({ from, to }, texts) {
  const own = { at: from, text: from === to && texts.flat().length === 1 ? texts[0][0] : null };
  typed.add(own);
  showTyped();
  const send = () => (typed.delete(own), edit({ edit: "set_texts", from, to, texts }));
  act(send).finally(() => typed.delete(own));
}

function showTyped() {
  for (const { at, text } of typed) {
    const element = text !== null && selection.elementAt(at);
    if (element) element.cell = { ...element.cell, text: (element.textContent = text) };
  }
}

const tablePath = (number) => `documents/${state.file.id}/tables/${number}`;

export function chosenBox() {
  const cell = selection.element?.cell;
  return cell?.page === sheet.page ? cell?.box : undefined;
}

// Shows a document at once. Its tables are added as they are read.
export async function showDocument(heading) {
  const file = { ...heading, tables: [], fields: [], findings: [], done: false };
  byId("search").value = "";
  Object.assign(state, { file, table: null });
  for (const element of root.querySelectorAll("[data-drawn]")) element.hidden = !file.page_count;
  byId("source-hint").hidden = file.page_count > 0;
  fill(byId("source"));
  showFields(file, FIELD_OWNER);
  render();
  follow(file).catch((error) => state.file === file && report(error));
}

async function follow(file) {
  while (!file.done && state.file === file) {
    const query = { after: file.tables.length };
    const { tables, shown: _, ...news } = await call(`documents/${file.id}`, { query });
    if (state.file !== file) return;
    Object.assign(file, news, { tables: file.tables.concat(tables) });
    if (tables.some(({ areas }) => sheet.page in areas)) render();
    else showList();
    if (!state.table?.number) await act(() => state.file === file && showFirst(file));
    // Asking again at once would take the server's time from the reading.
    if (!file.done) await new Promise((resolve) => setTimeout(resolve, state.table ? 300 : 0));
  }
  if (state.file !== file) return;
  enableTools();
  showFields(file, FIELD_OWNER);
  byId("fields").open = file.fields.length > 0 && file.tables.some(({ kind }) => LISTS.includes(kind));
  if (!byId("fields").open) return;
  await act(() => state.file === file && reload()); // they are checked last
  selection.element?.scrollIntoView({ block: "nearest" }); // the fields have taken some of its room
}

const FIELD_OWNER = {
  onFocus: ({ page, box }) =>
    box &&
    act(async () => {
      if (page !== sheet.page) await showPage(page);
      sheet.light(box);
    }),
  async onChange(isStale) {
    await reload();
    if (isStale) showFields(state.file, FIELD_OWNER);
    dispatchEvent(new Event("edited"));
  },
};

async function reload() {
  const { file, table } = state;
  const { tables, fields, corrected } = await call(`documents/${file.id}`);
  Object.assign(file, { tables, fields, corrected });
  if (table) await present(await call(tablePath(table.number), { query: { row: table.start } }));
  else showList();
}

async function showFirst(file) {
  if (state.table?.number) return;
  if (file.tables.some(({ number }) => number === file.shown)) return choose(file.shown);
  if (file.shown && !file.done) return;
  if (file.tables.length) return showTable(doubtfulFirst(file.tables)[0].number);
  if (file.preview) return state.table ? undefined : showTable(PREVIEW);
  if (file.page_count && !sheet.element.isConnected) await showPage(1);
  if (file.done) render();
}

export async function showTable(number, query) {
  if (number !== state.table?.number) selection.anchor = selection.head = [0, 0];
  await present(await call(tablePath(number), { query }));
  byId("table").scrollTo(0, 0);
  if (state.table.frame) sheet.reveal();
}

export async function showPage(page) {
  const isOn = (table) => table?.pages.includes(page);
  const table = isOn(state.table) ? state.table : state.file.tables.find(isOn);
  if (table) await showTable(table.number, { page });
  if (sheet.page !== page || !table) await sheet.load(state.file.id, page);
  fill(byId("source"), sheet.element);
  render();
  sheet.reveal();
}

async function present(table) {
  if (table.frame) await sheet.load(state.file.id, table.frame.page);
  if (!table.frame) showSource(table.source);
  else if (!sheet.element.isConnected) fill(byId("source"), sheet.element);
  state.table = table;
  const { tables } = state.file;
  const index = tables.findIndex(({ number }) => number === table.number);
  if (index >= 0) tables[index] = table;
  render();
}

// An edit leaves the source as it is, and drawing it again would double the time that one takes.
function showSource(source) {
  const key = JSON.stringify(source);
  if (byId("source").firstChild?.key !== key)
    fill(byId("source"), Object.assign(sourcePaper(source), { key }));
}

export async function edit(change) {
  const { number, start, revision } = state.table;
  const query = change.page ? { page: change.page } : { row: start };
  const json = { ...change, revision };
  const table = await call(`${tablePath(number)}/edits`, { json, query }).catch(async (error) => {
    if (error.kind === "StaleError") await catchUp();
    else render(); // a line that was dragged goes back
    throw error;
  });
  state.file.corrected = true;
  if (table.tables) state.file.tables = table.tables; // a split or a join changes two
  if (table.fields) showFields(Object.assign(state.file, { fields: table.fields }), FIELD_OWNER);
  await present(table);
  dispatchEvent(new Event("edited"));
  if (table.lost_edits)
    tell(
      `${counted(table.lost_edits, "edited cell")} had no place under the new lines. Undo brings the edits back.`,
      "doubt",
    );
}

async function catchUp() {
  selection.editor.close({ keep: false });
  typed.clear();
  dropWaiting();
  await reload();
}

export async function drawTable(area, page = sheet.page) {
  const json = { page, area };
  const table = await call(`documents/${state.file.id}/tables`, { json }).finally(render);
  state.file.corrected = true;
  state.file.tables.push(table);
  await present(table);
  selection.moveTo([0, 0]);
}

export async function goTo(cells) {
  const [row] = cells[0];
  if (state.asRecords && !state.table.records.rows.some((record) => record.row === row)) {
    state.asRecords = !state.table.grid.rows.includes(row);
    render();
  }
  if (!state.table.grid.rows.includes(row)) await showTable(state.table.number, { row });
  selection.moveTo(cells[0]);
  mark(
    root,
    "named",
    cells.map((at) => single(...at)),
  );
}

// A doubtful table opens at its first doubt.
export async function choose(number) {
  await showTable(number);
  byId("table-list").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  const doubt = doubtsOf(state.table).find(({ cells }) => cells.length);
  if (doubt) await goTo(doubt.cells);
  else selection.focus();
}

export function showList() {
  byId("forget").hidden = !state.file.corrected;
  showProgress(state.file);
  showTableList(state.file, state.table?.number, (number) => act(() => choose(number)));
  dispatchEvent(new Event("listed"));
}

export function render() {
  const { file, table } = state;
  const hadFocus = [byId("table"), sheet.overlay].some((part) =>
    part.contains(document.activeElement),
  );
  showList();
  showChecks(table, ({ cells }) => act(() => goTo(cells)));
  byId("table-title").textContent = heading(table);
  byId("table-title").title = heading(table);
  selection.redraw(() => {
    fill(byId("table"), table ? tableElement(table) : nothingYet(file));
    showTyped();
  });
  if (sheet.element.isConnected) renderSheet(file, table);
  if (table) renderMarks(table);
  renderPager(table);
  enableTools();
  if (hadFocus) selection.focus();
}

const tableElement = (table) =>
  state.asRecords ? recordsTable(table.records) : gridTable(table.grid, table);

function heading(table) {
  if (table?.number === PREVIEW) return "Preview: the rest is being read";
  if (table?.left_out) return `Left out: ${titleOf(table)}`;
  return table ? titleOf(table) : "Table";
}

function nothingYet({ done, failure, page_count: pages }) {
  if (!done) return empty("Reading…", "The first table appears as soon as it is found.");
  if (failure) return empty("This file could not be read", sentence(failure.error));
  return empty(
    "No table was found",
    pages > 0 && "If you see one, choose New table and draw around it.",
  );
}

function renderSheet(file, table) {
  const others = file.tables.filter(({ number }) => number !== table?.number);
  sheet.draw(table, others, (number) => act(() => showTable(number, { page: sheet.page })));
  lines.show(table?.number && table.frame?.page === sheet.page ? table.frame : null);
  Object.assign(byId("page"), { value: sheet.page, max: file.page_count });
  byId("page-count").textContent = `of ${file.page_count}`;
}

function renderMarks(table) {
  for (const tone of ["doubt", "error"]) {
    const cells = table.findings
      .filter(({ severity }) => severity === tone)
      .flatMap(({ cells }) => cells);
    const shown = cells.filter(([row]) => table.grid.rows.includes(row));
    mark(
      root,
      tone,
      shown.map((at) => single(...at)),
    );
  }
  byId("header-rows").value = table.header_rows.length;
  selection.attach(table);
}

function renderPager(table) {
  byId("pager").hidden = !table || table.stop - table.start === table.height;
  if (!table) return;
  byId("rows-shown").textContent =
    `${table.start + 1}–${table.stop} of ${counted(table.height, "row")}`;
  byId("earlier-rows").disabled = table.start === 0;
  byId("later-rows").disabled = table.stop === table.height;
}

function enableTools() {
  const { file, table, asRecords } = state;
  const isWhole = Boolean(table?.number);
  const chosen = isWhole && !asRecords ? [...byId("table").querySelectorAll(".chosen")] : [];
  const hasPage = sheet.element.isConnected;
  const enabled = {
    "copy header-rows leave-out": isWhole,
    rows: isWhole && file.done,
    approve: isWhole && table.needs_review,
    "show-save": isWhole || !byId("combined").hidden,
    "as-grid as-records": table,
    "add-column add-row": hasPage && lines.frame,
    "draw-area": hasPage && isWhole && table.frame,
    "new-table": hasPage && file.done,
    "previous-page": sheet.page > 1,
    "next-page": sheet.page < file.page_count,
    merge: chosen.length > 1,
    split: chosen.some(({ cell }) => cell.rowspan * cell.colspan > 1),
    undo: table?.corrected,
    redo: table?.can_redo,
  };
  for (const [ids, isEnabled] of Object.entries(enabled)) {
    for (const id of ids.split(" ")) byId(id).disabled = !isEnabled;
  }
  byId("leave-out").ariaPressed = Boolean(table?.left_out);
  byId("table").classList.toggle("left-out", Boolean(table?.left_out));
  byId("as-grid").ariaPressed = !asRecords;
  byId("as-records").ariaPressed = asRecords;
}
