// Downloads, templates, truth files and the clipboard.

import { request } from "./api.js";
import { byId, counted, fill, html } from "./dom.js";
import { doubtsOf } from "./findings.js";
import { shown, tell } from "./notices.js";
import { queue } from "./queue.js";

const NAMES = {
  csv: "CSV",
  tsv: "TSV",
  json: "JSON records",
  jsonl: "JSON Lines",
  xlsx: "Excel workbook",
  markdown: "Markdown",
  html: "HTML",
  text: "Plain text",
  cells: "Cells (everything, as JSON)",
  chunks: "Chunks for retrieval",
  parquet: "Parquet",
  arrow: "Arrow",
  sqlite: "SQLite",
  csvw: "CSV on the Web",
  "csvw-json": "CSVW as JSON",
  "csvw-minimal": "CSVW as minimal JSON",
};
let holdsSeveral;

export function offerFormats(formats) {
  holdsSeveral = new Set(formats.filter(({ several }) => several).map(({ name }) => name));
  fill(
    byId("format"),
    formats.map(({ name }) => html("option", { value: name }, NAMES[name] ?? name)),
  );
}

const inScope = (file, table) =>
  byId("scope").value === "all" ? file.tables.filter((each) => !each.left_out) : [table];

// Resolves to the kind of thing to save, or to "".
export function askWhatToSave(file, table) {
  if (!table) byId("scope").value = "combined";
  const warn = () => {
    const isCombined = byId("scope").value === "combined";
    for (const part of byId("save").querySelectorAll("[data-combined]"))
      part.hidden = part.dataset.combined !== `${isCombined}`;
    const own = byId("scope").value === "all" ? [file] : [];
    const count = isCombined
      ? queue.entries.reduce((sum, { doubts }) => sum + doubts, 0)
      : [...own, ...inScope(file, table)].flatMap(doubtsOf).length;
    const textContent = `${counted(count, "finding")} still to review: a value may be wrong or missing.`;
    Object.assign(byId("save-doubts"), { hidden: !count, textContent });
  };
  byId("scope").onchange = warn;
  warn();
  return shown(byId("save"));
}

// What was left out of the one table, or only guessed at, shows only now.
async function saveCombined() {
  const [to, kind, fields] = ["format", "kind", "beside"].map((id) => byId(id).value || undefined);
  const query = { to, kind, fields, accept: byId("accept").checked, bom: true };
  const response = await request("queue/export", { query });
  const name = await download(response);
  const [count, told] = ["doubts", "messages"].map((it) => response.headers.get(`gridwright-${it}`));
  const head = `Saved ${name}, with ${counted(Number(count), "finding")} to review:`;
  if (told) tell(`${head}\n${decodeURIComponent(told)}`, "doubt");
}

export async function save(kind, file, table) {
  if (byId("scope").value === "combined") return saveCombined();
  const tables = byId("scope").value === "one" ? table.number : undefined;
  const to = byId("format").value;
  const isSeveral = inScope(file, table).length > 1;
  const zip = isSeveral && !holdsSeveral.has(to);
  const query =
    kind === "truth"
      ? { tables, to: "cells" }
      : { tables, to, zip, fill: byId("fill").value, bom: true };
  const response = await (kind === "template"
    ? request(`documents/${file.id}/tables/${table.number}/template`)
    : request(`documents/${file.id}/export`, { query }));
  // `score` pairs a truth file with its document by name, spaces and all.
  const truth = `${file.name.replace(/\.\w+$/, "")}.truth.cells.json`;
  const name = await download(response, kind === "truth" ? truth : undefined);
  if (kind === "template") tell(`Use it as: gridwright extract FILE --template ${name}`);
}

async function download(response, name) {
  name ??= decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell(`Saved ${name}`);
  return name;
}

export async function copy(file, table) {
  const query = { tables: table.number, to: "tsv", fill: byId("fill").value };
  const text = await (await request(`documents/${file.id}/export`, { query })).text();
  await navigator.clipboard.writeText(text);
  const doubts = doubtsOf(table).length;
  const copied = `Copied ${counted(table.rows, "row")} for a spreadsheet`;
  tell(
    doubts ? `${copied}, with ${counted(doubts, "finding")} still to review` : copied,
    doubts ? "doubt" : "",
  );
}
