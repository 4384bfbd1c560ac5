"""What a watch keeps of its source and options. Credentials stay in the environment."""

import html
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any
from urllib.parse import quote

from gridwright.core.content import is_url
from gridwright.core.limits import Limits
from gridwright.errors import OptionError, SourceError
from gridwright.options import DEFAULTS, EXPORT_OPTIONS, Options
from gridwright.sources.urls import HIDDEN, credentials, names_credential, public

# These shape an export, or cannot be stored.
NOT_FOR_WATCHES = (
    *EXPORT_OPTIONS,
    *("rules", "progress", "with_text", "with_fields", "contract", "corrected", "corrections"),
)
FIRST_TIME_ONLY = ("tables", "match", "kind")  # afterwards the contract says which table it is
_PATHS = ("template", "ocr_model", "table_model")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_PLAIN_HEADER = re.compile(
    r"accept(-\w+)?|user-agent|referer|origin|from|cache-control|pragma|dnt|prefer|content-type"
    r"|x-requested-with|[\w-]+-version",
    re.I,
)
_SHORTEST_ECHO = 8  # a shorter secret in a page is more likely a value of the table
_LONG_COOKIE = 16  # from this length, a cookie of the user's is a secret whatever its name


def storable(
    source: str | os.PathLike[str], keywords: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The source and the options as they are stored, to work from any folder."""
    for name in keywords.keys() & set(NOT_FOR_WATCHES):
        raise OptionError(f"a watch does not take the option {name}")
    if not isinstance(source, str | os.PathLike) or source == "-":
        raise OptionError("a watch's source is a URL or a path, which can be read again")
    DEFAULTS.updated(**keywords)
    kept = {
        name: _plain(name, value) for name, value in keywords.items() if name not in FIRST_TIME_ONLY
    }
    if kept.get("password") == os.environ.get("GRIDWRIGHT_PASSWORD", ""):
        kept["password"] = "${GRIDWRIGHT_PASSWORD}"  # where the command line takes it from
    place = os.fspath(source) if is_url(source) else _absolute(source)
    _refuse_credentials(place, kept)
    return place, kept


def _absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, os.PathLike) or (name in _PATHS and isinstance(value, str)):
        return _absolute(value)
    try:
        return json.loads(json.dumps(value._asdict() if isinstance(value, Limits) else value))
    except TypeError:
        raise OptionError(
            f"a watch stores {name}, so give it as strings, numbers or lists"
        ) from None


def _refuse_credentials(source: str, options: Mapping[str, Any]) -> None:
    headers = options.get("headers") or {}
    urls = [source if is_url(source) else "", options.get("vision_url") or "", *headers.values()]
    places = {"a URL": [part for url in urls for part in credentials(url)]}
    places["the password"] = list(filter(None, [options.get("password")]))
    for name, value in headers.items():
        places[f"the header {name}"] = [] if _PLAIN_HEADER.fullmatch(name) else [value]
    for place, values in places.items():
        if not all(map(_VARIABLE.search, values)):
            raise OptionError(
                f"{place} may hold a credential, and a watch stores none: put it in an "
                "environment variable and write ${NAME} in its place, within single quotes"
            )


class ResolvedSource:
    """A watch's source and options with their variables filled in. It hides those again."""

    def __init__(self, source: str, options: Mapping[str, Any]) -> None:
        self._values: dict[str, str] = {}  # every value filled in -> its ${NAME}
        self.source = self._filled(source, in_url=True) if is_url(source) else source
        headers = {
            name: self._filled(text) for name, text in (options.get("headers") or {}).items()
        }
        password = self._filled(options.get("password") or "")
        filled = {**options, "headers": headers, "password": password or None}
        self.options = DEFAULTS.updated(**filled) if options else DEFAULTS
        self._secrets = {*self._secret_values(headers, password), *_inner_secrets(headers)}

    def _secret_values(self, headers: Mapping[str, str], password: str) -> Iterator[str]:
        """Those that their place or their variable's name shows to be credentials."""
        places = [*credentials(self.source), password]
        places += (value for name, value in headers.items() if not _PLAIN_HEADER.fullmatch(name))
        for value, variable in self._values.items():
            is_named = names_credential(variable[2:-1]) or variable.lower().endswith("key}")
            if is_named or any(value in place for place in places):
                yield value

    def note_cookies(self, cookies: Iterable[tuple[str, str]]) -> None:
        """A session that the server opens is as secret as the login that opened it."""
        self._secrets.update(value for name, value in cookies if names_credential(name))

    def _filled(self, template: str, *, in_url: bool = False) -> str:
        def value_of(variable: re.Match[str]) -> str:
            if not (value := os.environ.get(variable[1])):
                raise SourceError(f"the environment variable {variable[1]} is not set")
            quoted = quote(value, safe="")
            self._values[value] = self._values[quoted] = variable[0]
            before, after = template[: variable.start()], template[variable.end() :]
            is_one_field = before.endswith("=") or re.match(r"[^/]*@", after)
            return quoted if in_url and is_one_field else value

        return _VARIABLE.sub(value_of, template)

    def public(self, text: str) -> str:
        """A URL, a header's value or a message, fit to be stored."""
        for value in _longest_first(self._values, 4):
            text = text.replace(value, self._values[value])
        for secret in _longest_first(self._secrets, _SHORTEST_ECHO):
            text = text.replace(secret, HIDDEN)
        return public(text)

    def public_headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        return {
            name: HIDDEN if names_credential(name) else self.public(value)
            for name, value in headers.items()
        }

    def echoed_in(self, bodies: Sequence[bytes]) -> list[str]:
        """The values that pages repeat, as they do a key in their links."""
        values = _longest_first({*self._values, *self._secrets}, _SHORTEST_ECHO)
        return [v for v in values if any(s in body for body in bodies for s in _spellings(v))]

    def masked(self, body: bytes, values: Iterable[str]) -> bytes:
        """Offsets in the file stay as they are."""
        for value in values:
            # A value that may be a date or an identifier is hidden in links only.
            leads = [b""] if value in self._secrets else [b"/", b"="]
            for lead, spelling in product(leads, _spellings(value)):
                body = body.replace(lead + spelling, lead + b"*" * len(spelling))
        return body


def _inner_secrets(headers: Mapping[str, str]) -> Iterator[str]:
    """A page repeats a token without its "Bearer", and one cookie without the others."""
    for name, value in headers.items():
        if name.lower() == "authorization":
            yield from value.split()[-1:]
        elif name.lower() == "cookie":
            for cookie, crumb in re.findall(r"([^;=\s]+)=([^;]+)", value):
                if names_credential(cookie) or len(crumb) >= _LONG_COOKIE:
                    yield crumb


def _longest_first(values: Iterable[str], shortest: int) -> list[str]:
    return sorted((value for value in values if len(value) >= shortest), key=len, reverse=True)


def _spellings(value: str) -> set[bytes]:
    """As it is, and as URLs, markup and JSON write it."""
    escaped = (quote(value, safe=""), html.escape(value), value.replace("/", "\\/"))
    return {text.encode() for text in (value, *escaped)}


def offline(options: Mapping[str, Any]) -> Options:
    """For reading stored pages again, which needs no header."""
    return ResolvedSource("", {**options, "headers": {}}).options
