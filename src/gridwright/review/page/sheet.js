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
  element = html("div", { class: "sheet" }, this.picture, this.overlay);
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
    const { left, top, width, height } = this.overlay.getBoundingClientRect();
    const shares = [(clientX - left) / width, (clientY - top) / height];
    return shares.map((share, axis) => Math.min(Math.max(share, 0), 1) * this.size[axis]);
  }
}
