// The panel that the picker shows in a corner of the page. All that it shows is text.

const EXPORTS = { csv: "CSV", xlsx: "XLSX", json: "JSON", clipboard: "Copy" };
const MOST_DOUBTS = 3;

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// The page's own scripts can reach these buttons, so only a person's click counts.
const button = (label, onPress, properties = {}) =>
  make("button", { ...properties, onclick: (event) => event.isTrusted && onPress() }, label);

const choice = (label, options) => {
  const select = make(
    "select",
    { ariaLabel: label },
    options.map(([value, text]) => new Option(text, value)),
  );
  return [make("label", {}, label, select), select];
};

class Panel {
  #content = make("div");
  #status = make("div", { role: "status" });

  constructor(onClose) {
    const close = button("×", onClose, { className: "close", ariaLabel: "Close" });
    const parts = [make("h1", {}, "gridwright", close), this.#content, this.#status];
    this.element = make(
      "section",
      { className: "panel", role: "dialog", ariaLabel: "gridwright" },
      parts,
    );
  }

  say(text, className = "") {
    this.#status.replaceChildren(make("p", { className }, text));
  }

  clear(text) {
    this.#content.replaceChildren();
    this.say(text);
  }

  fail({ message, command, remedy }, onRetry, onPair) {
    this.say(message, "warning");
    if (command) this.#status.append(make("code", {}, command));
    const pair = remedy && button(remedy === "pair" ? "Pair…" : "Other port…", onPair);
    this.#status.append(make("div", { className: "buttons" }, pair, button("Try again", onRetry)));
  }

  offer(table, onExport) {
    const names = table.columns.map(({ name }) => [name, name]);
    const [columnField, column] = choice("Columns", [["", `All ${names.length}`], ...names]);
    const [fillField, fill] = choice("Merged cells", [
      ["repeat", "Repeat the value"],
      ["blank", "Leave blank"],
    ]);
    // The same table with other rows keeps the choices that were made for it.
    const [oldColumn, oldFill] = this.#content.querySelectorAll("select");
    if (names.some(([name]) => name === oldColumn?.value)) column.value = oldColumn.value;
    if (oldFill) fill.value = oldFill.value;
    const query = () => ({ fill: fill.value, ...(column.value && { keep: column.value }) });
    const buttons = Object.entries(EXPORTS).map(([to, label]) =>
      button(label, () => onExport(to, query()), { className: "primary" }),
    );
    const doubts = table.findings
      .filter(({ severity }) => severity !== "note")
      .map(({ message }) => message);
    if (doubts.length > MOST_DOUBTS)
      doubts.splice(MOST_DOUBTS, Infinity, `and ${doubts.length - MOST_DOUBTS} more`);
    this.#content.replaceChildren(
      make(
        "p",
        {},
        make("b", {}, table.caption || table.heading || "Table"),
        ` · ${table.rows.toLocaleString()} rows`,
      ),
      ...table.verified.map((text) => make("p", { className: "ok" }, text)),
      ...doubts.map((text) => make("p", { className: "warning" }, text)),
      columnField,
      fillField,
      make("div", { className: "buttons" }, buttons),
    );
    this.#status.replaceChildren();
    buttons[0].focus();
  }
}
