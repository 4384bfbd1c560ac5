// What the review's buttons and keys do.

import { byId } from "./dom.js";
import { focusFields } from "./fields.js";
import { doubtfulFirst } from "./findings.js";
import { act, tell } from "./notices.js";
import { queue, settle, step as stepInQueue } from "./queue.js";
import * as review from "./review.js";
import { askWhatToSave, copy, save } from "./saving.js";

const { state, sheet, lines, selection, edit } = review;

const BUTTONS = {
  "previous-page": () => turnTo(sheet.page - 1),
  "next-page": () => turnTo(sheet.page + 1),
  "zoom-out": () => sheet.zoom(-1),
  "zoom-in": () => sheet.zoom(1),
  "draw-area": (button) =>
    drawArea(button, (area) => edit({ edit: "redraw", page: sheet.page, area })),
  "new-table": (button) => drawArea(button, review.drawTable),
  "add-column": (button) => lines.add(0, button, review.chosenBox()),
  "add-row": (button) => lines.add(1, button, review.chosenBox()),
  "as-grid": () => showAs(false),
  "as-records": () => showAs(true),
  "earlier-rows": () => review.showTable(state.table.number, { row: state.table.start - 1 }),
  "later-rows": () => review.showTable(state.table.number, { row: state.table.stop }),
  merge: () => editCells({ edit: "merge", ...selection.corners }),
  split: () => editCells({ edit: "split", ...selection.corners }),
  undo: () => editCells({ edit: "undo" }),
  redo: () => editCells({ edit: "redo" }),
  "leave-out": () => (state.table.left_out ? edit({ edit: "bring_back" }) : decide("leave_out")),
  approve: () => decide("approve"),
  copy: () => copy(state.file, state.table),
  "show-save": offerToSave,
};

const press = (id) => () => !byId(id).disabled && !byId(id).hidden && BUTTONS[id](byId(id));

const ROWS = {
  join_rows: ({ row, rowspan }) => ({ first: row, last: row + Math.max(rowspan, 2) - 1 }),
  make_title: ({ row }) => ({ row }),
  make_note: ({ row }) => ({ row }),
  split_table: ({ row }) => ({ row }),
  join_next: () => ({}),
};

const editRows = (name) => () =>
  !byId("rows").disabled && editCells({ edit: name, ...ROWS[name](selection.block) });

// Every command takes a modifier, since a plain key types into the chosen cell.
export const KEYS = {
  "alt+a": press("draw-area"),
  "alt+n": press("new-table"),
  "alt+c": press("add-column"),
  "alt+r": press("add-row"),
  "alt+m": press("merge"),
  "alt+s": press("split"),
  "alt+x": press("leave-out"),
  "alt+enter": press("approve"),
  "alt+h": endHeaderHere,
  "alt+f": nextFinding,
  "alt+i": focusFields,
  "alt+j": () => nextTable(1),
  "alt+k": () => nextTable(-1),
  "alt+l": () => lines.focus(),
  "alt+w": editRows("join_rows"),
  "alt+t": editRows("make_title"),
  "alt+o": editRows("make_note"),
  "alt+b": editRows("split_table"),
  "alt+u": editRows("join_next"),
  "ctrl+s": press("show-save"),
  "ctrl+z": press("undo"),
  "ctrl+y": press("redo"),
  "ctrl+shift+z": press("redo"),
};

byId("rows").onchange = ({ target }) => (act(editRows(target.value)), (target.value = ""));
for (const id of Object.keys(BUTTONS)) byId(id).onclick = () => act(press(id));
byId("page").onchange = ({ target: { valueAsNumber: page } }) => act(() => turnTo(page));
byId("header-rows").onchange = ({ target: { valueAsNumber: count } }) =>
  act(() => edit({ edit: "set_header_rows", count }));

const turnTo = (page) =>
  review.showPage(Math.min(Math.max(Math.round(page) || 1, 1), state.file.page_count));

async function editCells(change) {
  await edit(change);
  selection.focus();
}

// In a queue, the next table in doubt follows at once.
function decide(name) {
  const apply = () => editCells({ edit: name });
  return queue.isOn ? settle(apply) : apply();
}

function drawArea(button, onArea) {
  tell("Drag around the table, or press Enter to take the whole page");
  lines.drawArea(button, (area) => act(() => onArea(area)));
}

function showAs(asRecords) {
  state.asRecords = asRecords;
  review.render();
}

function offerToSave() {
  const { file, table } = state;
  askWhatToSave(file, table).then((kind) => kind && act(() => save(kind, file, table)));
}

// The count starts under any title, and passes over empty rows.
function endHeaderHere() {
  if (!state.table) return;
  const { header_rows: header, records } = state.table;
  const { row, rowspan } = selection.block;
  const rows = [...header, ...records.rows.map((record) => record.row)];
  return editCells({
    edit: "set_header_rows",
    count: rows.filter((each) => each < row + rowspan).length,
  });
}

function nextTable(step) {
  if (queue.entries.length) return stepInQueue(step);
  const tables = doubtfulFirst(state.file.tables);
  const index = tables.findIndex(({ number }) => number === state.table?.number);
  return tables.length && review.choose(tables.at((index + step) % tables.length).number);
}

let lastFinding;

function nextFinding() {
  const findings = state.table?.findings.filter(({ cells }) => cells.length) ?? [];
  const index = findings.findIndex(({ message }) => message === lastFinding?.message);
  lastFinding = findings[(index + 1) % findings.length];
  return lastFinding && review.goTo(lastFinding.cells);
}
