"""Tables of measurements."""

from collections.abc import Callable
from functools import partial
from random import Random

from generator import words
from generator.draft import LEFT, UP, Draft, Row, data, grouped, header, number_format, section
from generator.words import any_of, fill, options, some

PANELS = {
    "Haematology": "Haemoglobin|White cell count|Platelets|Mean corpuscular volume|Neutrophils",
    "Biochemistry": "Sodium|Potassium|Urea|Creatinine|Estimated glomerular filtration rate|Albumin",
    "Lipid profile": "Total cholesterol|HDL cholesterol|LDL cholesterol (calculated)|Triglycerides",
    "Liver function": "Bilirubin|Alkaline phosphatase|ALT|Gamma GT|Total protein",
    "Endocrinology": "TSH|Free T4|HbA_{1c}|Vitamin D|Ferritin",
}
METRICS = options(
    "Acc.|Precision|Recall|F1|AUC|MAE|RMSE|R^{2}|BLEU|mAP|Top-1|Time (s)|Params (M)|Error rate (%)|"
    "FID ↓|PSNR ↑|SSIM|mIoU|EM|P|R|Dev|Test|AP_{50}|FLOPs|# Params|Loss|Avg. rank|p-value|N|ρ|Δ|"
    "k = 1|k = 5|10%|50%|128|512|0.1|Easy|Hard|Memory (GB)|Training\ntime (h)|L_{2} error|Order"
)
BREAKDOWNS = [
    options(each)
    for each in ("Men|Women|Total", "n|%", "Mean|SD", "Min|Median|Max", "Number|Share of total (%)")
]


def lab_report(rng: Random, size: int) -> Draft:
    flagged, dash = rng.random() < 0.7, rng.choice([" - ", "–"])
    rows = header(["Test", "Result", *["Flag"] * flagged, "Units", "Reference range"])
    for panel in some(rng, list(PANELS), 1 + size // 10, 1 + size // 5):
        rows += [section(panel, 4 + flagged)] * (size > 5)
        for test in some(rng, options(PANELS[panel]), 3, 6):
            low, places = rng.uniform(1, 120), rng.randint(0, 2)
            share = rng.uniform(0.85, 1.7)
            flag = "L" if share < 1 else "H" if share > 1.6 else ""
            unit = rng.choice(options("g/L|mmol/L|U/L|%|10^{9}/L|mg/dL|fL"))
            value, least, most = (f"{low * factor:.{places}f}" for factor in (share, 1, 1.6))
            rows.append(data(test, value, *[flag] * flagged, unit, least + dash + most))
    return Draft("tn" + "c" * flagged + "cc", rows)


def _name(rng: Random) -> str:
    return any_of(rng, "<code>|<title>|<NAME>|<name>-[10;100;1K]|@@@@|<name>QA|n = <int>|<name>")


def _system(rng: Random) -> str:
    stem = rng.choice(options("Res|Graph|Deep|Fast|Meta|Sparse|Uni|Bi|Auto|Flow"))
    end = rng.choice(["Net", "Former", "GAN", "-L", "-7B", " + pretraining", " (ours)", " w/o CRF"])
    other = any_of(rng, "@@@|<name>|<NAME>-~B|<title>|+ <noun>|w/o <noun>|@@@_{base}|Ours|<name>@@")
    cited = any_of(rng, "||||[~#]|(<name> et al., <year>)")
    return f"{rng.choice([stem + end, other, other])} {cited}".strip()


def _metric_paths(rng: Random) -> list[tuple[str, ...]]:
    """For each column of results, its labels from the top down."""
    depth = rng.choices([1, 2, 3], [5, 5, 1])[0]
    if depth == 1:
        return [(metric,) for metric in some(rng, METRICS, 1, 8)]
    shared, regular = some(rng, METRICS, 2, 6 - depth), rng.random() < 0.7
    tops = [(words.title(rng),) for _ in range(2)] if depth == 3 else [()]
    paths = [
        (*top, name, metric)
        for top in tops
        for name in [_name(rng) for _ in range(rng.randint(1, 3))]
        for metric in (shared if regular else some(rng, METRICS, 2, 4))
    ]
    return [("Size",)] * (rng.random() < 0.2) + paths + [("Avg.",)] * (rng.random() < 0.3)


def _measure(rng: Random, spread: str) -> Callable[[], str]:
    """What writes a column's values. In `spread`, `#` stands for the error."""
    top, places = rng.choice([1, 10, 100, 100, 100, 3000]), rng.choice([0, 1, 1, 2, 2, 3, 4])
    odd = (
        "#.##e-0#|#.# × 10^{−#}|~.#[M;B;K]|<count>|~.#%|~.# / ~.#|~.# ([+;−]#.#)|[#.##, #.##]|~.#×"
    )
    pattern = rng.choice(options(odd)) if rng.random() < 0.15 else ""
    places = max(places, 2) if top == 1 else places

    def value() -> str:
        if rng.random() < 0.04:
            return rng.choice("–-")
        if pattern:
            return fill(rng, pattern)
        error = spread.replace("#", f"{rng.uniform(0, top / 30):.{places}f}")
        return "!" * (rng.random() < 0.08) + f"{rng.uniform(top / 15, top):.{places}f}{error}"

    return value


def results(rng: Random, size: int) -> Draft:
    paths, size = _metric_paths(rng), min(size, 20)
    spread = rng.choice(["", "", "", " ± #", "±#", " (#)", "_{±#}", "\n(#)", "", ""])
    spread *= len(paths) < 8
    measures = [_measure(rng, spread) for _ in paths]
    switches = [words.code(rng)[:2] for _ in range(rng.choice([0, 0, 0, 0, 2, 3]))]
    marks = rng.choice([["✓", "✗"], ["✓", ""], ["✓", ""], ["yes", "no"], ["×", ""], ["+", "−"]])
    shape = rng.choices(["flat", "beside", "sections", "nested"], [6, 4, 2, 1])[0]
    stubs = {"beside": ["Dataset"], "nested": ["Task", "Setting"]}.get(shape, [])
    corner = any_of(rng, "Method|Model|Methods|Algorithm|Setting|<Noun>|")
    over = ("Components",) * (rng.random() < 0.4)
    rows = header([*stubs, corner, *((*over, each) for each in switches), *paths])

    def runs(count: int) -> list[Row]:
        return [
            data(_system(rng), *(rng.choice(marks) for _ in switches), *(m() for m in measures))
            for _ in range(count)
        ]

    columns = "t" * (len(stubs) + 1) + "c" * len(switches) + "n" * len(paths)
    if shape == "flat":
        rows += runs(size)
    usual = rng.randint(2, 5)  # rows in a group
    groups = 0 if shape == "flat" else max(2, size // (usual * max(len(stubs), 1)))
    for _ in range(groups):
        count = usual if rng.random() < 0.7 else rng.randint(1, 4)
        rows += _group(rng, shape, partial(runs, count), len(columns))
    return Draft(columns, rows)


def _group(rng: Random, shape: str, runs: Callable[[], list[Row]], width: int) -> list[Row]:
    """Rows under a section label, beside a label, or beside two levels of labels."""
    if shape == "sections":
        return [section(words.title(rng, 2), width), *runs()]
    if shape == "beside":
        return grouped(_name(rng), runs())
    inner = [row for name in ("Small", "Large") for row in grouped(name, runs())]
    return grouped(words.title(rng), inner)


def regression(rng: Random, size: int) -> Draft:
    models = range(1, rng.randint(3, 7))
    outcome = rng.choice([(), (f"Dependent variable: {words.phrase(rng)}",)])
    rows = header(["", *[(*outcome, f"({model})") for model in models]])
    for _ in range(min(max(2, size // 2), 8)):
        used = [rng.random() < 0.8 or model == models[-1] for model in models]
        stars = [rng.choice(["", "^{*}", "^{**}", "^{***}"]) for _ in models]
        slopes = [f"{rng.gauss(0, 2):.3f}{s}" * u for s, u in zip(stars, used, strict=True)]
        errors = [f"({rng.random():.3f})" * u for u in used]
        rows += [data(words.title(rng), *slopes), data("", *errors)]
    rows.append(Row("total", ["Observations", *[f"{rng.randint(90, 9000):,}" for _ in models]]))
    rows.append(data("R^{2}", *[f"{rng.random():.3f}" for _ in models]))
    return Draft("t" + "n" * len(models), rows)


def _statistic_paths(rng: Random) -> list[tuple[str, ...]]:
    first, parts = words.year(rng), rng.choice(BREAKDOWNS)
    years = [str(first - back) for back in range(rng.randint(3, 10))][::-1]
    units = options("(%)|(EUR million)|(tonnes)|per 100,000||")
    wordy = [f"{words.title(rng, 3)} {rng.choice(units)}".strip() for _ in range(rng.randint(2, 6))]
    return rng.choice(
        [
            [(year,) for year in years],
            [(wordy[0], y) for y in years],
            [(name,) for name in wordy],
            [(name,) for name in wordy],
            [(year, part) for year in years[:3] for part in parts],
            [("Total",)] + [(name, part) for name in wordy[:3] for part in parts],
        ]
    )


def _row_labels(rng: Random, count: int) -> tuple[str, list[str]]:
    """The first column's heading, and its labels."""
    return rng.choice(
        [
            ("Country", some(rng, words.PLACES, count, count)),
            (rng.choice(["Category", ""]), [words.title(rng, 3) for _ in range(count)]),
            ("Age", [f"{age * 3}–{age * 3 + 2}" for age in range(count)]),
        ]
    )


def statistics(rng: Random, size: int) -> Draft:
    paths, write = _statistic_paths(rng), number_format(rng)
    scales = [(10 ** rng.randint(1, 6), 0) if rng.random() < 0.6 else (100, 1) for _ in paths]
    nil, nil_share = rng.choice(["", "", "..", "n/a", "–"]), rng.choice([0, 0, 0.05, 0.3])
    percent = rng.choice(["", "", "%", "\xa0%"])
    stub, labels = _row_labels(rng, size)

    def value(top: int, places: int) -> float:
        return 0 if rng.random() < nil_share else rng.randint(1, top * 10**places) / 10**places

    values = [[value(*scale) for scale in scales] for _ in labels]

    def written(line: list[float]) -> list[str]:
        pairs = zip(line, scales, strict=True)
        return [write(v, places) + percent * places if v else nil for v, (_, places) in pairs]

    rows = header([stub, *paths])
    body = [data(label, *written(line)) for label, line in zip(labels, values, strict=True)]
    if rng.random() < 0.12:
        rng.choice(body).texts[1:] = ["Not reported", *[LEFT] * (len(paths) - 1)]
    elif rng.random() < 0.5:
        body.append(Row("total", ["Total", *written(list(map(sum, zip(*values, strict=True))))]))
    return Draft("t" + "n" * len(paths), rows + body)


def matrix(rng: Random, size: int) -> Draft:
    """The same labels down and across, as for correlations; or a grid of two parameters."""
    count, value = min(max(size, 3), 9), rng.choice(["[;-]0.##", "<int>", "~.#", "[;-].##[;^{*}]"])
    label = rng.choice(["<Noun>", "@@@", "@_{#}", "0.##", "<int>"])
    labels, is_half = [fill(rng, label) for _ in range(count)], rng.random() < 0.35
    over = (words.title(rng),) * (rng.random() < 0.4)
    rows = header([any_of(rng, "||α|n \\ k|<Noun>"), *((*over, each) for each in labels)])
    for row, each in enumerate(labels[: count if is_half else rng.randint(1, count)]):
        rows.append(
            data(each, *(fill(rng, value) * (col <= row or not is_half) for col in range(count)))
        )
    return Draft("t" + "n" * count, rows)


def datasheet(rng: Random, size: int) -> Draft:
    limits = options(rng.choice(["Min|Typ|Max", "MIN.|TYP.|MAX.", "Min.|Max.", "Value", "Typ|Max"]))
    grades = [(any_of(rng, "<code>|T_{A} = ~°C|Limits"),) for _ in range(rng.randint(1, 3))]
    paths = [(*grade, limit) for grade in rng.choice([[()], [()], grades]) for limit in limits]
    lead = rng.choice([["Symbol", "Parameter"], ["Parameter", "Symbol"], ["Characteristic"]])
    tested = [any_of(rng, "Conditions|Test Conditions")] * (rng.random() < 0.75)
    rows = header([*lead, *tested, *paths, any_of(rng, "Unit|Units")])
    nil, has_sections, joins_units = (
        rng.choice(["", "", "-", "–"]),
        rng.random() < 0.3,
        rng.random() < 0.5,
    )
    setting = "[V;I;T;R;f]_{@@} = [;−;±]~[;.#] [V;mA;°C;kHz]"
    end = len(rows) + size
    while len(rows) < end:
        if has_sections and rng.random() < 0.3:
            rows.append(section(words.title(rng, 2), len(rows[0].texts)))
        labels = [
            fill(rng, "[V;I;t;C;R]_{@[;@;@@]}" if each == "Symbol" else "<long>") for each in lead
        ]
        unit = any_of(rng, "V|mA|µA|ns|°C|pF|dB|MHz|kΩ|mV/°C|%|W")
        value = rng.choice(
            ["<int>", "#.#", "[−;±;]~", "0.##", "−~ to +<int>" if len(paths) == 1 else "~"]
        )
        for case in range(rng.choice([1, 1, 1, 2, 3]) if tested else 1):
            parts = [fill(rng, setting) for _ in range(rng.choice([0, 1, 1, 2, 3]) or case)]
            given = [rng.random() < 0.55 for _ in paths]
            values = [fill(rng, value) if each or not any(given) else nil for each in given]
            condition = [rng.choice([", ", "; ", ",\n"]).join(parts)] * len(tested)
            rows.append(
                data(
                    *([UP] * len(lead) if case else labels),
                    *condition,
                    *values,
                    UP if case and joins_units else unit,
                )
            )
    return Draft("t" * (len(lead) + len(tested)) + rng.choice("cn") * len(paths) + "c", rows)
