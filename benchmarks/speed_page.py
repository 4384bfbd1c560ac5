"""How soon Chromium shows an edit of a long table on the review page. It needs the browser extra.

The times are the clock's, from the Enter key to the next frame that has the result.
"""

import tempfile
import threading
from pathlib import Path
from statistics import median

from benchmarks.speed_serve import TOKEN, web_table
from benchmarks.timing import corpus_folder
from gridwright.options import DEFAULTS
from gridwright.review.server import Server
from gridwright.sources.browser.launch import chromium

EDITS = 15
# The typed text stands in its cell at once. The server's answer marks the cell as edited.
TIMING = """text => {
  const stages = [".cell", ".cell.edited"];
  const has = (cells) => [...document.querySelectorAll(`#table ${cells}`)]
    .some((cell) => cell.textContent === text);
  const timed = (cells, start, done) => requestAnimationFrame(() => has(cells)
    ? setTimeout(() => done(performance.now() - start))  // a task after the frame is drawn
    : timed(cells, start, done));
  window.times = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => resolve(
    Promise.all(stages.map((cells) => new Promise((done) => timed(cells, timeStamp, done))))
  ), { capture: true, once: true }));
}"""


def edit_times(page, text):
    page.keyboard.type(text)
    page.evaluate(TIMING, text)
    page.keyboard.press("Enter")
    return page.evaluate("window.times")


def run(page, count):
    page.set_input_files("#file", {"name": "a.html", "mimeType": "", "buffer": web_table(count)})
    page.get_by_text(f"of {count + 2:,} rows").wait_for()
    page.locator("body[aria-busy=false]").wait_for()
    page.locator("#table .cell").nth(6).click()
    first, *later = (edit_times(page, str(9000 + n)) for n in range(EDITS))
    for stage, name in enumerate(("shown", "saved, rechecked and redrawn")):
        times = [each[stage] for each in later]
        print(
            f"{f'an edit in {count:,} rows is {name}':<56} {median(times):>5.0f} ms, "
            f"at most {max(times):.0f}; the first {first[stage]:.0f}"
        )


def main():
    corpus_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder, chromium(DEFAULTS) as browser:
        server = Server(0, lambda: TOKEN, Path(folder, "watches.db"), Path(folder, "own.db"))
        threading.Thread(target=server.run, daemon=True).start()
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{server.url}/#token={TOKEN}")
        page.get_by_text("Drop a file").wait_for()
        run(page, 5_000)
        server.stop()


if __name__ == "__main__":
    main()
