"""Tables of the kinds that people watch. Each gives its rows, header first, day after day."""

from datetime import date, timedelta
from itertools import count

TOWNS = "Zürich Oslo Málaga Leeds Kraków Porto Malmö Lyon Graz Turku Genève Bonn Cork Århus Split"
FIRST = "Zoë Ann José Tom Søren Mia René Ida Björn Sam Inês Max Léa Ben Eva"
LAST = "Müller Hill Peña Ward Dvořák Cole Núñez Reed Ström Fox Kovač Lane Côté Park Webb"
GOODS = "Crème|Green tea|Jalapeño sauce|Rye bread|Müsli|Olive oil|Pâté|Salt & pepper|Brown rice"
START = date(2026, 3, 2)


def _named(rng, words, height):
    """Distinct names, with a quarter of the town added once the list runs out."""
    words = words.split("|" if "|" in words else None)
    rng.shuffle(words)
    suffixes = ["", " North", " South", " East", " West"]
    return [word + suffix for suffix in suffixes for word in words][:height]


def _people(rng, height):
    return rng.sample([f"{a} {b}" for a in FIRST.split() for b in LAST.split()], height)


def _codes(rng, height):
    letters = "ABCDEFGHKLMNPRSTUVW"
    return rng.sample([a + b + c for a in letters for b in letters for c in "DKRXY"], height)


def _drifted(rng, values, by):
    trend = rng.gauss(0, by)
    return [value * (1 + trend + rng.gauss(0, by)) for value in values]


def exchange_rates(rng, height):
    names, rates = _codes(rng, height), [10 ** rng.uniform(-0.3, 2.2) for _ in range(height)]
    while True:
        rates = _drifted(rng, rates, 0.003)
        rows = [
            [n, f"{r * 0.98:.4f}", f"{r * 1.02:.4f}"] for n, r in zip(names, rates, strict=True)
        ]
        yield [["Currency", "We buy", "We sell"], *rows]


def quotes(rng, height):
    names, closes = _codes(rng, height), [10 ** rng.uniform(1, 2.7) for _ in range(height)]
    volumes = [10 ** rng.uniform(4, 7) for _ in names]
    while True:
        opens = _drifted(rng, closes, 0.003)
        closes, mood = _drifted(rng, opens, 0.012), rng.lognormvariate(0, 0.25)
        rows = []
        for name, start, end, volume in zip(names, opens, closes, volumes, strict=True):
            high = max(start, end) * rng.uniform(1, 1.01)
            low = min(start, end) * rng.uniform(0.99, 1)
            traded = volume * mood * rng.lognormvariate(0, 0.35)
            prices = (f"{price:.2f}" for price in (start, high, low, end))
            rows.append([name, *prices, f"{100 * (end / start - 1):+.2f}%", f"{traded:,.0f}"])
        yield [["Symbol", "Open", "High", "Low", "Close", "Change", "Volume"], *rows]


def weather(rng, height):
    towns, climates = _named(rng, TOWNS, height), [rng.gauss(10, 3) for _ in range(height)]
    while True:
        warmth, wetness, rows = rng.gauss(0, 3), rng.gauss(0, 2), []
        gale = rng.lognormvariate(0, 0.4)
        for town, climate in zip(towns, climates, strict=True):
            low = climate + warmth + rng.gauss(-4, 2)
            rain = max(0, wetness + rng.gauss(0, 2)) ** 1.5
            sky = "Rain" if rain > 1 else rng.choice(["Sunny", "Cloudy", "Fog"])
            figures = [low, low + rng.uniform(3, 10), gale * rng.uniform(3, 25)]
            rows.append([town, sky, *(str(round(each)) for each in figures), f"{rain:.1f}"])
        yield [["Town", "Sky", "Min", "Max", "Wind", "Rain"], *rows]


def league(rng, height):
    teams = {town: [0, 0, 0, 0, 0] for town in _named(rng, TOWNS, height)}
    first = rng.randrange(1, 20)
    for played in count(1):
        for results in teams.values():
            scored, conceded = rng.randrange(4), rng.randrange(4)
            results[(scored <= conceded) + (scored < conceded)] += 1
            results[3:] = results[3] + scored, results[4] + conceded
        rows = [[team, played, *own, 3 * own[0] + own[1]] for team, own in teams.items()]
        rows.sort(key=lambda row: -row[-1])
        if played >= first:
            ranked = [list(map(str, [place, *row])) for place, row in enumerate(rows, 1)]
            yield [["Pos", "Team", "P", "W", "D", "L", "GF", "GA", "Pts"], *ranked]


def catalogue(rng, height):
    def stock():
        return rng.randrange(1, 400) if rng.random() < 0.7 else 0

    rows = [
        [f"A-{rng.randrange(10**5):05}", name, rng.uniform(1, 40), stock(), rng.random() < 0.5]
        for name in _named(rng, GOODS, height)
    ]
    while True:
        for row in rows:
            row[2] *= rng.choice([1] * 8 + [0.8, 1.1])
            row[3] = stock() if rng.random() < 0.15 else max(0, row[3] - rng.randrange(8))
        shown = [[a, b, f"${c:.2f}", str(d), "Yes" if e else "No"] for a, b, c, d, e in rows]
        yield [["SKU", "Product", "Price", "Stock", "Organic"], *shown]


def services(rng, height):
    names = _named(rng, "Mail Search Login Billing Storage Queue Maps Chat", height)
    usual = [rng.uniform(20, 300) for _ in names]
    while True:
        rows = [
            [
                name,
                "Yes" if rng.random() < 0.9 else "No",
                f"{100 - rng.expovariate(5):.2f}%",
                f"{delay * rng.lognormvariate(0, 0.5):.0f}",
                str(int(rng.lognormvariate(1, 1.5))),
            ]
            for name, delay in zip(names, usual, strict=True)
        ]
        yield [["Service", "Online", "Uptime", "Latency", "Errors"], *rows]


def orders(rng, height):
    numbers = count(rng.randrange(10_000, 90_000))
    for day in count():
        rows = [
            [
                str(next(numbers)),
                str(START + timedelta(day)),
                str(START + timedelta(day + rng.randrange(2, 30))),
                person,
                str(int(rng.lognormvariate(1, 0.8)) + 1),
                f"{rng.lognormvariate(5, 1.2):,.2f}",
                rng.choice(["Yes", "No"]),
            ]
            for person in _people(rng, height)
        ]
        yield [["Order", "Placed", "Due", "Customer", "Items", "Amount", "Paid"], *rows]


def staff(rng, height):
    def details(person):
        address = f"{person.split()[0].encode('ascii', 'ignore').decode().lower()}@example.org"
        team = rng.choice(["Sales", "R&D", "Finance"])
        return [person, rng.choice(TOWNS.split()), team, address, rng.choice(["Yes", "No"])]

    rows = list(map(details, _people(rng, height)))
    while True:
        rows = [details(row[0]) if rng.random() < 0.08 else row for row in rows]
        yield [["Name", "Office", "Team", "Email", "Remote"], *map(list, rows)]


def car_parks(rng, height):
    names, sizes = _named(rng, TOWNS, height), [rng.randrange(60, 900) for _ in range(height)]
    while True:
        crowd = rng.random()
        used = [round(size * min(1, max(0, rng.gauss(crowd, 0.2)))) for size in sizes]
        rows = [
            [n, str(s), str(s - u), f"{u / s:.0%}"]
            for n, s, u in zip(names, sizes, used, strict=True)
        ]
        yield [["Car park", "Spaces", "Free", "Occupancy"], *rows]


def readings(rng, height):
    """Nothing carries over from one day to the next."""
    names = _named(rng, TOWNS, height)
    while True:
        rows = [
            [
                name,
                str(rng.randrange(100)),
                str(rng.randrange(100)),
                f"{rng.gauss(0, 2):.1f}",
                f"{rng.lognormvariate(3, 1.3):.2f}",
                str(rng.randrange(6)),
            ]
            for name in names
        ]
        yield [["Station", "Ozone", "Dust", "Anomaly", "Flow", "Alerts"], *rows]


def daily_series(rng, height):
    """The newest days of a series, the latest on top."""
    rows, rate = [], rng.uniform(1, 6)
    for day in count():
        rate *= rng.gauss(1, 0.01)
        volume = f"{rng.lognormvariate(10, 0.4):,.0f}"
        rows = [[str(START + timedelta(day)), f"{rate:.3f}", volume], *rows][:height]
        if len(rows) == height:
            yield [["Date", "Rate", "Volume"], *map(list, rows)]


def regions(rng, height):
    names = _named(rng, TOWNS, height)
    people = [10 ** rng.uniform(4.5, 6.3) for _ in names]
    jobless, growth = ([rng.uniform(*ends) for _ in names] for ends in ((3, 12), (1, 6)))
    while True:
        people = _drifted(rng, people, 0.003)
        jobless, growth = _drifted(rng, jobless, 0.03), _drifted(rng, growth, 0.08)
        rows = [
            [name, f"{size:,.0f}", f"{size * 0.44:,.0f}", f"{idle:.1f}%", f"{rise:.1f}%"]
            for name, size, idle, rise in zip(names, people, jobless, growth, strict=True)
        ]
        yield [["Region", "People", "Homes", "Unemployment", "Inflation"], *rows]


def departures(rng, height):
    while True:
        times = sorted(rng.randrange(360, 1380) for _ in range(height))
        rows = [
            [
                f"{rng.choice(['LX', 'BA', 'SK'])} {number}",
                f"{time // 60:02}:{time % 60:02}",
                rng.choice(TOWNS.split()),
                f"{rng.choice('AB')}{rng.randrange(1, 40)}",
                rng.choice(["On time", "On time", "Boarding", "Delayed"]),
            ]
            for number, time in zip(rng.sample(range(100, 999), height), times, strict=True)
        ]
        yield [["Flight", "Time", "To", "Gate", "Status"], *rows]


def visits(rng, height):
    """All rows rise and fall together, and by much."""
    pages = _named(rng, "Home Prices Docs Blog Jobs About Contact Shop", height)
    shares = [10 ** rng.uniform(2, 4) for _ in pages]
    while True:
        busy = rng.lognormvariate(0, 0.5)
        views = [share * busy * rng.lognormvariate(0, 0.15) for share in shares]
        rows = [
            [p, f"{v:,.0f}", f"{v * rng.uniform(0.5, 0.7):,.0f}"]
            for p, v in zip(pages, views, strict=True)
        ]
        yield [["Page", "Views", "Visitors"], *rows]


SITES = [
    *(exchange_rates, quotes, weather, league, catalogue, services, orders, staff),
    *(car_parks, readings, daily_series, regions, departures, visits),
]
