// Elements are only ever built here, from text nodes: a document's text cannot become markup.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...[value].flat().filter(Boolean));
    else if (value !== undefined) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

// Children may be nested in arrays, and falsy ones are left out.
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  svg("svg", { "aria-hidden": true }, svg("use", { href: `#i-${name}` }));

export const empty = (title, ...text) =>
  html("div", { class: "empty" }, html("h2", {}, title), html("p", {}, text));

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Rebuilding a list would drop the keyboard's place in it.
export function keepingFocus(container, rebuild) {
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  rebuild();
  if (key) container.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}
