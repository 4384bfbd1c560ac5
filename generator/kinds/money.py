"""Tables of amounts. Their totals and balances add up."""

from random import Random

from generator import words
from generator.draft import LEFT, Draft, Row, data, grouped, header, number_format, section
from generator.words import options, some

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
        ]
    )


def financial_statement(rng: Random, size: int) -> Draft:
    periods, write = _periods(rng), number_format(rng)
    sign, scale = rng.choice(["$ ", "$ ", "$", "€ ", "", ""]), 10 ** rng.randint(2, 6)
    indent, colon, nil = rng.choice(["", " ", " "]), rng.choice([":", ""]), rng.choice("—–-")
    notes = ["Note"] * (rng.random() < 0.2)
    corner = rng.choice(["", "", "(In millions)", "(in thousands, except per share data)"])
    rows = header([corner, *notes, *periods])

    def amounts(values: list[int], signed: bool) -> list[str]:
        return [sign * signed + (write(value) if value else nil) for value in values]

    def amount() -> int:
        return int(scale * rng.random() ** 2) * rng.choices([1, -1, 0], [12, 2, 1])[0]

    names = some(rng, list(ACCOUNTS), 1 + size // 12, 1 + size // 7)
    for name in names:
        labels = some(rng, options(ACCOUNTS[name]), 2, max(2, size - 2))
        block = [[amount() for _ in periods] for _ in labels]
        if len(names) > 1 or rng.random() < 0.4:
            rows.append(section(name + colon, len(rows[0].texts)))
        for i, (label, values) in enumerate(zip(labels, block, strict=True)):
            note = [rng.choice(["", str(rng.randint(2, 30))]) for _ in notes]
            mark = f"^{{({rng.randint(1, 4)})}}" * (rng.random() < 0.06)
            rows.append(data(indent + label + mark, *note, *amounts(values, signed=i == 0)))
        sums = amounts([sum(column) for column in zip(*block, strict=True)], name == names[-1])
        rows.append(Row("total", [f"{indent * 2}Total {name.lower()}", *[""] * len(notes), *sums]))
    return Draft("t" + "c" * len(notes) + "n" * len(periods), rows)


def _goods(rng: Random, wordy: float) -> str:
    """`wordy` is the chance that a description follows the name."""
    detail = rng.choice([", ", "\n", " – "]) + words.phrase(rng, rng.randint(2, 4))
    return rng.choice(GOODS) + detail * (rng.random() < wordy)


def invoice(rng: Random, size: int) -> Draft:
    write, sign, wordy = number_format(rng), rng.choice(["", "", "$", "£"]), rng.random() * 0.7
    keys = some(rng, ["No.", "Item code"], 0, 2)
    rows = header([*keys, "Description", rng.choice(["Qty", "Quantity"]), "Unit price", "Amount"])
    net = 0.0
    for line in range(1, rng.randint(3, min(size, 14) + 1)):
        count, price = rng.randint(1, 40), rng.randint(50, 90000) / 100
        net += count * price
        ids = [str(line) if key == "No." else words.code(rng) for key in keys]
        money = [sign + write(value, 2) for value in (price, count * price)]
        rows.append(data(*ids, _goods(rng, wordy), str(count), *money))
    tax = round(net * 0.2, 2)
    totals = [("Subtotal", net), ("VAT 20%", tax), ("Total due", net + tax)]
    for label, value in rng.choice([totals, [("Total", net)]]):
        rows.append(Row("total", [label, *[LEFT] * (len(keys) + 2), sign + write(value, 2)]))
    return Draft("c" * len(keys) + "tnnn", rows)


def _date_format(rng: Random) -> str:
    """For the days of one month."""
    month, year = rng.randint(1, 12), words.year(rng)
    short = words.MONTHS[month - 1][:3]
    return rng.choice([f"{{:02}}/{month:02}/{year}", f"{{}} {short}", f"{year}-{month:02}-{{:02}}"])


def bank_statement(rng: Random, size: int) -> Draft:
    write, dated = number_format(rng), _date_format(rng)
    sides = rng.choice([("Debit", "Credit"), ("Paid out", "Paid in"), ("Withdrawals", "Deposits")])
    case, wordy = rng.choice([str.upper, str]), rng.random() * 0.6
    dates_once = rng.random() < 0.3  # only on the first entry of each day
    balance, day = rng.randint(900000, 2000000) / 100, 1
    rows = header(["Date", rng.choice(["Details", "Description"]), *sides, "Balance"])
    rows.append(data(dated.format(day), "Opening balance", "", "", write(balance, 2)))
    for _ in range(size - 1):
        step = rng.randint(0, 1) * (day < 28)
        change = rng.randint(100, 90000) / 100 * rng.choice([-1, -1, -1, 1])
        day, balance = day + step, balance + change
        how = rng.choice(options("Card payment|Direct debit|Transfer|Standing order"))
        detail = f"\nRef {words.code(rng)} {words.town(rng)}" * (rng.random() < wordy)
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
