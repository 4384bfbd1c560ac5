"""Registers and results: many records of the same few fields."""

from random import Random
from typing import NamedTuple

from generator import words
from generator.draft import LEFT, Draft, Row, data, grouped, header, section
from generator.words import any_of, fill, options


class Field(NamedTuple):
    column: str
    headings: str
    patterns: str  # a table keeps to one


PERSON = "<name> <name>|<NAME> <name>|<name>, <name> @.|<NAME>, <NAME>"
NAMES = [
    Field("t", "Name|Applicant|Employee|Owner|Candidate|Full name|Contact", PERSON),
    Field("t", "Company|Vendor|Supplier name|Business name|Recipient|Employer", "<company>"),
    Field("t", "Description|Item|Title|Project|Category|Position|Service", "<title>|<long>"),
    Field("t", "City|County|Location|District|Site|Country", "<town>|<place>|<town>, @@"),
]
KEYS = [
    Field("c", "ID|No.|Code|Ref.|Case number|Permit\nnumber|Account", "<code>|######|##-####|@#"),
    Field("c", "Date|Issued|Start date|Date\nreceived|Expires",
          "<mm>/<dd>/<year>|<year>-<mm>-<dd>|<dd>-<mon>-##|"
          "~ <month> <year>|<mon> ~, <year>|<dd>.<mm>.<year>|<mm>/<dd>/## ~:<min> PM"),
]  # fmt: skip
WORDS = [
    *NAMES,
    Field("t", "Address|Street address", "<street>|<street>\n<town>, @@ #####|<street>, <town>"),
    Field("t", "Comments|Purpose|Reason|Notes|Action taken", "<sentence>|[<long>;;]|<long>"),
    Field("t", "Type|Class|Department|Role|Group", "<Noun>|<noun>|<title>|<NAME>"),
    Field("t", "E-mail|Website|File", "<word>.<word>.example|<word>_<noun>.txt"),
    Field("c", "Status|Result|Approved", "[Open;Closed;Pending;In review]|[Yes;No]|[Y;N;]"),
    Field("c", "State|Cat.|Grade|Zone", "@@|@|@@@|@#"),
    Field("c", "Phone|ZIP|CAS No.", "(###) ###-####|#####|###-##-#|0### ######"),
    Field("c", "Time|Hours|Period", "~:<min>|<mm>:<min> - <mm>:<min>|<year>-##|Q[1;2;3;4] <year>"),
]
FIGURES = [
    Field("n", "Amount|Salary|Budget|Total cost|Fee|Award\namount|Balance",
          "<money>|$<money>|$<count>|$ <count>"),
    Field("n", "Count|Qty|No. of\nemployees|Units|Cases|Number affected|Year",
          "<int>|~|<count>|[~;0;0]"),
    Field("n", "Rate|Share|% change|Score|Weight (kg)|Avg.", "~.#%|~.##|[-;]~.#|0.###|~,#"),
]  # fmt: skip


def _table(rng: Random, size: int, fields: list[Field], sparse: float = 0) -> Draft:
    patterns = [rng.choice(options(field.patterns)) for field in fields]
    gaps = [sparse * (col > 1 and rng.random() < 0.4) for col in range(len(fields))]
    case = rng.choice([str, str, str, str.upper])
    rows = [
        data(
            *(
                case(fill(rng, p)) * (rng.random() >= gap)
                for p, gap in zip(patterns, gaps, strict=True)
            )
        )
        for _ in range(size)
    ]
    headings = [rng.choice(options(field.headings)) for field in fields]
    return Draft("".join(field.column for field in fields), header(headings) + rows)


def register(rng: Random, size: int) -> Draft:
    others = rng.sample(WORDS + KEYS, rng.randint(0, 6)) + rng.choices(FIGURES, k=rng.randint(0, 4))
    if rng.random() < 0.3:
        rng.shuffle(others)
    fields = [*rng.sample(KEYS, rng.randint(0, 2)), rng.choice(NAMES), *(others or FIGURES)]
    if len(fields) > 5 and rng.random() < 0.2:
        fields = [fields[0], *map(_one_under_another, fields[1::2], fields[2::2])]
    draft = _table(rng, size, fields, rng.choice([0, 0.3, 0.8]))
    shape = rng.choice(["flat", "flat", "flat", "sections", "beside", "remarks"])
    if shape == "remarks" and len(fields) > 3:
        return _with_remarks(rng, draft)
    return _in_groups(rng, draft, shape if size > 5 else "flat")


def _one_under_another(upper: Field, lower: Field) -> Field:
    """A column that holds two fields of a record, as its heading says."""
    headings, patterns = (
        f"{options(a)[0]}\n{options(b)[0]}" for a, b in zip(upper[1:], lower[1:], strict=True)
    )
    return Field("t", headings, patterns)


def _with_remarks(rng: Random, draft: Draft) -> Draft:
    """Under some records, a line that runs across the columns."""
    rows, share = draft.rows[:1], rng.choice([0.3, 1])
    remark = rng.choice(["<sentence>", "Note: <long>", "<street>, <town>"])
    for record in draft.rows[1:]:
        more = Row("more", ["", fill(rng, remark), *[LEFT] * (len(draft.columns) - 2)])
        rows += [record, more] if rng.random() < share else [record]
    return draft._replace(rows=rows)


def _in_groups(rng: Random, draft: Draft, shape: str) -> Draft:
    """Under section labels, beside labels, or flat; and perhaps with a total for each group."""
    columns, (head, *records) = draft
    rows, has_totals = [], columns[-1] == "n" != columns[0] and rng.random() < 0.4
    is_flat = shape not in ("sections", "beside")
    while records:
        count = len(records) if is_flat else rng.randint(1, 7)
        group, records, name = records[:count], records[count:], any_of(rng, "<title>|<town>")
        if has_totals:
            sums = [fill(rng, "<count>") if kind == "n" else "" for kind in columns[1:]]
            group.append(Row("total", ["Total" if is_flat else f"Total {name}", *sums]))
        rows += [section(name, len(columns))] * (shape == "sections")
        rows += grouped(name, group) if shape == "beside" else group
    if shape == "beside":
        return Draft("t" + columns, [Row("head", [words.title(rng), *head.texts]), *rows])
    return Draft(columns, [head, *rows])


def short_list(rng: Random, size: int) -> Draft:
    """Two to four narrow columns, of words as often as of figures."""
    brief = [field._replace(patterns=field.patterns.replace("<long>", "<Noun>")) for field in NAMES]
    others = rng.choice([WORDS[6:] + brief, FIGURES, FIGURES + KEYS + WORDS[6:] + brief])
    return _table(
        rng, size, [rng.choice(brief + KEYS[:1]), *rng.choices(others, k=rng.randint(1, 3))]
    )


def race(rng: Random, size: int) -> Draft:
    time = rng.choice(["#:<min>.##", "<min>.##", "#:<min>:<min>", "<int>.#"])
    lap = rng.choice([time, time, f"(#) {time}", f"{time}\n<min>.##"])
    fields = [
        Field("n", "Rank|Pl.|Pos|Place", ""),
        *[Field("n", "Lane|Bib|No.", "<int>")] * rng.randint(0, 1),
    ]
    fields += [
        Field("t", "Name|Athlete|Driver", PERSON),
        *[Field("c", "YB|Age|Cat", "##|[M;F]#0")] * rng.randint(0, 1),
    ]
    fields += [Field("t", "Team|Nation|Club", "@@@|<place>|<town> [AC;Harriers;SC]")]
    fields += [Field("n", f"{50 * n}m", lap) for n in range(1, rng.randint(1, 6))]
    fields += [Field("n", "Time|Result", time), Field("n", "Behind|Points|Gap", "+~.##|<int>")]
    draft, dot = _table(rng, size, fields), rng.choice(["", "."])
    for place, row in enumerate(draft.rows[1:], 1):
        row.texts[0] = f"{place}{dot}"
    if rng.random() < 0.3:
        draft.rows[-1].texts[0], draft.rows[-1].texts[-2:] = "", [any_of(rng, "DNS|DSQ"), ""]
    return draft


def standings(rng: Random, size: int) -> Draft:
    names = words.some(rng, options("GP|W|D|L|GF|GA|+/-|Pts|Pct|AB|R|H|RBI|Min|FG|Reb|Ast"), 4, 14)
    figures = [Field("n", name, ".###" if name == "Pct" else "~|~|#|<int>|#-~") for name in names]
    return _table(
        rng, size, [Field("t", "Team|Player|", f"<town> [United;City;]|{PERSON}"), *figures]
    )


def contest(rng: Random, size: int) -> Draft:
    """The candidates down, with their votes."""
    ways = words.some(rng, options("Election Day|Absentee|Early\nvoting|Provisional"), 0, 4)
    figures = [Field("n", name, "<int>|<count>") for name in ["Total|Votes", *ways]]
    figures.insert(rng.choice([1, len(figures)]), Field("n", "Percent|%|Vote %", "~.##%"))
    party = [Field("c", "Party|", "[REP;DEM;LIB;IND;]")] * rng.randint(0, 1)
    draft = _table(rng, size, [Field("t", "Candidate|Choice||", PERSON), *party, *figures])
    for label in words.some(rng, options("Write-in|Total Votes Cast|Overvotes|Undervotes"), 0, 4):
        counts = ["" if "%" in field.patterns else fill(rng, "<int>") for field in figures]
        draft.rows.append(
            Row("total" if "Total" in label else "data", [label, *[""] * len(party), *counts])
        )
    return draft


def canvass(rng: Random, size: int) -> Draft:
    """The precincts down, and the candidates across."""
    person, parts = rng.choice(options(PERSON)), rng.choice([[], [], ["Votes", "%"]])
    offices = [(words.title(rng, 2),) for _ in range(rng.randint(1, 3))] if not parts else [()]
    paths = [
        (*office, name, *part)
        for office in rng.choice([offices, [()]])
        for name in [fill(rng, person + "[; (@@@)]") for _ in range(rng.randint(2, 5))]
        for part in [(each,) for each in parts] or [()]
    ]
    paths = [
        (each,) for each in words.some(rng, options("Registered voters|Ballots cast"), 0, 2)
    ] + paths
    rows, place = (
        header([any_of(rng, "Precinct|County|"), *paths]),
        rng.choice(["<town> ~", "Precinct ###", "####"]),
    )
    votes = [
        rng.choice(["<int>", "<int>", "[0;0;~]"]) if path[-1] != "%" else "~.##%" for path in paths
    ]
    ways = rng.choice([[], [], ["Polling", "Early", "Absentee", "Total"]])
    end = len(rows) + size
    while len(rows) < end:
        rows += [Row("section", [fill(rng, place), *[LEFT] * len(paths)])] * bool(ways)
        for label in [f" {way}" for way in ways] or [fill(rng, place)]:
            rows.append(
                Row(
                    "total" if "Total" in label else "data", [label, *(fill(rng, v) for v in votes)]
                )
            )
    rows += [Row("total", ["Totals", *(fill(rng, each) for each in votes)])] * rng.randint(0, 1)
    return Draft("t" + "n" * len(paths), rows)
