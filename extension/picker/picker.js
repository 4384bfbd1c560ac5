// Outlines the page's tables, and exports the one that the user picks.

const PART = 4_000_000; // characters in one message, far below the most that a browser passes on

async function askBackground(type, message = {}) {
  const result = await chrome.runtime.sendMessage({ ...message, to: "background", type });
  if (result.failure) throw result.failure;
  return result;
}

// The part of an element that shows in the top window, though it may lie in frames or scroll boxes.
function placeOf(element) {
  let { left, top, right, bottom } = element.getBoundingClientRect();
  const { body, defaultView: view } = element.ownerDocument;
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const clip = (box) => {
    [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
    [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
  };
  for (let node = parentOf(element); node && node !== body; node = parentOf(node)) {
    const { overflow, position, display } = getComputedStyle(node);
    if (overflow !== "visible" && display !== "contents") clip(node.getBoundingClientRect());
    if (position === "fixed") break;
  }
  if (view?.frameElement) {
    const { x, y } = originOf(view.frameElement);
    [left, top, right, bottom] = [left + x, top + y, right + x, bottom + y];
    clip(placeOf(view.frameElement));
  }
  return new DOMRect(left, top, Math.max(right - left, 0), Math.max(bottom - top, 0));
}

function originOf(frame) {
  const own = frame.getBoundingClientRect();
  const outer = frame.ownerDocument.defaultView.frameElement;
  const { x, y } = outer ? originOf(outer) : { x: 0, y: 0 };
  return { x: own.x + x, y: own.y + y };
}

class Picker {
  host = make("gridwright-picker", { popover: "manual" }); // the top layer, above all of the page
  panel = new Panel(() => this.close());
  #listening = new AbortController();
  #changes = new MutationObserver(() => this.#follow());
  #sent; // the markup that the background holds
  #work = Promise.resolve();

  constructor(styles) {
    const root = this.host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    this.tables = tablesIn(document);
    this.outlines = this.tables.map((_, index) => this.#outline(index));
    root.append(make("div", {}, this.outlines), this.panel.element);
    (document.querySelector("dialog:modal") ?? document.documentElement).append(this.host); // outside a modal, all is inert
    this.host.showPopover();
    const listening = { signal: this.#listening.signal, capture: true };
    for (const type of ["scroll", "resize"])
      addEventListener(type, () => this.#follow(), listening);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close(), listening);
    this.#changes.observe(document, { childList: true, subtree: true });
    this.#follow();
    this.panel.say(
      this.outlines.length ? "Pick one of the outlined tables." : "This page shows no table.",
    );
    root.querySelector("button").focus({ preventScroll: true });
  }

  get isOpen() {
    return this.host.isConnected;
  }

  close() {
    this.host.remove();
    this.#listening.abort();
    this.#changes.disconnect();
    this.#run(() => askBackground("forget"));
  }

  // A page's own pager may put a new table in the place of the one that was outlined.
  #table(index) {
    if (!this.tables[index].isConnected) {
      const present = tablesIn(document);
      if (present.length === this.tables.length) this.tables = present;
    }
    return this.tables[index];
  }

  #outline(index) {
    const pick = () => this.#run(() => this.#pick(index));
    const outline = button(make("span", {}, `Table ${index + 1}`), pick, { className: "outline" });
    outline.onkeyup = ({ key }) =>
      key === "Tab" && this.#table(index).scrollIntoView({ block: "nearest" });
    return outline;
  }

  #follow() {
    const places = this.outlines.map((outline, index) => [outline, placeOf(this.#table(index))]);
    for (const [outline, place] of places) {
      for (const side of ["left", "top", "width", "height"])
        outline.style[side] = `${place[side]}px`;
      outline.classList.toggle("unseen", !place.width || !place.height);
    }
  }

  // One at a time, so that the parts of two tables never mix.
  #run(job) {
    const fail = (failure) =>
      this.panel.fail(
        failure,
        () => this.#run(job),
        () => askBackground("pair"),
      );
    this.#work = this.#work.then(job).catch(fail);
  }

  async #pick(index) {
    this.outlines.forEach((outline, each) => (outline.ariaPressed = each === index));
    this.panel.clear("Reading…");
    this.#sent = null;
    await this.#read(index);
  }

  // Sends the table as the page shows it now, if that is news. Says whether it can be exported.
  async #read(index) {
    const table = this.#table(index);
    if (!table.isConnected) return this.panel.clear("That table is gone. Open the picker again.");
    const markup = markupOf(table);
    if (markup === this.#sent) return true;
    for (let start = 0, end; start < markup.length; start = end) {
      end = start + PART + (markup.codePointAt(start + PART - 1) > 0xffff); // no pair is cut
      await askBackground("markup", { part: markup.slice(start, end), isFirst: !start });
    }
    const [read] = (await askBackground("describe")).tables;
    this.#sent = read && markup;
    if (!read) return this.panel.say("That table is empty.", "warning");
    const stated = Number(table.getAttribute("aria-rowcount"));
    if (stated < 0 || stated > read.height) {
      const message = "the table has more rows than the page holds; `gridwright extract URL` reads all";
      read.findings.unshift({ severity: "doubt", message });
    }
    const name = `${(read.caption || document.title || "table").replace(/[\\/:]/g, " ")}.html`;
    const send = (to, query) => this.#run(() => this.#export(index, to, { ...query, name }));
    this.panel.offer(read, send);
    return true;
  }

  async #export(index, to, query) {
    if (!(await this.#read(index))) return;
    this.panel.say("Exporting…");
    if (to === "clipboard")
      return this.#copy(await askBackground("text", { query: { ...query, to: "tsv" } }));
    const { filename } = await askBackground("download", {
      query: { ...query, to, bom: to === "csv" },
    });
    this.panel.say(`Downloaded ${filename}`, "ok");
  }

  // This way needs no permission and works on http pages too, but only soon after a click.
  #copy({ text }) {
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("copy", supply, true);
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", supply, true);
    if (isCopied) this.panel.say("Copied for a spreadsheet", "ok");
    else
      this.panel.fail({ message: "The table is ready; copying needs one more click." }, () =>
        this.#copy({ text }),
      );
  }
}

let picker;

chrome.runtime.onMessage.addListener(({ styles }, sender, reply) => {
  if (picker?.isOpen) picker.close();
  else picker = new Picker(styles);
  reply();
});
