"""Made-up prose and names."""

import re
from random import Random


def options(text: str) -> list[str]:
    """A list that is written with bars between its items. Some may be empty."""
    return text.split("|")


NOUNS = options(
    "revenue|capacity|demand|sample|method|region|contract|estimate|network|policy|budget|survey|"
    "treatment|supplier|index|model|threshold|schedule|portfolio|response|measurement|programme|"
    "audit|exposure|cost|yield|service|licence|storage|access|training|coverage|risk|margin|data|"
    "maintenance|delivery|equipment|assessment|population|income|energy|transport|quality|use|rate|"
    "inspection|permit|lease|tax|grant|fund|board|device|signal|layer|water|housing|road|school|"
    "payment|account|order|report|plan|fee|loss|interest|asset|claim|unit|system|process|value|"
    "development|administration|infrastructure|compensation|temperature|pressure|staff|vehicle|aid"
)
ADJECTIVES = options(
    "annual|regional|net|average|initial|external|combined|adjusted|public|remaining|standard|"
    "long-term|direct|observed|weighted|local|monthly|additional|primary|overall|new|low|technical|"
    "other|current|deferred|federal|general|special|foreign|operating|gross|maximum|final|basic"
)
VERBS = options(
    "exceeds|supports|reduces|depends on|includes|reflects|limits|improves|replaces|follows|"
    "is compared with|was offset by|requires|does not affect|is derived from|covers|applies to"
)
LINKS = options("of|for|in|with|under|after|per|and|from|without")
PLACES = options(
    "Austria|Belgium|Brazil|Canada|Chile|Czech Republic|Denmark|Egypt|Estonia|Finland|France|Ghana|"
    "Germany|Greece|Hungary|India|Indonesia|Ireland|Italy|Japan|Kenya|Latvia|Malta|Mexico|Morocco|"
    "Netherlands|New Zealand|Norway|Peru|Poland|Portugal|Republic of Korea|Romania|Saudi Arabia|"
    "Slovenia|South Africa|Spain|Sweden|Thailand|Trinidad and Tobago|United Kingdom|United States"
)
MONTHS = options(
    "January|February|March|April|May|June|July|August|September|October|November|December"
)
_STEMS = options("Ash|Bel|Cran|Dun|Elm|Fair|Glen|Hol|Kings|Lang|Mar|North|Oak|Red|Stan|West")
_ENDINGS = options("ford|ton|bury|field|wick|mouth|dale|bridge|ham|stead")
_SYLLABLES = options(
    "an|ber|cor|da|el|fen|gar|hal|is|jo|ka|lin|mar|ne|or|pe|ri|son|ta|ul|ver|wen|mi|lo|sch|ton|de|st"
)
_ASIDES = options(
    ", which was $~.# million and $~.# million as of <month> ~, <year> and <year>, respectively|"
    " (<name> et al., <year>)| (see Table ~)|, as <company> reported on ~ <month> <year>|"
    "; the total was <count>| at ~ °C and ~.# V|, and it is to be kept up to date"
)
_SLOT = re.compile(r"<(\w+)>|\[([^\]]*;[^\]]*)\]|[#@~]")


def phrase(rng: Random, parts: int = 1) -> str:
    """A noun phrase of so many parts, in lower case."""
    adjective = rng.choice(ADJECTIVES)
    words = [adjective] if rng.random() < 0.6 else []
    words.append(rng.choice(NOUNS))
    if parts > 1:
        words += [rng.choice(LINKS), phrase(rng, parts - 1)]
    return " ".join(words)


def title(rng: Random, most_parts: int = 1) -> str:
    return phrase(rng, rng.randint(1, most_parts)).capitalize()


def sentence(rng: Random) -> str:
    subject, thing = phrase(rng, rng.randint(1, 2)), phrase(rng, rng.randint(1, 3))
    asides = f" by {rng.uniform(1, 60):.1f}%", f" in {year(rng)}", f" [{rng.randint(1, 40)}]"
    opening = rng.choice(["The", "The", "Each", "However, the", "In practice, the", "Our"])
    verb, aside = rng.choice(VERBS), rng.choice([*asides, *[""] * 6])
    if rng.random() < 0.2:
        aside = fill(rng, rng.choice(_ASIDES))
    return f"{opening} {subject} {verb} the {thing}{aside}."


def prose(rng: Random, most_sentences: int) -> str:
    return " ".join(sentence(rng) for _ in range(rng.randint(1, most_sentences)))


def year(rng: Random) -> int:
    return rng.randint(2008, 2026)


def town(rng: Random) -> str:
    return rng.choice(_STEMS) + rng.choice(_ENDINGS)


def company(rng: Random) -> str:
    trade = rng.choice(options("Holdings|Supplies Ltd|Energy|Foods Inc.|Logistics|Water|Group plc"))
    return f"{town(rng)} {trade}"


def code(rng: Random) -> str:
    letters = "".join(rng.choices("ABCDEFGHKMNPRSTX", k=rng.randint(2, 3)))
    return f"{letters}{rng.choice(['', '-'])}{rng.randint(10, 9999)}"


def name(rng: Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 3))).capitalize()


def fill(rng: Random, pattern: str) -> str:
    """`#` is a digit, `@` a capital, `~` a small number, `[a;b]` a choice, `<town>` a filler."""

    def filled(slot: re.Match) -> str:
        if slot[1]:
            return str(_FILLERS[slot[1]](rng))
        if slot[2]:
            return fill(rng, rng.choice(slot[2].split(";")))
        if slot[0] == "~":
            return str(int(30 ** rng.random()))
        return rng.choice("0123456789" if slot[0] == "#" else "ABCDEFGHJKLMNPRSTVWX")

    return _SLOT.sub(filled, pattern)


def any_of(rng: Random, patterns: str) -> str:
    """One of the patterns, which have bars between them, filled."""
    return fill(rng, rng.choice(options(patterns)))


def some(rng: Random, pool: list[str], least: int, most: int) -> list[str]:
    """A few of the pool, in its order."""
    count = min(len(pool), rng.randint(least, most))
    return [pool[index] for index in sorted(rng.sample(range(len(pool)), count))]


_FILLERS = {
    "town": town,
    "company": company,
    "code": code,
    "name": name,
    "year": year,
    "title": title,
    "sentence": sentence,
    "NAME": lambda rng: name(rng).upper(),
    "word": lambda rng: name(rng).lower(),
    "noun": lambda rng: rng.choice(NOUNS),
    "Noun": lambda rng: rng.choice(NOUNS).capitalize(),
    "phrase": lambda rng: phrase(rng, rng.randint(1, 3)),
    "long": lambda rng: title(rng, 4),
    "place": lambda rng: rng.choice(PLACES),
    "month": lambda rng: rng.choice(MONTHS),
    "mon": lambda rng: rng.choice(MONTHS)[:3],
    "mm": lambda rng: f"{rng.randint(1, 12):02}",
    "dd": lambda rng: f"{rng.randint(1, 28):02}",
    "min": lambda rng: f"{rng.randint(0, 59):02}",
    "int": lambda rng: int(1000 ** rng.random()),
    "count": lambda rng: f"{int(10 ** rng.uniform(1, 6)):,}",
    "money": lambda rng: f"{10 ** rng.uniform(0.5, 5):,.2f}",
    "street": lambda rng: fill(rng, "<int> [<town>;<name>] [Road;Street;St;Ave.;Lane;Blvd]"),
}
