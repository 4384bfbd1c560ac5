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

export function findingElement({ severity, message, cells = [] }, onChoose) {
  const [row, col] = cells[0] ?? [];
  const more = cells.length > 1 ? ` +${cells.length - 1}` : "";
  const place = cells.length > 0 && html("small", {}, `R${row + 1}C${col + 1}${more}`);
  const parts = [icon(severity), html("span", {}, sentence(message)), place];
  const attributes = { class: ["finding", severity] };
  if (!place) return html("div", attributes, parts);
  return html("button", { ...attributes, onclick: onChoose }, parts);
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
      .filter((table) => rankOf(table) === rank)
      .map((table) => entry(table, hasPages ? table.pages : [], current, onChoose));
  const section = (title, items) =>
    items.length > 0 && [html("h3", {}, `${title} · ${items.length}`), items];
  const about = (isNote) =>
    own.filter(({ severity }) => (severity === "note") === isNote).map(findingElement);
  const list = byId("table-list");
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

function entry(table, pages, current, onChoose) {
  const { number } = table;
  const [doubt] = doubtsOf(table);
  const where =
    pages.length > 1 ? `pages ${pages[0]}–${pages.at(-1)}` : pages[0] && `page ${pages[0]}`;
  const facts = [`No. ${number}`, counted(table.rows, "row"), where, table.corrected && "edited"];
  const attributes = {
    class: ["entry", doubt?.severity ?? "ok"],
    "aria-current": number === current,
    "data-key": number,
    title: doubt && sentence(doubt.message),
    onclick: () => onChoose(number),
  };
  return html(
    "button",
    attributes,
    html("b", {}, titleOf(table)),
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
