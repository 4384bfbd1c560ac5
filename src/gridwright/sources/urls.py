"""Origins, and URLs that are safe to show and to store."""

import re
from urllib.parse import unquote_plus, urlsplit

from gridwright.errors import SourceError

HIDDEN = "***"
_PORTS = {"http": 80, "https": 443}
_USER = re.compile(r"(?<=://)([^/?#\s]*)@")
_PARAMETER = re.compile(r"(?<=[?&;#])([^=&;#?\s]+)=([^&#\s<>\"]+)")
_CREDENTIAL = re.compile(
    r"token|secret|passw|credential|signature|session|cookie|authori[sz]|authentic|csrf|xsrf"
    r"|(?:api|app|access|auth|client|private|subscription|licen[sc]e|user)[-_.]?key|app[-_]?id"
    r"|(?:^|[-_.])(?:auth|sig|sid|jwt|pwd|pass|phpsessid|hmac)(?:$|[-_.])|^key$",
    re.I,
)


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


def credentials(url: str) -> list[str]:
    """The parts of a URL that `public` hides. A password stands for its user name too."""
    logins = [login.partition(":")[2] or login for login in _USER.findall(url)]
    return logins + [value for name, value in _PARAMETER.findall(url) if names_credential(name)]


def without_login(url: str) -> str:
    return _USER.sub("", url, count=1)


def public(text: str) -> str:
    """A URL, or a text with URLs in it, without logins and without the values of credentials."""
    return _PARAMETER.sub(_public_parameter, _USER.sub("", text))


def _public_parameter(parameter: re.Match[str]) -> str:
    return f"{parameter[1]}={HIDDEN}" if names_credential(parameter[1]) else parameter[0]
