"""Made-up prose and names."""

from random import Random


def options(text: str) -> list[str]:
    """A list that is written with bars between its items. Some may be empty."""
    return [option.strip() for option in text.split("|")]


NOUNS = options(
    "revenue|capacity|demand|sample|method|region|contract|estimate|network|policy|budget|survey|"
    "treatment|supplier|index|model|threshold|schedule|portfolio|response|measurement|programme|"
    "audit|exposure|cost|yield|service|licence|storage|access|training|coverage|risk|margin|data|"
    "maintenance|delivery|equipment|assessment|population|income|energy|transport|quality|use|rate"
)
ADJECTIVES = options(
    "annual|regional|net|average|initial|external|combined|adjusted|public|remaining|standard|"
    "long-term|direct|observed|weighted|local|monthly|additional|primary|overall|new|low|technical"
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


def some(rng: Random, pool: list[str], least: int, most: int) -> list[str]:
    """A few of the pool, in its order."""
    count = min(len(pool), rng.randint(least, most))
    return [pool[index] for index in sorted(rng.sample(range(len(pool)), count))]
