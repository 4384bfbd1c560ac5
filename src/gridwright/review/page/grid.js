// A window of a table as an HTML table: its grid, or its records.

import { html } from "./dom.js";
import { single, standingFor } from "./marks.js";

const SHORT = 24; // characters that are kept on one line
const DEEPEST_STICKY_HEADER = 5;
const length = (text) => (text.length <= SHORT ? "short" : "long");
const isNumeric = (column) => ["integer", "decimal"].includes(column.type);

// `conclusions` has `header_rows` and `records`. Without it, the source's own marks are shown.
export function gridTable(grid, conclusions) {
  const look = conclusions ? concludedLook(conclusions) : SOURCE_LOOK;
  const rows = cellsByRow(grid).map((cells, index) => {
    const row = grid.rows[index];
    const number = conclusions && html("th", { class: "number", scope: "row" }, `${row + 1}`);
    const elements = cells.map(([cell, rowspan]) => cellElement(cell, rowspan, look));
    return html("tr", { class: look.role(row) }, number, elements);
  });
  const head = rows.splice(0, headDepth(grid, conclusions?.header_rows ?? []));
  return html("table", { class: "grid" }, html("thead", {}, head), html("tbody", {}, rows));
}

const SOURCE_LOOK = { isHead: (cell) => cell.header, align: (cell) => cell.align, role: () => "" };

function concludedLook({ header_rows: header, records }) {
  const numeric = new Set(records.columns.filter(isNumeric).flatMap((column) => column.cols));
  const roles = new Map(
    records.rows.map(({ row, role }) => [row, role === "note" ? "aside" : role]),
  );
  return {
    isHead: (cell) => header.includes(cell.row),
    align: (cell) => (cell.colspan === 1 && numeric.has(cell.col) ? "right" : ""),
    role: (row) => roles.get(row) ?? (header.includes(row) ? "" : "aside"),
  };
}

// For each row on show, [cell, rowspan] from left to right. Padded positions become empty cells.
function cellsByRow({ rows, width, cells }) {
  const owners = rows.map(() => Array(width));
  for (const cell of cells) {
    rows.forEach((row, index) => {
      if (cell.row <= row && row < cell.row + cell.rowspan) {
        owners[index].fill(cell, cell.col, cell.col + cell.colspan);
      }
    });
  }
  const seen = new Set();
  return owners.map((line, index) =>
    Array.from(line, (cell, col) => cell ?? { ...single(rows[index], col), text: "" })
      .filter((cell) => !seen.has(cell) && seen.add(cell))
      .map((cell) => [cell, rowsCovered(cell, rows, index)]),
  );
}

const rowsCovered = (cell, rows, index) =>
  cell.rowspan === 1 ? 1 : rows.slice(index).filter((row) => row < cell.row + cell.rowspan).length;

// A browser cuts a cell off at the end of the thead, so there is none where one reaches past it.
function headDepth({ rows, cells }, header) {
  const end = (header.at(-1) ?? -1) + 1;
  const depth = rows.filter((row) => row < end).length;
  const isCrossed = cells.some((cell) => cell.row < end && cell.row + cell.rowspan > end);
  return isCrossed || depth > DEEPEST_STICKY_HEADER ? 0 : depth;
}

function cellElement(cell, rowspan, look) {
  const isHead = look.isHead(cell);
  const classes = [
    isHead && "head",
    cell.bold && "bold",
    cell.edited && "edited",
    !isHead && length(cell.text),
  ];
  const attributes = {
    class: ["cell", look.align(cell), ...classes],
    rowspan: rowspan > 1 ? rowspan : undefined,
    colspan: cell.colspan > 1 ? cell.colspan : undefined,
    title: cell.edited && "Edited",
  };
  const element = html(isHead ? "th" : "td", attributes, written(cell));
  if (cell.indent && !isHead)
    element.style.paddingInlineStart = `${0.75 + Math.min(cell.indent, 6)}em`;
  return standingFor(cell, element);
}

function written({ text, raised, label }) {
  if (!text && label) return html("span", { class: "label" }, label);
  if (!raised) return text;
  const letters = [...text]; // the server counts code points
  return [0, ...raised.flat()].map((start, index, edges) => {
    const part = letters.slice(start, edges[index + 1]).join("");
    return index % 2 ? html("sup", {}, part) : part;
  });
}

export function recordsTable({ columns, rows }) {
  const align = (column) => isNumeric(column) && "right";
  const heading = (column) => {
    const about = [column.type, column.unit].filter(Boolean).join(" · ");
    return html("th", { class: ["head", align(column)] }, column.name, html("small", {}, about));
  };
  const value = (text, column, at) => {
    const classes = ["cell", align(column), length(text)];
    return standingFor(single(...at), html("td", { class: classes }, text));
  };
  const record = ({ role, values, cells }) =>
    html(
      "tr",
      { class: role === "note" ? "aside" : role },
      html("th", { class: "number", scope: "row" }, role),
      values.map((text, index) => value(text, columns[index], cells[index])),
    );
  const head = html("tr", {}, html("th", { class: "number" }), columns.map(heading));
  return html(
    "table",
    { class: "grid" },
    html("thead", {}, head),
    html("tbody", {}, rows.map(record)),
  );
}

// For a document that has no pages to draw.
export function sourcePaper({
  heading,
  text_above: above,
  caption,
  grid,
  notes,
  text_below: below,
}) {
  const lines = (texts) =>
    [...new Set(texts)].map((text) => text && html("p", { class: "faint" }, text));
  return html(
    "div",
    { class: "paper" },
    heading && html("h2", {}, heading),
    lines(above.split("\n").filter((line) => ![heading, caption].includes(line))),
    caption && html("b", {}, caption),
    gridTable(grid),
    lines([...notes, below]),
  );
}
