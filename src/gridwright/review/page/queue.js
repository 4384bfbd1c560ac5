// The queue: the tables in doubt across a folder's documents, worst first.

import { call } from "./api.js";
import { byId, counted, fill, html, icon, keepingFocus } from "./dom.js";
import { problemOf } from "./findings.js";
import { act, report, tell } from "./notices.js";
import { state } from "./review.js";

export const queue = { isOn: false, entries: [], file: null };
let openFile; // shows a file of the queue at one of its tables

const isCurrent = ({ file, table }) =>
  file === queue.file && (table ?? state.table?.number) === state.table?.number;

export async function startQueue(onOpen) {
  openFile = onOpen;
  queue.isOn = true;
  await refresh();
  follow().catch(report);
}

async function follow() {
  for (let isBegun = false; ; ) {
    if (!isBegun && (isBegun = queue.entries.length > 0))
      await act(() => state.file || open(queue.entries[0]));
    if (queue.files_read >= queue.files) return;
    await new Promise((resolve) => setTimeout(resolve, 500));
    await refresh();
  }
}

export async function refresh() {
  if (!queue.isOn) return;
  Object.assign(queue, await call("queue"));
  showQueue();
}

async function open({ file, table }) {
  await openFile(file, table);
  queue.file = file;
  await refresh();
  byId("queue").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

export async function step(by) {
  const { entries } = queue;
  const index = entries.findIndex(isCurrent);
  if (entries.length) await open(entries.at(index < 0 ? 0 : (index + by) % entries.length));
}

// Settles the table on show by `decide`, and goes to the one that followed it.
export async function settle(decide) {
  const index = Math.max(queue.entries.findIndex(isCurrent), 0);
  await decide();
  await refresh();
  const tables = queue.entries.filter(({ table }) => table !== null);
  if (tables.length) return open(tables[index] ?? tables[0]);
  const files = queue.count ? `, but the queue still lists ${counted(queue.count, "file")}` : "";
  tell(`No table is left in doubt${files}. Save… downloads all tables, combined.`);
}

export function showQueue() {
  if (!queue.isOn) return;
  const { entries, count, files, files_read: read } = queue;
  const entry = (each) =>
    html(
      "button",
      {
        class: ["entry", each.worst.severity],
        "aria-current": isCurrent(each),
        "data-key": `${each.file} ${each.table}`,
        title: [each.name, each.title, problemOf(each.worst)].filter(Boolean).join("\n"),
        onclick: () => act(() => open(each)),
      },
      html("b", {}, each.name),
      icon(each.worst.severity),
      html("small", {}, each.table ? `No. ${each.table} · ` : "", problemOf(each.worst)),
    );
  const about = read < files ? `Read ${read} of ${counted(files, "file")}` : counted(files, "file");
  const title = html("h3", {}, `Queue · ${count}`, html("small", {}, about));
  keepingFocus(byId("queue"), () => fill(byId("queue"), title, entries.map(entry)));
}
