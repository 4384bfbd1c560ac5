// Choosing cells and typing in them, by pointer and by keyboard.

import { html } from "./dom.js";
import { blockAround, cellAround, mark, overlap, single } from "./marks.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LEAPS = { PageUp: -20, PageDown: 20 };

export class Selection {
  anchor = [0, 0];
  head = [0, 0];

  // `root` holds both panes, and `pane` is the table's. `owner` has onMove, onLeave, onText and
  // onRecordEdit, which must put the grid on show.
  constructor(root, pane, owner) {
    Object.assign(this, { root, pane, owner });
    root.addEventListener("mousedown", (event) => this.#press(event));
    root.addEventListener("mouseover", (event) => this.#drag(event));
    root.addEventListener("dblclick", ({ target }) => cellAround(target) && this.edit());
    pane.addEventListener("keydown", (event) => this.#key(event));
  }

  get element() {
    return this.#elementAt(this.head);
  }

  get block() {
    return blockAround(
      ...[this.anchor, this.head].map((at) => this.#elementAt(at)?.cell ?? single(...at)),
    );
  }

  get corners() {
    return { from: this.anchor, to: this.head };
  }

  #elementAt(at) {
    return [...this.pane.querySelectorAll(".cell")].find(({ cell }) =>
      overlap(cell, single(...at)),
    );
  }

  // After the table was drawn anew. The place is kept if it is still on show.
  attach({ grid, start }) {
    this.grid = grid;
    const isShown = ([row, col]) => grid.rows.includes(row) && col < grid.width;
    if (!isShown(this.head)) this.head = [start, Math.min(this.head[1], grid.width - 1)];
    if (!isShown(this.anchor)) this.anchor = this.head;
    this.pane.querySelector("table")?.setAttribute("role", "grid");
    this.paint();
  }

  paint() {
    mark(this.root, "named", []);
    const chosen = mark(this.root, "chosen", [this.block]);
    for (const old of this.pane.querySelectorAll("[aria-selected]")) old.ariaSelected = null;
    for (const element of chosen) if (this.pane.contains(element)) element.ariaSelected = true;
    const old = this.pane.querySelector(".current");
    const current = this.element ?? this.pane.querySelector(".cell");
    if (old && old !== current) {
      old.classList.remove("current");
      old.removeAttribute("tabindex");
    }
    current?.classList.add("current");
    current?.setAttribute("tabindex", 0);
    this.owner.onMove();
  }

  focus() {
    this.pane.querySelector(".current")?.focus({ preventScroll: true });
  }

  moveTo(at, { extend = false, reveal = true } = {}) {
    this.head = at;
    if (!extend) this.anchor = at;
    this.paint();
    this.focus();
    if (!reveal) return;
    for (const element of this.root.querySelectorAll(".chosen")) {
      if (overlap(element.cell, single(...at)))
        element.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  #press(event) {
    const cell = cellAround(event.target);
    this.isDragging = Boolean(cell) && event.button === 0 && !event.target.matches("input");
    if (!this.isDragging) return;
    event.preventDefault();
    this.moveTo([cell.row, cell.col], { extend: event.shiftKey, reveal: false });
  }

  #drag({ target, buttons }) {
    const cell = this.isDragging && buttons === 1 && cellAround(target);
    if (cell) this.moveTo([cell.row, cell.col], { extend: true, reveal: false });
  }

  #key(event) {
    const { key, target, shiftKey: extend } = event;
    if (!target.cell) return;
    const isHeld = event.ctrlKey || event.metaKey;
    const [row, col] = this.head;
    const { height, width } = this.grid;
    if (key in STEPS) this.#step(target.cell, STEPS[key], extend);
    else if (key in LEAPS) this.#go(Math.min(Math.max(row + LEAPS[key], 0), height - 1), col, extend);
    else if (key === "Home") this.#go(isHeld ? 0 : row, 0, extend);
    else if (key === "End") this.#go(isHeld ? height - 1 : row, width - 1, extend);
    else if (/^\d$/.test(key) && !isHeld && !event.altKey) this.edit(key);
    else if (key === "Enter" || key === "F2") this.edit();
    else if (key === "Delete" || key === "Backspace") this.#type(this.#editable()?.cell, "");
    else return;
    event.preventDefault();
  }

  // Over merged cells and, among records, over positions that are not on show.
  #step(cell, [down, across], extend) {
    let [row, col] = this.head;
    do [row, col] = [row + down, col + across];
    while (this.#isPassed(cell, row, col));
    if (row < 0 || col < 0 || row >= this.grid.height || col >= this.grid.width) return;
    this.#go(row, col, extend);
  }

  #go(row, col, extend) {
    if (this.#elementAt([row, col])) this.moveTo([row, col], { extend });
    else this.owner.onLeave([row, col]);
  }

  #isPassed(cell, row, col) {
    const isInside = this.grid.rows.includes(row) && col >= 0 && col < this.grid.width;
    return overlap(cell, single(row, col)) || (isInside && !this.#elementAt([row, col]));
  }

  #type(cell, text) {
    if (cell && text !== cell.text) this.owner.onText([cell.row, cell.col], text);
  }

  #editable() {
    if (this.element?.cell.text === undefined) this.owner.onRecordEdit();
    return this.element;
  }

  // `typed` takes the place of the cell's text, as in a spreadsheet.
  edit(typed) {
    const element = this.#editable();
    if (!element || element.querySelector("input")) return;
    const input = html("input", {
      value: element.cell.text,
      "aria-label": "Value",
      spellcheck: false,
    });
    const { value: unchanged } = input; // without the line breaks that the text may have
    const finish = () => {
      input.onblur = null;
      if (document.activeElement === input) element.focus();
      input.remove();
      if (input.value !== unchanged) this.#type(element.cell, input.value);
    };
    input.onblur = finish;
    input.onkeydown = (event) => {
      if (event.key === "Escape") input.value = unchanged;
      if (["Enter", "Escape"].includes(event.key) && !event.isComposing) finish();
      if (event.key !== "Tab") return;
      event.preventDefault();
      finish();
      this.#step(element.cell, STEPS[event.shiftKey ? "ArrowLeft" : "ArrowRight"], false);
    };
    element.append(input);
    input.focus();
    if (typed) input.value = typed;
    else input.select();
  }
}
