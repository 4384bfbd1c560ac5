// Choosing cells and typing in them, by pointer and by keyboard.

import { rowsOf, textOf } from "./clipboard.js";
import { Editor } from "./editor.js";
import { blockAround, cellAround, mark, overlap, single } from "./marks.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LEAPS = { PageUp: -20, PageDown: 20 };

// AltGr comes as Ctrl and Alt together. Alt alone types on a Mac, unless a command has taken it.
const isTyping = ({ key, ctrlKey, altKey, metaKey }) =>
  ([...key].length === 1 || ["Dead", "Process"].includes(key)) &&
  !metaKey &&
  (ctrlKey === altKey || (altKey && !/^[a-z\d]$/i.test(key)));

export class Selection {
  anchor = [0, 0];
  head = [0, 0];
  #awaited = null; // where the keys have gone while its rows are still on their way

  // `root` holds both panes, and `pane` is the table's. `owner` has onMove, onLeave, onTexts and
  // onRecordEdit, which must put the grid on show.
  constructor(root, pane, owner) {
    Object.assign(this, { root, pane, owner });
    root.addEventListener("mousedown", (event) => this.#press(event));
    root.addEventListener("mouseover", (event) => this.#drag(event));
    root.addEventListener("dblclick", ({ target }) => cellAround(target) && this.edit());
    pane.addEventListener("keydown", (event) => this.#key(event));
    for (const type of ["copy", "cut", "paste"]) addEventListener(type, (event) => this.#clip(event));
    this.editor = new Editor({
      onText: (at, text) => owner.onTexts({ from: at, to: at }, [[text]]),
      onClose: () => this.focus(),
      onNext: (isDown, isBack) =>
        this.#step(this.element?.cell, [isDown, !isDown].map((is) => is * (isBack ? -1 : 1))),
    });
  }

  get element() {
    return this.elementAt(this.head);
  }

  get block() {
    return blockAround(
      ...[this.anchor, this.head].map((at) => this.elementAt(at)?.cell ?? single(...at)),
    );
  }

  get corners() {
    return { from: this.anchor, to: this.head };
  }

  elementAt(at) {
    return [...this.pane.querySelectorAll(".cell")].find(({ cell }) =>
      overlap(cell, single(...at)),
    );
  }

  // An edit in progress goes on in the new table.
  redraw(draw) {
    this.editor.outlast(() => {
      draw();
      return (this.editor.at && this.elementAt(this.editor.at)) ?? this.pane.querySelector(".cell");
    });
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
    if (this.editor.at) this.editor.focus();
    else this.pane.querySelector(".current")?.focus({ preventScroll: true });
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
    this.editor.close();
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
    const [row, col] = this.#awaited ?? this.head;
    const { height, width } = this.grid;
    if (key in STEPS) this.#step(target.cell, STEPS[key], extend);
    else if (key in LEAPS) this.#go(Math.min(Math.max(row + LEAPS[key], 0), height - 1), col, extend);
    else if (key === "Home") this.#go(isHeld ? 0 : row, 0, extend);
    else if (key === "End") this.#go(isHeld ? height - 1 : row, width - 1, extend);
    // The browser puts the character into the editor, also one that is still being composed.
    else if (isTyping(event)) return this.edit({ replace: true });
    else if (key === "Enter" || key === "F2") this.edit();
    else if (key === "Delete" || key === "Backspace") this.#fill([[""]]);
    else return;
    event.preventDefault();
  }

  // Over merged cells and, among records, over positions that are not on show.
  #step(cell, [down, across], extend = false) {
    let [row, col] = this.#awaited ?? this.head;
    do [row, col] = [row + down, col + across];
    while (this.#isPassed(cell, row, col));
    if (row < 0 || col < 0 || row >= this.grid.height || col >= this.grid.width) return;
    this.#go(row, col, extend);
  }

  #go(row, col, extend) {
    if (!this.#awaited && this.elementAt([row, col])) return this.moveTo([row, col], { extend });
    const at = (this.#awaited = [row, col]);
    this.owner.onLeave(at).finally(() => this.#awaited === at && (this.#awaited = null));
  }

  #isPassed(cell, row, col) {
    const isInside = this.grid.rows.includes(row) && col >= 0 && col < this.grid.width;
    return (cell && overlap(cell, single(row, col))) || (isInside && !this.elementAt([row, col]));
  }

  #editable() {
    if (this.element?.cell.text === undefined) this.owner.onRecordEdit();
    return this.element;
  }

  #fill(texts) {
    const at = this.#awaited;
    if (this.#editable()) this.owner.onTexts(at ? { from: at, to: at } : this.corners, texts);
  }

  #clip(event) {
    if (!document.activeElement.cell) return;
    event.preventDefault();
    if (event.type === "paste") {
      const text = event.clipboardData.getData("text/plain");
      return text && this.#fill(rowsOf(text));
    }
    event.clipboardData.setData("text/plain", textOf(this.#chosenTexts()));
    if (event.type === "cut") this.#fill([[""]]);
  }

  // A merged cell's text stands once, at its first position.
  #chosenTexts() {
    const { row, col, rowspan, colspan } = this.block;
    const rows = this.grid.rows.filter((each) => row <= each && each < row + rowspan);
    const texts = rows.map(() => Array(colspan).fill(""));
    for (const { cell, textContent } of this.pane.querySelectorAll(".chosen")) {
      const line = texts[rows.indexOf(cell.row)] ?? texts[0];
      line[Math.max(cell.col - col, 0)] = cell.text ?? textContent;
    }
    return texts;
  }

  edit({ replace = false } = {}) {
    const element = this.#editable();
    if (!element || this.editor.at) return;
    const { row, col, text } = element.cell;
    const isKnown = !replace && !this.#awaited;
    this.editor.open(this.#awaited ?? [row, col], element, isKnown ? text : undefined);
  }
}
