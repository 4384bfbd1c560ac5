// The box in which a cell's text is typed. It belongs to a position, and outlasts a redrawn table.

import { html } from "./dom.js";

export class Editor {
  #input = html("input", { "aria-label": "Value", spellcheck: false });
  #unchanged; // undefined while the text replaces whatever the cell has
  at = null;

  // `owner` has onText(at, text), onClose() and onNext(isDown, isBackwards).
  constructor(owner) {
    this.owner = owner;
    // Chromium also blurs an element that is taken out of the page, as when its table is redrawn.
    this.#input.onblur = () => this.isMoving || this.close();
    this.#input.onkeydown = (event) => this.#key(event);
  }

  // Without a text, what is typed next takes the place of the cell's, as in a spreadsheet.
  open(at, element, text) {
    this.at = at;
    this.#input.value = text ?? "";
    this.#unchanged = text === undefined ? undefined : this.#input.value; // without line breaks
    element.append(this.#input);
    this.#input.focus();
    this.#input.select();
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  // `redraw` replaces the table, and gives the element that the editor then stands in.
  outlast(redraw) {
    if (!this.at) return redraw();
    const { selectionStart: start, selectionEnd: end } = this.#input;
    this.isMoving = true;
    this.#input.remove();
    redraw()?.append(this.#input);
    this.focus();
    this.#input.setSelectionRange(start, end);
    this.isMoving = false;
  }

  close({ keep = true } = {}) {
    const { at } = this;
    if (!at) return;
    this.at = null;
    if (document.activeElement === this.#input) this.owner.onClose();
    this.#input.remove();
    const { value } = this.#input;
    if (keep && value !== (this.#unchanged ?? "")) this.owner.onText(at, value);
  }

  #key(event) {
    if (event.isComposing || !["Enter", "Escape", "Tab"].includes(event.key)) return;
    event.preventDefault();
    this.close({ keep: event.key !== "Escape" });
    if (event.key !== "Escape") this.owner.onNext(event.key === "Enter", event.shiftKey);
  }
}
