"""Tables of amounts. Their totals and balances add up."""

from random import Random

from generator import words
from generator.draft import LEFT, Draft, Row, data, grouped, header, number_format, section
from generator.words import any_of, fill, options, some

ACCOUNTS = {
    "Revenue": "Products|Services|Subscriptions and support|Licensing|Freight|Other",
    "Operating expenses": "Cost of sales|Research and development|Selling, general and "
    "administrative|Depreciation and amortization|Restructuring and other charges|Fuel",
    "Current assets": "Cash and cash equivalents|Marketable securities|Accounts receivable, net of "
    "allowance for doubtful accounts of $41 and $38, respectively|Inventories|Prepaid expenses",
    "Liabilities": "Accounts payable|Accrued compensation|Deferred revenue|Current portion of "
    "long-term debt and finance lease obligations|Income taxes payable|Provisions",
    "Financing activities": "Proceeds from borrowings|Dividends paid|Repurchases of common stock|"
    "Payments for taxes related to the net share settlement of equity awards|Other, net",
}
GOODS = options(
    "Hex bolt M8|Copper pipe 15 mm|Site survey|Cable tray|Printer paper A4|LED panel|Oak shelf|"
    "Safety gloves|Consulting|Filter cartridge|Delivery|Steel bracket|Annual support|Floor paint"
)
REFERENCES = "Ref <code> <town>|Card ####|<phrase>|##########|Value date <dd>/<mm>|Invoice ####"


def _periods(rng: Random) -> list[tuple[str, ...]]:
    """For each column of amounts, its labels from the top down."""
    year, day = words.year(rng), f"{rng.choice(words.MONTHS)} {rng.randint(25, 28)},"
    years = [str(year - back) for back in range(rng.randint(2, 5))]
    dates = [day + rng.choice([" ", "\n"]) + years[0], f"{day}\n{years[1]}"]
    spans = "Three Months Ended", rng.choice(["Six Months Ended", "Nine Months Ended"])
    return rng.choice(
        [
            [(each,) for each in years],
            [(date,) for date in dates],
            [(f"Year ended {day}", each) for each in years],
            [(span, date) for span in spans for date in dates],
            [(f"{span} {day}", each) for span in spans for each in years[:2]],
            [(y, part) for y in years[:2] for part in ("Amortized cost", "Gains", "Fair value")],
            [(words.title(rng, 2),) for _ in years] + [("Total",)],
            [(fill(rng, "<title>\n<Noun>[;\n<noun>]"),) for _ in range(rng.randint(3, 7))],
            [(f"{y}\n{unit}",) for unit in [any_of(rng, "£m|€'000|$000|RMB")] for y in years[:3]],
            [(y, part) for y in years[:2] for part in ("Amount", "% of\ntotal")],
            [(spans[0], y) for y in years[:2]] + [("Change", "$"), ("Change", "%")],
            [(span, day, y) for span in spans for y in years[:2]],
            [(part, y) for part in ("Group", "Company") for y in years[:2]],
            [(dates[0], part) for part in ("Level 1", "Level 2", "Level 3", "Total")],
            [(rng.choice(["Amount", dates[0]]),)],
        ]
    )


def financial_statement(rng: Random, size: int) -> Draft:
    periods, write = _periods(rng), number_format(rng)
    sign, scale = rng.choice(["$ ", "$ ", "$", "€ ", "", ""]), 10 ** rng.randint(2, 6)
    indent, colon, nil = rng.choice(["", " ", " "]), rng.choice([":", ""]), rng.choice("—–-")
    notes = ["Note"] * (rng.random() < 0.2)
    corner = rng.choice(["", "", "(In millions)", "(in thousands, except per share data)"])
    rows = header([corner, *notes, *periods])
    if not corner and rng.random() < 0.25:
        unit = any_of(rng, "(In millions)|(in thousands)|(Unaudited)|(Dollars in millions)")
        rows.append(Row("head", ["", *[""] * len(notes), unit, *[LEFT] * (len(periods) - 1)]))
    shares = ["%" in period[-1] for period in periods]
    per_cent = rng.choice(["%", "\xa0%", ""])

    def amounts(values: list[int], signed: bool) -> list[str]:
        return [
            write(100 * value / scale, 1) + per_cent
            if is_share
            else sign * signed + (write(value) if value else nil)
            for value, is_share in zip(values, shares, strict=True)
        ]

    def amount() -> int:
        return int(scale * rng.random() ** 2) * rng.choices([1, -1, 0], [12, 2, 1])[0]

    names = some(rng, list(ACCOUNTS), 1 + size // 12, 1 + size // 7)
    for name in names:
        labels = some(rng, options(ACCOUNTS[name]), 1 + (size > 2), max(2, size - 2))
        labels = [words.title(rng, 5) if rng.random() < 0.35 else label for label in labels]
        block = [[amount() for _ in periods] for _ in labels]
        if len(names) > 1 or rng.random() < 0.4:
            rest = [rng.choice([LEFT, ""])] * (len(rows[0].texts) - 1)
            rows.append(Row("section", [name + colon, *rest]))
        for i, (label, values) in enumerate(zip(labels, block, strict=True)):
            note = [rng.choice(["", str(rng.randint(2, 30))]) for _ in notes]
            mark = f"^{{({rng.randint(1, 4)})}}" * (rng.random() < 0.06)
            rows.append(data(indent + label + mark, *note, *amounts(values, signed=i == 0)))
        sums = amounts([sum(column) for column in zip(*block, strict=True)], name == names[-1])
        total = any_of(rng, f"Total {name.lower()}|Total {name.lower()}|Total|Net {name.lower()}|")
        if size > 3 or rng.random() < 0.6:
            rows.append(Row("total", [total and indent * 2 + total, *[""] * len(notes), *sums]))
    return Draft("t" + "c" * len(notes) + "n" * len(periods), rows)


def _goods(rng: Random, wordy: float) -> str:
    """`wordy` is the chance that a description follows the name."""
    detail = rng.choice([", ", "\n", " – "]) + words.phrase(rng, rng.randint(2, 4))
    return rng.choice(GOODS) + detail * (rng.random() < wordy)


def _date_format(rng: Random) -> str:
    """For the days of one month."""
    month, year = rng.randint(1, 12), words.year(rng)
    short = words.MONTHS[month - 1][:3]
    forms = f"{{:02}}/{month:02}/{year}|{{}} {short}|{year}-{month:02}-{{:02}}|{month:02}/{{:02}}"
    return rng.choice(options(f"{forms}|{{:02}}.{month:02}.{year}|{short} {{}}, {year}"))


def bank_statement(rng: Random, size: int) -> Draft:
    write, dated = number_format(rng), _date_format(rng)
    sides = rng.choice([("Debit", "Credit"), ("Paid out", "Paid in"), ("Withdrawals", "Deposits")])
    case, wordy = rng.choice([str.upper, str]), rng.choice([0, 0.4, 1])
    dates_once = rng.random() < 0.3  # only on the first entry of each day
    balance, day = rng.randint(900000, 2000000) / 100, 1
    rows = header(["Date", rng.choice(["Details", "Description"]), *sides, "Balance"])
    rows.append(data(dated.format(day), "Opening balance", "", "", write(balance, 2)))
    for _ in range(size - 1):
        step = rng.randint(0, 1) * (day < 28)
        change = rng.randint(100, 90000) / 100 * rng.choice([-1, -1, -1, 1])
        day, balance = day + step, balance + change
        how = rng.choice(options("Card payment|Direct debit|Transfer|Standing order"))
        lines = rng.randint(1, 3) * (rng.random() < wordy)
        detail = "".join("\n" + any_of(rng, REFERENCES) for _ in range(lines))
        paid = (write(-change, 2), "") if change < 0 else ("", write(change, 2))
        date = "" if dates_once and not step else dated.format(day)
        text = case(f"{how} {words.company(rng)}{detail}")
        rows.append(data(date, text, *paid, write(balance, 2)))
    rows.append(Row("total", ["", "Closing balance", "", "", write(balance, 2)]))
    return Draft("ctnnn", rows)


def price_list(rng: Random, size: int) -> Draft:
    write, currency, wordy = number_format(rng), rng.choice(["", "", "\xa0€"]), rng.random() * 0.4
    tiers = some(rng, options("1–9|10–49|50–99|100+"), 2, 4)
    beside = rng.random() < 0.5
    prices = [("Price per unit", tier) for tier in tiers]
    rows = header(["Category"] * beside + ["Code", "Product", "Pack size", *prices])

    def product() -> Row:
        price = rng.uniform(1, 400)
        steps = [write(price * (1 - step / 20), 2) + currency for step in range(len(tiers))]
        pack = rng.choice(options("each|10 pcs|box of 50|5 kg|25 m|"))
        return data(words.code(rng), _goods(rng, wordy), pack, *steps)

    for _ in range(max(2, size // 4)):
        products, name = [product() for _ in range(rng.randint(1, 5))], words.title(rng)
        rows += grouped(name, products) if beside else [section(name, 3 + len(tiers)), *products]
    return Draft("t" * beside + "ctc" + "n" * len(tiers), rows)


def menu(rng: Random, size: int) -> Draft:
    price = rng.choice(options("~.[00;50;95]|~,[00;50;80]|$~.[25;99]|€\xa0~,#0|£~.#5|~"))
    dish = rng.choice(["<title>", "<name> <word>[; <word>;, <word> & <word>]", "<NAME> <NAME>"])
    sizes = rng.choice([[""], [""], [""], ["Small", "Large"], ["Glass", "Carafe", "Bottle"]])
    keys, wordy = ["~#."] * (rng.random() < 0.25), rng.choice([0, 0.6, 1])
    bold = "!" * (rng.random() < 0.6 * wordy)
    rows = header([*[""] * len(keys), "", *sizes]) if sizes[0] else []
    for number in range(size):
        if size > 7 and (number == 0 or rng.random() < 0.15):
            rows.append(section(any_of(rng, "<title>|<name>"), len(keys) + 1 + len(sizes)))
        rows.append(
            data(*(fill(rng, each) for each in [*keys, bold + dish, *[price] * len(sizes)]))
        )
        if rng.random() < wordy:
            about = any_of(rng, "<phrase>|with <word>, <word> and <phrase>|(<word>, <word>)")
            rows.append(Row("more", [*[""] * len(keys), about, *[""] * len(sizes)]))
    return Draft("c" * len(keys) + "t" + "n" * len(sizes), rows)


def amounts(rng: Random, size: int) -> Draft:
    """Labels and figures, without a header."""
    write, sign, places = number_format(rng), rng.choice(["", "$", "$ ", "£"]), rng.choice([0, 2])
    values = [round(10 ** rng.uniform(1, 5), places) for _ in range(max(2, min(size, 9)))]
    label = rng.choice(["<title>", "<long>", "<year>"])
    rows = [data(fill(rng, label), sign + write(value, places)) for value in values]
    total = Row("total", ["Total", sign + write(sum(values), places)])
    return Draft("tn", rows + [total] * (len(rows) < 3 or rng.random() < 0.6))
