"""Origins, and URLs that are safe to show and to store."""

import re
from hashlib import sha256
from itertools import groupby
from urllib.parse import unquote, unquote_plus, urlsplit

from gridwright.errors import SourceError

HIDDEN = "***"
_PORTS = {"http": 80, "https": 443}
_USER = re.compile(r"(?<=://)([^/?#\s]*)@")
_PARAMETER = re.compile(r"(?<=[?&;#])([^=&;#?\s]+)=([^&#\s<>\"]+)")
_NAMELESS = re.compile(r"(?<=[?&])[\w%+/~-]+(?:\.[\w%+/~-]+)*={0,2}(?![^&#\s<>\"').,:;])")
_CREDENTIAL = re.compile(
    r"token|secret|passw|credential|signature|session|cookie|authori[sz]|authentic|csrf|xsrf"
    r"|(?:api|app|access|auth|client|private|subscription|licen[sc]e|user|rl|resource|service)"
    r"[-_.]?key|app[-_]?id|tempauth|^key$"
    r"|(?:^|[-_.])(?:auth|sig|sid|jwt|pwd|pass|phpsessid|hmac)(?:$|[-_.])",
    re.I,
)
_MAY_BE_CREDENTIAL = re.compile(r"(?:^code|key|ticket)$", re.I)  # unless it is short, as code=US is
_WORDS = re.compile(r"[a-z]+(?:[_.-][a-z\d]+)+|[a-z]+")
_PASSWORD = re.compile(r"passw|pwd|^pass$", re.I)
_SIGNATURE = re.compile(r"signature$|^sig$|^tempauth$", re.I)
# What Amazon's, Google's and Microsoft's signed links renew together with their signature. Names
# such as `st` and `policy` are ordinary ones too, so each set counts only beside its key's name.
_SIGNING = {
    "x-amz-signature": "x-amz-.*",
    "x-goog-signature": "x-goog-.*",
    "awsaccesskeyid": "awsaccesskeyid|x-amz-.*",
    "googleaccessid": "googleaccessid",
    "key-pair-id": "key-pair-id|policy",
    "sv": "s[etvpr]|spr|sk(?:oid|tid|[tesv])",
}
_FINGERPRINT = re.compile(r"(?<=[=?&]\*\*\*)[\da-f]{8}")
_LONG = 20  # characters, from which a value may be secret by its form alone


def origin(url: str) -> tuple[str, str, int] | None:
    """Scheme, host and port; None for anything but a well-formed http(s) URL."""
    try:
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname:
            return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def host(url: str) -> str:
    """With its port if it names one, and alike for http and https. Empty for a file."""
    return urlsplit(without_login(url)).netloc.lower() if origin(url) else ""


def checked(url: str) -> str:
    if origin(url) is None:
        raise SourceError(f"{public(url)} is not a valid http(s) URL")
    return url


def names_credential(name: str) -> bool:
    """Whether a header or a query parameter of this name is likely to hold a credential."""
    return _CREDENTIAL.search(unquote_plus(name)) is not None


def _is_random(value: str) -> bool:
    """Whether a value is long, and mixes digits, capitals and small letters as keys do."""
    text = unquote_plus(value)
    if len(text) < _LONG or not re.fullmatch(r"[\w+/=.~ -]+", text, re.A):
        return False
    if re.fullmatch(r"(?=.*[a-f])(?=.*\d)[\da-f-]+", text, re.I):
        return True
    if _is_no_word(text):
        return True
    words = re.split(r"[_/. -]", re.sub(r"[A-Z][a-z]{3,}", "-", text))
    kinds = ([(char.isdigit(), char.isupper()) for char in word] for word in words if word)
    changes = sum(len(list(groupby(word))) - 1 for word in kinds)
    return changes >= max(4, len(text) / 8)


def _is_no_word(text: str) -> bool:
    """Whether small letters were drawn by chance: in words, vowels outweigh the rare letters."""
    rare = sum(map(text.count, "bfgkpvwy")) + 3 * sum(map(text.count, "jqxz"))
    is_one_run = re.fullmatch(r"[a-z\d]*[b-df-hj-np-tv-z\d]{4}[a-z\d]*", text[:200])
    return bool(is_one_run) and rare > sum(map(text.count, "aeiou"))


def _with_inner(name: str, value: str) -> list[tuple[str, str]]:
    """A parameter, and those of a URL in its value, as a viewer's or a login's address has."""
    return [(name, value), *_PARAMETER.findall(unquote(value))]


def _is_secret(name: str, value: str) -> bool:
    may_be_key = _MAY_BE_CREDENTIAL.search(name) and len(value) >= 10
    is_key = may_be_key and (not _WORDS.fullmatch(value) or _is_no_word(value))
    return names_credential(name) or bool(is_key) or _is_random(value)


def credentials(url: str) -> list[str]:
    """The parts of a URL that may give access. A password stands for its user name too.

    A random value that is called an id, as in `resource_id`, only says which document it is.
    """
    users = [login.partition(":")[2] or login for login in _USER.findall(url)]
    nameless = list(filter(_is_random, _NAMELESS.findall(url)))
    return (
        users
        + nameless
        + [
            value
            for parameter in _PARAMETER.findall(url)
            for name, value in _with_inner(*parameter)
            if (names_credential(name) if name.lower().endswith("id") else _is_secret(name, value))
        ]
    )


def logins(url: str) -> list[str]:
    """Who asks: the user names and passwords, of which `public` leaves no trace."""
    pairs = (pair for parameter in _PARAMETER.findall(url) for pair in _with_inner(*parameter))
    return _USER.findall(url) + [value for name, value in pairs if _PASSWORD.search(name)]


def without_login(url: str) -> str:
    return _USER.sub("", url, count=1)


def public(text: str) -> str:
    """A URL, or a text with URLs in it, without logins and without secret values.

    A secret may be what names the document, so a short hash of it keeps such URLs apart.
    """
    text = _NAMELESS.sub(lambda it: _hidden(it[0]) if _is_random(it[0]) else it[0], text)
    return _PARAMETER.sub(_public_parameter, _USER.sub("", text))


def _public_parameter(parameter: re.Match[str]) -> str:
    name, value = parameter.groups()
    secrets = [pair[0] for pair in _with_inner(name, value) if _is_secret(*pair)]
    if re.fullmatch(r"\*\*\*.{0,9}|\$\{\w+\}", value) or not secrets:
        return parameter[0]
    if any(map(_PASSWORD.search, secrets)) or _SIGNATURE.search(name):  # a password can be guessed
        return f"{name}={HIDDEN}"
    return f"{name}={_hidden(value)}"


def _hidden(value: str) -> str:
    return HIDDEN + sha256(value.encode(errors="replace")).hexdigest()[:8]


def without_fingerprints(public_url: str) -> str:
    """Equal for URLs that differ in their secrets alone."""
    return _FINGERPRINT.sub("", public_url)


def unsigned(url: str) -> str:
    """Equal for all signed links to one document, whenever they were made."""
    names = {name.lower() for name, _ in _PARAMETER.findall(url)}
    if not any(map(_SIGNATURE.search, names)):
        return url
    renewed = "|".join(["expires", *(_SIGNING[name] for name in names & _SIGNING.keys())])
    return _PARAMETER.sub(
        lambda it: "" if _SIGNATURE.search(it[1]) or re.fullmatch(renewed, it[1], re.I) else it[0],
        url,
    )
