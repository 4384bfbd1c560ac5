// Moving, adding and removing lines on a page, and drawing an area. Axis 0 is x, and 1 is y.

import { byId, fill, svg } from "./dom.js";
import { rectangle } from "./sheet.js";

const FIELDS = ["column_lines", "row_lines"];
const NAMES = ["Column line", "Row line"];
const EDGES = ["Left edge", "Top edge", "Right edge", "Bottom edge"];
const ARROWS = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"]; // in the order of the edges
const KEY_STEP = 1 / 500; // of the page's width
const LEAST_DRAG = 3; // pixels

export class Lines {
  // `owner` has onRedraw(change) and onDone().
  constructor(sheet, owner) {
    Object.assign(this, { sheet, owner });
    const remove = byId("remove-line");
    remove.onmousedown = (event) => event.preventDefault(); // the line keeps the focus
    remove.onclick = () => document.activeElement.removeLine?.();
    sheet.lines.addEventListener("blur", () => (remove.disabled = true), true);
    sheet.lines.addEventListener(
      "focus",
      ({ target }) => (remove.disabled = !target.removeLine),
      true,
    );
  }

  show(frame) {
    this.frame = frame;
    const inner = FIELDS.map((field, axis) => frame?.[field].map((at) => this.#inner(axis, at)));
    const edges = frame?.area.map((_, side) => this.#edge(side));
    // A focused line that is taken away would call this again.
    for (const old of this.sheet.lines.children) old.onblur = null;
    fill(this.sheet.lines, inner[1], inner[0], edges);
    byId("remove-line").disabled = true;
    for (const button of document.querySelectorAll("[data-drawn][aria-pressed]"))
      button.ariaPressed = null;
  }

  // Only the edges and the lines around the chosen cell are stops for the Tab key.
  offerAround(box) {
    const near = this.sheet.size?.[0] * KEY_STEP * 2;
    for (const line of this.sheet.lines.querySelectorAll(".inner")) {
      const sides = box ? [box[line.axis], box[line.axis + 2]] : [];
      line.tabIndex = sides.some((side) => Math.abs(side - line.at) < near) ? 0 : -1;
    }
  }

  focus() {
    this.sheet.lines.querySelector("[tabindex='0']")?.focus();
  }

  #others(axis, at) {
    return this.frame[FIELDS[axis]].filter((other) => other !== at);
  }

  #inner(axis, at) {
    const redraw = (...added) =>
      this.owner.onRedraw({ [FIELDS[axis]]: [...this.#others(axis, at), ...added] });
    const line = this.#line(axis, at, NAMES[this.sheet.across(axis)], "inner", redraw);
    return Object.assign(line, { removeLine: () => redraw() });
  }

  #edge(side) {
    const { area } = this.frame;
    const redraw = (at) => this.owner.onRedraw({ area: ordered(area.with(side, at)) });
    return this.#line(side % 2, area[side], EDGES[(side + this.sheet.turns) % 4], "edge", redraw);
  }

  #line(axis, at, name, kind, onPlace) {
    const attributes = {
      class: ["line", kind, "xy"[this.sheet.across(axis)]],
      role: "slider",
      tabindex: 0,
      "aria-label": name,
    };
    const line = svg(
      "g",
      attributes,
      svg("line", { class: "grip" }),
      svg("line", { class: "mark" }),
    );
    line.ariaOrientation = this.sheet.across(axis) ? "vertical" : "horizontal";
    line.ariaValueMax = this.sheet.size[axis];
    this.#move(Object.assign(line, { axis }), at);
    line.onblur = () => this.#move(line, at);
    line.onkeydown = (event) =>
      this.#key(event, line, () => (line.at === at ? this.#leave() : onPlace(line.at)));
    line.onpointerdown = (down) => {
      const isFar = (event) => Math.hypot(event.x - down.x, event.y - down.y) >= LEAST_DRAG;
      line.setPointerCapture(down.pointerId);
      line.onpointermove = (event) =>
        this.#move(line, isFar(event) ? this.sheet.place(event)[axis] : at);
      line.onlostpointercapture = () => (line.onpointermove = line.onpointerup = null);
      line.onpointerup = () => line.at !== at && onPlace(line.at);
    };
    return line;
  }

  #move(line, at) {
    const ends = this.frame.area.with(line.axis, at).with(line.axis + 2, at);
    for (const stroke of line.children) {
      ["x1", "y1", "x2", "y2"].forEach((name, index) => stroke.setAttribute(name, ends[index]));
    }
    Object.assign(line, { at, ariaValueNow: Math.round(at) });
  }

  #key(event, line, onEnter) {
    const [back, on] = [0, 2].map((side) => ARROWS[(line.axis + side + this.sheet.turns) % 4]);
    const step = { [back]: -1, [on]: 1 }[event.key] * (event.shiftKey ? 10 : 1);
    if (step) this.#move(line, line.at + step * KEY_STEP * this.sheet.size[0]);
    else if (event.key === "Enter") onEnter();
    else if (event.key === "Escape") this.#leave();
    else if (event.key === "Delete" || event.key === "Backspace") line.removeLine?.();
    else return;
    event.preventDefault();
  }

  #leave() {
    this.show(this.frame);
    this.owner.onDone();
  }

  // What takes the pointer while a tool is in use. `focused` takes the keys; leaving it ends the use.
  #cover(button, focused) {
    this.show(this.frame);
    button.ariaPressed = true;
    const cover = svg("rect", { class: "cover", ...rectangle([0, 0, ...this.sheet.size]) });
    cover.onmousedown = (event) => event.preventDefault();
    this.sheet.lines.append(focused, cover);
    focused.focus({ preventScroll: true });
    focused.onblur = () => queueMicrotask(() => focused.isConnected && this.show(this.frame));
    return cover;
  }

  // A new line starts in the middle of `box`, and follows the pointer or the arrow keys.
  add(shown, button, box = this.frame.area) {
    const axis = this.sheet.across(shown);
    const redraw = (at) => this.owner.onRedraw({ [FIELDS[axis]]: [...this.#others(axis), at] });
    const line = this.#line(
      axis,
      (box[axis] + box[axis + 2]) / 2,
      `New ${NAMES[shown].toLowerCase()}`,
      "new",
      redraw,
    );
    line.onkeydown = (event) => this.#key(event, line, () => redraw(line.at));
    const cover = this.#cover(button, line);
    cover.onpointermove = (event) => this.#move(line, this.sheet.place(event)[axis]);
    cover.onclick = (event) => redraw(this.sheet.place(event)[axis]);
  }

  drawArea(button, onArea) {
    const drawn = svg("rect", {
      class: "drawn",
      tabindex: -1,
      "aria-label": "Drag an area, or press Enter for the whole page",
    });
    const cover = this.#cover(button, drawn);
    drawn.onkeydown = ({ key }) => {
      if (key === "Enter") onArea([0, 0, ...this.sheet.size]);
      if (key === "Escape") this.#leave();
    };
    cover.onpointerdown = (down) => {
      const corners = (event) => [...this.sheet.place(down), ...this.sheet.place(event)];
      cover.setPointerCapture(down.pointerId);
      cover.onpointermove = (event) => {
        for (const pair of Object.entries(rectangle(corners(event)))) drawn.setAttribute(...pair);
      };
      cover.onpointerup = (up) => {
        const isArea = Math.min(Math.abs(up.x - down.x), Math.abs(up.y - down.y)) >= LEAST_DRAG;
        if (isArea) onArea(ordered(corners(up)));
        else this.#leave();
      };
    };
  }
}

function ordered(corners) {
  const { x, y, width, height } = rectangle(corners);
  return [x, y, x + width, y + height];
}
