"""Patterns for what a label, in lower case, says is measured. Only amounts take a table's scale."""

MONEY = r"\b(?:revenues?|sales|turnover|income|profit|assets|gdp|umsatz)\b"
COST = r"cost|expen[sd]|opex|cogs|\btax|\bless\b|aufw[ae]nd|kosten|charges"

STAFF = (
    "employees|headcount|workforce|mitarbeiter|mitarbeitende|beschäftigte|effectif|effectifs"
    "|salariés|collaborateurs|empleados|plantilla|dipendenti|addetti|funcionários|colaboradores"
    "|medewerkers|werknemers|anställda|ansatte|medarbejdere|henkilöstö|pracownicy|従業員数|员工人数"
)
_HOW_MANY = "number of|no. of|anzahl|zahl der|nombre de|número de|numero|aantal|antal|antall|liczba"
COUNTS = f"{STAFF}|{_HOW_MANY}"
# Beside revenue these are counted. Beside a channel they are where it is earned.
THINGS = (
    "(?:stores|shops|branches|outlets|offices|sites|countries|staff|customers|users|filialen"
    "|restaurants|hotels|locations|subscribers|members|(?:share|stock)holders of record)"
)
CHANNEL = r"\b(?:online|e-?commerce|digital|wholesale|direct|franchis\w+|other)\b"

# What a list of key figures calls its amounts, beside those words.
FINANCIAL = (
    r"earning|ebit|cash|debt|equit|capital|liabilit|dividend|invest|interest|depreci|amorti|loan"
    r"|deposit|margin|backlog|order|borrow|capex|fund|inventor|able\b|operati|research|premium"
    r"|provision|goodwill|result|fee|pa(?:y|id)|purchase|share|impair|reserve|compensation|other"
    r"|administr|marketing|selling"
)

PER_THING = r"\bper (?:unit|rsu|option|capita|head|person|employee|ton(?:ne)?|barrel|car|user)\b"
PRICE = rf"\bprices?\b|\bunit cost\b|{PER_THING}"
# What a table may be about that gives its figures in full, whatever the report's usual scale.
NEVER_ROUNDED = rf"{PRICE}|{COUNTS}|per share|\b(?:salar(?:y|ies)|directors|officers)\b"

# The less a label settles, the more its figures have to show. These are ratios if the figures are
# small, as are those of QUOTIENT if they have more decimal places than the amounts.
RATE = (
    r"(?:margin|marge|(?:revenue|sales|organic) growth|(?:tax|growth) rate|market share|^share"
    r"|^return on (?:equity|capital|sales|invest)[a-z ]*|^ro(?:e|a|ce|ic|s)|^p/e"
    r"|share (?:of|in) (?:the )?total|^weight(?:ing)?|churn)"
)
QUOTIENT = (
    r"(?:\b(?:margin|rate|ratio|growth|yield|multiple|coverage|leverage)|quote|marge|rendite)"
    r"(?: \(.*)?$|^(?:return on|taux|marge) |\b(?:debt|loan|price)[- ]?(?:/|to\b)"
)
MAYBE_RATIO = (
    r"%|\b(?:percent\w*|margins?|rates?|ratios?|growth|yield|return|change|increase|decrease"
    r"|share of|marge|quote|taux)\b"
)

# In a row, "Purchase price" and "Fixed rate" are amounts like any other.
ROW_OF_PRICES = rf"\b(?:average|share|stock|exercise|closing)\b.* price(?: \(.*)?$|{PER_THING}"
ROW_WITHOUT_UNIT = (
    rf"(?:(?:total|average|full-time) )*(?:(?:{_HOW_MANY}) .*|{STAFF})"
    r"(?:(?: at| as of| am| ?[(（]).*)?"
    r"|days (?:sales|payables?|inventory|in|of) .*|.* ratio|(?!share)\w+ count"
)
COLUMN_WITHOUT_UNIT = (
    r"^(?:(?:fiscal )?years?|rank|notes?(?: no)?|no|nr|id|#|page|age|qty|quantity|jahr|année|año"
    r"|anhang|inflation|growth|index|score|rating|multiple|days|months|term|duration|coupon|ftes?"
    r"|(?:average )?(?:rate|yield))\.?$"
    rf"|\b(?:{COUNTS}|ratio|count|(?:useful|average) life|founded|life expectancy|density|to gdp)\b"
    r"|\b(?:tax|growth|interest|unemployment|exchange|discount) rate$"
    r"|\b(?:median|mean|average) (?:age|size)\b|\b(?:household size|latitude|longitude)\b"
)
# These never take a scale of money such as "$ millions", but may take a plain "(thousands)".
NOT_MONEY = r"\b(?:population|inhabitants|einwohner|area|fläche|units(?: sold)?$|passengers)\b"
# Even where it is called a total, such a figure is no sum of the rows above it.
AVERAGED = r"^estimated|\b(?:average|per(?! above| the)|rate|ratio|return|yield|percent\w*)\b|%"
SUM = (
    r"\b(?:amounts?|total|value|balance|gains?|loss(?:es)?|changes?|increase|decrease|net|gross)\b"
)
# Below the earnings per share, small figures with these names are per share too.
ALSO_PER_SHARE = r"dividend|distribution|book value|net asset value|\bnav\b|^basic|^diluted"
