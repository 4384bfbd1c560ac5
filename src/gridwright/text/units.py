"""The signs and words of units, and of yes and no."""

import re
from itertools import product
from typing import NamedTuple


class Unit(NamedTuple):
    currency: str = ""
    scale: int = 0  # a power of ten
    measure: str = ""  # "%", "km", "per share", "/kg"

    def __str__(self) -> str:
        scale = _SCALE_NAMES.get(self.scale)
        joint = "of" if scale and self.measure and not (self.currency or self.is_per) else ""
        words = filter(None, (self.currency, scale, joint, self.measure))
        return " ".join(words).replace(" /", "/")

    @property
    def is_per(self) -> bool:
        """Whether it is a rate, such as "$/kg" or "per 100,000"."""
        return self.measure.startswith(("/", "per "))


NO_UNIT = Unit()
PERCENT = Unit(measure="%")

_WORDS = re.compile(r"\w+").findall
_SCALE_NAMES = {3: "thousands", 5: "lakhs", 6: "millions", 7: "crores", 9: "billions"}
_SCALE_NAMES |= {4: "ten thousands", 8: "hundred millions", 12: "trillions"}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _powers(words_by_power: dict[int, str]) -> dict[str, int]:
    return {word: power for power, words in words_by_power.items() for word in words.split()}


SCALE_WORDS = _powers(
    {
        3: "thousand thousands thous tausend tsd milliers miles milhares migliaia duizend "
        "duizenden tusen tusental tys tis ribuan тыс 千 천",
        4: "万 萬",
        5: "lakh lakhs lac lacs",
        6: "million millions millionen mio mn mln millones milhões milioni miljoen miljoenen "
        "miljoner millioner milyon juta jutaan млн 百万 百萬 백만",
        7: "crore crores",
        8: "亿 億 억",
        9: "billion billions bn bln milliarden mrd milliards miliardi miljard miljarden miljarder "
        "milliarder mld bilhões milyar miliar млрд",
        12: "trillion trillions tn trn 兆",
    }
)
# These are scales only beside a currency: "12B" is a seat, and "3 m" a length.
SCALE_LETTERS = _powers({3: "k", 6: "m mm", 9: "b md"})

CURRENCY_CODES = _words(
    "USD EUR GBP JPY CHF CNY RMB AUD CAD NZD HKD SGD SEK NOK DKK ISK PLN CZK HUF BGN RUB UAH INR "
    "PKR BDT LKR KRW TWD THB MYR IDR VND BRL MXN ARS CLP ZAR NGN KES EGP AED SAR QAR ILS BTC"
)
# These are as often words and names ("PHP 8", "COP 26"), so they need an amount with separators.
DOUBTFUL_CURRENCIES = _words("PHP COP RON PEN TRY MAD R RM")
_SHORT_CURRENCIES = _words("Ft Fr Rs Rp TL lei")
VAGUE_CURRENCIES = _SHORT_CURRENCIES | DOUBTFUL_CURRENCIES  # in a header, they need a scale
_CURRENCY_WORDS = _words("Euro kr Kr zł Kč SFr лв руб грн 円 元 원") | _SHORT_CURRENCIES
CURRENCY_NAMES = {
    name: sign
    for sign, names in {
        **{"$": "dollar dollars dólares", "€": "euro euros", "£": "sterling", "p": "pence"},
        **{"¥": "yen 円", "元": "yuan 元", "₩": "원", "₹": "rupees", "₽": "руб", "R$": "reais"},
        "Rp": "rupiah",
    }.items()
    for name in names.split()
}
_SIGNS = "€£¢₹₩₽₺₪₫₴₦₱฿₿₡₸"
# Patterns. The first two tell an amount at a glance; the last is what typing takes for a currency.
LIKE_A_SIGN = rf"(?:[A-Z]{{0,3}}[$¥{_SIGNS}])"
CURRENCY_SIGN = rf"(?:(?:US|AU|CA|NZ|HK|NT|MX|CN|JP|[ACRS])?[$¥]|[{_SIGNS}])"
_SAME_CURRENCY = {"EUR": "€", "Euro": "€", "GBP": "£", "US$": "USD", "INR": "₹", "RMB": "CNY"}

MEASURES = _words(
    "% ‰ pp bp bps pts x × mm cm m km nm µm μm ft yd mi m² km² cm² ft² mi² m³ cm³ ha acres "
    "mg g kg lb lbs oz tonnes tons ml mL ° °C °F km/h mph m/s kW MW GW Wh kWh MWh GWh TWh hp "
    "Hz kHz MHz GHz kB KB MB GB TB KiB MiB GiB TiB ms µs μs ns sec min hours days weeks months "
    "years yrs kcal kJ Pa kPa MPa hPa bar psi dB ppm rpm px mAh"
) | {"sq mi", "sq ft", "sq km"}
PLURALS = {word: f"{word}s" for word in ("hour", "day", "week", "month", "year", "acre", "tonne")}
# Without a space these make names: "1990s", "12A".
SPACED_MEASURES = _words("s h t l L A V W K N J in") | _words(
    "pc pcs pcs. piece pieces unit units ea EA each hr hrs Stk Stk. Stck St. Stück Std Std. "
    "pièces unités ud uds uds. pz pz. stuks szt szt."  # what invoices count in
)

BOOLEAN_FORMATS = (
    *("true/false", "yes/no", "wahr/falsch", "vrai/faux", "verdadero/falso", "ja/nein", "ja/nee"),
    *("ja/nej", "ja/nei", "oui/non", "sí/no", "si/no", "sì/no", "sim/não", "tak/nie", "да/нет"),
    *("是/否", "はい/いいえ", "y/n"),
    # A crossed box is a yes beside an empty one, and a no beside a tick.
    *(f"{yes}/{no}" for yes, no in ("✓✗", "☒☐", *product("✓✔☑✅", "✗✘☐❌☒×"))),
)
BOOLEAN_WORDS = frozenset("/".join(BOOLEAN_FORMATS).split("/"))


def is_currency(word: str) -> bool:
    is_word = word in CURRENCY_CODES or word in _CURRENCY_WORDS
    return is_word or re.fullmatch(CURRENCY_SIGN, word) is not None


def names_scale(text: str) -> bool:
    """Whether a text has a word such as "millions", or the noughts of £'000."""
    return any(word in SCALE_WORDS or word in ("000", "000s") for word in _WORDS(text.lower()))


def same_unit(unit: Unit) -> Unit:
    """One spelling for each unit, to compare by."""
    return unit._replace(currency=_SAME_CURRENCY.get(unit.currency, unit.currency))


def same_unit_text(unit: str) -> str:
    return " ".join(_SAME_CURRENCY.get(word, word) for word in unit.split())


def split_scale(unit: str) -> tuple[str, int]:
    """A `Unit`'s text without its scale, and that as a power of ten."""
    for power, name in reversed(_SCALE_NAMES.items()):  # "ten thousands" before "thousands"
        if name in unit:
            return " ".join(re.sub(f"{name}( of)?", "", unit).split()).replace(" /", "/"), power
    return unit, 0


def currency_in(units: str) -> str | None:
    """The first, as in "€/kg" or "$ thousands"."""
    return next(filter(is_currency, units.replace("/", " ").split()), None)
