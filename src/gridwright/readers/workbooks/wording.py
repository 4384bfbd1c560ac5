"""The words that give a line away as a note or a table's title."""

import re

NOTE = re.compile(
    r"[*†‡§¹²³©]|[(\[]?(?:\d{1,2}|[a-z])[)\]/]\D|https?:|www\.|page \d|end of (?:report|file|data)"
    r"|(?:foot)?notes?\s*(?:[:.(\d–-]|$)|n\.?b\b|(?:data )?sources?\s*(?:[:.(-]|$)"
    r"|(?:quellen?|fuente|fonte|bron|notas?|anmerkung\w*|key|legend)\s*:"
    r"|(?:prepared|generated|printed|exported|created|approved|updated) (?:by|on|at|\d)"
    r"|last (?:updated|revised)|注[:：\d]|备注|資料|资料",
    re.I,
)
COLUMN_NAME = re.compile(
    r"(?:.*[ /])?(?:name|id|no\.|number|code|ref|date|type|status|category|description|address)"
    r"|details|item|product|title|owner|manager|contact|customer|client|supplier|vendor|company"
    r"|employee|department|team|role|position|location|site|city|state|country|region|e-?mail|phone"
    r"|make|model|brand|vehicle|driver|project|account|group|unit|subject|topic|course|room|author"
    r"|task|action|priority|comments?|remarks|notes|amount|cost|price|qty|quantity|units|hours",
    re.I,
)
TABLE_TITLE = re.compile(
    r"(?:tab(?:le|elle|leau|la|ela|ella|el|\.)|cuadro|exhibit|schedule|таблица|表)\s*[A-Z]?[-.]?\d",
    re.I,
)
