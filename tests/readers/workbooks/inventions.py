"""Random business tables and sheets of them, in the notation of `books`."""

WORDS = (
    "Rent Wages Travel Stock North Desk Paper Freight Sales Repairs Notes Power Audit Web".split()
)
NAMES = "Item Owner Region Budget Actual Qty Price Share Due Status Comment Code Cost Hours".split()
VALUES = {
    "label": lambda rng: " ".join(rng.sample(WORDS, rng.randint(1, 3))),
    "code": lambda rng: f"{rng.choice('ABC')}-{rng.randrange(999)}",
    "count": lambda rng: str(rng.randrange(3000)),
    "amount": lambda rng: f"{rng.uniform(-50, 9000):.2f}",
    "share": lambda rng: f"{rng.randrange(100)}%",
    "date": lambda rng: f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
    "remark": lambda rng: " ".join(rng.choices(WORDS, k=rng.randint(1, 12))).capitalize() + ".",
}
NOTES = ["Source: accounts office", "'* Provisional", "All of these figures are before tax."]


def table(rng, header="##", *, sections=True):
    """Rows of cells: a header, then data with missing values, blank rows and maybe a total."""
    sorts = [rng.choice(["label", "label", "code", "date"])]
    sorts += rng.choices(list(VALUES), [1, 1, 4, 5, 1, 1, 1], k=rng.randint(1, 6))
    rows = [[header[:1] + name for name in rng.sample(NAMES, len(sorts))]]
    missing = rng.choice([0, 0, 0.1, 0.3])
    parts = rng.randint(1, 3) if sections else 1
    for part in range(parts):
        rows += [[""] * len(sorts)] * (rng.randint(0, 2) if part else 0)
        if parts > 1 and sorts[0] == "label":
            rows.append(_row(header[:1] and "*", rng.choice(WORDS), [""] * (len(sorts) - 1)))
        for number in range(rng.randint(2, 7)):
            cells = [VALUES[sort](rng) for sort in sorts]
            gaps = (
                rng.choice(["", "", "n/a"]) if number and rng.random() < missing else cell
                for cell in cells[1:]
            )
            rows.append([cells[0], *gaps])
    if {"count", "amount"} & set(sorts) and rng.random() < 0.5:
        rows += [[""] * len(sorts)] * (rng.randint(0, 1) if sections else 0)
        sums = [VALUES[sort](rng) if sort in ("count", "amount") else "" for sort in sorts[1:]]
        rows.append(_row(header[:1] and "*", "Total", sums))
    return rows


def _row(mark, label, cells):
    return [cell and mark + cell for cell in (label, *cells)]


def sheet(rng):
    """A drawing of titled tables, stacked or side by side, and their top left and bottom right."""
    cells, corners = {}, []
    header, top, margin = rng.choice(["#", "*"]), 0, rng.randint(0, 1)
    if rng.random() < 0.7:
        cells[0, margin], top = "!Annual plan", rng.randint(1, 3)
    for _ in range(rng.randint(1, 3)):
        left, bottom, is_titled = margin, top, rng.random() < 0.6
        for _ in range(rng.choice([1, 1, 2])):
            rows = table(rng, header)
            if is_titled:
                cells[top, left] = f"*{rng.choice(WORDS)} report"
            first = top + is_titled
            for row, texts in enumerate(rows, first):
                cells.update({(row, col): text for col, text in enumerate(texts, left)})
            corners.append((first, left, first + len(rows), left + len(rows[0])))
            end = first + len(rows)
            if rng.random() < 0.3:
                end += rng.randint(1, 2)
                cells[end - 1, left] = rng.choice(NOTES)
            left, bottom = left + len(rows[0]) + rng.randint(1, 2), max(bottom, end)
        top = bottom + rng.randint(1, 3)
    width = max(col for _, col in cells) + 1
    lines = ("|".join(cells.get((row, col), "") for col in range(width)) for row in range(top))
    return "\n".join(lines), corners
