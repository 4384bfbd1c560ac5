"""Words that name a field rather than fill one. They decide where style and content cannot."""

import re
import unicodedata
from functools import lru_cache

_WORDS = frozenset(
    """
    account address age amount area author balance brand capital category city class code colour
    color comment company cost count country currency customer date day department description
    details duration email event fee format gender grade group height id item key label language
    length level location manufacturer model month name no note notes number origin owner
    parameter period phone place player population position price product property qty quantity
    rank rate reference region result role score setting sex size sku source state status stock
    subject surname team term time title town type unit value venue version volume weight width year
    action client comments contact course employee hours make mail priority project
    ref remarks room site supplier task topic units vehicle vendor
    candidate county geo district party payee precinct province sample species station
    adresse alter anzahl artikel bemerkung beschreibung betrag bezeichnung breite datum farbe firma
    gewicht größe höhe jahr kategorie land länge menge nachname nr nummer ort preis stadt typ
    vorname wert wohnort zeit
    âge année catégorie couleur hauteur libellé lieu montant nom numéro pays poids prénom prix
    produit quantité taille titre valeur ville
    año apellido cantidad ciudad descripción dirección edad fecha importe nombre país precio
    producto tipo valor cidade
    cognome città data descrição descrizione idade nome paese preço prezzo
    quantidade quantità aantal bedrag naam omschrijving plaats prijs cena ilość nazwa
    адрес город дата имя количество название наименование страна сумма цена
    名称 名前 姓名 氏名 日期 日付 价格 価格 数量 金额 金額 地址 住所
    """.split()
)
YEAR_HEADER = (
    r"\b(?:years?|yr|founded|built|born|since|jahr|année|an|año|ano|anno|jaar|år|rok)\b|год|年"
)
_DATE_HEADER = (
    r"\b(?:dt|day|dob|born|data|fecha|dato|dia|día|jour|posted|booked|yyyymmdd)\b"
    r"|(?<!candi)(?<!man)dat(?:e|um)\b|(?:buchungs|stich)tag|valuta|дата|日期|日付|日$"
)
_ALONE = frozenset(["driver", "manager"])  # after another word they are a job
_WORD = re.compile(r"\w+")
_LONGEST = 30  # characters
_UNIT = r"units?|unit of measure(?:ment)?|uom|einheit|unité|unidad|単位|单位"
_SERIES_PROPERTY = (
    r"(?:series|data|dataset|source|collection|publication|release|unique|next|last|no\.) ?\w+\.?"
    r"|id|cdid|code|key|mnemonic|ticker|title|description|type|frequency|source|currency|scale"
    r"|multiplier|(?:seasonal )?adjustment|start|end|(?:important )?notes?|base (?:year|period)"
    r"|vector|scalar factor|unit multiplier|frequenz|zeitreihe|stand vom|quelle|fréquence"
    rf"|frecuencia|idbank|preunit|{_UNIT}"
)


@lru_cache(maxsize=4096)
def is_field_name(text: str) -> bool:
    """Such as Price, Unit price (€) or Date of birth."""
    words = _WORD.findall(text.partition("(")[0].lower()) if len(text) <= _LONGEST else []
    if len(words) == 1 and words[0] in _ALONE:
        return True
    return bool(words) and (words[-1] in _WORDS or (words[0] in _WORDS and "of" in words))


def names_unit_row(label: str) -> bool:
    return re.fullmatch(_UNIT, label.rstrip(":： "), re.I) is not None


def names_series_property(label: str) -> bool:
    """Such as Unit, Frequency or Series ID, which a statistical release gives for each column."""
    return re.fullmatch(_SERIES_PROPERTY, label.rstrip(":： "), re.I) is not None


def names_date(title: str) -> bool:
    """Such as "Date", "TradeDate", "value_dt" or "Buchungstag"."""
    return re.search(_DATE_HEADER, _spaced(title)) is not None


def folded(text: str) -> str:
    """Its words in small letters and without accents, with `#` and `%` as words."""
    plain = unicodedata.normalize("NFKD", _spaced(text).replace("ł", "l").replace("°", "o"))
    plain = unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", plain))
    return " ".join(re.findall(r"[^\W_]+|[#%]", plain))


def _spaced(title: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", title).lower()
