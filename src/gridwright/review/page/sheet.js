// A page's picture, with the boxes of its tables over it.

import { request } from "./api.js";
import { fill, html, svg } from "./dom.js";
import { standingFor } from "./marks.js";

const ZOOM_STEP = 1.25;

export const rectangle = ([left, top, right, bottom]) => ({
  x: Math.min(left, right),
  y: Math.min(top, bottom),
  width: Math.abs(right - left),
  height: Math.abs(bottom - top),
});

export class Sheet {
  picture = html("img", { draggable: false });
  boxes = svg("g");
  lines = svg("g");
  spot = svg("g");
  overlay = svg("svg", { preserveAspectRatio: "none" }, this.boxes, this.spot, this.lines);
  element = html("div", { class: "sheet" }, html("div", {}, this.picture, this.overlay));
  turns = 0; // clockwise quarters, which set the table upright
  #zoom = 1;

  async load(documentId, page) {
    const path = `documents/${documentId}/pages/${page}`;
    if (path === this.path) return;
    const response = await request(path);
    const blob = await response.blob();
    URL.revokeObjectURL(this.picture.src);
    this.light();
    Object.assign(this.picture, { src: URL.createObjectURL(blob), alt: `Page ${page}` });
    await this.picture.decode();
    this.size = response.headers.get("gridwright-size").split(",").map(Number);
    this.overlay.setAttribute("viewBox", `0 0 ${this.size.join(" ")}`);
    Object.assign(this, { path, page });
    this.#turn(0);
  }

  #turn(turns) {
    const [width, height] = turns % 2 ? this.size.toReversed() : this.size;
    this.element.style.aspectRatio = width / height;
    this.turns = turns;
    this.element.firstChild.style.rotate = `${turns * 90}deg`;
    this.element.firstChild.style.width = `${(100 * this.size[0]) / width}%`;
  }

  // The page's axis that runs along this one of the screen, and the reverse.
  across(axis) {
    return (axis + this.turns) % 2;
  }

  // `others` are the document's other tables, which a click chooses.
  draw(table, others, onChoose) {
    const outline = ({ number, areas }) => {
      const attributes = { class: "other", onclick: () => onChoose(number) };
      const title = svg("title", {}, `Table ${number}`);
      return svg("rect", { ...attributes, ...rectangle(areas[this.page]) }, title);
    };
    const box = (cell) => {
      const classes = [
        "cell",
        "box",
        table.header_rows.includes(cell.row) && "head",
        cell.edited && "edited",
      ];
      return standingFor(cell, svg("rect", { class: classes, ...rectangle(cell.box) }));
    };
    const cells = table?.grid.cells.filter((cell) => cell.page === this.page && cell.box) ?? [];
    if (cells.length) this.#turn(turnsOf(cells));
    fill(this.boxes, others.filter(({ areas }) => this.page in areas).map(outline), cells.map(box));
  }

  // A box that is no cell's, such as a field's.
  light(box) {
    fill(this.spot, box && svg("rect", { class: "spot", ...rectangle(box) }));
    this.spot.firstChild?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  reveal() {
    const { top, bottom } = (
      this.boxes.querySelector(".box") ? this.lines : this.element
    ).getBoundingClientRect();
    const pane = this.element.parentElement;
    const shown = pane.getBoundingClientRect();
    if (top < shown.top || bottom > shown.bottom) pane.scrollBy(0, top - shown.top - 72);
  }

  zoom(steps) {
    this.#zoom = Math.min(Math.max(this.#zoom * ZOOM_STEP ** steps, 0.5), 6);
    this.element.style.setProperty("--zoom", this.#zoom);
  }

  // Where a pointer is, in the page's own unit.
  place({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.overlay.getScreenCTM().inverse(),
    );
    return [x, y].map((at, axis) => Math.min(Math.max(at, 0), this.size[axis]));
  }
}

// By the way in which a column runs on the page.
function turnsOf(cells) {
  const single = cells.filter(({ colspan }) => colspan === 1);
  const column = single.filter(({ col }) => col === single[0].col);
  const [x, y] = [0, 1].map((axis) => column.at(-1)?.box[axis] - column[0]?.box[axis]);
  if (Math.abs(x) > Math.abs(y)) return x > 0 ? 1 : 3;
  return y < 0 ? 2 : 0;
}
