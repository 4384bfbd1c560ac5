// The list of a document's tables, and what the checks say of one.

import { byId, counted, fill, html, icon, keepingFocus } from "./dom.js";
import { sentence } from "./notices.js";

export const doubtsOf = ({ findings }) => findings.filter(({ severity }) => severity !== "note");
export const titleOf = (table) => table.caption || table.heading || `Table ${table.number}`;
export const badge = (tone, text) => html("span", { class: ["badge", tone] }, icon(tone), text);

const [DOUBTFUL, SOUND, LEFT_OUT] = [0, 1, 2];
const rankOf = (table) => (table.left_out ? LEFT_OUT : table.needs_review ? DOUBTFUL : SOUND);
export const doubtfulFirst = (tables) =>
  tables.toSorted((one, other) => rankOf(one) - rankOf(other));

export const problemOf = ({ message, remedy }) => sentence(remedy?.problem ?? message);

// What stands in the place of advice for the command line. Each fires the event "remedy".
const REMEDIES = {
  area: "Read it as a table",
  visibility: "Read hidden content too",
  locale: ["Written as…", { "en-US": "1,234.5 · 12/31", "en-GB": "1,234.5 · 31/12", de: "1.234,5 · 31.12." }],
  ocr_language: [
    "Read in…",
    { ara: "Arabic", ell: "Greek", hin: "Hindi", kor: "Korean", rus: "Russian", tha: "Thai", vie: "Vietnamese" },
  ],
  encoding: [
    "Read as…",
    {
      "utf-8": "Unicode",
      cp1252: "Western",
      cp850: "Western (DOS)",
      cp1250: "Central European",
      cp1251: "Cyrillic",
      cp1253: "Greek",
      cp1254: "Turkish",
      cp1255: "Hebrew",
      cp1256: "Arabic",
      cp932: "Japanese",
      cp949: "Korean",
      gb18030: "Chinese (simplified)",
      cp950: "Chinese (traditional)",
    },
  ],
};

function remedyElement(remedy) {
  const fire = ({ target: { value } }) =>
    dispatchEvent(new CustomEvent("remedy", { detail: { ...remedy, value } }));
  const [label, choices] = [REMEDIES[remedy.option]].flat();
  if (!choices) return html("button", { class: "remedy", onclick: fire }, label);
  const options = Object.entries({ "": label, ...choices });
  return html(
    "select",
    { class: "remedy", "aria-label": label, onchange: fire },
    options.map(([value, text]) => html("option", { value }, text)),
  );
}

export function findingElement(finding, onChoose) {
  const { severity, cells = [], remedy } = finding;
  const [row, col] = cells[0] ?? [];
  const more = cells.length > 1 ? ` +${cells.length - 1}` : "";
  const place = cells.length > 0 && html("small", {}, `R${row + 1}C${col + 1}${more}`);
  const parts = [icon(severity), html("span", {}, problemOf(finding)), place];
  const attributes = { class: ["finding", severity], ...(place && { onclick: onChoose }) };
  return [html(place ? "button" : "div", attributes, parts), remedy && remedyElement(remedy)];
}

export function showChecks(table, onChoose) {
  if (!table) return fill(byId("checks"));
  const doubts = doubtsOf(table);
  const isSilent = !doubts.length && !table.verified.length;
  const verdict = html(
    "div",
    { class: "verdict" },
    html("h3", {}, "Checks"),
    doubts.length > 0 && badge(doubts[0].severity, `${doubts.length} to review`),
    table.verified.map((text) => badge("ok", text)),
    isSilent &&
      html("span", { class: "faint" }, "Nothing is in doubt, and there are no sums to test"),
  );
  fill(
    byId("checks"),
    verdict,
    table.findings.map((each) => findingElement(each, () => onChoose(each))),
  );
}

export function showTableList(
  { tables, findings, failure, page_count: hasPages },
  current,
  onChoose,
) {
  const own = failure ? [{ severity: "error", message: failure.error }, ...findings] : findings;
  const entries = (rank) =>
    tables
      .filter((table) => rankOf(table) === rank && isSought(table))
      .map((table) => entry(table, hasPages ? table.pages : [], current, onChoose));
  const section = (title, items) =>
    items.length > 0 && [html("h3", {}, `${title} · ${items.length}`), items];
  const about = (isNote) =>
    own.filter(({ severity }) => (severity === "note") === isNote).map(findingElement);
  const list = byId("table-list");
  byId("search").hidden = tables.length < 2;
  keepingFocus(list, () =>
    fill(
      list,
      section("To review", entries(DOUBTFUL)),
      section("In the document", about(false)),
      section("Without doubts", entries(SOUND)),
      section("Left out", entries(LEFT_OUT)),
      section("Notes", about(true)),
    ),
  );
}

const kindOf = ({ kind }) => kind?.replace("_", " ");
const columnsOf = ({ columns }) => columns.map(({ name }) => name).join(", ");

function isSought(table) {
  const words = [titleOf(table), table.heading, kindOf(table), columnsOf(table)].join(" ").toLowerCase();
  return byId("search").value.toLowerCase().split(" ").every((word) => words.includes(word));
}

function entry(table, pages, current, onChoose) {
  const { number } = table;
  const [doubt] = doubtsOf(table);
  const where =
    pages.length > 1 ? `pages ${pages[0]}–${pages.at(-1)}` : pages[0] && `page ${pages[0]}`;
  const rows = counted(table.rows, "row");
  const facts = [`No. ${number}`, kindOf(table), rows, where, table.corrected && "edited"];
  const attributes = {
    class: ["entry", doubt?.severity ?? "ok"],
    "aria-current": number === current,
    "data-key": number,
    title: [titleOf(table), columnsOf(table), doubt && problemOf(doubt)].filter(Boolean).join("\n"),
    onclick: () => onChoose(number),
  };
  return html(
    "button",
    attributes,
    html("b", { class: "wrapped" }, titleOf(table)),
    (doubt || table.verified.length > 0) && icon(doubt?.severity ?? "ok"),
    html("small", {}, facts.filter(Boolean).join(" · ")),
  );
}

export function showProgress({ done, pages_read: read, page_count: count }) {
  const bar = html("progress", read ? { value: read, max: count } : {});
  fill(
    byId("progress"),
    !done && [count > 1 ? `Reading: ${read} of ${counted(count, "page")}` : "Reading…", bar],
  );
}
