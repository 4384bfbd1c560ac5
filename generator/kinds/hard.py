"""Tables whose rows or extent are easily mistaken."""

from random import Random

from generator import words
from generator.draft import LEFT, UP, Draft, Row, data, grouped, header, number_format, section
from generator.kinds import research
from generator.kinds.listings import PERSON
from generator.words import any_of, fill, options

SYMBOLS = (
    "[α;β;γ;λ;μ;σ;θ;η;n;k;x;d]|@|[α;λ;x;w;L;N]_{[i;t;0;max;ij]}|@^{[2;*;(k);T]}|@_{@}(t)|"
    "f(x_{#})|O(n^{#})|‖@‖_{2}|@ ∈ R^{d}"
)


def glossary(rng: Random, size: int) -> Draft:
    meaning = rng.choice(["<Noun>", "<noun>", "<title>", "<phrase>", "<long>"])
    values = [rng.choice(["0.##", "<int>", "10^{−#}", SYMBOLS])] * rng.randint(0, 1)
    heads = [any_of(rng, "Symbol|Notation|Parameter"), any_of(rng, "Description|Meaning")]
    pairs = rng.choice([1, 1, 1, 2])
    patterns = [SYMBOLS, meaning, *values] * pairs
    rows = [data(*(any_of(rng, each) for each in patterns)) for _ in range(max(size, 3))]
    columns = ("ct" + "c" * len(values)) * pairs
    return Draft(columns, header([*heads, *["Value"] * len(values)] * pairs) + rows)


def experiments(rng: Random, size: int) -> Draft:
    """Long groups of rows, with symbols for headings and stretches of a column left empty."""
    arrow = rng.choice(["", " ↑", " ↓", " (↑)"])
    names = [
        any_of(rng, rng.choice([SYMBOLS, "@@@|<Noun>"])) + arrow for _ in range(rng.randint(2, 4))
    ]
    tops = [(any_of(rng, "<NAME>|<title>|n = <int>"),) for _ in range(rng.randint(1, 3))]
    paths = [(*top, name) for top in rng.choice([tops, [()]]) for name in names]
    label = rng.choice([SYMBOLS, "<int>", "@@@|<name>", "2^{−#}"])
    values = [rng.choice(["0.###", "~.##", "#.##e-0#", "~.# ± #.#", "<int>"]) for _ in paths]
    rows, usual = header([any_of(rng, "<Noun>|"), any_of(rng, SYMBOLS), *paths]), rng.randint(2, 10)
    for _ in range(max(1, min(5, round(size / usual)))):
        empty = rng.randrange(len(paths) * 3)
        group = [
            data(any_of(rng, label), *(fill(rng, v) * (c != empty) for c, v in enumerate(values)))
            for _ in range(usual if rng.random() < 0.7 else rng.randint(2, 6))
        ]
        rows += grouped(any_of(rng, "<NAME>|<title>|<code>"), group)
    return Draft("tt" + "n" * len(paths), rows)


def models(rng: Random, size: int) -> Draft:
    """A regression, with a block of controls and one of statistics under rules."""
    columns, rows = research.regression(rng, size)
    controls = [
        data(fill(rng, "<Noun> [FE;controls]"), *(any_of(rng, "Yes|Yes|No") for _ in columns[1:]))
        for _ in range(rng.randint(1, 4))
    ]
    controls[0] = controls[0]._replace(role="first")
    ending = [rows[-2]._replace(role=rng.choice(["first", "data"])), rows[-1]]
    return Draft(columns, rows[:-2] + controls + ending)


def framed_results(rng: Random, size: int) -> Draft:
    """With a heading over all columns, sections, or a closing remark, within the rules."""
    columns, rows = rng.choice([research.results, experiments, models, glossary])(rng, size)
    rest, depth = [LEFT] * (len(columns) - 1), sum(row.role == "head" for row in rows)
    starts = [
        at for at in range(depth, len(rows)) if UP not in rows[at].texts and rows[at].texts[0]
    ]
    if rng.random() < 0.4 and all(row.role != "section" for row in rows):
        for at in reversed(starts[:: rng.randint(2, 5)]):
            rows.insert(at, section(any_of(rng, "<title>|Panel @: <title>"), len(columns)))
    if rng.random() < 0.5:
        rows.insert(0, Row("head", [any_of(rng, "<title>|<NAME> (n = <int>)"), *rest]))
    if rng.random() < 0.4:
        rows.append(Row("remark", [any_of(rng, "Note: <phrase>.|^{*} p < 0.05|<long>"), *rest]))
    return Draft(columns, rows)


def shared_boxes(rng: Random, size: int) -> Draft:
    """A datasheet in which one ruled box holds a few records, a line for each."""
    limits = options(rng.choice(["Min|Typ|Max", "MIN.|MAX.", "Value"]))
    rows = header(["Symbol", "Parameter", "Conditions", *limits, "Unit"])
    setting, nil = "[V;I;T;R]_{@@} = ~[;.#] [V;mA;°C]", rng.choice(["", "-", "–"])
    while len(rows) <= size:
        count, unit = rng.choice([1, 2, 2, 3, 3]), any_of(rng, "V|mA|ns|°C|pF|W")
        shared = rng.choice([{2}, {2}, {0, 1}, {0}, set()])
        for line in range(count):
            conditions = rng.randint(1, max(1, count - 1)) if 2 in shared else 1
            texts = [fill(rng, "[V;I;t]_{@[;@]}"), words.title(rng)]
            texts.append(";\n".join(fill(rng, setting) for _ in range(conditions)))
            texts = [UP if line and col in shared else text for col, text in enumerate(texts)]
            given = rng.randrange(len(limits))
            values = [
                fill(rng, "~[;.#]") if col == given or rng.random() < 0.4 else nil
                for col in range(len(limits))
            ]
            rows.append(Row("member" if line else "data", [*texts, *values, unit]))
    return Draft("ttt" + "n" * len(limits) + "c", rows)


def votes(rng: Random, size: int) -> Draft:
    person = rng.choice(options(PERSON)) + rng.choice(["", " ([REP;DEM])"])
    figures = rng.choice([["<count>"], ["<int>", "~.##%"], ["<int>"] * 3 + ["~.##%"]])
    rows = [data(*(fill(rng, each) for each in [person, *figures])) for _ in range(size)]
    return Draft("t" + "n" * len(figures), rows)


def ingredients(rng: Random, size: int) -> Draft:
    numbers = "CAS: ###-##-#\nEINECS: ###-###-#[;\nReg.nr.: 01-##########-##]"
    name = "<name><word>[;, <word>]\n[Flam. Liq.;Eye Irrit.;Acute Tox.] #, H###[;\nSTOT SE 3, H###]"
    patterns = rng.choice([[numbers, name], [name, "###-##-#"], [numbers, "<name><word>", name]])
    share = rng.choice(["~-<~#%", "~ - ~# %", "≥~.#%"])
    rows = [
        data(*(fill(rng, each) for each in [*patterns, share])) for _ in range(min(max(size, 2), 7))
    ]
    return Draft("t" * len(patterns) + "c", rows)


def dishes(rng: Random, size: int) -> Draft:
    price = rng.choice(["~.[00;50;95]", "~,[00;50]", "$~", "€\xa0~,#0"])
    dish = rng.choice(["", "~#. "]) + "<name> <word>[; with <phrase>; <word>, <word> and <phrase>]"
    return Draft("tn", [data(fill(rng, dish), fill(rng, price)) for _ in range(max(size, 3))])


def shares(rng: Random, size: int) -> Draft:
    """Amounts beside their shares, under one heading, and section labels over indented rows."""
    write, year, per_cent = number_format(rng), words.year(rng), rng.choice(["%", "\xa0%", ""])
    years = [str(year - back) for back in range(rng.randint(2, 4))]
    top = Row("head", ["", *(text for each in years for text in (each, LEFT))])
    rows = [top, *[Row("head", ["", *["Amount", "%"] * len(years)])] * rng.randint(0, 1)]

    def figures(sign: str) -> list[str]:
        pairs = (
            (sign + write(10 ** rng.uniform(2, 5)), fill(rng, "~.#") + per_cent) for _ in years
        )
        return [text for pair in pairs for text in pair]

    colon, sign = rng.choice(["", "", ":"]), rng.choice(["$ ", ""])
    for _ in range(max(1, size // 3)):
        rows.append(Row("section", [words.title(rng, 3) + colon, *[""] * 2 * len(years)]))
        for line in range(rng.choice([1, 1, 2, 3])):
            rows.append(data(" " + words.title(rng, 3), *figures(sign * (line == 0))))
    return Draft("t" + "nn" * len(years), [*rows, Row("total", ["Total", *figures(sign)])])
