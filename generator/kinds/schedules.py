"""Timetables, and tables that are mostly words."""

from random import Random

from generator import words
from generator.draft import LEFT, UP, Draft, Row, data, grouped, header
from generator.words import any_of, fill, options, some

SUBJECTS = options("Mathematics|Biology|History|Art and design|French|Physics lab|Music|Sport|")


def timetable(rng: Random, size: int) -> Draft:
    days = some(rng, options("Mondays to Fridays|Saturdays|Sundays"), 1, 2)
    trips = [(day, str(rng.randint(10, 999))) for day in days for _ in range(rng.randint(3, 6))]
    starts = sorted(rng.sample(range(300, 1200), len(trips)))
    mark, skipped = rng.choice([":", ".", ""]), rng.choice(["", "–", "..."])
    rows = header(["Service", *(trips if len(days) > 1 else [trip[1] for trip in trips])])
    for stop in range(min(size, 24)):
        name = words.town(rng) + rng.choice(["", "", " Central", " High Street", ", Bus Station"])
        times = [divmod(start + stop * 7, 60) for start in starts]
        calls = [f"{h:02}{mark}{m:02}" if rng.random() < 0.85 else skipped for h, m in times]
        rows.append(data(name, *calls))
    return Draft("t" + "c" * len(trips), rows)


def departures(rng: Random, size: int) -> Draft:
    """A timetable with the stops across."""
    stops = [
        any_of(rng, "<town>|<town> Station|<name> St & <name> Ave")
        for _ in range(rng.randint(3, 9))
    ]
    clock = rng.choice(["{}:{:02}", "{:02}.{:02}", "{}:{:02} AM", "{}:{:02}p"])
    rows, skipped = header(stops), rng.choice(["", "—", "----"])
    for trip in range(size):
        times = [divmod(330 + trip * 20 + stop * 6, 60) for stop in range(len(stops))]
        rows.append(data(*(clock.format(*t) if rng.random() < 0.92 else skipped for t in times)))
    return Draft(rng.choice("cn") * len(stops), rows)


def week_plan(rng: Random, size: int) -> Draft:
    days = options("Monday|Tuesday|Wednesday|Thursday|Friday")[: rng.randint(3, 5)]
    rows = header(["Time", *days])
    above = [""] * len(days)
    for hour in range(8, 8 + min(size, 9)):
        if hour == 12:
            lessons, above = ["Lunch break", *[LEFT] * (len(days) - 1)], [""] * len(days)
        else:
            lessons = above = [_lesson(rng, earlier) for earlier in above]
        rows.append(data(f"{hour}:00–{hour}:50", *lessons))
    return Draft("c" + "t" * len(days), rows)


def _lesson(rng: Random, earlier: str) -> str:
    if earlier and rng.random() < 0.2:
        return UP
    subject = rng.choice(SUBJECTS)
    return subject and subject + f"\nRoom {rng.randint(1, 40)}" * (rng.random() < 0.4)


def comparison(rng: Random, size: int) -> Draft:
    writers = [
        ("t", lambda: words.prose(rng, 2)),
        ("t", lambda: words.sentence(rng).rstrip(".")),
        ("t", lambda: words.title(rng, 4)),
        ("t", lambda: "\n".join(f"• {words.title(rng, 2)}" for _ in range(rng.randint(1, 3)))),
        ("c", lambda: rng.choice(options("Yes|No|Partly|High|Low|Not applicable"))),
        ("n", lambda: str(rng.randint(1, 2500))),
    ]
    chosen = [rng.choice(writers[:4]), *rng.choices(writers, k=rng.randint(0, 3))]
    rng.shuffle(chosen)
    beside, empty_share = rng.random() < 0.3, rng.choice([0, 0, 0.15])
    rows = header([words.title(rng) for _ in range(len(chosen) + 1 + beside)])

    def entry() -> Row:
        texts = [write() if rng.random() >= empty_share else "" for _, write in chosen]
        return data(words.title(rng, 2), *texts)

    for _ in range(max(2, min(size, 24) // (5 if beside else 2))):
        entries = [entry() for _ in range(rng.randint(1, 3) if beside else 1)]
        rows += grouped(words.title(rng), entries) if beside else entries
    return Draft("t" * (1 + beside) + "".join(kind for kind, _ in chosen), rows)


def properties(rng: Random, size: int) -> Draft:
    values = [
        lambda: f"{rng.randint(1, 900)} {rng.choice(options('mm|kg|V|days|MHz'))}",
        lambda: f"{rng.random():.{rng.randint(1, 4)}f}",
        lambda: f"{rng.randint(1, 9)} × 10^{{−{rng.randint(2, 6)}}}",
        lambda: words.title(rng, 2),
        lambda: words.code(rng),
    ]
    count = rng.choice([1, 1, 2, 3])
    labels = ["Value"] if count == 1 else [words.code(rng) for _ in range(3)][:count]
    rows = header(["Parameter", *labels])
    for _ in range(max(3, min(size, 14))):
        write, shared = rng.choice(values), rng.random() < 0.15
        texts = [LEFT if i and shared else write() for i in range(count)]
        rows.append(data(words.title(rng, 2), *texts))
    return Draft("t" + "c" * count, rows)


def facts(rng: Random, size: int) -> Draft:
    """Labels and values of any sort, without a header."""
    values = (
        "<company>|<long>|<dd>/<mm>/<year>|~.##%|<place>|<code>|<int> [mm;kg;V;days]|$<money>|Yes"
    )
    values += "|<sentence> <sentence>|<sentence>" * (rng.random() < 0.4)
    label, pairs = rng.choice(["!<title>", "!<Noun>", "<title>"]), rng.choice([1, 1, 1, 1, 2])
    rows = [
        data(*(text for _ in range(pairs) for text in (fill(rng, label), any_of(rng, values))))
        for _ in range(max(3, min(size, 14)))
    ]
    return Draft("tt" * pairs, rows)


def checklist(rng: Random, size: int) -> Draft:
    marks = rng.choice(["X|", "x||", "✓|", "•|", "Yes|No", "Y|N|-", "✓|✗"])
    names = [any_of(rng, "<title>|<name>") for _ in range(rng.randint(2, 8))]
    rows = [data(words.title(rng, 3), *(any_of(rng, marks) for _ in names)) for _ in range(size)]
    return Draft("t" + "c" * len(names), header([any_of(rng, "Feature|<Noun>|"), *names]) + rows)
