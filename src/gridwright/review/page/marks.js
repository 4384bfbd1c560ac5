// What stands for a cell, in a table or over a page, carries that cell as `element.cell`.

export const standingFor = (cell, element) => Object.assign(element, { cell });

export const single = (row, col) => ({ row, col, rowspan: 1, colspan: 1 });

export const overlap = (one, other) =>
  one.row < other.row + other.rowspan &&
  other.row < one.row + one.rowspan &&
  one.col < other.col + other.colspan &&
  other.col < one.col + one.colspan;

export function blockAround(...cells) {
  const row = Math.min(...cells.map((cell) => cell.row));
  const col = Math.min(...cells.map((cell) => cell.col));
  const rowspan = Math.max(...cells.map((cell) => cell.row + cell.rowspan)) - row;
  const colspan = Math.max(...cells.map((cell) => cell.col + cell.colspan)) - col;
  return { row, col, rowspan, colspan };
}

export const cellAround = (target) => target.closest(".cell")?.cell;

// Give a class to all that stands in the blocks, and take it from the rest. Returns the former.
export function mark(root, name, blocks) {
  return [...root.querySelectorAll(".cell")].filter((element) =>
    element.classList.toggle(
      name,
      blocks.some((block) => overlap(block, element.cell)),
    ),
  );
}

// Pointing at a cell in one pane lights it in both, and brings it into view in the other.
export function lightOnPointing(root) {
  root.addEventListener("pointerover", ({ target, buttons }) => {
    const cell = cellAround(target);
    const lit = mark(root, "lit", cell ? [cell] : []);
    const twin = lit.find((element) => element.closest(".scroll") !== target.closest(".scroll"));
    if (!buttons) twin?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  root.addEventListener("pointerleave", () => mark(root, "lit", []));
}
