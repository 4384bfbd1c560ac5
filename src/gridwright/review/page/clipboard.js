// Ranges of cells as spreadsheets put them on the clipboard: tabs, line breaks and quotes.

const FIELD = /(?:"((?:[^"]|"")*)"(?=[\t\n]|$)|([^\t\n]*))([\t\n]|$)/gy;

export function rowsOf(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(FIELD)) {
    rows.at(-1).push(unguarded(quoted?.replaceAll('""', '"') ?? plain));
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}

// As in our CSV files, a text that a spreadsheet would run gets an apostrophe. A number needs none.
const guarded = (text) => (/^(?:[=@]|[+-].*[a-z(|!])/is.test(text) ? `'${text}` : text);
const unguarded = (text) => (text && guarded(text.slice(1)) === text ? text.slice(1) : text);
const quoted = (text) => (/^"|[\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

export const textOf = (rows) =>
  rows.map((row) => row.map((text) => quoted(guarded(text))).join("\t")).join("\n");
